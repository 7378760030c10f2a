#pragma once

/// A JSON array with the words of each language that places can be found in.
const char *hereabouts_languages_json(void);
