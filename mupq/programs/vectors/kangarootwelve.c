/* The driver for KangarooTwelve. The message and the customization are patterns, repeated or cut to
 * their lengths. They come in pieces that fill every lane, and that start anywhere in a chunk. */
#include "vector.h"

#include "modes/kangarootwelve.h"

enum { STRENGTH, MESSAGE, MESSAGE_BYTES, CUSTOM, CUSTOM_BYTES, SKIPPED_BYTES, WANTED_BYTES };

static kangarootwelve hash;

static void absorb(struct field pattern, size_t length) {
    static uint8_t piece[(KECCAK_BATCH_LANES + 2) * KANGAROOTWELVE_CHUNK + 1];
    for (size_t done = 0, part; done < length; done += part) {
        part = length - done < sizeof piece ? length - done : sizeof piece;
        for (size_t i = 0, at = done % pattern.length; i < part; i++) {
            piece[i] = pattern.bytes[at++];
            at = at < pattern.length ? at : 0;
        }
        kangarootwelve_absorb(&hash, piece, part);
    }
}

enum verdict vector_answer(const char *operation, const struct field fields[VECTOR_FIELDS]) {
    (void)operation;
    kangarootwelve_init(&hash, vector_number(fields[STRENGTH]));
    absorb(fields[MESSAGE], vector_number(fields[MESSAGE_BYTES]));
    absorb(fields[CUSTOM], vector_number(fields[CUSTOM_BYTES]));
    kangarootwelve_finalize(&hash, vector_number(fields[CUSTOM_BYTES]));
    uint8_t out[96];
    for (unsigned stage = SKIPPED_BYTES; stage <= WANTED_BYTES; stage++)
        for (size_t left = vector_number(fields[stage]), part; left > 0; left -= part) {
            part = left < sizeof out ? left : sizeof out;
            kangarootwelve_squeeze(&hash, out, part);
            if (stage == WANTED_BYTES)
                vector_reply("output", out, part);
        }
    return VECTOR_DONE;
}
