// libsodium, for the hashes, passwords and random tokens of HereaboutsStore.
#include <sodium.h>
