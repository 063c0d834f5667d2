/* Says of each signature of ML-DSA or Dilithium what its attempts came to, for the rounds that the
 * measuring programs would run in each set of messages. The linker routes the signer's checks
 * through here, so that all of an attempt's are made, whichever an implementation would make first.
 */
#include "image.h"
#include "random/seeded.h"
#include "report.h"
#include "rounding.h"
#include "subject.h"

#include <stdio.h>

int __real_mld_add_cs1(poly *y, const poly *cs);
int __real_mld_subtract_cs2(poly *w, const poly *cs);

/* The first polynomial that was out of bounds in this attempt, or their number if none was. */
static unsigned first_z = MLD_L, first_r0 = MLD_K, seen_z, seen_r0;
/* Of this signature: attempts, those whose z and whose r0 passed, and the polynomials that are
 * looked at if z and r0 are each checked alone, and in turns. */
static struct {
    unsigned attempts, z_passed, r0_passed, z_checks, r0_checks, checks_in_turns;
} tally;

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

static int verdict(void) {
    if (seen_z < MLD_L || seen_r0 < MLD_K)
        return 0;
    const int z = first_z == MLD_L, r0 = first_r0 == MLD_K;
    tally.attempts++, tally.z_passed += z, tally.r0_passed += r0;
    tally.z_checks += least(first_z + 1, MLD_L), tally.r0_checks += least(first_r0 + 1, MLD_K);
    tally.checks_in_turns += least(least(z ? MLD_K : first_z, first_r0) + 1, MLD_K);
    first_z = MLD_L, first_r0 = MLD_K, seen_z = seen_r0 = 0;
    return !(z && r0);
}

int __wrap_mld_add_cs1(poly *y, const poly *cs) {
    if (__real_mld_add_cs1(y, cs))
        first_z = least(first_z, seen_z);
    seen_z++;
    return verdict();
}

int __wrap_mld_subtract_cs2(poly *w, const poly *cs) {
    if (__real_mld_subtract_cs2(w, cs))
        first_r0 = least(first_r0, seen_r0);
    seen_r0++;
    return verdict();
}

/* As in rounds.c. */
static void run(unsigned operation, uint64_t seed, uint64_t round) {
    seeded_random_init(seed, round << 32 | operation << 1 | 1);
    operations[operation].prepare();
    operations[operation].check(operations[operation].run());
}

/* Takes `keys` sets of messages from `message_set` on, and `iterations` rounds of each. */
int main(void) {
    report_begin(CLOCK_FAST);
    const struct parameters given = image_parameters();
    run(0, given.seed, 0);
    for (uint64_t set = given.message_set; set < given.message_set + given.keys; set++) {
        for (uint32_t round = 0; round < given.iterations; round++) {
            char line[80];
            tally = (__typeof__(tally)){0};
            run(1, given.seed + set, round);
            snprintf(line, sizeof line, "%u %u %u %u %u %u", tally.attempts, tally.z_passed,
                     tally.r0_passed, tally.z_checks, tally.r0_checks, tally.checks_in_turns);
            report_line(line);
        }
    }
    report_end();
}
