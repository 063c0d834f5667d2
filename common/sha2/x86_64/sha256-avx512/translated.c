/* Valgrind cannot run AVX-512, so `pqrig check` reads compression.S, and runs this in its place. */
#ifdef PQRIG_TRANSLATED
#include "sha2_kernel.h"
#endif
