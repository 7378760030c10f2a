// Builds Leaflet, the map library, into the program, so that no page needs another host. Leaflet's files are taken from
// the machine that does the build.
#include "HereaboutsAssets.h"

// #embed, which expands to a file's bytes as a list of numbers, is from C23.
#pragma clang diagnostic ignored "-Wc23-extensions"

// These are the paths of Debian's libjs-leaflet. On another system, define both macros by passing -Xcc -DNAME=VALUE to
// `swift build`.
#ifndef HEREABOUTS_LEAFLET_JS
#define HEREABOUTS_LEAFLET_JS "/usr/share/javascript/leaflet/leaflet.min.js"
#define HEREABOUTS_LEAFLET_CSS "/usr/share/javascript/leaflet/leaflet.css"
#endif

// Each array is a file's bytes and then a zero, which ends the string. `suffix(, )` puts a comma before that zero.
// If the machine does not have Leaflet's files, both strings are empty. The editor then says what is missing.
static const unsigned char leaflet_js[] = {
#if __has_embed(HEREABOUTS_LEAFLET_JS)
#embed HEREABOUTS_LEAFLET_JS suffix(, )
#endif
    0};

static const unsigned char leaflet_css[] = {
#if __has_embed(HEREABOUTS_LEAFLET_CSS)
#embed HEREABOUTS_LEAFLET_CSS suffix(, )
#endif
    0};

const char *hereabouts_leaflet_js(void) { return (const char *)leaflet_js; }
const char *hereabouts_leaflet_css(void) { return (const char *)leaflet_css; }
