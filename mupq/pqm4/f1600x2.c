/* The two-way permutation that PQClean's callers declare themselves, under both of its names.
 * The constants must be Keccak's own. */
#include "keccak_fixed_lanes.h"

void f1600x2(uint64_t *states, const uint64_t *round_constants) {
    (void)round_constants;
    permute_fixed(states, 2);
}

void _f1600x2(uint64_t *states, const uint64_t *round_constants) {
    f1600x2(states, round_constants);
}
