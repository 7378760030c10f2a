// libzip, with which HereaboutsImport reads zip archives.
#include <zip.h>
