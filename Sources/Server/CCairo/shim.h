// cairo, with which HereaboutsCartography draws the base map.
#include <cairo/cairo.h>
