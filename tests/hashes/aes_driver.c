/* Prints ECB of 0 to 5 blocks and CTR of several lengths, in hexadecimal, for each kind of AES. */
#include "aes-publicinputs.h"
#include "hal.h"

#include <string.h>

static uint8_t text[200], out[1 + 4200 + 1];

/* With the byte after the end, which must be as it was. The output is not aligned. */
static void show(size_t length) {
    static char line[2 * 100 + 1];
    const size_t first = length > 90 ? length - 90 : 0;
    char *next = line;
    for (size_t i = first; i <= length; i++) {
        *next++ = "0123456789abcdef"[out[1 + i] >> 4];
        *next++ = "0123456789abcdef"[out[1 + i] & 15];
    }
    *next = 0;
    hal_send_str(line);
    memset(out, 0, sizeof out);
}

#define DRIVE(name, suffix)                                                                        \
    for (size_t n = 0; n < 6; n++) {                                                               \
        static const size_t lengths[] = {0, 1, 17, 32, 79, 4200};                                  \
        name##ctx##suffix context;                                                                 \
        name##_ecb_keyexp##suffix(&context, text + n);                                             \
        name##_ecb##suffix(out + 1, text + 41, n, &context);                                       \
        show(AES_BLOCKBYTES * n);                                                                  \
        name##_ctr_keyexp##suffix(&context, text + n);                                             \
        name##_ctr##suffix(out + 1, lengths[n], text + 101, &context);                             \
        show(lengths[n]);                                                                          \
    }

int main(void) {
    hal_setup(CLOCK_FAST);
    for (size_t i = 0; i < sizeof text; i++) {
        text[i] = (uint8_t)(i * i * 29 + i * 101);
    }
    hal_send_str("==========================");
    DRIVE(aes128, )
    DRIVE(aes192, )
    DRIVE(aes256, )
    DRIVE(aes128, _publicinputs)
    DRIVE(aes192, _publicinputs)
    DRIVE(aes256, _publicinputs)
    hal_send_str("#");
    return 0;
}
