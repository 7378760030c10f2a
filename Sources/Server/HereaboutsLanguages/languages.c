// Builds the languages' files into the program. To add a language, add its file to this array.
#include "HereaboutsLanguages.h"

// `#embed` is from C23, and Clang warns of it when it compiles an earlier standard.
#pragma clang diagnostic ignored "-Wc23-extensions"

const char *hereabouts_languages_json(void) {
    static const unsigned char text[] = {
        '[',
#embed "en.json"
        , ',',
#embed "de.json"
        , ']', 0};
    return (const char *)text;
}
