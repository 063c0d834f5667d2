/* PQClean's path to this header. */
#include "../fips202x2.h"
