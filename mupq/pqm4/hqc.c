/* nist.h as HQC's known answers have it: the output of SHAKE256(seed || 1). Not for real keys. */
#include "random/nist.h"

#include "../../keccak/fips202.h"
#include "randombytes.h"

static shake256incctx stream;

void nist_random_init(const uint8_t seed[NIST_SEED_BYTES]) {
    static const uint8_t domain = 1;
    shake256_inc_init(&stream);
    shake256_inc_absorb(&stream, seed, NIST_SEED_BYTES);
    shake256_inc_absorb(&stream, &domain, 1);
    shake256_inc_finalize(&stream);
}

int randombytes(uint8_t *out, size_t n) {
    shake256_inc_squeeze(out, n, &stream);
    return 0;
}
