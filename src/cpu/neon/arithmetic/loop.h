/* The NEON loops of a formula over a tile. */
#ifndef AC_CPU_NEON_ARITHMETIC_LOOP_H
#define AC_CPU_NEON_ARITHMETIC_LOOP_H

#include "core/arithmetic.h"
#include "cpu/arithmetic/formula.h"
#include "cpu/bits.h"
#include "cpu/neon/lanes.h"
#include "cpu/neon/vector.h"

/* Runs the next statement for each input of a form. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_INPUT(k, form)                                                                 \
    AC_UNROLL                                                                                      \
    for (int k = 0; k < AC_MAX_OP_INPUTS; k++)                                                     \
        if ((form).in[k] > 0)
// NOLINTEND(bugprone-macro-parentheses)

/* The elements that a formula takes. */
AC_INLINE ptrdiff_t ac_unit_of(ac_loop_form form)
{
    return AC_VECTOR_BYTES / form.out;
}

/* Computes `count` vectors before it stores any, and moves on by as many `steps`. */
AC_INLINE void ac_apply_to_group(ac_formula *formula, ac_loop_form form, int count,
                                 const ptrdiff_t *steps, ac_arguments *x, uint8_t **dst)
{
    ac_lanes results[AC_MAX_GROUP];
    AC_UNROLL
    for (int i = 0; i < count; i++) {
        ac_arguments ahead = *x;
        AC_FOR_EACH_INPUT (k, form)
            ahead.in[k] += i * ac_unit_of(form) * form.in[k];
        results[i] = formula(&ahead);
    }
    AC_UNROLL
    for (int i = 0; i < count; i++)
        vst1q_u8(*dst + i * AC_VECTOR_BYTES, (ac_vector)results[i]);
    *dst += count * AC_VECTOR_BYTES;
    AC_OPAQUE(*dst);
    AC_FOR_EACH_INPUT (k, form)
        x->in[k] += count * ac_unit_of(form) * steps[k];
}

/* A last vector that is not whole slides back. It is computed first, since in place its elements
 * would be gone. */
AC_INLINE void ac_apply_to_row(ac_formula *formula, ac_loop_form form, ptrdiff_t columns,
                               const ptrdiff_t *steps, ac_arguments x, uint8_t *dst)
{
    const size_t unit = (size_t)ac_unit_of(form);
    const size_t whole = (size_t)columns / unit;
    const bool slides = (size_t)columns % unit != 0;
    uint8_t *const last_dst = dst + columns * form.out - AC_VECTOR_BYTES;
    ac_lanes last = ac_splat(0);
    if (slides) {
        ac_arguments end = x;
        AC_FOR_EACH_INPUT (k, form)
            end.in[k] += (columns - (ptrdiff_t)unit) * steps[k];
        last = formula(&end);
    }
    for (size_t left = whole / (size_t)form.group; left > 0; left--)
        ac_apply_to_group(formula, form, form.group, steps, &x, &dst);
    for (size_t left = whole % (size_t)form.group; left > 0; left--) {
        AC_OPAQUE(left); /* Or Clang would unroll it. */
        ac_apply_to_group(formula, form, 1, steps, &x, &dst);
    }
    if (slides)
        ac_store_lanes(last_dst, last);
}

/* Takes the rows from `first` on. An input whose step is 0 is read from a group's worth of copies,
 * so that one loop serves all. With `scalars`, each input after the first is known to be such. */
AC_INLINE void ac_apply_to_rows(ac_formula *formula, ac_loop_form form, bool scalars,
                                ac_arguments x, const ac_op_tile *tile, ptrdiff_t first)
{
    const ac_op_tile t = *tile; /* A copy, which no store can be taken to change. */
    ac_vector copies[AC_MAX_OP_INPUTS][AC_MAX_GROUP];
    ptrdiff_t steps[AC_MAX_OP_INPUTS] = {0};
    AC_FOR_EACH_INPUT (k, form)
        steps[k] = !scalars ? t.in[k].step : k == 0 ? form.in[0] : 0;
    ptrdiff_t r = first;
    do {
        AC_FOR_EACH_INPUT (k, form) {
            x.in[k] = t.in[k].at + r * t.in[k].pitch;
            if (__builtin_expect(steps[k] != 0, 1))
                continue;
            const ac_vector copy = ac_repeat_bits(form.in[k], ac_load_bits(form.in[k], x.in[k]));
            const ptrdiff_t count = ac_divide_up(form.group * form.in[k], form.out);
            AC_UNROLL
            for (int i = 0; i < count; i++)
                copies[k][i] = copy;
            x.in[k] = (const uint8_t *)copies[k];
        }
        ac_apply_to_row(formula, form, t.columns, steps, x, t.dst + r * t.pitch);
    } while (++r < t.rows);
}

enum { AC_SHARING_ROWS = 4, AC_SHARING_VECTORS = 2 };

/* For inputs of one width, which after the first have one row for all. Several rows then share
 * each load of it. Returns the rows that it has done. */
AC_INLINE ptrdiff_t ac_apply_to_sharing_rows(ac_formula *formula, ac_loop_form form, ac_arguments x,
                                             const ac_op_tile *tile)
{
    const ac_op_tile t = *tile;
    ptrdiff_t r = 0;
    for (; r + AC_SHARING_ROWS <= t.rows; r += AC_SHARING_ROWS) {
        const uint8_t *src = t.in[0].at + r * t.in[0].pitch;
        uint8_t *dst = t.dst + r * t.pitch;
        ptrdiff_t at = 0;
        do {
            ac_lanes results[AC_SHARING_ROWS * AC_SHARING_VECTORS];
            AC_UNROLL
            for (int i = 0; i < AC_SHARING_ROWS * AC_SHARING_VECTORS; i++) {
                const ptrdiff_t column = at + i % AC_SHARING_VECTORS * AC_VECTOR_BYTES;
                AC_FOR_EACH_INPUT (k, form)
                    x.in[k] = (k == 0 ? src + i / AC_SHARING_VECTORS * t.in[0].pitch : t.in[k].at) +
                              column;
                results[i] = formula(&x);
            }
            AC_UNROLL
            for (int i = 0; i < AC_SHARING_ROWS * AC_SHARING_VECTORS; i++)
                ac_store_lanes(dst + i / AC_SHARING_VECTORS * t.pitch + at +
                                   i % AC_SHARING_VECTORS * AC_VECTOR_BYTES,
                               results[i]);
            at += AC_SHARING_VECTORS * AC_VECTOR_BYTES;
        } while (at < t.columns * form.out);
    }
    return r;
}

/* With a sanitizer's checks, a loop for each kernel would take half a minute a file to compile. */
#if AC_IS_SANITIZED
#define AC_INLINE_IN_KERNELS static AC_NOINLINE
#else
#define AC_INLINE_IN_KERNELS AC_INLINE
#endif

AC_INLINE_IN_KERNELS void ac_run_formula(ac_formula *formula, ac_loop_form form, const ac_op *op,
                                         const ac_op_tile *tile)
{
    if (tile->columns < ac_unit_of(form)) {
        ac_run_padded(op, tile, 0);
        return;
    }
    ac_lanes constants[AC_ARITHMETIC_CONSTANTS];
    ac_load_constants(op, constants);
    const ac_arguments x = {.constants = constants};
    bool scalars = form.for_scalars;
    bool shares =
        form.for_shared_rows && tile->columns % (AC_SHARING_VECTORS * ac_unit_of(form)) == 0;
    AC_FOR_EACH_INPUT (k, form) {
        scalars &= (tile->in[k].step == 0) == (k > 0);
        shares &= tile->in[k].step != 0 && (k == 0 || tile->in[k].pitch == 0);
    }
    const ptrdiff_t done = shares ? ac_apply_to_sharing_rows(formula, form, x, tile) : 0;
    if (scalars)
        ac_apply_to_rows(formula, form, true, x, tile, 0);
    else if (!shares || done < tile->rows)
        ac_apply_to_rows(formula, form, false, x, tile, done);
}

#define AC_DEFINE_NAMED_KERNEL(kernel, formula, ...)                                               \
    void kernel(const ac_op *op, const ac_op_tile *tile)                                           \
    {                                                                                              \
        ac_run_formula(formula, (ac_loop_form){__VA_ARGS__}, op, tile);                            \
    }

#define AC_DEFINE_KERNEL(name, ...) AC_DEFINE_NAMED_KERNEL(ac_neon_##name##_kernel, __VA_ARGS__)

/* The masks of `a` and then those of `b`, at half their width. */
AC_INLINE ac_int_lanes ac_narrow_masks(ac_int_lanes a, ac_int_lanes b)
{
    return (ac_int_lanes)ac_even_lanes(1, (ac_vector)a, (ac_vector)b);
}

#endif
