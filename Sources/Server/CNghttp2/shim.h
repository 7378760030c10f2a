// libnghttp2, which frames HTTP/2 for the client of Apple's push service, in HereaboutsPush.
#include <nghttp2/nghttp2.h>
