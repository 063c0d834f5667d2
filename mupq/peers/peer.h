/* What a peer's shared library exports. Calls return 0 on success. */
#ifndef PQRIG_PEER_H
#define PQRIG_PEER_H

#include <stddef.h>
#include <stdint.h>

#define PEER_EXPORT __attribute__((visibility("default")))

typedef struct {
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*sign)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
    int (*verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *pk);
} peer_calls;

/* A KEM's calls take their place, here and below. */
typedef struct {
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
} peer_kem_calls;

/* Fills in the calls for a scheme, by pqrig's name for it. Returns -1 if the peer lacks it.
 * In a contest of verifiers it needs only `verify`. */
PEER_EXPORT int peer_find(const char *scheme, peer_calls *calls);

/* With cached keys: `sign` and `verify` take what these two have made, in 1 MiB that starts as
 * zeros and is aligned to 64 bytes. */
typedef struct {
    peer_calls calls;
    int (*expand_public)(uint8_t *expanded, const uint8_t *pk);
    int (*expand_secret)(uint8_t *expanded, const uint8_t *sk);
} peer_expanded_calls;

/* A peer exports this, or peer_find, or both. */
PEER_EXPORT int peer_find_expanded(const char *scheme, peer_expanded_calls *calls);

#endif
