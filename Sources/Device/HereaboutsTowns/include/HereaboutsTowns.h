#pragma once

// The text of towns.txt, in UTF-8 and ending in a zero byte. `TownsFileReader` in HereaboutsGuess parses it.
const char *_Nonnull hereabouts_towns_text(void);
