/* The signatures that were made beforehand for a build that only verifies. They are constants, as
 * an image is in flash. A family's are detached. A plain folder's are signed messages, since it
 * need not have the detached calls. */
#ifndef PQRIG_SIGNED_H
#define PQRIG_SIGNED_H

#include <stddef.h>
#include <stdint.h>

struct signed_message {
    const uint8_t *pk, *message, *signature;
    size_t signature_bytes;
};

extern const struct signed_message signed_messages[];
extern const size_t signed_message_count;

/* subject.c. 0 if it is valid. */
int verifier_accepts(const struct signed_message *given);

#endif
