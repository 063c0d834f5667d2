#include "modq.h"

#include "crypto_declassify.h"
#include "wipe.h"

#define EACH(i) for (unsigned i = 0; i < FALCON_N; i++)
#define Q_INVERSE 53249u /* modulo 2^16 */
#define R ((1 << 16) % FALCON_Q)

/* a b / 2^16, of size at most |a b| / 2^16 + q / 2 + 1. */
static inline int16_t montgomery(int16_t a, int16_t b) {
    const int16_t multiple = (int16_t)((uint16_t)(a * b) * Q_INVERSE);
    return (int16_t)((int16_t)(a * b >> 16) - (int16_t)(multiple * FALCON_Q >> 16));
}

void falcon_prepare(modq_poly *p) {
    EACH(i) {
        p->c[i] = modq_times(p->c[i], MODQ_FACTOR(1 << (16 - FALCON_LOGN)));
    }
}

void falcon_multiply(modq_poly *restrict p, const modq_poly *restrict prepared) {
    EACH(i) {
        p->c[i] = montgomery(p->c[i], prepared->c[i]);
    }
}

/* By the power q - 2 = 3 * 2^12 - 1, a stretch of coefficients at a time. */
int falcon_divide(modq_poly *g, const modq_poly *f) {
    enum { STRETCH = 64 };
    int32_t zeros = 0;
    for (unsigned first = 0; first < FALCON_N; first += STRETCH) {
        int16_t base[STRETCH], power[STRETCH];
        for (unsigned i = 0; i < STRETCH; i++) {
            power[i] = base[i] = modq_reduce(modq_times(f->c[first + i], MODQ_FACTOR(R)));
            zeros |= (uint16_t)base[i] - 1;
        }
        for (unsigned bit = 13; bit--;) {
            for (unsigned i = 0; i < STRETCH; i++)
                power[i] = montgomery(power[i], power[i]);
            if (bit != 12) /* the only clear bit */
                for (unsigned i = 0; i < STRETCH; i++)
                    power[i] = montgomery(power[i], base[i]);
        }
        for (unsigned i = 0; i < STRETCH; i++)
            g->c[first + i] = montgomery(g->c[first + i], power[i]);
    }
    falcon_prepare(g);
    return -(int)crypto_declassified((uint32_t)zeros >> 31);
}

void falcon_product(modq_poly *restrict p, const modq_poly *restrict prepared) {
    falcon_multiply(p, prepared);
    falcon_inverse_ntt(p);
    EACH(i) {
        p->c[i] = modq_reduce(p->c[i]);
    }
}

int falcon_is_short(const modq_poly *c, const modq_poly *s2, const modq_poly *h) {
    enum { STRETCH = 16 }; /* 32 squares of at most q / 2 cannot overflow */
    modq_poly s1 = *s2;
    falcon_ntt(&s1);
    falcon_product(&s1, h);
    EACH(i) {
        const int16_t value = modq_reduce((int16_t)(c->c[i] - s1.c[i])), sign = value >> 15;
        const int16_t size = (int16_t)((value ^ sign) - sign);
        s1.c[i] = (int16_t)(size + ((int16_t)(FALCON_Q / 2 - size) >> 15));
    }
    uint64_t norm = 0;
    for (unsigned first = 0; first < FALCON_N; first += STRETCH) {
        int32_t part = 0;
        _Pragma("GCC unroll 1") for (unsigned i = first; i < first + STRETCH; i++) {
            part += s1.c[i] * s1.c[i] + s2->c[i] * s2->c[i];
        }
        norm += (uint32_t)part;
    }
    wipe(&s1, sizeof s1);
    return (int)crypto_declassified((uint32_t)((norm - FALCON_SIGNATURE_BOUND - 1) >> 63));
}
