// libqrencode, with which HereaboutsAPI makes the QR codes for posters.
#include <qrencode.h>
