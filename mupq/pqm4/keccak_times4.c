/* The four-way permutation that PQClean's AVX2 folders declare themselves. */
#include "keccak_fixed_lanes.h"

/* `states` is 25 vectors of 32 bytes, and aligned as such. */
void KeccakP1600times4_PermuteAll_24rounds(void *states) {
    permute_fixed(states, 4);
}
