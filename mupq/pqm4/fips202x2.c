#include "fips202x2.h"

#include "keccak_fixed_lanes.h"

static void permute(uint64_t *states) {
    permute_fixed(states, 2);
}

DEFINE_FIXED_SHAKE(shake128, KECCAK_SHAKE128, 2, FIPS202X2_EACH)
DEFINE_FIXED_SHAKE(shake256, KECCAK_SHAKE256, 2, FIPS202X2_EACH)
