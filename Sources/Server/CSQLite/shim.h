// SQLite, the default database, for HereaboutsStore.
#include <sqlite3.h>
