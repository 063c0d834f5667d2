/* cSHAKE (SP 800-185) on the serial backend, with pqm4's interface. As there, an empty name with
 * an empty customisation is NOT turned into plain SHAKE, which the standard would do. */
#ifndef SP800_185_H
#define SP800_185_H

#include "fips202.h"

#define SP800_185_DECLARE(shake)                                                                   \
    void c##shake(uint8_t *out, size_t outlen, const uint8_t *name, size_t namelen,                \
                  const uint8_t *cstm, size_t cstmlen, const uint8_t *in, size_t inlen);           \
    void c##shake##_inc_init(shake##incctx *s, const uint8_t *name, size_t namelen,                \
                             const uint8_t *cstm, size_t cstmlen);                                 \
    void c##shake##_inc_absorb(shake##incctx *s, const uint8_t *in, size_t inlen);                 \
    void c##shake##_inc_finalize(shake##incctx *s);                                                \
    void c##shake##_inc_squeeze(uint8_t *out, size_t outlen, shake##incctx *s);                    \
    void c##shake##_inc_ctx_clone(shake##incctx *dest, const shake##incctx *src);                  \
    void c##shake##_inc_ctx_release(shake##incctx *s)

SP800_185_DECLARE(shake128);
SP800_185_DECLARE(shake256);

#endif
