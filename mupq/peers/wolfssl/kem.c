/* wolfSSL's ML-KEM behind peer.h. */
#include "families.h"

#include <string.h>
#include <unistd.h>
#include <wolfssl/wolfcrypt/wc_mlkem.h>

typedef struct {
    MlKemKey key;
    word32 pk_bytes, sk_bytes, ct_bytes;
} sized_key;

static int open_key(sized_key *k, int type) {
    return wc_MlKemKey_Init(&k->key, type, NULL, INVALID_DEVID) ||
           wc_MlKemKey_PublicKeySize(&k->key, &k->pk_bytes) ||
           wc_MlKemKey_PrivateKeySize(&k->key, &k->sk_bytes) ||
           wc_MlKemKey_CipherTextSize(&k->key, &k->ct_bytes);
}

static int make_keys(sized_key *k, uint8_t *pk, uint8_t *sk) {
    byte seed[64];
    return getentropy(seed, sizeof seed) ||
           wc_MlKemKey_MakeKeyWithRandom(&k->key, seed, sizeof seed) ||
           wc_MlKemKey_EncodePrivateKey(&k->key, sk, k->sk_bytes) ||
           !memcpy(pk, sk + k->pk_bytes - 32, k->pk_bytes);
}

static int import_public(sized_key *k, const uint8_t *pk) {
    return wc_MlKemKey_DecodePublicKey(&k->key, pk, k->pk_bytes);
}

static int import_secret(sized_key *k, const uint8_t *sk) {
    return wc_MlKemKey_DecodePrivateKey(&k->key, sk, k->sk_bytes);
}

static int encaps(uint8_t *ct, uint8_t *ss, const uint8_t *key) {
    byte seed[32];
    return getentropy(seed, sizeof seed) ||
           wc_MlKemKey_EncapsulateWithRandom(&((sized_key *)key)->key, ct, ss, seed, sizeof seed);
}

static int decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *key) {
    sized_key *const k = (sized_key *)key;
    return wc_MlKemKey_Decapsulate(&k->key, ss, ct, k->ct_bytes);
}

#define SETS(f) f(512) f(768) f(1024)

/* A cached key keeps the matrix once it has been used, so it is used before it is timed. */
#define DEFINE(n)                                                                                  \
    static sized_key key##n;                                                                       \
    static int keypair##n(uint8_t *pk, uint8_t *sk) {                                              \
        return make_keys(&key##n, pk, sk);                                                         \
    }                                                                                              \
    static int encaps##n(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {                            \
        return import_public(&key##n, pk) || encaps(ct, ss, (uint8_t *)&key##n);                   \
    }                                                                                              \
    static int decaps##n(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {                      \
        return import_secret(&key##n, sk) || decaps(ss, ct, (uint8_t *)&key##n);                   \
    }                                                                                              \
    static int public##n(uint8_t *key, const uint8_t *pk) {                                        \
        return open_key((sized_key *)key, WC_ML_KEM_##n) || import_public((sized_key *)key, pk) || \
               encaps((uint8_t[2048]){0}, (uint8_t[32]){0}, key);                                  \
    }                                                                                              \
    static int secret##n(uint8_t *key, const uint8_t *sk) {                                        \
        return open_key((sized_key *)key, WC_ML_KEM_##n) || import_secret((sized_key *)key, sk) || \
               decaps((uint8_t[32]){0}, (uint8_t[2048]){0}, key);                                  \
    }
SETS(DEFINE)

int find_kem(const char *scheme, void *calls, int expanded) {
#define FIND(n)                                                                                    \
    if (strcmp(scheme, "ml-kem-" #n) == 0) {                                                       \
        *(peer_kem_calls *)calls = expanded ? (peer_kem_calls){keypair##n, encaps, decaps}         \
                                            : (peer_kem_calls){keypair##n, encaps##n, decaps##n};  \
        if (expanded) {                                                                            \
            ((peer_expanded_calls *)calls)->expand_public = public##n;                             \
            ((peer_expanded_calls *)calls)->expand_secret = secret##n;                             \
        }                                                                                          \
        return -open_key(&key##n, WC_ML_KEM_##n);                                                  \
    }
    SETS(FIND)
    return -1;
}
