/* The NIST signature API as operations, on separate buffers. */
#include "signer.h"

#include "namespace.h"
#include "randombytes.h"
#include "report.h"

#include <string.h>

#define LONGEST_MESSAGE                                                                            \
    (PQRIG_MESSAGE_BYTES > KNOWN_MESSAGE_BYTES ? PQRIG_MESSAGE_BYTES : KNOWN_MESSAGE_BYTES)

/* The API lets crypto_sign_open use as much of its output as the signed message is long. A family
 * writes the message at most, which spares a small board a second signature's worth of RAM. */
#if defined(PQRIG_FAMILY) && defined(PQRIG_SMALL_RAM)
#define OPENING_ROOM 0
#else
#define OPENING_ROOM API(CRYPTO_BYTES)
#endif

GUARDED(signer_pk, "public key", API(CRYPTO_PUBLICKEYBYTES));
GUARDED(signer_sk, "secret key", API(CRYPTO_SECRETKEYBYTES));
GUARDED(signer_m, "message", LONGEST_MESSAGE);
GUARDED(signer_sm, "signature", LONGEST_MESSAGE + API(CRYPTO_BYTES));
GUARDED(signer_opened, "opened message", LONGEST_MESSAGE + OPENING_ROOM);
size_t signer_smlen, signer_opened_length;

void signer_arm(size_t length) {
    guard_arm(&signer_m, length);
    guard_arm(&signer_sm, length + API(CRYPTO_BYTES));
    guard_arm(&signer_opened, length + OPENING_ROOM);
    signer_smlen = 0;
}

void signer_check_buffers(const char *culprit) {
    guard_check(&signer_pk, culprit);
    guard_check(&signer_sk, culprit);
    guard_check(&signer_m, culprit);
    guard_check(&signer_sm, culprit);
    guard_check(&signer_opened, culprit);
}

static void prepare_keypair(void) {
    guard_arm(&signer_pk, API(CRYPTO_PUBLICKEYBYTES));
    guard_arm(&signer_sk, API(CRYPTO_SECRETKEYBYTES));
    signer_arm(0);
}

static int run_keypair(void) {
#ifdef PQRIG_STORED_KEY
    extern const uint8_t stored_pk[], stored_sk[];
    memcpy(signer_pk.bytes, stored_pk, signer_pk.size);
    memcpy(signer_sk.bytes, stored_sk, signer_sk.size);
    return 0;
#else
    return API(crypto_sign_keypair)(signer_pk.bytes, signer_sk.bytes);
#endif
}

#ifdef PQRIG_EXPANDED
static _Alignas(64) uint8_t expanded_key[CRYPTO_EXPANDEDKEYBYTES];
#ifdef CRYPTO_EXPANDEDPUBLICKEYBYTES
#define VERIFIES_EXPANDED
static _Alignas(64) uint8_t expanded_public_key[CRYPTO_EXPANDEDPUBLICKEYBYTES];
static int public_key_refused;
#endif
#endif

static void check_keypair(int status) {
#ifdef PQRIG_EXPANDED
    status |= crypto_sign_expand_key(expanded_key, signer_sk.bytes);
#endif
    signer_check_buffers("crypto_sign_keypair");
    if (status != 0) {
        report_failure("crypto_sign_keypair", "returned an error");
    }
}

static void report_keys(void) {
    report_value("keypair", "public_key bytes", signer_pk.size);
    report_value("keypair", "secret_key bytes", signer_sk.size);
}

static void prepare_sign(void) {
#ifdef CRYPTO_STATEFUL
    if (crypto_sign_remaining(signer_sk.bytes) == 0) {
        check_keypair(run_keypair());
    }
#endif
    signer_arm(PQRIG_MESSAGE_BYTES);
    randombytes(signer_m.bytes, signer_m.size);
}

static int run_sign(void) {
#ifdef PQRIG_EXPANDED
    return crypto_sign_expanded(signer_sm.bytes, &signer_smlen, signer_m.bytes, signer_m.size,
                                expanded_key);
#else
    return API(crypto_sign)(signer_sm.bytes, &signer_smlen, signer_m.bytes, signer_m.size,
                            signer_sk.bytes);
#endif
}

static void check_sign(int status) {
    signer_check_buffers("crypto_sign");
    if (status != 0) {
        report_failure("crypto_sign", "returned an error");
    }
    if (signer_smlen > signer_sm.size || signer_smlen <= signer_m.size) {
        report_failure("crypto_sign", "gave a signature length outside 1 to CRYPTO_BYTES");
    }
}

static void report_signature(void) {
    report_value("sign", "signature bytes", signer_smlen - signer_m.size);
}

static void prepare_verify(void) {
    guard_arm(&signer_opened, signer_opened.size);
    signer_opened_length = SIZE_MAX;
#ifdef VERIFIES_EXPANDED
    public_key_refused = crypto_sign_expand_public_key(expanded_public_key, signer_pk.bytes);
#endif
}

static int run_verify(void) {
#ifdef VERIFIES_EXPANDED
    if (public_key_refused) {
        return -1;
    }
    return crypto_sign_open_expanded(signer_opened.bytes, &signer_opened_length, signer_sm.bytes,
                                     signer_smlen, expanded_public_key);
#else
    return API(crypto_sign_open)(signer_opened.bytes, &signer_opened_length, signer_sm.bytes,
                                 signer_smlen, signer_pk.bytes);
#endif
}

static void check_verify(int status) {
    signer_check_buffers("crypto_sign_open");
    if (status != 0) {
        report_failure("crypto_sign_open", "rejected its own signature");
    }
    if (signer_opened_length != signer_m.size ||
        memcmp(signer_opened.bytes, signer_m.bytes, signer_m.size) != 0) {
        report_failure("crypto_sign_open", "returned another message than was signed");
    }
}

const struct operation operations[] = {
    [KEYPAIR] = {"keypair", true, prepare_keypair, run_keypair, check_keypair, report_keys},
    [SIGN] = {"sign", false, prepare_sign, run_sign, check_sign, report_signature},
    [VERIFY] = {"verify", false, prepare_verify, run_verify, check_verify, NULL},
};
const size_t operation_count = sizeof operations / sizeof *operations;
