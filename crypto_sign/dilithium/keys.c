/* Decodes the parts of keys (Algorithms 23 and 25) into the form that they are multiplied in. */
#include "checked.h"
#include "internal.h"
#include "rounding.h"

int mld_load_secrets(poly *joined, poly *scratch, const uint8_t *sk, unsigned i) {
    if (i < MLD_L)
        checked_unpack(joined, sk + MLD_SK_S1(i), MLD_S);
    else
        *joined = (poly){0};
    checked_unpack(scratch, sk + MLD_SK_S2(i), MLD_S);
    if (mld_exceeds(joined, MLD_ETA + 1) || mld_exceeds(scratch, MLD_ETA + 1))
        return -1;
    mld_join_secrets(joined, scratch);
    checked_ntt(joined);
    return 0;
}

void mld_load_t0(poly *t0, const uint8_t *sk, unsigned i) {
    checked_unpack(t0, sk + MLD_SK_T0(i), MLD_T0);
    checked_ntt(t0);
}

void mld_load_t1(poly *t1, const uint8_t *pk, unsigned i) {
    checked_unpack(t1, pk + MLD_PK_T1(i), MLD_T1);
    for (unsigned n = 0; n < MLD_N; n++)
        t1->c[n] *= -(1 << MLD_D);
    checked_ntt(t1);
}
