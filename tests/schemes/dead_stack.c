/* Prints what each secret operation leaves below the stack pointer, with its inputs and outputs. */
#include "api.h"
#include "randombytes.h"
#include "report.h"

#define MOST_STACK_BYTES (1 << 20)
#define POOL_BYTES 1024
#define LINE_BYTES 64

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
#ifdef CRYPTO_CIPHERTEXTBYTES
static uint8_t ss[CRYPTO_BYTES], sm[CRYPTO_CIPHERTEXTBYTES];
static const size_t smlen = sizeof sm;
#else
static uint8_t m[32], sm[sizeof m + CRYPTO_BYTES];
static size_t smlen;
#endif

/* Drawn beforehand, so that the generator leaves nothing on the stack. */
static uint8_t pool[POOL_BYTES];
static size_t drawn;

int randombytes(uint8_t *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = ((volatile uint8_t *)pool)[drawn++ % POOL_BYTES];
    return 0;
}

static void refill_pool(void) {
    static uint64_t state = SEED;
    for (size_t i = 0; i < POOL_BYTES; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        pool[i] = (uint8_t)(state >> 56);
    }
    drawn = 0;
}

static void print(const char *label, const uint8_t *bytes, size_t length) {
    static char line[2 * LINE_BYTES + 1];
    for (size_t i = 0; i < length; i++) {
        char *digits = line + 2 * (i % LINE_BYTES);
        digits[0] = "0123456789abcdef"[bytes[i] >> 4];
        digits[1] = "0123456789abcdef"[bytes[i] & 15];
        digits[2] = 0;
        if ((i + 1) % LINE_BYTES == 0 || i + 1 == length) {
            report_line(label);
            report_line(line);
        }
    }
}

#ifdef CRYPTO_EXPANDEDKEYBYTES
static _Alignas(64) uint8_t expanded[CRYPTO_EXPANDEDKEYBYTES];
#endif

#ifdef CRYPTO_CIPHERTEXTBYTES
static int keypair(void) {
    return crypto_kem_keypair(pk, sk);
}

static int encaps(void) {
    return crypto_kem_enc(sm, ss, pk);
}

static int decaps(void) {
    return crypto_kem_dec(ss, sm, sk);
}

#ifdef CRYPTO_EXPANDEDKEYBYTES
static int expand(void) {
    return crypto_kem_expand_key(expanded, sk);
}

static int decaps_expanded(void) {
    return crypto_kem_dec_expanded(ss, sm, expanded);
}
#endif
#else
static int keypair(void) {
    return crypto_sign_keypair(pk, sk);
}

static int sign(void) {
    return crypto_sign(sm, &smlen, m, sizeof m, sk);
}

#ifdef CRYPTO_EXPANDEDKEYBYTES
static int expand(void) {
    return crypto_sign_expand_key(expanded, sk);
}

static int sign_expanded(void) {
    return crypto_sign_expanded(sm, &smlen, m, sizeof m, expanded);
}
#endif
#endif

static uintptr_t top;

/* Keeps the operation's frames below that of hal_checkstack. */
static __attribute__((noinline)) int call_lower(int (*operation)(void)) {
    volatile uint8_t gap[256];
    top = (uintptr_t)gap;
    gap[0] = operation() != 0;
    return gap[0];
}

static __attribute__((noinline)) void examine(const char *name, int (*operation)(void)) {
    static uint8_t copy[MOST_STACK_BYTES];
    refill_pool();
    hal_spraystack();
    const int failed = call_lower(operation);
    size_t used = hal_checkstack();
    if (failed || used > sizeof copy)
        report_failure(name, "failed, or used too much stack");
    used = (used + 63) & ~(size_t)63;
    for (size_t i = 0; i < used; i++)
        copy[i] = *(volatile uint8_t *)((top & ~(uintptr_t)7) - used + i);
    report_line("operation:");
    report_line(name);
    print("stack:", copy, used);
    print("random:", pool, drawn < POOL_BYTES ? drawn : POOL_BYTES);
    print("pk:", pk, sizeof pk);
    print("sk:", sk, sizeof sk);
    print("sm:", sm, smlen);
}

static void body(void) {
    examine("keypair", keypair);
    if (!SIGNS)
        return;
#ifdef CRYPTO_CIPHERTEXTBYTES
    examine("encaps", encaps);
    examine("decaps", decaps);
#ifdef CRYPTO_EXPANDEDKEYBYTES
    examine("expand", expand);
    examine("decaps_expanded", decaps_expanded);
#endif
#else
    examine("sign", sign);
#ifdef CRYPTO_EXPANDEDKEYBYTES
    examine("expand", expand);
    examine("sign_expanded", sign_expanded);
#endif
#endif
}

int main(void) {
    report_begin(CLOCK_FAST);
    hal_run(body);
    report_end();
}
