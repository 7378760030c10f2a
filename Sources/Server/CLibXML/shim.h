// libxml2, which parses XML and HTML.
#include <libxml/xmlversion.h>

// libxml2 would include ICU's headers, which clash with those of the copy of ICU inside Foundation. Leaving them out is
// safe, since it changes only the last fields of structs that our code never allocates.
#undef LIBXML_ICU_ENABLED

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
