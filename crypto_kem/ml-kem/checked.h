/* The calls of arithmetic.h, with their contracts asserted in debug builds. The checks stand on the
 * caller's side, so that they hold every implementation to them, assembly too. */
#ifndef MLK_CHECKED_H
#define MLK_CHECKED_H

#include "arithmetic.h"
#include "bounds.h"

ALWAYS_INLINE void checked_ntt(poly *p) {
    assert_abs_below(p->c, MLK_N, MLK_Q);
    mlk_ntt(p);
    assert_abs_below(p->c, MLK_N, 6 * MLK_Q);
}

ALWAYS_INLINE void checked_inverse_ntt(poly *p) {
    assert_abs_below(p->c, MLK_N, MLK_Q);
    mlk_inverse_ntt(p);
    assert_abs_below(p->c, MLK_N, 8 * MLK_Q);
}

ALWAYS_INLINE void checked_dot(poly *out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]) {
    for (unsigned j = 0; BOUNDS_ARE_CHECKED && j < MLK_K; j++)
        assert_between(a[j].p.c, MLK_N, 0, 4095);
    mlk_dot(out, a, b);
    assert_abs_below(out->c, MLK_N, MLK_Q);
}

ALWAYS_INLINE unsigned checked_accept(mlk_entry *out, unsigned count, const uint8_t *block) {
    assert_bound(count < MLK_N);
    count = mlk_accept(out, count, block);
    assert_bound(count <= MLK_N + MLK_OVERRUN);
    assert_between(out->with_overrun, count, 0, MLK_Q - 1);
    return count;
}

ALWAYS_INLINE uint32_t checked_decode(poly *p, const uint8_t *in, enum mlk_encoding encoding) {
    const uint32_t unreduced = mlk_decode(p, in, encoding);
    if (encoding < MLK_NOISE1)
        assert_between(p->c, MLK_N, 0, unreduced ? 4095 : MLK_Q - 1);
    else
        assert_abs_below(p->c, MLK_N, MLK_BITS(encoding) / 2 + 1);
    return unreduced;
}

#endif
