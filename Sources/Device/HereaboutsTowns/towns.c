// Builds towns.txt into the program, so that the list of towns goes wherever the program does.
#include "HereaboutsTowns.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

const char *hereabouts_towns_text(void) {
    static const unsigned char text[] = {
#embed "towns.txt" suffix(, 0)
    };
    return (const char *)text;
}
