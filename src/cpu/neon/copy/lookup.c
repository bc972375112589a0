/* Any view, a vector at a time: see ac_lookup. */
#include "cpu/neon/copy/kernels.h"

#if AC_HAVE_NEON

#include "core/arithmetic.h"
#include "cpu/neon/vector.h"

enum { TBL_VECTORS = 4, MOST_PARTS = AC_VECTOR_BYTES };

/* What stays in registers while the positions go by. Each load and each store has a pointer of its
 * own, so a position costs no addition: it is their index register. */
typedef struct cursors {
    const uint8_t *from[MOST_PARTS];
    uint8_t *to[MOST_PARTS];
    ac_vector indices[MOST_PARTS / TBL_VECTORS]; /* For each TBL. */
} cursors;

AC_INLINE ac_vector gather(ptrdiff_t loads, ptrdiff_t load_bytes, const cursors *at,
                           ptrdiff_t offset)
{
    ac_vector result = vdupq_n_u8(0);
    if (ac_load_spacing(load_bytes) < AC_VECTOR_BYTES) {
        result = ac_load_part(at->from[0] + offset, load_bytes);
        AC_UNROLL
        for (ptrdiff_t i = 1; i < loads; i++)
            result = ac_insert_part(result, at->from[i] + offset, load_bytes, i);
        return ac_look_up(&result, 1, at->indices[0]);
    }
    AC_UNROLL
    for (ptrdiff_t first = 0; first < loads; first += TBL_VECTORS) {
        const ptrdiff_t count = loads - first < TBL_VECTORS ? loads - first : TBL_VECTORS;
        ac_vector v[TBL_VECTORS];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            v[i] = ac_load_part(at->from[first + i] + offset, load_bytes);
        const ac_vector found = ac_look_up(v, count, at->indices[first / TBL_VECTORS]);
        result = first == 0 ? found : vorrq_u8(result, found);
    }
    return result;
}

AC_INLINE void scatter(ptrdiff_t store_bytes, const cursors *at, ptrdiff_t offset, ac_vector v)
{
    const ptrdiff_t stores = AC_VECTOR_BYTES / store_bytes;
    if (stores <= 2) {
        AC_UNROLL
        for (ptrdiff_t i = 0; i < stores; i++)
            ac_store_part(at->to[i] + offset, v, store_bytes, i);
        return;
    }
    /* Narrow parts go through general registers. A store from a lane takes no index register, and
     * on the biggest cores twice the time. */
    uint64_t halves[2] = {((uint64x2_t)v)[0], ((uint64x2_t)v)[1]};
    __asm__("" : "+r"(halves[0]), "+r"(halves[1])); /* Or the compiler would undo that. */
    AC_UNROLL
    for (ptrdiff_t i = 0; i < stores; i++) {
        const uint64_t part = halves[2 * i / stores] >> (i * store_bytes % 8 * 8);
        __builtin_memcpy(at->to[i] + offset, &part, (size_t)store_bytes);
    }
}

AC_INLINE void move_vector(ptrdiff_t loads, ptrdiff_t load_bytes, ptrdiff_t store_bytes,
                           const cursors *at, ac_pair shift, const int32_t *position)
{
    const ac_pair offset = {shift.src + (uint32_t)position[0], shift.dst + (uint32_t)position[1]};
    scatter(store_bytes, at, offset.dst, gather(loads, load_bytes, at, offset.src));
}

/* Goes through all positions `count` times, `stride` apart. */
AC_INLINE void sweep(ptrdiff_t loads, ptrdiff_t load_bytes, ptrdiff_t store_bytes,
                     const ac_lookup *lookup, const uint8_t *src, uint8_t *dst, ptrdiff_t count,
                     ac_pair stride)
{
    const ptrdiff_t stores = AC_VECTOR_BYTES / store_bytes;
    const int32_t *const first = lookup->offsets + loads + stores;
    const int32_t *const end = first + 2 * lookup->positions;
    const bool in_pairs = loads + stores <= 5; /* Else the loop's own cost is small beside them. */
    const bool odd = lookup->positions % 2 != 0;
    cursors at;
    AC_UNROLL
    for (ptrdiff_t i = 0; i < loads; i += TBL_VECTORS)
        at.indices[i / TBL_VECTORS] =
            vsubq_u8(vld1q_u8(lookup->indices), vdupq_n_u8((uint8_t)(i * AC_VECTOR_BYTES)));
    AC_UNROLL
    for (ptrdiff_t i = 0; i < loads; i++)
        at.from[i] = src + lookup->offsets[i];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < stores; i++)
        at.to[i] = dst + lookup->offsets[loads + i];

    /* A few pointers move with each pass. Many stand still, and each position is shifted instead.
     */
    const bool shifts_src = loads > 8;
    const bool shifts_dst = stores > 8;
    ac_pair shift = {0, 0};
    do {
        const int32_t *position = first;
        if (in_pairs && odd) {
            move_vector(loads, load_bytes, store_bytes, &at, shift, position);
            position += 2;
        }
        for (; position != end; position += in_pairs ? 4 : 2) {
            move_vector(loads, load_bytes, store_bytes, &at, shift, position);
            if (in_pairs)
                move_vector(loads, load_bytes, store_bytes, &at, shift, position + 2);
        }
        shift.src += shifts_src ? stride.src : 0;
        shift.dst += shifts_dst ? stride.dst : 0;
        AC_UNROLL
        for (ptrdiff_t i = 0; i < loads; i++)
            at.from[i] += shifts_src ? 0 : stride.src;
        AC_UNROLL
        for (ptrdiff_t i = 0; i < stores; i++)
            at.to[i] += shifts_dst ? 0 : stride.dst;
    } while (--count != 0);
}

typedef void sweeper(const ac_lookup *lookup, const uint8_t *src, uint8_t *dst, ptrdiff_t count,
                     ac_pair stride);

#define DEFINE_SWEEPER(loads, load_bytes, store_bytes)                                             \
    static void sweep_##loads##x##load_bytes##_##store_bytes(const ac_lookup *lookup,              \
                                                             const uint8_t *src, uint8_t *dst,     \
                                                             ptrdiff_t count, ac_pair stride)      \
    {                                                                                              \
        sweep(loads, load_bytes, store_bytes, lookup, src, dst, count, stride);                    \
    }
#define NAME_SWEEPER(loads, load_bytes, store_bytes) sweep_##loads##x##load_bytes##_##store_bytes,

#define FOR_WIDE_STORES(X, ...) X(__VA_ARGS__, 16) X(__VA_ARGS__, 8) X(__VA_ARGS__, 4)
#define FOR_ALL_STORES(X, ...)  FOR_WIDE_STORES(X, __VA_ARGS__) X(__VA_ARGS__, 2) X(__VA_ARGS__, 1)
#define DEFINE_FEW(...)         FOR_ALL_STORES(DEFINE_SWEEPER, __VA_ARGS__)
#define DEFINE_MANY(...)        FOR_WIDE_STORES(DEFINE_SWEEPER, __VA_ARGS__)
#define NAME_FEW(...)           {FOR_ALL_STORES(NAME_SWEEPER, __VA_ARGS__)},
#define NAME_MANY(...)          {FOR_WIDE_STORES(NAME_SWEEPER, __VA_ARGS__)},

AC_FOR_EACH_LOOKUP_FORM(DEFINE_FEW, DEFINE_MANY)

void ac_neon_lookup(const ac_copy_args *args, const uint8_t *src, uint8_t *dst, ptrdiff_t batch,
                    ptrdiff_t rows, ptrdiff_t columns)
{
    static sweeper *const sweepers[][5] = {AC_FOR_EACH_LOOKUP_FORM(NAME_FEW, NAME_MANY)};
    const ac_lookup *lookup = &args->lookup;
    sweeper *const run = sweepers[lookup->form][AC_LOG2(AC_VECTOR_BYTES / lookup->store_bytes)];
    /* The columns go by in strips as wide as the positions. The last strip slides back. */
    const ptrdiff_t step = lookup->columns;
    const ptrdiff_t last = columns - step;
    const ac_pair column = args->column;

    for (; batch > 0; batch--, src += args->batch.src, dst += args->batch.dst) {
        if (args->sweep_rows) {
            for (ptrdiff_t c = 0; c < columns; c += step) {
                const ptrdiff_t first = ac_min(c, last);
                run(lookup, src + first * column.src, dst + first * column.dst, rows, args->row);
            }
            continue;
        }
        for (ptrdiff_t r = 0; r < rows; r++) {
            const uint8_t *from = src + r * args->row.src;
            uint8_t *to = dst + r * args->row.dst;
            run(lookup, from, to, columns / step, (ac_pair){step * column.src, step * column.dst});
            if (columns % step != 0)
                run(lookup, from + last * column.src, to + last * column.dst, 1, column);
        }
    }
}

#endif
