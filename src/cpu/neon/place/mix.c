/* Channels from several sources into packed pixels. A row's last step slides back to its end. */
#include "cpu/neon/place/kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/channels.h"

/* TBL on up to two tables. Each gives 0 for the indices that belong to the other. */
AC_INLINE ac_vector look_up_in_all(const ac_vector *v, ptrdiff_t count, ac_vector indices)
{
    if (count <= AC_MAX_TABLE_VECTORS)
        return ac_look_up(v, count, indices);
    const ac_vector later = vsubq_u8(indices, vdupq_n_u8(AC_MAX_TABLE_VECTORS * AC_VECTOR_BYTES));
    return vorrq_u8(ac_look_up(v, AC_MAX_TABLE_VECTORS, indices),
                    ac_look_up(v + AC_MAX_TABLE_VECTORS, count - AC_MAX_TABLE_VECTORS, later));
}

/* What a kernel keeps in registers, of a step that stores `count` vectors. */
typedef struct mix_step {
    ptrdiff_t pixels, bytes;
    ptrdiff_t stores[AC_MAX_MIX_VECTORS];
    ac_vector indices[AC_MAX_MIX_VECTORS];
} mix_step;

AC_INLINE mix_step step_of(ptrdiff_t count, const ac_mix_args *args)
{
    mix_step step = {.pixels = args->step, .bytes = args->step * args->pixel_bytes};
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++) {
        /* A step fills at least three quarters of its vectors, so no others slide. */
        step.stores[i] = i < count / 2 ? i * AC_VECTOR_BYTES : ac_vector_start(step.bytes, i);
        step.indices[i] = vld1q_u8(args->indices[i]);
    }
    return step;
}

AC_INLINE void mix_pairs(ptrdiff_t count, const ac_mix_args *args, const uint8_t *const *sources,
                         uint8_t *dst, ptrdiff_t first, ptrdiff_t steps)
{
    const mix_step step = step_of(count, args);
    ptrdiff_t offsets[2 * AC_MAX_MIX_VECTORS];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < 2 * count; i++)
        offsets[i] = args->loads[i].offset;
    const ptrdiff_t pitch[2] = {args->sources[0].pixel, args->sources[1].pixel};
    const uint8_t *from[2] = {sources[0] + first * pitch[0], sources[1] + first * pitch[1]};
    for (;; dst += step.bytes) {
        AC_OPAQUE(from[0]);
        AC_OPAQUE(from[1]);
        AC_OPAQUE(dst);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++) {
            const ac_vector pair[2] = {vld1q_u8(from[0] + offsets[2 * i]),
                                       vld1q_u8(from[1] + offsets[2 * i + 1])};
            vst1q_u8(dst + step.stores[i], ac_look_up(pair, 2, step.indices[i]));
        }
        if (--steps == 0)
            return;
        from[0] += step.pixels * pitch[0];
        from[1] += step.pixels * pitch[1];
    }
}

/* Where each of a step's loads is, and how far it moves to the next step. */
typedef struct mix_loads {
    const uint8_t *from[AC_MAX_MIX_VECTORS];
    ptrdiff_t advance[AC_MAX_MIX_VECTORS];
} mix_loads;

AC_INLINE void find_loads(const ac_mix_args *args, const uint8_t *const *sources, ptrdiff_t first,
                          mix_loads *loads)
{
    for (int i = 0; i < args->vectors; i++) {
        const ptrdiff_t pitch = args->sources[args->loads[i].source].pixel;
        loads->from[i] = sources[args->loads[i].source] + first * pitch + args->loads[i].offset;
        loads->advance[i] = args->step * pitch;
    }
}

/* Unless they `slide`, whole vectors follow each other, and are stored in pairs. */
AC_INLINE void mix_vectors(ptrdiff_t count, bool whole, bool slide, const ac_mix_args *args,
                           mix_loads loads, uint8_t *dst, ptrdiff_t steps)
{
    const mix_step step = step_of(count, args);
    ptrdiff_t places[AC_MAX_MIX_VECTORS];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        places[i] = !whole ? step.stores[i] : slide ? args->loads[i].place : i * AC_VECTOR_BYTES;
    for (;; dst += step.bytes) {
        AC_OPAQUE(dst);
        ac_vector v[AC_MAX_MIX_VECTORS];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            v[i] = vld1q_u8(loads.from[i]);
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            vst1q_u8(dst + places[i], whole ? v[i] : look_up_in_all(v, count, step.indices[i]));
        if (--steps == 0)
            return;
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            loads.from[i] += loads.advance[i];
    }
}

AC_INLINE void mix_planes(ptrdiff_t count, ptrdiff_t lane, const ac_mix_args *args,
                          const uint8_t *const *sources, uint8_t *dst, ptrdiff_t first,
                          ptrdiff_t steps)
{
    const uint8_t *from[AC_MAX_MIX_PLANES];
    AC_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        from[i] = sources[args->loads[i].source] + first * lane;
    for (ptrdiff_t at = 0; at != steps * AC_VECTOR_BYTES; at += AC_VECTOR_BYTES) {
        ac_vector v[AC_MAX_ZIPPED];
        AC_UNROLL
        for (ptrdiff_t i = 0; i < count; i++)
            v[i] = vld1q_u8(from[i] + at);
        ac_store_channels(lane, count, dst + count * at, v);
    }
}

AC_INLINE void mix_planes_by_lane(ptrdiff_t count, const ac_mix_args *args,
                                  const uint8_t *const *sources, uint8_t *dst, ptrdiff_t first,
                                  ptrdiff_t steps)
{
    switch (args->sources[0].pixel) {
    case 1: mix_planes(count, 1, args, sources, dst, first, steps); break;
    case 2: mix_planes(count, 2, args, sources, dst, first, steps); break;
    case 4: mix_planes(count, 4, args, sources, dst, first, steps); break;
    default: mix_planes(count, 8, args, sources, dst, first, steps); break;
    }
}

AC_INLINE void mix_by_loads(ptrdiff_t count, const ac_mix_args *args, const mix_loads *loads,
                            uint8_t *dst, ptrdiff_t steps)
{
    if (args->pattern != AC_MIX_WHOLE)
        mix_vectors(count, false, false, args, *loads, dst, steps);
    else if (args->step * args->pixel_bytes == count * AC_VECTOR_BYTES)
        mix_vectors(count, true, false, args, *loads, dst, steps);
    else
        mix_vectors(count, true, true, args, *loads, dst, steps);
}

/* Calls `body` with a count of 3 to 8 vectors as a constant. */
#define WITH_COUNT(count, body, ...)                                                               \
    ((count) == 3   ? body(3, __VA_ARGS__)                                                         \
     : (count) == 4 ? body(4, __VA_ARGS__)                                                         \
     : (count) == 5 ? body(5, __VA_ARGS__)                                                         \
     : (count) == 6 ? body(6, __VA_ARGS__)                                                         \
     : (count) == 7 ? body(7, __VA_ARGS__)                                                         \
                    : body(8, __VA_ARGS__))

/* Takes one step or more, from pixel `first` on. */
static AC_NOINLINE void mix_steps(const ac_mix_args *args, const uint8_t *const *sources,
                                  uint8_t *dst, ptrdiff_t first, ptrdiff_t steps)
{
    const int count = args->vectors;
    dst += first * args->pixel_bytes;
    if (args->pattern == AC_MIX_PLANES) {
        if (count == 2)
            mix_planes_by_lane(2, args, sources, dst, first, steps);
        else if (count == 3)
            mix_planes_by_lane(3, args, sources, dst, first, steps);
        else
            mix_planes_by_lane(4, args, sources, dst, first, steps);
    } else if (args->pattern == AC_MIX_PAIRS && count > 2) {
        WITH_COUNT(count, mix_pairs, args, sources, dst, first, steps);
    } else {
        mix_loads loads;
        find_loads(args, sources, first, &loads);
        if (count == 2)
            mix_by_loads(2, args, &loads, dst, steps);
        else
            WITH_COUNT(count, mix_by_loads, args, &loads, dst, steps);
    }
}

void ac_neon_mix(const ac_mix_args *args, const uint8_t *const *sources, uint8_t *dst,
                 ptrdiff_t pixels)
{
    mix_steps(args, sources, dst, 0, pixels / args->step);
    if (pixels % args->step > 0)
        mix_steps(args, sources, dst, pixels - args->step, 1);
}

#endif
