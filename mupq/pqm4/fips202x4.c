#include "fips202x4.h"

#include "keccak_fixed_lanes.h"

static void permute(uint64_t *states) {
    permute_fixed(states, 4);
}

DEFINE_FIXED_SHAKE(shake128, KECCAK_SHAKE128, 4, FIPS202X4_EACH)
DEFINE_FIXED_SHAKE(shake256, KECCAK_SHAKE256, 4, FIPS202X4_EACH)
