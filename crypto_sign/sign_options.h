/* The choices that FIPS 204 and FIPS 205 give a signer. All zero is the default: pure, hedged,
 * with an empty context. */
#ifndef PQRIG_SIGN_OPTIONS_H
#define PQRIG_SIGN_OPTIONS_H

#include "prehash.h"

#define MAX_CONTEXT_BYTES 255

enum sign_interface {
    SIGN_PURE,
    SIGN_PREHASH,     /* signs the message's digest under `prehash` */
    SIGN_INTERNAL,    /* no prefix and no context; for test vectors */
    SIGN_EXTERNAL_MU, /* the message is ML-DSA's 64-byte mu */
};

typedef struct {
    enum sign_interface interface;
    enum prehash prehash;
    const uint8_t *context;
    size_t context_bytes;
    int deterministic;
    const uint8_t *randomness; /* replaces the hedged signer's draw from randombytes(), if set */
} sign_options;

/* The standards' M', as pieces to hash in order. It points into itself: do not copy it. */
#define MESSAGE_PIECES 3
typedef struct {
    struct {
        const uint8_t *data;
        size_t bytes;
    } piece[MESSAGE_PIECES];
    uint8_t header[2];
    uint8_t oid_and_digest[PREHASH_OID_BYTES + PREHASH_MAX_BYTES];
} formatted_message;

/* Both return 0, or -1 if the context is too long or the options are not valid. Only the second
 * knows SIGN_PREHASH, so a program that never calls it links no hash for that. */
typedef int message_formatter(formatted_message *out, const uint8_t *m, size_t mlen,
                              const sign_options *options);
message_formatter format_pure_message, format_message;

#endif
