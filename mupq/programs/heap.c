/* Stands in front of the allocators: through the linker's --wrap if HEAP_WRAPS, and otherwise by
 * defining them. The system's headers stay out, since they may give these functions other names. */
#include "heap.h"

#include <stdint.h>

#if HEAP_WRAPS
#define HOOK(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters
#define REAL(name) __real_##name
#else
void *dlsym(void *handle, const char *name);
#define NEXT_DEFINITION ((void *)-1) /* RTLD_NEXT of glibc, musl and macOS */
#define HOOK(type, name, parameters)                                                               \
    static void *real_##name;                                                                      \
    __attribute__((weak, visibility("default"))) type name parameters
#define REAL(name) ((__typeof__(&name))find(&real_##name, #name))

static void *no_memory(void) {
    return NULL;
}

/* Before glibc 2.34 dlsym calls calloc, and does without if that fails. */
static void *find(void **found, const char *name) {
    static volatile int finding;
    if (*found == NULL && !finding) {
        finding = 1;
        *found = dlsym(NEXT_DEFINITION, name);
        finding = 0;
    }
    return *found != NULL ? *found : (void *)no_memory;
}
#endif

struct block {
    struct block *next;
    void *start;
    size_t bytes;
};

static struct block *blocks;
static size_t live, peak;
static int counting;

static void add(void *start, size_t bytes);
static void drop(void *start, size_t bytes);

static void grow(size_t bytes) {
    live += bytes;
    peak = live > peak ? live : peak;
}

/* Makes a call that returns `bytes` new bytes in place of `old`. Allocators call one another, so
 * nothing else counts meanwhile. */
#define COUNTED(call, old, bytes)                                                                  \
    const int counts = counting;                                                                   \
    counting = 0;                                                                                  \
    void *start = (call);                                                                          \
    if (counts && start != NULL && start != (void *)-1) {                                          \
        drop(old, SIZE_MAX);                                                                       \
        add(start, bytes);                                                                         \
    }                                                                                              \
    counting = counts;                                                                             \
    return start

#define ALLOCATOR(name, parameters, arguments, old, bytes)                                         \
    HOOK(void *, name, parameters) {                                                               \
        COUNTED(REAL(name) arguments, old, bytes);                                                 \
    }

static size_t text_bytes(const char *text) {
    size_t length = 0;
    while (text[length++] != '\0') {
    }
    return length;
}

ALLOCATOR(malloc, (size_t n), (n), NULL, n)
ALLOCATOR(calloc, (size_t count, size_t n), (count, n), NULL, n *count)
ALLOCATOR(realloc, (void *old, size_t n), (old, n), old, n)
ALLOCATOR(reallocarray, (void *old, size_t count, size_t n), (old, count, n), old, n *count)
ALLOCATOR(aligned_alloc, (size_t alignment, size_t n), (alignment, n), NULL, n)
ALLOCATOR(memalign, (size_t alignment, size_t n), (alignment, n), NULL, n)
ALLOCATOR(valloc, (size_t n), (n), NULL, n)
ALLOCATOR(strdup, (const char *text), (text), NULL, text_bytes(start))
ALLOCATOR(strndup, (const char *text, size_t n), (text, n), NULL, text_bytes(start))

#if defined(__linux__) || defined(__APPLE__)
#define MAPPER(name, offset_type)                                                                  \
    ALLOCATOR(name, (void *at, size_t n, int access, int flags, int file, offset_type offset),     \
              (at, n, access, flags, file, offset), NULL, n)
MAPPER(mmap, long)
MAPPER(mmap64, long long)

HOOK(int, munmap, (void *start, size_t n)) {
    drop(start, n);
    return REAL(munmap)(start, n);
}
#endif

HOOK(int, posix_memalign, (void **start, size_t alignment, size_t n)) {
    const int counts = counting;
    counting = 0;
    const int status = REAL(posix_memalign)(start, alignment, n);
    if (counts && status == 0) {
        add(*start, n);
    }
    counting = counts;
    return status;
}

HOOK(void *, sbrk, (intptr_t change)) {
    void *old_end = REAL(sbrk)(change);
    if (counting && old_end != (void *)-1) {
        grow((size_t)change);
    }
    return old_end;
}

HOOK(void, free, (void *start)) {
    const int counts = counting;
    counting = 0;
    drop(start, SIZE_MAX);
    REAL(free)(start);
    counting = counts;
}

/* A block that cannot be listed stays counted for good. */
static void add(void *start, size_t bytes) {
    struct block *block = REAL(malloc)(sizeof *block);
    if (block != NULL) {
        *block = (struct block){blocks, start, bytes};
        blocks = block;
    }
    grow(bytes);
}

static void drop(void *start, size_t bytes) {
    for (struct block **link = &blocks; start != NULL && *link != NULL; link = &(*link)->next) {
        struct block *block = *link;
        if (block->start == start) {
            live -= bytes < block->bytes ? bytes : block->bytes;
            *link = block->next;
            REAL(free)(block);
            return;
        }
    }
}

void heap_start(void) {
    peak = live;
    counting = 1;
}

size_t heap_stop(void) {
    counting = 0;
    return peak;
}
