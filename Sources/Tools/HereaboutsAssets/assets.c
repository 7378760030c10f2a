// SwiftPM's own resources are either files beside the binary, or array literals that take minutes to compile.
#include "HereaboutsAssets.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

const char *hereabouts_report_html(void) {
    static const unsigned char text[] = {
#embed "report/report.html"
        , 0};
    return (const char *)text;
}

const char *hereabouts_report_css(void) {
    static const unsigned char text[] = {
#embed "report/report.css"
        , 0};
    return (const char *)text;
}

const char *hereabouts_report_js(void) {
    static const unsigned char text[] = {
#embed "report/map.js"
        ,
#embed "report/report.js"
        , 0};
    return (const char *)text;
}

const char *hereabouts_demo_places(void) {
    static const unsigned char text[] = {
#embed "../../../Examples/philadelphia/places.csv"
        , 0};
    return (const char *)text;
}

const char *hereabouts_demo_trip(void) {
    static const unsigned char text[] = {
#embed "../../../Examples/philadelphia/trip.csv"
        , 0};
    return (const char *)text;
}

const char *hereabouts_openapi(void) {
    static const unsigned char text[] = {
#embed "../../../docs/openapi.json"
        , 0};
    return (const char *)text;
}
