// Built in, so that it goes wherever the program does.
#include "HereaboutsGazetteer.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

const char *hereabouts_gazetteer(void) {
    static const unsigned char text[] = {
#embed "gazetteer.txt" suffix(, 0)
    };
    return (const char *)text;
}
