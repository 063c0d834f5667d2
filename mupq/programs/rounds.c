#include "rounds.h"

#include "image.h"
#include "random/seeded.h"
#include "report.h"

#define ROUNDS_WITH_LENGTHS 10000

uint32_t current_round;

static void run_round(measure_function *measure, const struct parameters *given, uint32_t round,
                      bool reported, bool lengths) {
    current_round = round;
    for (size_t i = 0; i < operation_count; i++) {
        const struct operation *operation = &operations[i];
        if (operation->makes_key && round >= given->keys) {
            continue;
        }
        const uint64_t seed = given->seed + (operation->makes_key ? 0 : given->message_set);
        seeded_random_init(seed, (uint64_t)round << 32 | i << 1 | reported);
        operation->prepare();
        operation->check(measure(operation, reported));
        if (lengths && operation->report_lengths != NULL) {
            operation->report_lengths();
        }
    }
    report_round();
}

void run_rounds(measure_function *measure) {
    struct parameters given = image_parameters();
    for (uint32_t round = 0; round < given.warmup; round++) {
        run_round(measure, &given, round, false, false);
    }
    for (uint32_t round = 0; round < given.iterations; round++) {
        run_round(measure, &given, round, true, round < ROUNDS_WITH_LENGTHS);
    }
}

void replay_rounds(measure_function *measure, uint32_t rounds) {
    struct parameters given = image_parameters();
    for (uint32_t round = 0; round < rounds; round++) {
        run_round(measure, &given, round, true, false);
    }
}
