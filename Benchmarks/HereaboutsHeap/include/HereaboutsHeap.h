#pragma once

// How many bytes the allocator has handed out and not got back. The benchmarks measure memory with it, since resident size
// would hide growth into pages that were freed earlier.
//
// It is in C because Swift's Glibc module leaves out mallinfo2.
long hereabouts_heap_bytes(void);
