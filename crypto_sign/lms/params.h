/* The sizes and type codes of docs/lms.md. The manifest gives LMS_SHAKE, LMS_N, LMS_HSS, and each
 * level's height and width from the top down: LMS_H1 and LMS_W1, then LMS_H2 and so on. In the
 * code, the top level is number 0. */
#ifndef LMS_PARAMS_H
#define LMS_PARAMS_H

#include <stdint.h>

/* f(level, h, w) for each level. */
#if defined(LMS_H5)
#error "pqrig's HSS has at most four levels"
#elif defined(LMS_H4)
#define LMS_EACH(f)                                                                                \
    f(0, LMS_H1, LMS_W1) f(1, LMS_H2, LMS_W2) f(2, LMS_H3, LMS_W3) f(3, LMS_H4, LMS_W4)
#elif defined(LMS_H3)
#define LMS_EACH(f) f(0, LMS_H1, LMS_W1) f(1, LMS_H2, LMS_W2) f(2, LMS_H3, LMS_W3)
#elif defined(LMS_H2)
#define LMS_EACH(f) f(0, LMS_H1, LMS_W1) f(1, LMS_H2, LMS_W2)
#else
#define LMS_EACH(f) f(0, LMS_H1, LMS_W1)
#endif

#define LMS_ID_BYTES 16
#define LMS_DIGITS(w) (8 * LMS_N / (w))
#define LMS_CHECKSUM_DIGITS(w) ((w) == 8 ? 2 : (w) == 4 ? 3 : (w) == 2 ? 5 : LMS_N == 32 ? 9 : 8)
#define LMS_P(w) (LMS_DIGITS(w) + LMS_CHECKSUM_DIGITS(w))

#define LMS_FUNCTION (2 * LMS_SHAKE + (LMS_N == 24))
#define LMS_TYPE(h) (5u * LMS_FUNCTION + 4 + (h) / 5)
#define LMS_OTS_TYPE(w) (4u * LMS_FUNCTION + 1 + __builtin_ctz(w))

/* Where each field of one tree's public key or signature starts. */
#define LMS_PUB_OTS_TYPE 4
#define LMS_PUB_ID 8
#define LMS_PUB_ROOT (LMS_PUB_ID + LMS_ID_BYTES)
#define LMS_PUB_BYTES (LMS_PUB_ROOT + LMS_N)
#define LMS_SIG_OTS_TYPE 4
#define LMS_SIG_C 8
#define LMS_SIG_Y (LMS_SIG_C + LMS_N)
#define LMS_SIG_TYPE(w) (LMS_SIG_Y + LMS_P(w) * LMS_N)
#define LMS_SIG_PATH(w) (LMS_SIG_TYPE(w) + 4)
#define LMS_SIG_BYTES(h, w) (LMS_SIG_PATH(w) + (h) * LMS_N)

#define LMS_PLUS_ONE(level, h, w) +1
#define LMS_PLUS_HEIGHT(level, h, w) +(h)
#define LMS_PLUS_SIGNATURE(level, h, w) +LMS_SIG_BYTES(h, w)
#define LMS_OR_WIDTH(level, h, w) | (w)
#define LMS_AND_VALID(level, h, w) &&(h) % 5 == 0 && (h) >= 5 && (h) <= 25 && 8 % (w) == 0
#define LMS_LEVELS (0 LMS_EACH(LMS_PLUS_ONE))
#define LMS_HEIGHT (0 LMS_EACH(LMS_PLUS_HEIGHT))
#define LMS_WIDTHS (0 LMS_EACH(LMS_OR_WIDTH))
#define LMS_MOST_CHAINS LMS_P(LMS_WIDTHS & -LMS_WIDTHS)
#define LMS_LONGEST_CHAIN (LMS_WIDTHS >= 8 ? 256 : 16)

#define LMS_COUNT_BYTES (4 * LMS_HSS)
#define LMS_SIGNATURE_BYTES                                                                        \
    (LMS_COUNT_BYTES + (LMS_LEVELS - 1) * LMS_PUB_BYTES LMS_EACH(LMS_PLUS_SIGNATURE))

_Static_assert(1 LMS_EACH(LMS_AND_VALID), "heights are 5, 10, ... 25, and widths 1, 2, 4 or 8");
_Static_assert(LMS_N == 24 || LMS_N == 32, "LMS_N is 24 or 32");
_Static_assert(LMS_HEIGHT <= 60, "pqrig's HSS has heights that add up to at most 60");
_Static_assert(LMS_HSS || LMS_LEVELS == 1, "several levels need LMS_HSS");

typedef uint8_t lms_node[LMS_N];

/* See fractal_traversal.h. */
#define LMS_BAND 5
typedef struct {
    lms_node subtrees[2][2 << LMS_BAND], waiting[LMS_HEIGHT < 25 ? LMS_HEIGHT : 25];
} lms_band;

/* Bytes only, so that a key is the same on every processor. */
typedef struct {
    uint8_t types[LMS_LEVELS][2]; /* of each level's trees and one-time keys */
    uint8_t index[8];             /* big-endian, of the next signature */
    uint8_t seed[LMS_N], id[LMS_ID_BYTES];
    lms_band bands[LMS_HEIGHT / LMS_BAND];
    uint8_t signed_keys[LMS_LEVELS > 1 ? LMS_SIGNATURE_BYTES : 1]; /* a signature's upper levels */
} lms_secret_key;

#endif
