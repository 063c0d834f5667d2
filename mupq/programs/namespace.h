/* The implementation's api.h, and API(name) for a name in its namespace.
 * The functions may be function-like macros: call them, and never take their address. */
#ifndef PQRIG_NAMESPACE_H
#define PQRIG_NAMESPACE_H

#include <stddef.h>
#include <stdint.h>

#ifdef PQRIG_TREE
/* A tree may declare randombytes in its own way. */
#pragma push_macro("randombytes")
#undef randombytes
#include "pqrig_tree.h"
#undef randombytes
#pragma pop_macro("randombytes")
#define API(name) tree_##name

/* NIST's lengths are unsigned long long, and pqm4's size_t. Every target is little-endian. */
#define WITH_ANY_LENGTH(function, out, length, ...)                                                \
    __extension__({                                                                                \
        union {                                                                                    \
            unsigned long long wide;                                                               \
            size_t narrow;                                                                         \
        } either_ = {SIZE_MAX};                                                                    \
        const int status_ = function(out, (void *)&either_, __VA_ARGS__);                          \
        *(length) = either_.narrow;                                                                \
        status_;                                                                                   \
    })
#else
#include "api.h"

#define API_PASTE(prefix, name) prefix##name
#define API_EXPAND(prefix, name) API_PASTE(prefix, name)
#define API(name) API_EXPAND(MUPQ_NAMESPACE, name)
#endif

#endif
