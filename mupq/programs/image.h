/* What is settled when an image is linked, or later where the platform has input. */
#ifndef PQRIG_IMAGE_H
#define PQRIG_IMAGE_H

#include <stdint.h>

/* A checksum of everything that went into this image. */
extern const uint32_t image_id;

struct parameters {
    uint64_t seed;        /* of keys and messages */
    uint32_t iterations;  /* rounds that are reported */
    uint32_t warmup;      /* rounds before those */
    uint32_t keys;        /* rounds that make a new key; later ones keep the last */
    uint32_t calls;       /* calls of an operation between two readings of the counter */
    uint64_t message_set; /* changes every input but the keys */
};

struct parameters image_parameters(void);

#endif
