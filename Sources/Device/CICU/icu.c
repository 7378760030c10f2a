// The two calls into ICU that include/icu.h describes.
//
// An ICU function does nothing if the status that it is given already holds a failure. A run of calls can therefore
// share one status, which is checked at the end.
#include "icu.h"

#include <stdbool.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

void hereabouts_detect(const char *bytes, int32_t count, void *context, HereaboutsEncodingCallback callback) {
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes, count, &status);

    int32_t match_count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &match_count, &status);
    for (int32_t index = 0; U_SUCCESS(status) && index < match_count; index++) {
        const char *name = ucsdet_getName(matches[index], &status);
        int32_t confidence = ucsdet_getConfidence(matches[index], &status);
        callback(context, name, confidence);
    }
    ucsdet_close(detector);
}

HereaboutsConversion hereabouts_convert(
    const char *encoding, const char *bytes, size_t count, char *output, size_t capacity, size_t *written) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter *source = ucnv_open(encoding, &status);
    UConverter *target = ucnv_open("UTF-8", &status);
    bool is_known_encoding = U_SUCCESS(status);

    // Stop at a bad byte. By default ICU would put a replacement character there, and go on.
    ucnv_setToUCallBack(source, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);

    // The whole text is converted in one call, so we need not keep the "pivot" buffer, in which ICU holds text as
    // UTF-16 on its way from one encoding to the other. The four NULLs have ICU use a buffer of its own.
    const bool resets_converters = true;
    const bool is_end_of_input = true;
    char *output_end = output;
    ucnv_convertEx(
        target, source, &output_end, output + capacity, &bytes, bytes + count, NULL, NULL, NULL, NULL,
        resets_converters, is_end_of_input, &status);
    *written = (size_t)(output_end - output);
    ucnv_close(source);
    ucnv_close(target);

    if (!is_known_encoding) {
        return HereaboutsUnknownEncoding;
    }
    // Any other failure is reported as a bad byte, even a lack of room in `output`.
    return U_SUCCESS(status) ? HereaboutsConverted : HereaboutsBadByte;
}
