// Files that are built into the program, so that it works wherever it is copied.
//
// Each function returns a file's text, in UTF-8 with a zero at its end. The text lasts as long as the program.
#pragma once

// The simulation report: its page, and the style and the script that the simulator puts into that page.
const char *_Nonnull hereabouts_report_html(void);
const char *_Nonnull hereabouts_report_css(void);
const char *_Nonnull hereabouts_report_js(void);

// A file of the editor or of the public site, with a name such as "app.js".
typedef struct {
    const char *_Nullable name;
    const char *_Nullable text;
} hereabouts_file;

// These return those files one by one. Count up from zero, and stop at the first that has no name.
hereabouts_file hereabouts_editor_file(int index);
hereabouts_file hereabouts_site_file(int index);

// Leaflet, the map library. Both are empty if the machine that did the build had no copy of it.
const char *_Nonnull hereabouts_leaflet_js(void);
const char *_Nonnull hereabouts_leaflet_css(void);

// The description of the server's API, from docs/openapi.json.
const char *_Nonnull hereabouts_openapi(void);

// The two CSV files that `hereabouts demo` simulates: landmarks of Philadelphia, and a trip past them.
const char *_Nonnull hereabouts_demo_places(void);
const char *_Nonnull hereabouts_demo_trip(void);
// A third CSV file: a walking tour of Old City, whose story has the id "old-city".
const char *_Nonnull hereabouts_demo_tour(void);
