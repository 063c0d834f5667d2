/* Valgrind cannot run AVX-512, so `pqrig check` reads that assembly, and runs this in its place. */
#ifdef PQRIG_TRANSLATED
#include "lanes.h"

typedef uint64_t keccak_word;
#include "keccak_kernel.h"
#endif
