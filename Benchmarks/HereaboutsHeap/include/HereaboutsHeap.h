#pragma once

// The bytes that the allocator has handed out. Swift's Glibc module leaves mallinfo2 out.
long hereabouts_heap_bytes(void);
