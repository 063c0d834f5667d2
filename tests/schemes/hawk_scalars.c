/* Hawk's bit tricks and its code against docs/hawk.md, on every input. */
#include "falcon_proof.h"

#define hawk_stream_init unused_stream_init
#define hawk_stream_block unused_stream_block
#define hawk_expand unused_expand
#define hawk_hash_message unused_hash_message
#define hawk_hash_to_point unused_hash_to_point
#include "stream.c"

#define S1_BYTES (HAWK_SIGNATURE_BYTES - HAWK_SALT_BYTES)

typedef struct {
    uint8_t bytes[HAWK_PK_BYTES];
    size_t count;
} bit_string;

static void append(bit_string *s, long long value, unsigned bits) {
    EVERY(i, 0, (long long)bits - 1)
    s->bytes[(s->count + i) / 8] |= (uint8_t)((value >> i & 1) << (s->count + i) % 8);
    s->count += bits;
}

static int size_of(int x) {
    return x < 0 ? -x - 1 : x;
}

static void append_code(bit_string *s, const int16_t *values, unsigned count, unsigned low) {
    EVERY(i, 0, count - 1) append(s, values[i] < 0, 1);
    EVERY(i, 0, count - 1) append(s, size_of(values[i]), low);
    EVERY(i, 0, count - 1) {
        s->count += size_of(values[i]) >> low;
        append(s, 1, 1);
    }
}

static void bits(void) {
    EVERY(x, 0, UINT16_MAX) HOLDS(count_ones((uint16_t)x) == __builtin_popcount(x));
    proved("ones");
    EVERY(byte, 0, 255) EVERY(even, -64, 63) {
        modq_poly p = {{0}};
        uint8_t parities[HAWK_BINARY_BYTES];
        hawk_spread(p.c, &(uint8_t){(uint8_t)byte}, 8);
        int spread = 1;
        EVERY(i, 0, 7) {
            spread &= p.c[i] == (byte >> i & 1);
            p.c[i] += 2 * even;
        }
        hawk_parities(parities, &p);
        HOLDS(spread && parities[0] == byte);
    }
    proved("parities");
}

/* Every value to past the largest, at each of the places that share a byte of signs. */
static void signatures(void) {
    const int limit = 1 << HAWK_S1_HIGH;
    EVERY(place, 0, 7) EVERY(value, -2 * limit, 2 * limit - 1) {
        int16_t s1[HAWK_N] = {0}, decoded[HAWK_N];
        uint8_t out[S1_BYTES];
        bit_string s = {{0}, 0};
        s1[place] = (int16_t)value;
        append_code(&s, s1, HAWK_N, HAWK_S1_LOW);
        const int refusals = -hawk_encode_s1(out, s1) - hawk_decode_s1(decoded, s.bytes);
        HOLDS(size_of(value) >= limit ? refusals == 2
                                      : !refusals && !memcmp(out, s.bytes, sizeof out) &&
                                            !memcmp(decoded, s1, sizeof s1));
    }
    proved("signature");
}

static void try_key(unsigned which, unsigned place, int value, int fits) {
    int16_t q[2][HAWK_N] = {{0}}, decoded[2][HAWK_N] = {{0}}, shortened[HAWK_N / 2];
    uint8_t pk[HAWK_PK_BYTES];
    bit_string s = {{0}, 0};
    q[which][place] = (int16_t)value;
    memcpy(shortened, q[0], sizeof shortened);
    const int constant = which || place ? 0 : value;
    shortened[0] = (int16_t)(constant >> (16 - HAWK_Q00_HIGH));
    append_code(&s, shortened, HAWK_N / 2, HAWK_Q00_LOW);
    append(&s, q[0][0], 16 - HAWK_Q00_HIGH);
    s.count += -s.count % 8;
    append_code(&s, q[1], HAWK_N, HAWK_Q01_LOW);
    const int refusals = (constant != q[0][0] || hawk_encode_key(pk, q[0], q[1])) -
                         hawk_decode_key(decoded[0], decoded[1], s.bytes);
    HOLDS(fits ? !refusals && !memcmp(pk, s.bytes, sizeof pk) && !memcmp(decoded, q, sizeof q)
               : refusals == 2);
}

int main(void) {
    bits();
    signatures();
    EVERY(value, -0x10000, 0xffff) try_key(0, 0, value, value == (int16_t)value);
    EVERY(which, 0, 1) EVERY(place, 8, 15) {
        const int limit = 1 << (which ? HAWK_Q01_HIGH : HAWK_Q00_HIGH);
        EVERY(value, -limit - 64, limit + 63) try_key(which, place, value, size_of(value) < limit);
    }
    proved("public");
    return 0;
}
