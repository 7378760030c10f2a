// Asks each system's allocator how much memory is in use, for the benchmarks.
#include "HereaboutsHeap.h"

#ifdef __APPLE__
#include <malloc/malloc.h>

long hereabouts_heap_bytes(void) { return (long)mstats().bytes_used; }
#else
#include <malloc.h>

long hereabouts_heap_bytes(void) {
    struct mallinfo2 info = mallinfo2();
    size_t ordinary_bytes = info.uordblks;
    // A large block is mapped on its own, and counted apart.
    size_t mapped_bytes = info.hblkhd;
    return (long)(ordinary_bytes + mapped_bytes);
}
#endif
