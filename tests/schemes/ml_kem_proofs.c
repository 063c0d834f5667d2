/* ML-KEM's reductions, encodings and samplers against FIPS 203, for every input of each; and its
 * transforms and products on the largest inputs. */
#include "checked.h"
#include "field.h"
#include "randombytes.h"
#include "report.h"
#include "twiddles.h"

#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : report_failure(__func__, #condition))
#define ITSELF(z) (z)

static int32_t mod(int64_t a) {
    return (int32_t)((a % MLK_Q + MLK_Q) % MLK_Q);
}

static void prove_products(void) {
    for (int32_t z = 0; z < MLK_Q; z += STEP > 1 ? 257 : 1)
        for (int32_t a = 1 - (1 << 17); a < 1 << 17; a += STEP) {
            const int32_t product = mlk_times(a, MLK_FRACTION(z));
            REQUIRE(product == MLK_CENTRED(a * z));
        }
    for (int32_t a = 1 - (1 << 30); a < 1 << 30; a += STEP > 1 ? 65521 : 1) {
        const int32_t reduced = mlk_montgomery(a), size = reduced < 0 ? -reduced : reduced;
        REQUIRE((reduced * 65536LL - a) % MLK_Q == 0);
        REQUIRE(size * 65536LL <= (a < 0 ? -a : a) + 32768LL * MLK_Q);
    }
}

/* Algorithm 6, a bit at a time. */
static unsigned field(const uint8_t *bytes, unsigned i, unsigned bits) {
    unsigned value = 0;
    for (unsigned bit = bits * (i + 1); bit-- > bits * i;)
        value = value << 1 | (bytes[bit / 8] >> bit % 8 & 1);
    return value;
}

static void set_field(uint8_t *bytes, unsigned i, unsigned bits, unsigned value) {
    for (unsigned bit = bits * i; bit < bits * (i + 1); bit++) {
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1u << bit % 8)) | (value & 1) << bit % 8);
        value >>= 1;
    }
}

static void prove_encoding(enum mlk_encoding encoding) {
    const unsigned d = MLK_BITS(encoding);
    for (int32_t first = -32768; first < 32768; first += MLK_N) {
        uint8_t bytes[MLK_PACKED(12) + 1] = {0};
        poly p;
        for (unsigned i = 0; i < MLK_N; i++)
            p.c[i] = (int16_t)(first + (int32_t)i);
        mlk_encode(bytes, &p, encoding);
        REQUIRE(bytes[MLK_PACKED(d)] == 0);
        for (unsigned i = 0; i < MLK_N; i++) {
            const unsigned x = (unsigned)mod(p.c[i]);
            REQUIRE(field(bytes, i, d) ==
                    (d == 12 ? x : ((x << (d + 1)) + MLK_Q) / (2 * MLK_Q) % (1u << d)));
        }
        mlk_encode((uint8_t *)&p, &p, encoding);
        REQUIRE(memcmp(&p, bytes, MLK_PACKED(d)) == 0);
    }
}

/* Every value in every place. */
static void prove_decoding(enum mlk_encoding encoding) {
    const unsigned d = MLK_BITS(encoding), eta = d / 2;
    for (unsigned first = 0; first < 1u << d; first += d > 6 ? STEP : 1) {
        uint8_t bytes[MLK_PACKED(12)] = {0};
        poly p;
        for (unsigned i = 0; i < MLK_N; i++)
            set_field(bytes, i, d, first + 37 * i);
        checked_decode(&p, bytes, encoding);
        for (unsigned i = 0; i < MLK_N; i++) {
            const unsigned y = field(bytes, i, d);
            const int noise = 2 * __builtin_popcount(y % (1u << eta)) - __builtin_popcount(y);
            const int decompressed = (int)((2 * y * MLK_Q + (1u << d)) >> (d + 1));
            REQUIRE(p.c[i] == (encoding >= MLK_NOISE1 ? noise : d == 12 ? (int)y : decompressed));
        }
    }
}

static void prove_modulus_check(void) {
    uint8_t bytes[MLK_PACKED(12)] = {0};
    poly p;
    for (unsigned i = 0; i < MLK_N; i++) {
        for (unsigned value = 4095; value >= MLK_Q; value -= value == MLK_Q ? 1 : 383) {
            set_field(bytes, i, 12, value);
            REQUIRE(mlk_decode(&p, bytes, MLK_KEY) != 0);
        }
        set_field(bytes, i, 12, MLK_Q - 1);
        REQUIRE(mlk_decode(&p, bytes, MLK_KEY) == 0);
    }
}

/* Each pattern of rejections in each group of eight, after each count. */
static void prove_sampling(void) {
    for (unsigned before = 0; before < MLK_N; before++) {
        uint8_t block[MLK_XOF_BYTES];
        struct {
            mlk_entry entry;
            int16_t after;
        } out = {0};
        randombytes(block, sizeof block);
        for (unsigned i = 0; i < 112; i++) {
            const unsigned rejected = (before + i / 8 * (before % 2)) >> i % 8 & 1;
            const unsigned away = before % 3 ? field(block, i, 12) % 767 : 0;
            set_field(block, i, 12, rejected ? MLK_Q + away : MLK_Q - 1 - 4 * away);
        }
        const unsigned count = checked_accept(&out.entry, before, block);
        unsigned expected = before;
        for (unsigned i = 0; i < 112 && expected < MLK_N; i++)
            if (field(block, i, 12) < MLK_Q)
                REQUIRE(out.entry.p.c[expected++] == (int)field(block, i, 12));
        REQUIRE((count < MLK_N ? count : MLK_N) == expected && out.after == 0);
    }
}

static void require_below(const poly *p, int32_t bound) {
    for (unsigned i = 0; i < MLK_N; i++)
        REQUIRE(p->c[i] < bound && p->c[i] > -bound);
}

/* The signs follow a mask of the index's bits, which makes one chain of sums as large as can be. */
static void try_the_largest_inputs(unsigned mask) {
    static const int32_t gammas[] = {MLK_GAMMAS(ITSELF)};
    static mlk_entry a[MLK_K];
    static mlk_multiplier b[MLK_K];
    poly given, p, product;
    for (unsigned i = 0; i < MLK_N; i++)
        given.c[i] = __builtin_parity(i & mask) ? 1 - MLK_Q : MLK_Q - 1;
    for (int inverse = 0; inverse < 2; inverse++) {
        p = given;
        (inverse ? mlk_inverse_ntt : mlk_ntt)(&p);
        require_below(&p, (inverse ? 8 : 6) * MLK_Q);
        for (unsigned i = 0; i < MLK_N; i++)
            p.c[i] = (int16_t)mod(p.c[i]);
        (inverse ? mlk_ntt : mlk_inverse_ntt)(&p);
        for (unsigned i = 0; i < MLK_N; i++)
            REQUIRE(mod(p.c[i] - given.c[i]) == 0);
    }
    for (unsigned i = 0; i < MLK_N; i++)
        p.c[i] = (int16_t)((given.c[i] < 0 ? -1 : 1) * (6 * MLK_Q - 1 - (int)(13 * mask)));
    for (unsigned j = 0; j < MLK_K; j++) {
        for (unsigned i = 0; i < MLK_N; i++)
            a[j].p.c[i] = 4095;
        mlk_prepare(&b[j], &p);
    }
    mlk_dot(&product, a, b);
    require_below(&product, MLK_Q);
    for (unsigned i = 0; i < MLK_N; i += 2) {
        REQUIRE(mod(product.c[i]) == mod(MLK_K * 4095LL * (p.c[i] + p.c[i + 1] * gammas[i / 2])));
        REQUIRE(mod(product.c[i + 1]) == mod(MLK_K * 4095LL * (p.c[i] + p.c[i + 1])));
    }
}

int main(void) {
    report_begin(CLOCK_FAST);
    if (SCALARS)
        prove_products();
    for (enum mlk_encoding encoding = MLK_KEY; encoding <= MLK_NOISE2; encoding++) {
        if (encoding < MLK_NOISE1)
            prove_encoding(encoding);
        prove_decoding(encoding);
    }
    prove_modulus_check();
    prove_sampling();
    for (unsigned mask = 0; mask < MLK_N; mask++)
        try_the_largest_inputs(mask);
    report_line("proved");
    report_end();
}
