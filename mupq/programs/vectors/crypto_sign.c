/* The driver for signature schemes. pqrig.vectors.signatures makes its requests. */
#include "vector.h"

#include "namespace.h"
#include "random/nist.h"

static _Alignas(8) uint8_t pk[API(CRYPTO_PUBLICKEYBYTES)], sk[API(CRYPTO_SECRETKEYBYTES)];
static _Alignas(8) uint8_t sm[API(CRYPTO_BYTES) + VECTOR_ROOM], opened[sizeof sm];

static enum verdict reply_opened(const uint8_t *signed_message, size_t length) {
    size_t mlen = 0;
    if (length > sizeof opened ||
        API(crypto_sign_open)(opened, &mlen, signed_message, length, pk) != 0)
        return VECTOR_REFUSED;
    vector_reply("msg", opened, mlen);
    return VECTOR_DONE;
}

static enum verdict sign_and_open(struct field message) {
    size_t smlen = 0;
    if (API(crypto_sign)(sm, &smlen, message.bytes, message.length, sk) != 0)
        return VECTOR_REFUSED;
    vector_reply("sm", sm, smlen);
    return reply_opened(sm, smlen);
}

static enum verdict record(struct field seed, struct field message) {
    nist_random_init(seed.bytes);
    if (API(crypto_sign_keypair)(pk, sk) != 0)
        return VECTOR_REFUSED;
    vector_reply("pk", pk, sizeof pk);
    vector_reply("sk", sk, sizeof sk);
    return sign_and_open(message);
}

static enum verdict seed_keypair(struct field seed) {
#if defined(PQRIG_FAMILY) && defined(CRYPTO_SEEDBYTES)
    if (seed.length != CRYPTO_SEEDBYTES || crypto_sign_seed_keypair(pk, sk, seed.bytes) != 0)
        return VECTOR_REFUSED;
    vector_reply("pk", pk, sizeof pk);
    vector_reply("sk", sk, sizeof sk);
    return VECTOR_DONE;
#else
    (void)seed;
    return VECTOR_UNSUPPORTED;
#endif
}

#ifdef CRYPTO_STATEFUL
static enum verdict sign_at(struct field seed, uint32_t index, struct field message) {
    size_t siglen = 0;
    if (seed_keypair(seed) != VECTOR_DONE)
        return VECTOR_REFUSED;
    do
        if (crypto_sign_signature(sm, &siglen, message.bytes, message.length, sk) != 0)
            return VECTOR_REFUSED;
    while (index--);
    vector_reply("signature", sm, siglen);
    return VECTOR_DONE;
}
#endif

#ifdef PQRIG_SIGN_OPTIONS
enum { KEY, MESSAGE, INTERFACE, PREHASH, CONTEXT, SIGNATURE, SEED = SIGNATURE, RANDOMNESS };

static sign_options options_of(const struct field *fields) {
    return (sign_options){.interface = (enum sign_interface)vector_number(fields[INTERFACE]),
                          .prehash = (enum prehash)vector_number(fields[PREHASH]),
                          .context = fields[CONTEXT].bytes,
                          .context_bytes = fields[CONTEXT].length};
}

static enum verdict sign_with(const struct field *fields) {
    const struct field message = fields[MESSAGE], randomness = fields[RANDOMNESS];
    sign_options options = options_of(fields);
    options.deterministic = randomness.length == 0;
    options.randomness = options.deterministic ? NULL : randomness.bytes;
    size_t siglen = 0;
    if ((fields[KEY].length ? !vector_load(sk, sizeof sk, fields[KEY])
                            : seed_keypair(fields[SEED]) != VECTOR_DONE) ||
        crypto_sign_signature_with(sm, &siglen, message.bytes, message.length, &options, sk) != 0)
        return VECTOR_REFUSED;
    vector_reply("signature", sm, siglen);
    return VECTOR_DONE;
}

static enum verdict verify_with(const struct field *fields) {
    const struct field message = fields[MESSAGE], signature = fields[SIGNATURE];
    const sign_options options = options_of(fields);
    return vector_load(pk, sizeof pk, fields[KEY]) &&
                   crypto_sign_verify_with(signature.bytes, signature.length, message.bytes,
                                           message.length, &options, pk) == 0
               ? VECTOR_DONE
               : VECTOR_REFUSED;
}
#endif

enum verdict vector_answer(const char *operation, const struct field fields[VECTOR_FIELDS]) {
    if (strcmp(operation, "record") == 0)
        return record(fields[0], fields[1]);
    if (strcmp(operation, "seed-keypair") == 0)
        return seed_keypair(fields[0]);
    if (strcmp(operation, "open") == 0)
        return vector_load(pk, sizeof pk, fields[0])
                   ? reply_opened(fields[1].bytes, fields[1].length)
                   : VECTOR_REFUSED;
    if (strcmp(operation, "sign-and-open") == 0) {
        nist_random_init(fields[0].bytes);
        return vector_load(pk, sizeof pk, fields[1]) && vector_load(sk, sizeof sk, fields[2])
                   ? sign_and_open(fields[3])
                   : VECTOR_REFUSED;
    }
#ifdef PQRIG_FAMILY
    if (strcmp(operation, "verify-detached") == 0)
        return vector_load(pk, sizeof pk, fields[0]) &&
                       crypto_sign_verify(fields[2].bytes, fields[2].length, fields[1].bytes,
                                          fields[1].length, pk) == 0
                   ? VECTOR_DONE
                   : VECTOR_REFUSED;
#endif
#ifdef CRYPTO_STATEFUL
    if (strcmp(operation, "sign-at") == 0)
        return sign_at(fields[0], vector_number(fields[1]), fields[2]);
#endif
#ifdef PQRIG_SIGN_OPTIONS
    if (strcmp(operation, "sign") == 0)
        return sign_with(fields);
    if (strcmp(operation, "verify") == 0)
        return verify_with(fields);
#endif
    return VECTOR_UNSUPPORTED;
}
