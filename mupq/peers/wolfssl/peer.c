/* wolfSSL behind peer.h. Like pqrig's library, it takes each seed from the system. */
#include "families.h"

#include <string.h>
#include <unistd.h>
#include <wolfssl/wolfcrypt/cpuid.h>
#include <wolfssl/wolfcrypt/wc_mldsa.h>
#include <wolfssl/wolfcrypt/wc_slhdsa.h>

#define ROOM (1 << 16)

/* It picks its instructions when it runs, and must keep to those of the tier. */
__attribute__((constructor)) static void keep_to_the_tier(void) {
    cpuid_get_flags();
#ifndef __AVX512F__
    cpuid_clear_flag(CPUID_AVX512 | CPUID_AVX512_VL | CPUID_AVX512_BW | CPUID_AVX512_DQ |
                     CPUID_AVX512_VBMI | CPUID_AVX512_VBMI2);
#endif
#ifndef __SHA__
    cpuid_clear_flag(CPUID_SHA);
#endif
}

static int open_key(wc_MlDsaKey *key, byte level) {
    return wc_MlDsaKey_Init(key, NULL, INVALID_DEVID) || wc_MlDsaKey_SetParams(key, level);
}

static int make_keys(wc_MlDsaKey *key, uint8_t *pk, uint8_t *sk) {
    byte seed[32];
    return getentropy(seed, sizeof seed) || wc_MlDsaKey_MakeKeyFromSeed(key, seed) ||
           wc_MlDsaKey_ExportKey(key, sk, &(word32){ROOM}, pk, &(word32){ROOM});
}

static int import_public(wc_MlDsaKey *key, const uint8_t *pk) {
    return wc_MlDsaKey_ImportPubRaw(key, pk, (word32)wc_MlDsaKey_PubSize(key));
}

static int import_secret(wc_MlDsaKey *key, const uint8_t *sk) {
    return wc_MlDsaKey_ImportPrivRaw(key, sk, (word32)wc_MlDsaKey_Size(key));
}

static int sign(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *key) {
    byte seed[32];
    word32 length = ROOM;
    const int failed =
        getentropy(seed, sizeof seed) ||
        wc_MlDsaKey_SignCtxWithSeed((wc_MlDsaKey *)key, NULL, 0, sig, &length, m, mlen, seed);
    *siglen = length;
    return failed;
}

static int verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *key) {
    int valid = 0;
    return wc_MlDsaKey_VerifyCtx((wc_MlDsaKey *)key, sig, siglen, NULL, 0, m, mlen, &valid) ||
           !valid;
}

#define ML_DSA(f) f(2, "ml-dsa-44") f(3, "ml-dsa-65") f(5, "ml-dsa-87")

#define DEFINE_KEY(level, name)                                                                    \
    static wc_MlDsaKey key##level;                                                                 \
    static int keypair##level(uint8_t *pk, uint8_t *sk) {                                          \
        return make_keys(&key##level, pk, sk);                                                     \
    }
ML_DSA(DEFINE_KEY)

#ifdef PEER_CACHED
#define DEFINE(level, name)                                                                        \
    static int public##level(uint8_t *key, const uint8_t *pk) {                                    \
        wc_MlDsaKey_Free((wc_MlDsaKey *)key);                                                      \
        return open_key((wc_MlDsaKey *)key, level) || import_public((wc_MlDsaKey *)key, pk);       \
    }                                                                                              \
    static int secret##level(uint8_t *key, const uint8_t *sk) {                                    \
        wc_MlDsaKey_Free((wc_MlDsaKey *)key);                                                      \
        return open_key((wc_MlDsaKey *)key, level) || import_secret((wc_MlDsaKey *)key, sk);       \
    }
ML_DSA(DEFINE)

int peer_find_expanded(const char *scheme, peer_expanded_calls *calls) {
#define FIND(level, name)                                                                          \
    if (strcmp(scheme, name) == 0) {                                                               \
        *calls =                                                                                   \
            (peer_expanded_calls){{keypair##level, sign, verify}, public##level, secret##level};   \
        return -open_key(&key##level, level);                                                      \
    }
    ML_DSA(FIND)
    return find_kem(scheme, calls, 1);
}
#else
#define DEFINE(level, name)                                                                        \
    static int sign##level(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,            \
                           const uint8_t *sk) {                                                    \
        return import_secret(&key##level, sk) ||                                                   \
               sign(sig, siglen, m, mlen, (uint8_t *)&key##level);                                 \
    }                                                                                              \
    static int verify##level(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,     \
                             const uint8_t *pk) {                                                  \
        return import_public(&key##level, pk) ||                                                   \
               verify(sig, siglen, m, mlen, (uint8_t *)&key##level);                               \
    }
ML_DSA(DEFINE)

#define N 16
#define SLH_DSA(f)                                                                                 \
    f(SHAKE128F, "slh-dsa-shake-128f") f(SHAKE128S, "slh-dsa-shake-128s")                          \
        f(SHA2_128F, "slh-dsa-sha2-128f") f(SHA2_128S, "slh-dsa-sha2-128s")

static int slh_keypair(SlhDsaKey *key, uint8_t *pk, uint8_t *sk) {
    return getentropy(sk, 3 * N) ||
           wc_SlhDsaKey_MakeKeyWithRandom(key, sk, N, sk + N, N, sk + 2 * N, N) ||
           wc_SlhDsaKey_ExportPrivate(key, sk, &(word32){4 * N}) ||
           wc_SlhDsaKey_ExportPublic(key, pk, &(word32){2 * N});
}

static int slh_sign(SlhDsaKey *key, uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                    const uint8_t *sk) {
    byte seed[N];
    word32 length = ROOM;
    const int failed = getentropy(seed, N) || wc_SlhDsaKey_ImportPrivate(key, sk, 4 * N) ||
                       wc_SlhDsaKey_SignWithRandom(key, NULL, 0, m, mlen, sig, &length, seed);
    *siglen = length;
    return failed;
}

#define DEFINE_SLH(set, name)                                                                      \
    static SlhDsaKey key##set;                                                                     \
    static int keypair##set(uint8_t *pk, uint8_t *sk) {                                            \
        return slh_keypair(&key##set, pk, sk);                                                     \
    }                                                                                              \
    static int sign##set(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,              \
                         const uint8_t *sk) {                                                      \
        return slh_sign(&key##set, sig, siglen, m, mlen, sk);                                      \
    }                                                                                              \
    static int verify##set(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,       \
                           const uint8_t *pk) {                                                    \
        return wc_SlhDsaKey_ImportPublic(&key##set, pk, 2 * N) ||                                  \
               wc_SlhDsaKey_Verify(&key##set, NULL, 0, m, mlen, sig, siglen);                      \
    }
SLH_DSA(DEFINE_SLH)

int peer_find(const char *scheme, peer_calls *calls) {
#define FIND(id, name, opened)                                                                     \
    if (strcmp(scheme, name) == 0) {                                                               \
        *calls = (peer_calls){keypair##id, sign##id, verify##id};                                  \
        return opened ? -1 : 0;                                                                    \
    }
#define FIND_ML(level, name) FIND(level, name, open_key(&key##level, level))
#define FIND_SLH(set, name)                                                                        \
    FIND(set, name, wc_SlhDsaKey_Init(&key##set, SLHDSA_##set, NULL, INVALID_DEVID))
    ML_DSA(FIND_ML)
    SLH_DSA(FIND_SLH)
    return find_kem(scheme, calls, 0) && find_lms(scheme, calls) ? -1 : 0;
}
#endif
