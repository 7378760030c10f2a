// zlib, for reading gzipped files in HereaboutsFormats and compressing responses in HereaboutsHTTP.

// This declares zlib's input as const, so that Swift can pass it an immutable buffer.
#define ZLIB_CONST
#include <zlib.h>
