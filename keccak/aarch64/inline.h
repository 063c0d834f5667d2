/* The short routines of frame.inc take 3 or 5 lanes without repacking. */
#include "keccak_short.h"
