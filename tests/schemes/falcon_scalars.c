/* Falcon's reductions, roundings and encodings against their definitions. Where there are 2^32
 * inputs, it takes every STRIDEth. */
#include <string.h>

#include "../../crypto_sign/ntru/emulated/reciprocal.h"
#include "encoding.h"
#include "falcon_proof.h"
#include "limbs.h"
#include "ntt_twiddles.h"
#include "residues.h"
#ifdef FALCON_NTT_WIDTH
#include "ntt_vector.h"
#endif

#define falcon_sample_z unused_sample_z
#include "sampler.c"

#define Q FALCON_Q
#define EVERY_WORD(name) for (long long name = INT32_MIN; name <= INT32_MAX; name += STRIDE)

static int is_residue(int result, long long of, long long largest) {
    return (result - of) % Q == 0 && abs(result) <= largest;
}

static void reductions(void) {
    EVERY(a, INT16_MIN, INT16_MAX) {
        const int residue = (int)(a % Q + Q) % Q;
        HOLDS(modq_least_size((int16_t)a) == (residue < Q - residue ? residue : Q - residue) &&
              is_residue(modq_reduce((int16_t)a), a, Q / 2 + 1) &&
              is_residue(modq_of_unsigned((uint16_t)a), (uint16_t)a, Q / 2 + 1));
    }
    proved("reduce");
    EVERY(a, -Q, Q - 1) HOLDS(modq_lift((int32_t)a) == (a + Q) % Q);
    proved("lift");
    EVERY(z, 1 - (1 << 22), (1 << 22) - 1) HOLDS(is_residue(modq_narrow((int32_t)z), z, Q - 1));
    proved("narrow");
    EVERY_WORD(both) {
        const int16_t a = (int16_t)both, b = (int16_t)(both >> 16), r = modq_montgomery(a, b);
        HOLDS((r * 65536LL - a * b) % Q == 0 && abs(r) <= abs(a * b) / 65536 + Q / 2 + 1);
    }
    proved("montgomery");
    EVERY(m, 0, FALCON_N - 1) EVERY(a, INT16_MIN, INT16_MAX) {
        const modq_factor zeta = falcon_zetas[m];
        HOLDS(is_residue(modq_times((int16_t)a, zeta), a * zeta.value,
                         Q / 2 + 1 + 3 * llabs(a) / 16));
    }
    proved("times");
    EVERY_WORD(word) {
        const long long x = word * (1LL << 31) + (word & INT32_MAX);
        const int32_t low = low_limb((uint64_t)x);
        HOLDS((int64_t)carry_of((uint64_t)x) * (1 << 24) + low == x && -(1 << 23) <= low &&
              low < 1 << 23);
    }
    proved("limb");
}

#ifdef FALCON_NTT_WIDTH
static void vectors(void) {
    for (int first = INT16_MIN; first <= INT16_MAX; first += WIDTH) {
        vector a = {0};
        EVERY(i, 0, WIDTH - 1) a[i] = (uint16_t)(first + i);
        EVERY(m, 0, FALCON_N - 1) {
            const modq_factor zeta = falcon_zetas[m];
            const vector product =
                times(a, (vector){0} + (uint16_t)zeta.value, (vector){0} + (uint16_t)zeta.scaled);
            const vector reduced = reduce(a);
            EVERY(i, 0, WIDTH - 1) {
                HOLDS((int16_t)product[i] == modq_times((int16_t)a[i], zeta) &&
                      (int16_t)reduced[i] == modq_reduce((int16_t)a[i]));
            }
        }
    }
    proved("vector");
}
#endif

static void reciprocals(void) {
    EVERY_WORD(word) {
        const uint64_t d = (uint32_t)word | 1u << 31, r = reciprocal((uint32_t)d);
        HOLDS((d + 1) * r <= 1ull << 63 && d * r > (1ull << 63) - (1ull << 34));
    }
    proved("reciprocal");
}

/* The doubles are those that a float holds: every exponent, and every tie that 24 bits can make. */
static void roundings(void) {
    EVERY_WORD(word)
    HOLDS(real_bits(real_of((int32_t)word)) << 1 == real_bits(REAL((double)word)) << 1 &&
          real_round(real_of((int32_t)word)) == word);
    proved("integer");
    EVERY_WORD(word) {
        float single;
        memcpy(&single, &(int32_t){(int32_t)word}, sizeof single);
        const double x = single;
        if (!(-0x1p30 < x && x < 0x1p30))
            continue;
        const int32_t floor = (int32_t)x - ((int32_t)x > x);
        const int up = x > floor + 0.5 || (x == floor + 0.5 && floor % 2);
        real rest;
        HOLDS(split(REAL(x), &rest) == floor &&
              real_bits(rest) << 1 == real_bits(REAL(x - floor)) << 1 &&
              real_round(REAL(x)) == floor + up &&
              (x >= 1 || fixed(REAL(x)) == (x < 0 ? 0 : (uint64_t)(x * 0x1p64))) &&
              (x < 0.5 || x > 1 ||
               fixed_near_one(REAL(x)) == (x == 1 ? UINT64_MAX : fixed(REAL(x)))));
    }
    proved("rounding");
}

typedef struct {
    uint8_t bytes[FALCON_SK_BYTES];
    size_t count;
} bit_string;

static void append(bit_string *s, long long value, unsigned bits) {
    while (bits--) {
        s->bytes[s->count / 8] |= (uint8_t)((value >> bits & 1) << (7 - s->count % 8));
        s->count++;
    }
}

/* Every value that the bits hold, at each of the places that share a load. */
static void keys(void) {
    EVERY(place, 0, 3) EVERY(value, 0, (1 << 14) - 1) {
        modq_poly h = {{0}}, decoded;
        bit_string s = {{FALCON_LOGN}, 8 + 14 * place};
        uint8_t pk[FALCON_PK_BYTES];
        append(&s, value, 14);
        h.c[place] = (int16_t)(value % Q);
        falcon_encode_public(pk, &h);
        const int status = falcon_decode_public(&decoded, s.bytes);
        HOLDS(value >= Q
                  ? status == -1
                  : !status && !memcmp(&decoded, &h, sizeof h) && !memcmp(pk, s.bytes, sizeof pk));
    }
    proved("public");
    EVERY(which, 0, 2) EVERY(place, 0, 7) {
        const unsigned bits = which == 2 ? 8 : FALCON_SMALL_BITS;
        const int least = -(1 << (bits - 1));
        EVERY(value, least, -least - 1) {
            falcon_basis basis = {{0}, {0}, {0}}, decoded;
            bit_string s = {{0x50 + FALCON_LOGN},
                            8 + which * FALCON_N * FALCON_SMALL_BITS + place * bits};
            uint8_t sk[FALCON_SK_BYTES];
            append(&s, value, bits);
            ((int8_t *)&basis)[which * FALCON_N + place] = (int8_t)(value % least);
            falcon_encode_secret(sk, &basis);
            const int status = falcon_decode_secret(&decoded, s.bytes);
            HOLDS(value == least ? status == -1
                                 : !status && !memcmp(&decoded, &basis, sizeof basis) &&
                                       !memcmp(sk, s.bytes, sizeof sk));
        }
    }
    proved("secret");
}

/* Every sign and size, to past the largest, after 0 to 7 zeros: at each offset in a byte. */
static void signatures(void) {
    EVERY(place, 0, 7) EVERY(negative, 0, 1) EVERY(size, 0, 2047 + 256) {
        modq_poly s2 = {{0}}, decoded;
        bit_string s = {{0}, 0};
        uint8_t out[FALCON_PADDED_BYTES];
        s2.c[place] = (int16_t)(negative ? -size : size);
        EVERY(i, 0, FALCON_N - 1) {
            append(&s, i == place ? negative << 7 | size % 128 : 0, 8);
            append(&s, 1, 1 + (i == place ? size / 128 : 0));
        }
        const size_t length = (s.count + 7) / 8, used = falcon_compress(out, sizeof out, &s2);
        const int status = falcon_decompress(&decoded, s.bytes, length, 0);
        if (size > 2047 || (negative && !size))
            HOLDS(status == -1 && (!size || !used));
        else
            HOLDS(!status && !memcmp(&decoded, &s2, sizeof s2) && used == length &&
                  !memcmp(out, s.bytes, used));
    }
    proved("signature");
}

int main(void) {
    reductions();
#ifdef FALCON_NTT_WIDTH
    vectors();
#endif
    reciprocals();
    roundings();
    keys();
    signatures();
    return 0;
}
