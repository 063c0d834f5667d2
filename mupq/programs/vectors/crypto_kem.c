/* The driver for KEMs. pqrig.vectors.kems makes its calls. */
#include "vector.h"

#include "namespace.h"
#include "random/nist.h"

static _Alignas(8) uint8_t pk[API(CRYPTO_PUBLICKEYBYTES)], sk[API(CRYPTO_SECRETKEYBYTES)];
static _Alignas(8) uint8_t ct[API(CRYPTO_CIPHERTEXTBYTES)], ss[API(CRYPTO_BYTES)];

static enum verdict decapsulate(void) {
    memset(ss, 0, sizeof ss);
    if (API(crypto_kem_dec)(ss, ct, sk) != 0)
        return VECTOR_REFUSED;
    vector_reply("received", ss, sizeof ss);
    return VECTOR_DONE;
}

static enum verdict record(struct field seed) {
    nist_random_init(seed.bytes);
    if (API(crypto_kem_keypair)(pk, sk) != 0 || API(crypto_kem_enc)(ct, ss, pk) != 0)
        return VECTOR_REFUSED;
    vector_reply("pk", pk, sizeof pk);
    vector_reply("sk", sk, sizeof sk);
    vector_reply("ct", ct, sizeof ct);
    vector_reply("ss", ss, sizeof ss);
    return decapsulate();
}

#ifdef CRYPTO_KEYPAIRCOINBYTES
static enum verdict seed_keypair(struct field coins) {
    if (coins.length != CRYPTO_KEYPAIRCOINBYTES ||
        crypto_kem_keypair_derand(pk, sk, coins.bytes) != 0)
        return VECTOR_REFUSED;
    vector_reply("pk", pk, sizeof pk);
    vector_reply("sk", sk, sizeof sk);
    return VECTOR_DONE;
}

static enum verdict encapsulate(struct field key, struct field coins) {
    if (!vector_load(pk, sizeof pk, key) || coins.length != CRYPTO_ENCCOINBYTES ||
        crypto_kem_enc_derand(ct, ss, pk, coins.bytes) != 0)
        return VECTOR_REFUSED;
    vector_reply("ct", ct, sizeof ct);
    vector_reply("ss", ss, sizeof ss);
    return VECTOR_DONE;
}
#endif

enum verdict vector_answer(const char *operation, const struct field fields[VECTOR_FIELDS]) {
#ifdef CRYPTO_KEYPAIRCOINBYTES
    if (strcmp(operation, "seed-keypair") == 0)
        return seed_keypair(fields[0]);
    if (strcmp(operation, "encapsulate") == 0)
        return encapsulate(fields[0], fields[1]);
#endif
    if (strcmp(operation, "use-public-key") == 0) {
        nist_random_init((const uint8_t[NIST_SEED_BYTES]){0});
        return vector_load(pk, sizeof pk, fields[0]) && API(crypto_kem_enc)(ct, ss, pk) == 0
                   ? VECTOR_DONE
                   : VECTOR_REFUSED;
    }
    if (strcmp(operation, "use-secret-key") == 0)
        return vector_load(sk, sizeof sk, fields[0]) ? decapsulate() : VECTOR_REFUSED;
    if (strcmp(operation, "record") == 0)
        return record(fields[0]);
    if (strcmp(operation, "decapsulate") == 0)
        return vector_load(sk, sizeof sk, fields[0]) && vector_load(ct, sizeof ct, fields[1])
                   ? decapsulate()
                   : VECTOR_REFUSED;
    return VECTOR_UNSUPPORTED;
}
