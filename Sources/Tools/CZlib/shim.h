// Exposes the system's zlib to Swift. ZLIB_CONST makes its input pointers constant.
#define ZLIB_CONST
#include <zlib.h>
