// libjpeg-turbo, which makes small copies of photos for the public site.
#include <turbojpeg.h>
