/* The gate before timing a verifier: a stored signature, and the three forgeries that
 * pqrig.run.signed_messages puts after the valid ones. */
#include "report.h"
#include "verifier/signed.h"

static void expect_rejection(struct signed_message forged, const char *problem) {
    if (verifier_accepts(&forged) == 0) {
        report_failure("verification", problem);
    }
    report_round();
}

int main(void) {
    const struct signed_message *const spares = signed_messages + signed_message_count;
    report_begin(CLOCK_FAST);
    if (verifier_accepts(&signed_messages[0]) != 0) {
        report_failure("verification", "rejected a valid signature");
    }
    report_round();
    expect_rejection(spares[0], "accepted a changed signature");
    expect_rejection(spares[1], "accepted a changed key");
    if (spares[2].signature != NULL) {
        expect_rejection(spares[2], "accepted another message");
    }
    report_line("known answer:");
    report_line("none");
    report_end();
}
