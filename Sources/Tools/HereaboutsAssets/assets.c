// Builds the simulation report's page, the demo's files and the OpenAPI document into the program.
//
// This is C because the resources that Swift Package Manager offers are either files beside the binary, or array
// literals that take minutes to compile.
#include "HereaboutsAssets.h"

// #embed, which expands to a file's bytes as a list of numbers, is from C23. The zero after each list ends its string.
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

// The report has one inline script, so its files are joined: each comma continues one list of bytes with the next.
// report.js uses the others as soon as it runs, and must be last.
const char *hereabouts_report_js(void) {
    static const unsigned char text[] = {
#embed "report/elements.js"
        ,
#embed "report/day.js"
        ,
#embed "report/viewport.js"
        ,
#embed "report/streets.js"
        ,
#embed "report/map-labels.js"
        ,
#embed "report/map-painter.js"
        ,
#embed "report/map.js"
        ,
#embed "report/timeline.js"
        ,
#embed "report/passed-list.js"
        ,
#embed "report/scores.js"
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

// The positions and times of the journey that `hereabouts demo` replays past those places.
const char *hereabouts_demo_trip(void) {
    static const unsigned char text[] = {
#embed "../../../Examples/philadelphia/trip.csv"
        , 0};
    return (const char *)text;
}

// A walking tour of Old City, as a file of places.
const char *hereabouts_demo_tour(void) {
    static const unsigned char text[] = {
#embed "../../../Examples/philadelphia/tour.csv"
        , 0};
    return (const char *)text;
}

const char *hereabouts_openapi(void) {
    static const unsigned char text[] = {
#embed "../../../docs/openapi.json"
        , 0};
    return (const char *)text;
}
