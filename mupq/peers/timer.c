/* Times a batch of calls, so that the cost of calling from Python is not in the figures. */
#include <string.h>
#include <time.h>

#include "peer.h"

#define MESSAGE_BYTES 59
#define SECRET_BYTES 32

enum operation { KEYPAIR, SIGN, VERIFY, ENCAPS, DECAPS };

static double thread_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Returns the mean nanoseconds of processor time of `count` calls, or -1 if one fails. Call i uses
 * message i, and the signature at sigs + i * stride. For a KEM, the secret that was sent is there,
 * then the one that was received, and then the ciphertext. Those secrets must agree. */
double time_calls(const peer_calls *calls, enum operation operation, size_t count, uint8_t *pk,
                  uint8_t *sk, const uint8_t *messages, uint8_t *sigs, size_t stride,
                  size_t *siglens) {
    const peer_kem_calls *const kem = (const void *)calls;
    int failed = 0;
    const double start = thread_ns();
    for (size_t i = 0; i < count; i++) {
        const uint8_t *m = messages + i * MESSAGE_BYTES;
        uint8_t *const sent = sigs + i * stride, *const ct = sent + 2 * SECRET_BYTES;
        if (operation == ENCAPS)
            failed |= kem->encaps(ct, sent, pk);
        else if (operation == DECAPS)
            failed |= kem->decaps(sent + SECRET_BYTES, ct, sk);
        else if (operation == KEYPAIR)
            failed |= calls->keypair(pk, sk);
        else if (operation == SIGN)
            failed |= calls->sign(sigs + i * stride, &siglens[i], m, MESSAGE_BYTES, sk);
        else
            failed |= calls->verify(sigs + i * stride, siglens[i], m, MESSAGE_BYTES, pk);
    }
    const double elapsed = thread_ns() - start;
    for (size_t i = 0; operation == DECAPS && i < count; i++) {
        uint8_t *const sent = sigs + i * stride;
        failed |= memcmp(sent, sent + SECRET_BYTES, SECRET_BYTES);
        memset(sent + SECRET_BYTES, 0, SECRET_BYTES);
    }
    return failed ? -1 : elapsed / (double)count;
}
