/* Prints signatures for a build that only verifies: COUNT of them, or as many as ROOM bytes hold.
 * Message i starts at byte 8 i of one text. With ATTACHED, they are signed messages. */
#define USAGE 0
#include "check/usage.h"
#include "random/seeded.h"

static uint8_t pk[API(CRYPTO_PUBLICKEYBYTES)], sk[API(CRYPTO_SECRETKEYBYTES)];
static uint8_t text[PQRIG_MESSAGE_BYTES + 8 * COUNT], out[PQRIG_MESSAGE_BYTES + API(CRYPTO_BYTES)];

static void new_key(void) {
#ifdef PQRIG_STORED_KEY
    extern const uint8_t stored_pk[], stored_sk[];
    memcpy(pk, stored_pk, sizeof pk);
    memcpy(sk, stored_sk, sizeof sk);
#else
    require(API(crypto_sign_keypair)(pk, sk) == 0, "crypto_sign_keypair", "returned an error");
#endif
    report_line("item:");
    report_line("key");
    report_bytes("bytes:", pk, sizeof pk);
}

int main(void) {
    report_begin(CLOCK_FAST);
    seeded_random_init(SEED, 0);
    randombytes(text, sizeof text);
    report_line("item:");
    report_line("text");
    report_bytes("bytes:", text, sizeof text);
    new_key();
    for (size_t i = 0, used = 0; i < COUNT && used < ROOM; i++) {
        size_t length = 0;
#ifdef CRYPTO_STATEFUL
        if (crypto_sign_remaining(sk) == 0) {
            new_key();
        }
#endif
#if ATTACHED
        const int status = API(crypto_sign)(out, &length, text + 8 * i, PQRIG_MESSAGE_BYTES, sk);
#else
        const int status =
            API(crypto_sign_signature)(out, &length, text + 8 * i, PQRIG_MESSAGE_BYTES, sk);
#endif
        require(status == 0 && length <= sizeof out, "signing", "returned an error");
        report_line("item:");
        report_line("signature");
        report_bytes("bytes:", out, length);
        report_round();
        used += length;
    }
    report_end();
}
