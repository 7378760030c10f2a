// Builds the scripts, styles and words of the public site into the program. The server serves each at assets/site/NAME.
//
// A new file in site/ needs an entry here, since C cannot embed a whole folder. A test fails if one is missing.
#include "HereaboutsAssets.h"

// #embed, which expands to a file's bytes as a list of numbers, is from C23.
#pragma clang diagnostic ignored "-Wc23-extensions"

// `TEXT { bytes }` makes a C string of a list of bytes. In each use below, `suffix(, 0)` adds the zero byte that ends
// the string.
#define TEXT (const char *)(const unsigned char[])

static const hereabouts_file files[] = {
    {"counts.js", TEXT {
#embed "site/counts.js" suffix(, 0)
    }},
    {"map.js", TEXT {
#embed "site/map.js" suffix(, 0)
    }},
    {"page.js", TEXT {
#embed "site/page.js" suffix(, 0)
    }},
    {"storage.js", TEXT {
#embed "site/storage.js" suffix(, 0)
    }},
    {"words-en.json", TEXT {
#embed "site/words-en.json" suffix(, 0)
    }},
    {"words-es.json", TEXT {
#embed "site/words-es.json" suffix(, 0)
    }},
    // This entry marks the end of the list.
    {.name = 0, .text = 0},
};

// The index is not checked. The caller counts up from zero, and stops at the entry that has no name.
hereabouts_file hereabouts_site_file(int index) { return files[index]; }
