// Wraps the library's variadic functions, which Swift cannot call.
#include <curl/curl.h>

static inline CURLcode hereabouts_set_text(CURL *curl, CURLoption option, const char *value) {
    return curl_easy_setopt(curl, option, value);
}

static inline CURLcode hereabouts_set_number(CURL *curl, CURLoption option, long value) {
    return curl_easy_setopt(curl, option, value);
}

static inline CURLcode hereabouts_set_pointer(CURL *curl, CURLoption option, const void *value) {
    return curl_easy_setopt(curl, option, value);
}

static inline void hereabouts_set_callbacks(CURL *curl, void *context, curl_write_callback wrote, curl_opensocket_callback opens) {
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, wrote);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, context);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, opens);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, context);
}

static inline long hereabouts_status(CURL *curl) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

// Of the last answer, after any redirects.
static inline const char *hereabouts_header(CURL *curl, const char *name) {
    struct curl_header *header;
    return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : NULL;
}
