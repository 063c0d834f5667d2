/* Stand-ins for the integer intrinsics that SIMDe 0.7 lacks, after Intel's Software Developer's
 * Manual, Volume 2. They follow masks.h. Memory is touched as the instruction would touch it, so a
 * secret index or a secret mask of a load or store is a finding. */

/* The vector whose element map_i is `element`, in which a and b are map_x and map_y. */
#define STANDIN_MAP(bits, T, a, b, element)                                                        \
    ({                                                                                             \
        STANDIN_LET(map_x, bits, T, a);                                                            \
        STANDIN_LET(map_y, bits, T, b);                                                            \
        STANDIN_VECTOR(bits, T) map_r = {0};                                                       \
        STANDIN_EACH(map_i, bits, T) {                                                             \
            map_r[map_i] = (T)(element);                                                           \
        }                                                                                          \
        (void)map_y;                                                                               \
        (__m##bits##i) map_r;                                                                      \
    })

/* Within each group of `n` elements, b and then a, moved down by `count` elements. */
#define STANDIN_ALIGN(bits, T, n, a, b, count)                                                     \
    STANDIN_MAP(bits, T, a, b,                                                                     \
                map_i % (n) + (count) < (n)       ? map_y[map_i + (count)]                         \
                : map_i % (n) + (count) < 2 * (n) ? map_x[map_i + (count) - (n)]                   \
                                                  : 0)

/* Within each group of four elements, by two bits of `order` each. */
#define STANDIN_SHUFFLE(bits, T, a, order)                                                         \
    STANDIN_MAP(bits, T, a, map_x, map_x[map_i / 4 * 4 + ((order) >> map_i % 4 * 2 & 3)])

#define STANDIN_SHIFT_SIGNED(bits, T, a, count)                                                    \
    STANDIN_MAP(bits, T, a, map_x,                                                                 \
                map_x[map_i] >> ((unsigned)(count) < 8 * sizeof(T) ? (count) : 8 * sizeof(T) - 1))

#define STANDIN_MULTIPLY_52(bits, sum, a, b, shift)                                                \
    ({                                                                                             \
        STANDIN_LET(multiply_sum, bits, uint64_t, sum);                                            \
        const uint64_t multiply_m = ((uint64_t)1 << 52) - 1;                                       \
        STANDIN_MAP(bits, uint64_t, a, b,                                                          \
                    multiply_sum[map_i] + (multiply_m & (__uint128_t)(map_x[map_i] & multiply_m) * \
                                                                (map_y[map_i] & multiply_m) >>     \
                                                            (shift)));                             \
    })

/* Widens or narrows `n` elements. */
#define STANDIN_CONVERT(from_bits, From, bits, T, n, a)                                            \
    ({                                                                                             \
        STANDIN_LET(convert_a, from_bits, From, a);                                                \
        STANDIN_VECTOR(bits, T) convert_r = {0};                                                   \
        for (int convert_i = 0; convert_i < (n); convert_i++)                                      \
            convert_r[convert_i] = (T)convert_a[convert_i];                                        \
        (__m##bits##i) convert_r;                                                                  \
    })

#define STANDIN_REDUCE(bits, T, operator, a)                                                       \
    ({                                                                                             \
        STANDIN_LET(reduce_a, bits, T, a);                                                         \
        T reduce_r = reduce_a[0];                                                                  \
        for (int reduce_i = 1; reduce_i < STANDIN_COUNT(bits, T); reduce_i++)                      \
            reduce_r = reduce_r operator reduce_a[reduce_i];                                       \
        reduce_r;                                                                                  \
    })

/* Element i lies `offset` bytes from `base`, where `access_at` is the vector of indices. */
#define STANDIN_ACCESS(bits, T, vector, k, base, indices, offset, to, from)                        \
    ({                                                                                             \
        STANDIN_LET(access_v, bits, T, vector);                                                    \
        STANDIN_LET(access_at, bits, T, indices);                                                  \
        const uint64_t access_k = (k);                                                             \
        char *const access_base = (char *)(base);                                                  \
        STANDIN_EACH(access_i, bits, T) {                                                          \
            void *access_register = (T *)&access_v + access_i;                                     \
            void *access_memory = access_base + (offset);                                          \
            if (access_k >> access_i & 1)                                                          \
                __builtin_memcpy(access_##to, access_##from, sizeof(T));                           \
            __asm__ volatile("" : : "r"(access_register) : "memory");                              \
        }                                                                                          \
        (void)access_at;                                                                           \
        (__m##bits##i) access_v;                                                                   \
    })

#define STANDIN_LOAD(bits, T, source, k, base)                                                     \
    STANDIN_ACCESS(bits, T, source, k, base, access_v, access_i * sizeof(T), register, memory)
#define STANDIN_STORE(bits, T, base, k, a)                                                         \
    (void)STANDIN_ACCESS(bits, T, a, k, base, access_v, access_i * sizeof(T), memory, register)
#define STANDIN_GATHER(bits, T, source, k, indices, base, scale)                                   \
    STANDIN_ACCESS(bits, T, source, k, base, indices, (int64_t)access_at[access_i] * (scale),      \
                   register, memory)
#define STANDIN_SCATTER(bits, T, base, k, indices, a, scale)                                       \
    (void)STANDIN_ACCESS(bits, T, a, k, base, indices, (int64_t)access_at[access_i] * (scale),     \
                         memory, register)

/* The elements that the mask names, and after them the source's. */
#define STANDIN_COMPRESS(bits, T, source, k, a)                                                    \
    ({                                                                                             \
        STANDIN_LET(compress_r, bits, T, source);                                                  \
        STANDIN_LET(compress_a, bits, T, a);                                                       \
        const uint64_t compress_k = (k);                                                           \
        int compress_n = 0;                                                                        \
        STANDIN_EACH(compress_i, bits, T) {                                                        \
            if (compress_k >> compress_i & 1)                                                      \
                compress_r[compress_n++] = compress_a[compress_i];                                 \
        }                                                                                          \
        (__m##bits##i) compress_r;                                                                 \
    })

/* An instruction of 128 bits, on each such part of wider vectors. */
#define STANDIN_IN_PARTS(bits, intrinsic, a, b)                                                    \
    ({                                                                                             \
        union {                                                                                    \
            __m##bits##i whole;                                                                    \
            __m128i part[(bits) / 128];                                                            \
        } parts_a = {a}, parts_b = {b};                                                            \
        for (int parts_i = 0; parts_i < (bits) / 128; parts_i++)                                   \
            parts_a.part[parts_i] = intrinsic(parts_a.part[parts_i], parts_b.part[parts_i]);       \
        parts_a.whole;                                                                             \
    })
