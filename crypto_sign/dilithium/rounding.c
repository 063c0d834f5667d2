#include "rounding.h"

#include "crypto_declassify.h"
#include "decompose.h"

#define EACH(i) for (unsigned i = 0; i < MLD_N; i++)

static inline int verdict(int32_t margins) {
    return (int)crypto_declassified((uint32_t)margins >> 31);
}

/* The two parts of cs = c s1 + 2^MLD_S2_SHIFT c s2 mod q, each at most beta in size. */
_Static_assert(MLD_BETA < 1 << (MLD_S2_SHIFT - 1), "c s1 must stay clear of c s2");
_Static_assert((MLD_BETA + 1) << MLD_S2_SHIFT < 1 << 21, "mld_centre must find their sum");

static inline int32_t cs1_of(int32_t cs) {
    enum { UNUSED_BITS = 32 - MLD_S2_SHIFT };
    const int32_t cs1 = (int32_t)((uint32_t)mld_centre(cs) << UNUSED_BITS) >> UNUSED_BITS;
    assert_between(&cs1, 1, -MLD_BETA, MLD_BETA);
    return cs1;
}

static inline int32_t cs2_of(int32_t cs) {
    const int32_t cs2 = (mld_centre(cs) + (1 << (MLD_S2_SHIFT - 1))) >> MLD_S2_SHIFT;
    assert_between(&cs2, 1, -MLD_BETA, MLD_BETA);
    return cs2;
}

int mld_exceeds(const poly *p, int32_t bound) {
    int32_t margins = 0;
    EACH(i) {
        margins |= margin(p->c[i], bound);
    }
    return verdict(margins);
}

void mld_split_key(poly *restrict t1, poly *restrict t0) {
    EACH(i) {
        t1->c[i] = power2round(residue(t1->c[i] + t0->c[i]), &t0->c[i]);
    }
}

void mld_high_bits(poly *restrict w1, poly *restrict w) {
    EACH(i) {
        w->c[i] = residue(w->c[i]);
        w1->c[i] = high_bits(w->c[i]);
    }
}

void mld_join_secrets(poly *restrict s1, const poly *restrict s2) {
    assert_between(s1->c, MLD_N, -MLD_ETA, MLD_ETA);
    assert_between(s2->c, MLD_N, -MLD_ETA, MLD_ETA);
    EACH(i) {
        s1->c[i] += s2->c[i] * (1 << MLD_S2_SHIFT);
    }
}

int mld_add_cs1(poly *restrict y, const poly *restrict cs) {
    int32_t margins = 0;
    assert_between(y->c, MLD_N, 1 - MLD_GAMMA1, MLD_GAMMA1);
    EACH(i) {
        y->c[i] += cs1_of(cs->c[i]);
        margins |= margin(y->c[i], MLD_GAMMA1 - MLD_BETA);
    }
    return verdict(margins);
}

int mld_subtract_cs2(poly *restrict w, const poly *restrict cs) {
    int32_t margins = 0;
    assert_between(w->c, MLD_N, 0, MLD_Q - 1);
    EACH(i) {
        w->c[i] = near_residue(w->c[i] - cs2_of(cs->c[i]));
        margins |= margin(low_bits(w->c[i]), MLD_GAMMA2 - MLD_BETA);
    }
    return verdict(margins);
}

/* Algorithm 20 for row i of h, which is public. Returns 1 if that makes more than omega hints. */
static inline int pack_hints(uint8_t hints[MLD_HINT_BYTES], unsigned i, const poly *h) {
    unsigned count = i ? hints[MLD_OMEGA + i - 1] : 0;
    for (unsigned first = 0; first < MLD_N; first += 32) {
        uint32_t places = 0;
        for (unsigned n = 0; n < 32; n++)
            places |= (uint32_t)h->c[first + n] << n;
        for (; places; places &= places - 1) {
            if (count == MLD_OMEGA)
                return 1;
            hints[count++] = (uint8_t)(first + (unsigned)__builtin_ctz(places));
        }
    }
    hints[MLD_OMEGA + i] = (uint8_t)count;
    return 0;
}

/* MakeHint(-z, r + z), as line 26 has it, compares the same two values as MakeHint(z, r). */
int mld_make_hints(uint8_t hints[MLD_HINT_BYTES], unsigned i, poly *restrict ct0,
                   const poly *restrict w) {
    poly *const h = ct0;
    int32_t margins = 0;
    EACH(n) {
        const int32_t z = mld_centre(ct0->c[n]);
        assert_between(&z, 1, -(MLD_TAU << (MLD_D - 1)), MLD_TAU << (MLD_D - 1));
        margins |= margin(z, MLD_GAMMA2);
        h->c[n] = make_hint(z, w->c[n]);
    }
    if (verdict(margins))
        return 1;
    crypto_declassify(h, sizeof *h);
    return pack_hints(hints, i, h);
}

int mld_hints_are_canonical(const uint8_t hints[MLD_HINT_BYTES]) {
    unsigned first = 0;
    for (unsigned i = 0; i < MLD_K; i++) {
        const unsigned end = hints[MLD_OMEGA + i];
        if (end < first || end > MLD_OMEGA)
            return 0;
        for (unsigned n = first + 1; n < end; n++)
            if (hints[n] <= hints[n - 1])
                return 0;
        first = end;
    }
    for (unsigned n = first; n < MLD_OMEGA; n++)
        if (hints[n])
            return 0;
    return 1;
}

void mld_use_hints(poly *restrict w1, poly *restrict w, const uint8_t hints[MLD_HINT_BYTES],
                   unsigned i) {
    mld_high_bits(w1, w);
    for (unsigned n = i ? hints[MLD_OMEGA + i - 1] : 0; n < hints[MLD_OMEGA + i]; n++)
        w1->c[hints[n]] = use_hint(w->c[hints[n]], w1->c[hints[n]]);
}
