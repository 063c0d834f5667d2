/* Between the program that runs test vectors and a driver, which calls the code under test. */
#ifndef PQRIG_VECTOR_H
#define PQRIG_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define VECTOR_FIELDS 12

/* One argument of a request. Its bytes are read-only, and aligned to 8. */
struct field {
    const uint8_t *bytes;
    size_t length;
};

/* As `DriverStatus` in pqrig.vectors.cases. */
enum verdict {
    VECTOR_DONE,
    VECTOR_REFUSED,      /* the code returned an error, or a key has the wrong length */
    VECTOR_UNSUPPORTED,  /* the code has no such call */
    VECTOR_INCONSISTENT, /* two ways of computing one value disagree */
};

/* The driver. VECTOR_ROOM is defined for it, as at least the `room` of every request. */
enum verdict vector_answer(const char *operation, const struct field fields[VECTOR_FIELDS]);

/* Appends bytes to the reply's value of this name. */
void vector_reply(const char *name, const uint8_t *bytes, size_t length);

/* The value of a field that was given as an integer. */
uint32_t vector_number(struct field field);

/* Copies a field, if it has this length, and returns whether it has. */
static inline int vector_load(uint8_t *out, size_t length, struct field given) {
    if (given.length == length)
        memcpy(out, given.bytes, length);
    return given.length == length;
}

#endif
