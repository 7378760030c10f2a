// Builds towns.txt into the program, so that the list of towns goes wherever the program does.
#include "HereaboutsTowns.h"

// `#embed` is from C23, and Clang warns of it when it compiles an earlier standard.
#pragma clang diagnostic ignored "-Wc23-extensions"

const char *hereabouts_towns_text(void) {
    static const unsigned char text[] = {
// This expands to the file's bytes, and the suffix adds a zero byte to end the string.
#embed "towns.txt" suffix(, 0)
    };
    return (const char *)text;
}
