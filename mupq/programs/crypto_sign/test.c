/* The gate before timing: the first NIST record, and forgeries of it. Each further round tries
 * another way of calling the API. */
#include "signer.h"

#include "answer.h"
#include "image.h"
#include "namespace.h"
#include "random/nist.h"
#include "randombytes.h"
#include "report.h"

#include <string.h>

static void perform(int index) {
    operations[index].check(operations[index].run());
}

static void make_key(void) {
    operations[KEYPAIR].prepare();
    perform(KEYPAIR);
}

static void verify(void) {
    operations[VERIFY].prepare();
    perform(VERIFY);
}

static void known_answer(void) {
    uint8_t seed[NIST_SEED_BYTES], text[KNOWN_MESSAGE_BYTES];
    for (unsigned i = 0; i < sizeof seed; i++) {
        seed[i] = (uint8_t)i;
    }
    nist_random_init(seed);
    randombytes(seed, sizeof seed);
    randombytes(text, sizeof text);
    nist_random_init(seed);
    answer_number("count", 0);
    answer_hex("seed", seed, sizeof seed);
    answer_number("mlen", sizeof text);
    answer_hex("msg", text, sizeof text);

    make_key();
    answer_hex("pk", signer_pk.bytes, signer_pk.size);
    answer_hex("sk", signer_sk.bytes, signer_sk.size);
    signer_arm(sizeof text);
    memcpy(signer_m.bytes, text, sizeof text);
    perform(SIGN);
    answer_number("smlen", signer_smlen);
    answer_hex("sm", signer_sm.bytes, signer_smlen);
    answer_report();
}

static void invert(uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)~bytes[i];
    }
}

static void expect_rejection(uint8_t *bytes, size_t length, const char *problem) {
    invert(bytes, length);
    operations[VERIFY].prepare();
    int status = operations[VERIFY].run();
    signer_check_buffers("crypto_sign_open");
    if (status == 0) {
        report_failure("crypto_sign_open", problem);
    }
    invert(bytes, length);
}

/* Schemes put the message before, after or inside the signature. Returns where, or the end. */
static size_t find_message(void) {
    for (size_t at = 0; at + signer_m.size <= signer_smlen; at++) {
        if (memcmp(signer_sm.bytes + at, signer_m.bytes, signer_m.size) == 0) {
            return at;
        }
    }
    return signer_smlen;
}

static void forgeries(void) {
    size_t at = find_message(), middle = (signer_smlen - signer_m.size) / 2;
    if (at < signer_smlen) {
        expect_rejection(signer_sm.bytes + at, 1, "accepted a changed message");
        expect_rejection(signer_sm.bytes + at + signer_m.size - 1, 1, "accepted a changed message");
    }
    expect_rejection(signer_sm.bytes + middle + (middle >= at ? signer_m.size : 0), 1,
                     "accepted a changed signature");
    /* Much of the key, since one signature need not depend on every byte of a large one; but not
     * its start, where a format's header would be refused before any verification. */
    size_t kept = signer_pk.size / 4;
    expect_rejection(signer_pk.bytes + kept, signer_pk.size - kept, "accepted a changed key");
    verify();
}

static void new_message(size_t length) {
    signer_arm(length);
    randombytes(signer_m.bytes, length);
}

static void empty_message(void) {
    new_message(0);
    perform(SIGN);
    verify();
}

/* Every implementation opens in place, as pqm4 demands. A family also signs in place. */
static void in_place(void) {
    uint8_t *both = signer_sm.bytes;
    new_message(KNOWN_MESSAGE_BYTES);
#ifdef PQRIG_FAMILY
    memcpy(both, signer_m.bytes, signer_m.size);
    operations[SIGN].check(
        API(crypto_sign)(both, &signer_smlen, both, signer_m.size, signer_sk.bytes));
#else
    perform(SIGN);
#endif
    int status =
        API(crypto_sign_open)(both, &signer_opened_length, both, signer_smlen, signer_pk.bytes);
    signer_check_buffers("crypto_sign_open");
    if (status != 0 || signer_opened_length != signer_m.size ||
        memcmp(both, signer_m.bytes, signer_m.size) != 0) {
        report_failure("signing and opening", "in place lost the message");
    }
}

/* A plain folder need not have the detached calls, so it signs its one byte the usual way. */
static void detached(void) {
    new_message(1);
#ifdef PQRIG_FAMILY
    uint8_t *signature = signer_sm.bytes;
    size_t length = 0;
    guard_arm(&signer_sm, API(CRYPTO_BYTES));
    if (API(crypto_sign_signature)(signature, &length, signer_m.bytes, 1, signer_sk.bytes) != 0 ||
        length > signer_sm.size ||
        API(crypto_sign_verify)(signature, length, signer_m.bytes, 1, signer_pk.bytes) != 0) {
        report_failure("crypto_sign_verify", "rejected its own signature");
    }
    invert(signer_m.bytes, 1);
    if (API(crypto_sign_verify)(signature, length, signer_m.bytes, 1, signer_pk.bytes) == 0) {
        report_failure("crypto_sign_verify", "accepted a changed message");
    }
    signer_check_buffers("a detached call");
#else
    perform(SIGN);
    verify();
#endif
}

int main(void) {
    static void (*const uses[])(void) = {in_place, empty_message, detached};
    report_begin(CLOCK_FAST);
    known_answer();
    verify();
    forgeries();
    report_round();
    struct parameters given = image_parameters();
    for (uint32_t round = 0; round < given.iterations; round++) {
        if (round < given.keys) {
            make_key();
        }
        uses[round % (sizeof uses / sizeof *uses)]();
        report_round();
    }
    report_end();
}
