/* FIPS 205, Algorithms 22 and 23; FIPS 204, Algorithms 2 and 4. */
#include "sign_options.h"

static int join(formatted_message *out, uint8_t domain, const uint8_t *body, size_t body_bytes,
                const sign_options *options) {
    const int bare = options->interface == SIGN_INTERNAL;
    if (options->context_bytes > (bare ? 0 : MAX_CONTEXT_BYTES))
        return -1;
    out->header[0] = domain;
    out->header[1] = (uint8_t)options->context_bytes;
    out->piece[0].data = out->header;
    out->piece[0].bytes = bare ? 0 : sizeof out->header;
    out->piece[1].data = options->context_bytes ? options->context : out->header;
    out->piece[1].bytes = options->context_bytes;
    out->piece[2].data = body_bytes ? body : out->header;
    out->piece[2].bytes = body_bytes;
    return 0;
}

int format_pure_message(formatted_message *out, const uint8_t *m, size_t mlen,
                        const sign_options *options) {
    if (options->interface != SIGN_PURE && options->interface != SIGN_INTERNAL)
        return -1;
    return join(out, 0, m, mlen, options);
}

int format_message(formatted_message *out, const uint8_t *m, size_t mlen,
                   const sign_options *options) {
    if (options->interface != SIGN_PREHASH)
        return format_pure_message(out, m, mlen, options);
    const size_t digest_bytes =
        prehash_digest(out->oid_and_digest + PREHASH_OID_BYTES, options->prehash, m, mlen);
    if (digest_bytes == 0)
        return -1;
    prehash_oid(out->oid_and_digest, options->prehash);
    return join(out, 1, out->oid_and_digest, PREHASH_OID_BYTES + digest_bytes, options);
}
