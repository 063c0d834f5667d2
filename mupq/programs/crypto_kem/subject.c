/* The NIST KEM API as operations. */
#include "parties.h"

#include "namespace.h"
#include "report.h"

#include <string.h>

GUARDED(kem_public_key, "public key", API(CRYPTO_PUBLICKEYBYTES));
GUARDED(kem_secret_key, "secret key", API(CRYPTO_SECRETKEYBYTES));
GUARDED(kem_ciphertext, "ciphertext", API(CRYPTO_CIPHERTEXTBYTES));
GUARDED(kem_sent, "shared secret", API(CRYPTO_BYTES));
GUARDED(kem_received, "shared secret", API(CRYPTO_BYTES));

void parties_check_buffers(const char *culprit) {
    guard_check(&kem_public_key, culprit);
    guard_check(&kem_secret_key, culprit);
    guard_check(&kem_ciphertext, culprit);
    guard_check(&kem_sent, culprit);
    guard_check(&kem_received, culprit);
}

bool parties_agree(void) {
    return memcmp(kem_sent.bytes, kem_received.bytes, API(CRYPTO_BYTES)) == 0;
}

static void check_call(const char *name, int status) {
    parties_check_buffers(name);
    if (status != 0) {
        report_failure(name, "returned an error");
    }
}

/* The two secrets start out different, so calls that write neither cannot agree. */
static void arm_received(void) {
    guard_arm(&kem_received, API(CRYPTO_BYTES));
    memset(kem_received.bytes, 0, kem_received.size);
}

static void arm_exchange(void) {
    guard_arm(&kem_ciphertext, API(CRYPTO_CIPHERTEXTBYTES));
    guard_arm(&kem_sent, API(CRYPTO_BYTES));
    arm_received();
}

#ifdef PQRIG_EXPANDED
/* The key of the operation that has been prepared. */
static union {
    _Alignas(64) uint8_t pk[CRYPTO_EXPANDEDPUBLICKEYBYTES], sk[CRYPTO_EXPANDEDKEYBYTES];
} expanded;
static int key_refused;
#endif

static void prepare_decaps(void) {
    arm_received();
#ifdef PQRIG_EXPANDED
    key_refused = crypto_kem_expand_key(expanded.sk, kem_secret_key.bytes);
#endif
}

static void prepare_encaps(void) {
    arm_exchange();
#ifdef PQRIG_EXPANDED
    key_refused = crypto_kem_expand_public_key(expanded.pk, kem_public_key.bytes);
#endif
}

static void prepare_keypair(void) {
    guard_arm(&kem_public_key, API(CRYPTO_PUBLICKEYBYTES));
    guard_arm(&kem_secret_key, API(CRYPTO_SECRETKEYBYTES));
    arm_exchange();
}

static int run_keypair(void) {
    return API(crypto_kem_keypair)(kem_public_key.bytes, kem_secret_key.bytes);
}

static int run_encaps(void) {
#ifdef PQRIG_EXPANDED
    return key_refused ||
           crypto_kem_enc_expanded(kem_ciphertext.bytes, kem_sent.bytes, expanded.pk);
#else
    return API(crypto_kem_enc)(kem_ciphertext.bytes, kem_sent.bytes, kem_public_key.bytes);
#endif
}

static int run_decaps(void) {
#ifdef PQRIG_EXPANDED
    return key_refused ||
           crypto_kem_dec_expanded(kem_received.bytes, kem_ciphertext.bytes, expanded.sk);
#else
    return API(crypto_kem_dec)(kem_received.bytes, kem_ciphertext.bytes, kem_secret_key.bytes);
#endif
}

static void check_keypair(int status) {
    check_call("crypto_kem_keypair", status);
}

static void check_encaps(int status) {
    check_call("crypto_kem_enc", status);
}

static void check_decaps(int status) {
    check_call("crypto_kem_dec", status);
    if (!parties_agree()) {
        report_failure("crypto_kem_dec", "gave another secret than was encapsulated");
    }
}

static void report_keys(void) {
    report_value("keypair", "public_key bytes", kem_public_key.size);
    report_value("keypair", "secret_key bytes", kem_secret_key.size);
}

static void report_ciphertext(void) {
    report_value("encaps", "ciphertext bytes", kem_ciphertext.size);
}

const struct operation operations[] = {
    [KEYPAIR] = {"keypair", true, prepare_keypair, run_keypair, check_keypair, report_keys},
    [ENCAPS] = {"encaps", false, prepare_encaps, run_encaps, check_encaps, report_ciphertext},
    [DECAPS] = {"decaps", false, prepare_decaps, run_decaps, check_decaps, NULL},
};
const size_t operation_count = sizeof operations / sizeof *operations;
