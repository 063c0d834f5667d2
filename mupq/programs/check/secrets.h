/* What the constant-time programs share. Everything that randombytes gives is secret. */
#ifndef PQRIG_SECRETS_H
#define PQRIG_SECRETS_H

#include "crypto_declassify.h"

#define classify(pointer, length) pqrig_mark_secrecy(pointer, length, 1)

/* Fills a buffer with bytes that are no secret. */
void public_bytes(uint8_t *out, size_t length);

/* Ends with `report_begin`. */
void secrets_begin(void);

/* Call it between code that had secrets and the next report. */
void secrets_clear_stack(void);

#endif
