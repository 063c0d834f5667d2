/* Verification alone, of another stored signature in each round. */
#include "subject.h"

#include "namespace.h"
#include "report.h"
#include "rounds.h"
#include "verifier/signed.h"

#include <string.h>

static const struct signed_message *current;

#ifdef PQRIG_FAMILY
#define CALL "crypto_sign_verify"

static inline int verify(const struct signed_message *s) {
    return API(crypto_sign_verify)(s->signature, s->signature_bytes, s->message,
                                   PQRIG_MESSAGE_BYTES, s->pk);
}

static bool gave_the_message(const struct signed_message *s) {
    return s != NULL;
}
#else
#define CALL "crypto_sign_open"

static _Alignas(8) uint8_t opened[PQRIG_MESSAGE_BYTES + API(CRYPTO_BYTES)];
static size_t opened_length;

static inline int verify(const struct signed_message *s) {
    return API(crypto_sign_open)(opened, &opened_length, s->signature, s->signature_bytes, s->pk);
}

static bool gave_the_message(const struct signed_message *s) {
    const size_t length = opened_length;
    opened_length = SIZE_MAX;
    return length == PQRIG_MESSAGE_BYTES && memcmp(opened, s->message, length) == 0;
}
#endif

int verifier_accepts(const struct signed_message *given) {
    return verify(given) == 0 && gave_the_message(given) ? 0 : -1;
}

static void prepare_verify(void) {
    current = &signed_messages[current_round % signed_message_count];
}

static int run_verify(void) {
    return verify(current);
}

static void check_verify(int status) {
    if (status != 0 || !gave_the_message(current)) {
        report_failure(CALL, "rejected a valid signature");
    }
}

static void report_lengths(void) {
#ifdef PQRIG_FAMILY
    const size_t attached = 0;
#else
    const size_t attached = PQRIG_MESSAGE_BYTES;
#endif
    report_value("verify", "public_key bytes", API(CRYPTO_PUBLICKEYBYTES));
    report_value("verify", "signature bytes", current->signature_bytes - attached);
}

const struct operation operations[] = {
    {"verify", false, prepare_verify, run_verify, check_verify, report_lengths},
};
const size_t operation_count = 1;
