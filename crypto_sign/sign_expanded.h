/* As sign_fixed_length.h, which must come first, for the calls that take expanded keys. It needs
 * sign_expanded_with and verify_expanded_with, which are like sign_with and verify_with. */
#ifndef PQRIG_SIGN_EXPANDED_H
#define PQRIG_SIGN_EXPANDED_H

static const sign_options plain_options = {.interface = PLAIN_INTERFACE};

int crypto_sign_signature_expanded(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                   const uint8_t *expanded) {
    const int status = call_with_secrets(sign_expanded_with, sig, m, mlen, &plain_options,
                                         format_pure_message, expanded);
    *siglen = status ? 0 : CRYPTO_BYTES;
    return status;
}

int crypto_sign_verify_expanded(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                const uint8_t *expanded) {
    if (siglen != CRYPTO_BYTES)
        return -1;
    return verify_expanded_with(sig, m, mlen, &plain_options, format_pure_message, expanded);
}

int crypto_sign_expanded(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                         const uint8_t *expanded) {
    if (mlen)
        memmove(sm + CRYPTO_BYTES, m, mlen);
    if (crypto_sign_signature_expanded(sm, smlen, sm + CRYPTO_BYTES, mlen, expanded))
        return -1;
    *smlen += mlen;
    return 0;
}

int crypto_sign_open_expanded(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                              const uint8_t *expanded) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES || crypto_sign_verify_expanded(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES,
                                                            smlen - CRYPTO_BYTES, expanded))
        return -1;
    *mlen = smlen - CRYPTO_BYTES;
    if (*mlen)
        memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}

#ifdef PQRIG_SIGN_OPTIONS
int crypto_sign_signature_expanded_with(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const sign_options *options, const uint8_t *expanded) {
    const int status =
        call_with_secrets(sign_expanded_with, sig, m, mlen, options, format_message, expanded);
    *siglen = status ? 0 : CRYPTO_BYTES;
    return status;
}

int crypto_sign_verify_expanded_with(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                     size_t mlen, const sign_options *options,
                                     const uint8_t *expanded) {
    if (siglen != CRYPTO_BYTES)
        return -1;
    return verify_expanded_with(sig, m, mlen, options, format_message, expanded);
}
#endif

#endif
