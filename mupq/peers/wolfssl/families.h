/* peer_find and peer_find_expanded, for the schemes that have a file of their own. */
#include "peer.h"

int find_kem(const char *scheme, void *calls, int expanded);
int find_lms(const char *scheme, peer_calls *calls);
