/* AES encryption with pqm4's interface, in constant time. Releasing a context does nothing. */
#ifndef AES_H
#define AES_H

#include <stddef.h>
#include <stdint.h>

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

/* `_ctr` writes the keystream for `iv` and a 32-bit big-endian counter that starts at 0. */
#define AES_DECLARE(name, suffix, words)                                                           \
    typedef struct {                                                                               \
        uint32_t sk_exp[words];                                                                    \
    } name##ctx##suffix;                                                                           \
    void name##_ecb_keyexp##suffix(name##ctx##suffix *r, const unsigned char *key);                \
    void name##_ctr_keyexp##suffix(name##ctx##suffix *r, const unsigned char *key);                \
    void name##_ecb##suffix(unsigned char *out, const unsigned char *in, size_t nblocks,           \
                            const name##ctx##suffix *ctx);                                         \
    void name##_ctr##suffix(unsigned char *out, size_t outlen, const unsigned char *iv,            \
                            const name##ctx##suffix *ctx);                                         \
    void name##_ctx_release##suffix(name##ctx##suffix *r)

AES_DECLARE(aes128, , 88);
AES_DECLARE(aes192, , 104);
AES_DECLARE(aes256, , 120);

#endif
