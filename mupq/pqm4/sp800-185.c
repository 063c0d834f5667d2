#include "sp800-185.h"

#include <string.h>

#include "byte_order.h"
#include "hash_profile.h"
#include "keccak_serial.h"

#define CSHAKE(rate) ((keccak_function){rate, 0x04, 24})

static void absorb(uint64_t ctx[26], keccak_function function, const uint8_t *in, size_t inlen) {
    ctx[25] = keccak_absorb(ctx, (size_t)ctx[25], function, in, inlen);
}

/* SP 800-185, 2.3.1. */
static void absorb_left_encode(uint64_t ctx[26], keccak_function function, uint64_t x) {
    uint8_t encoded[9], n = 1;
    while (n < 8 && x >> 8 * n)
        n++;
    store64_be(encoded + 1, x);
    encoded[8 - n] = n;
    absorb(ctx, function, encoded + 8 - n, n + 1u);
}

/* SP 800-185, 3.3: bytepad(encode_string(name) || encode_string(cstm), rate). */
static void start(uint64_t ctx[26], keccak_function function, const uint8_t *name, size_t namelen,
                  const uint8_t *cstm, size_t cstmlen) {
    PROFILE_HASH();
    const uint8_t zero = 0;
    memset(ctx, 0, 26 * sizeof *ctx);
    absorb_left_encode(ctx, function, function.rate);
    absorb_left_encode(ctx, function, 8 * (uint64_t)namelen);
    absorb(ctx, function, name, namelen);
    absorb_left_encode(ctx, function, 8 * (uint64_t)cstmlen);
    absorb(ctx, function, cstm, cstmlen);
    if (ctx[25] != 0) {
        ctx[25] = function.rate - 1u;
        absorb(ctx, function, &zero, 1);
    }
}

#define DEFINE_CSHAKE(shake, function)                                                             \
    void c##shake##_inc_init(shake##incctx *s, const uint8_t *name, size_t namelen,                \
                             const uint8_t *cstm, size_t cstmlen) {                                \
        start(s->ctx, function, name, namelen, cstm, cstmlen);                                     \
    }                                                                                              \
    void c##shake##_inc_absorb(shake##incctx *s, const uint8_t *in, size_t inlen) {                \
        absorb(s->ctx, function, in, inlen);                                                       \
    }                                                                                              \
    void c##shake##_inc_finalize(shake##incctx *s) {                                               \
        keccak_pad(s->ctx, (size_t)s->ctx[25], function);                                          \
        s->ctx[25] = 0;                                                                            \
    }                                                                                              \
    void c##shake##_inc_squeeze(uint8_t *out, size_t outlen, shake##incctx *s) {                   \
        shake##_inc_squeeze(out, outlen, s);                                                       \
    }                                                                                              \
    void c##shake##_inc_ctx_clone(shake##incctx *dest, const shake##incctx *src) {                 \
        *dest = *src;                                                                              \
    }                                                                                              \
    void c##shake##_inc_ctx_release(shake##incctx *s) {                                            \
        (void)s;                                                                                   \
    }                                                                                              \
    void c##shake(uint8_t *out, size_t outlen, const uint8_t *name, size_t namelen,                \
                  const uint8_t *cstm, size_t cstmlen, const uint8_t *in, size_t inlen) {          \
        shake##incctx s;                                                                           \
        c##shake##_inc_init(&s, name, namelen, cstm, cstmlen);                                     \
        c##shake##_inc_absorb(&s, in, inlen);                                                      \
        c##shake##_inc_finalize(&s);                                                               \
        c##shake##_inc_squeeze(out, outlen, &s);                                                   \
    }

DEFINE_CSHAKE(shake128, CSHAKE(SHAKE128_RATE))
DEFINE_CSHAKE(shake256, CSHAKE(SHAKE256_RATE))
