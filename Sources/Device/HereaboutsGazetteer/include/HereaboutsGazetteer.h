#pragma once

// The gazetteer's text, in UTF-8, ending in a zero.
const char *_Nonnull hereabouts_gazetteer(void);
