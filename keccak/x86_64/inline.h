#ifndef PQRIG_TRANSLATED
#include "keccak_short.h"
#endif
