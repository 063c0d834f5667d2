#include "nistseedexpander.h"

#include <string.h>

#include "aes.h"
#include "byte_order.h"

int seedexpander_init(AES_XOF_struct *ctx, const uint8_t *seed, const uint8_t *diversifier,
                      size_t maxlen) {
    if (maxlen != (uint32_t)maxlen)
        return RNG_BAD_MAXLEN;
    *ctx = (AES_XOF_struct){.buffer_pos = sizeof ctx->buffer, .length_remaining = maxlen};
    memcpy(ctx->key, seed, sizeof ctx->key);
    memcpy(ctx->ctr, diversifier, 8);
    store32_be(ctx->ctr + 8, (uint32_t)maxlen);
    return RNG_SUCCESS;
}

int seedexpander(AES_XOF_struct *ctx, uint8_t *x, size_t xlen) {
    if (x == NULL)
        return RNG_BAD_OUTBUF;
    if (xlen >= ctx->length_remaining)
        return RNG_BAD_REQ_LEN;
    ctx->length_remaining -= xlen;
    aes256ctx aes;
    if (xlen > sizeof ctx->buffer - ctx->buffer_pos)
        aes256_ecb_keyexp(&aes, ctx->key);
    for (size_t i = 0; i < xlen; i++) {
        if (ctx->buffer_pos == sizeof ctx->buffer) {
            aes256_ecb(ctx->buffer, ctx->ctr, 1, &aes);
            store32_be(ctx->ctr + 12, load32_be(ctx->ctr + 12) + 1);
            ctx->buffer_pos = 0;
        }
        x[i] = ctx->buffer[ctx->buffer_pos++];
    }
    return RNG_SUCCESS;
}
