// Detects and converts text encodings on Linux, with the system's ICU library (International Components for Unicode).
//
// Swift cannot import ICU's own headers, because they clash with those of the copy of ICU inside Foundation. So the
// Swift module HereaboutsText calls the two functions below, and only icu.c includes ICU's headers.
#include <stddef.h>
#include <stdint.h>

/// Receives the name of an encoding, which is valid only during the call, and ICU's confidence in it from 1 to 100.
typedef void (*HereaboutsEncodingCallback)(void *context, const char *name, int32_t confidence);

/// Calls `callback` once for each encoding that the bytes could be in, the likeliest first.
///
/// `context` is handed to the callback unchanged.
void hereabouts_detect(const char *bytes, int32_t count, void *context, HereaboutsEncodingCallback callback);

/// How a conversion to UTF-8 ended.
typedef enum {
    /// Every byte was converted.
    HereaboutsConverted,
    /// ICU knows no encoding of that name.
    HereaboutsUnknownEncoding,
    /// The conversion stopped at a byte that the encoding does not allow.
    HereaboutsBadByte,
} HereaboutsConversion;

/// Converts `count` bytes from the named encoding to UTF-8, into `output`, which has room for `capacity` bytes.
///
/// `written` is set to the length of the output, even if the conversion stops early.
HereaboutsConversion hereabouts_convert(
    const char *encoding, const char *bytes, size_t count, char *output, size_t capacity, size_t *written);
