/* The kernels of the arithmetic ops, on tiles of any extents, steps and pitches. */
#include "cpu/arithmetic_kernels.h"
#include "cpu/harness.h"
#include "support/assertions.h"
#include "support/elements.h"
#include "support/random.h"

#include <math.h>

typedef struct subject {
    ac_kernels kernels;
    ac_type out;
    uint8_t widths[AC_MAX_OP_INPUTS];
} subject;

// clang-format off
#define KERNEL(name, out, ...) {AC_TWINS(name), AC_TYPE_##out, {__VA_ARGS__}},
#define UNARY(name) KERNEL(name, F32, 4)
#define FUSED(name) KERNEL(name, F32, 4, 4)
#define BINARY(name) KERNEL(name##_f32, F32, 4, 4) KERNEL(name##_i32, I32, 4, 4) KERNEL(name##_i64, I64, 8, 8)
#define COMPARISON(name) KERNEL(name##_f32, BOOL, 4, 4) KERNEL(name##_i32, BOOL, 4, 4) KERNEL(name##_i64, BOOL, 8, 8)
#define NARROW(name, type, width) KERNEL(from_##name, F32, width) KERNEL(to_##name, type, 4)
#define FP16(name, ...) {AC_ON_FP16(name), AC_TYPE_F16, {__VA_ARGS__}},

static const subject subjects[] = {
    AC_UNARY_KERNELS(UNARY)
    BINARY(add) BINARY(sub) BINARY(mul) BINARY(div) BINARY(maximum) BINARY(minimum)
    COMPARISON(equal) COMPARISON(less) COMPARISON(less_equal)
    FUSED(add_clip) FUSED(add_gelu) FUSED(add_gelu_tanh) FUSED(sub_square) FUSED(neg_mul)
    FUSED(silu_mul) FUSED(sigmoid_mul)
    KERNEL(mul_add, F32, 4, 4, 4) KERNEL(mul_add_relu, F32, 4, 4, 4) KERNEL(mul_add_clip, F32, 4, 4, 4)
    NARROW(f16, F16, 2) NARROW(bf16, BF16, 2) NARROW(u8, U8, 1) NARROW(i8, I8, 1) NARROW(i16, I16, 2)
    KERNEL(add_u8, U8, 1, 1) KERNEL(add_i8, I8, 1, 1) KERNEL(mul_u8, U8, 1, 1) KERNEL(mul_i8, I8, 1, 1)
    KERNEL(select_1, U8, 1, 1, 1) KERNEL(select_2, U16, 1, 2, 2)
    KERNEL(select_4, U32, 1, 4, 4) KERNEL(select_8, U64, 1, 8, 8)
    KERNEL(table, U8, 1)
    FP16(add, 2, 2) FP16(sub, 2, 2) FP16(mul, 2, 2) FP16(div, 2, 2)
    FP16(maximum, 2, 2) FP16(minimum, 2, 2) FP16(clip, 2)
};

#define LISTED(name) KERNEL_##name,
#define LISTED_FP16(name) FP16_##name,
enum {
    AC_UNARY_KERNELS(LISTED) AC_BINARY_KERNELS(LISTED) AC_FUSED_KERNELS(LISTED)
    AC_TYPED_KERNELS(LISTED) AC_FP16_KERNELS(LISTED_FP16) KERNELS
};
// clang-format on

_Static_assert(COUNT_OF(subjects) == KERNELS, "every kernel needs a line here");

typedef struct trial {
    const subject *subject;
    ac_op_kernel *kernel;
    ac_table_op record; /* The largest. */
    ac_op_tile tile;    /* With no addresses. */
    int guarded;        /* The input that lies between the guard pages, or is the output. */
    bool in_place;
} trial;

static ptrdiff_t first_row(const ac_op_tile *tile, ptrdiff_t pitch)
{
    return pitch < 0 ? (1 - tile->rows) * pitch : 0;
}

static size_t span_of(const ac_op_tile *tile, ptrdiff_t width, ptrdiff_t step, ptrdiff_t pitch)
{
    return (size_t)((tile->rows - 1) * labs(pitch) + (tile->columns - 1) * step + width);
}

/* The twin takes one element at a time. That of an f16 kernel is the kernel itself, whose bits the
 * operators' tests compare with those of f32. NaNs are then made alike. */
static void call(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const trial *t = context;
    ac_arithmetic_op const *head = &t->record.head;
    ac_op_tile tile = t->tile;
    tile.dst = output + first_row(&tile, tile.pitch);
    for (int k = 0; k < head->op.input_count; k++) {
        const uint8_t *guarded = t->in_place ? output : input;
        tile.in[k].at = (k == t->guarded ? guarded : harness_noise() + (ptrdiff_t)16384 * (k + 1)) +
                        first_row(&tile, tile.in[k].pitch);
    }
    ac_table_op record = t->record;
    ac_op_kernel *const portable = t->subject->kernels.of[AC_BACKEND_PORTABLE];
    record.head.op.kernel = twin && portable ? portable : t->kernel;
    if (twin)
        ac_run_padded(&record.head.op, &tile, 0);
    else
        t->kernel(&record.head.op, &tile);

    const ac_type type = t->subject->out;
    for (ptrdiff_t r = 0; r < tile.rows && element_is_float(type); r++) {
        for (ptrdiff_t c = 0; c < tile.columns; c++) {
            uint8_t *result = tile.dst + r * tile.pitch + c * head->op.out.width;
            if (isnan(element_load(type, result)))
                memset(result, 0xff, head->op.out.width);
        }
    }
}

static void set_constants(test_random *random, const subject *s, ac_constant *constants)
{
    const bool is_on_bytes = s->widths[0] == 1 && s->widths[1] == 1;
    constants[0].f32 = (float)random_real(random);
    constants[1].f32 = (float)random_below(random, 100);
    if (s->out == AC_TYPE_BOOL) {
        constants[0].i32 = random_below(random, 2);
    } else if (is_on_bytes && s->kernels.name[0] == 'a') {
        for (int i = 0; i < AC_ARITHMETIC_CONSTANTS; i++)
            constants[i].i32 = (int32_t)random_between(random, -9000, 9000);
    } else if (is_on_bytes) {
        constants[0].i32 = random_below(random, 1 << 26);
        constants[1].i32 = random_below(random, 128) << 16 | random_below(random, 128);
        constants[2].i32 = random_below(random, 128);
    }
}

static ptrdiff_t random_pitch(test_random *random, ptrdiff_t width, ptrdiff_t columns)
{
    return (columns + random_below(random, 3)) * width * (random_one_in(random, 4) ? -1 : 1);
}

static void check(test_random *random, const subject *s, ac_op_kernel *kernel)
{
    trial t = {.subject = s, .kernel = kernel};
    ac_op *const op = &t.record.head.op;
    ac_op_tile *const tile = &t.tile;
    const ptrdiff_t width = (ptrdiff_t)element_size(s->out);
    op->out.width = (uint8_t)width;
    set_constants(random, s, t.record.head.constants);
    memcpy(t.record.table, harness_noise(), sizeof t.record.table);
    tile->rows = random_between(random, 1, random_one_in(random, 3) ? 9 : 2);
    tile->columns =
        random_one_in(random, 3) ? 8 * random_between(random, 1, 5) : random_between(random, 1, 70);
    tile->pitch = random_pitch(random, width, tile->columns);

    /* All operands are scalars, or share a row, or each is as it comes. */
    const int operands = random_below(random, 3);
    const bool broadcasts = strcmp(s->kernels.name, "table") != 0;
    for (int k = 0; k < AC_MAX_OP_INPUTS && s->widths[k] > 0; k++, op->input_count++) {
        const bool is_scalar =
            operands == 2 ? broadcasts && random_one_in(random, 3) : operands == 0 && k > 0;
        const bool is_shared = operands == 2 ? random_one_in(random, 3) : operands == 1 && k > 0;
        op->in[k].width = s->widths[k];
        tile->in[k].step = is_scalar ? 0 : s->widths[k];
        tile->in[k].pitch = is_shared ? 0 : random_pitch(random, s->widths[k], tile->columns);
    }
    t.guarded = random_below(random, op->input_count);
    ac_op_input *const guarded = &tile->in[t.guarded];
    t.in_place = s->widths[t.guarded] == width && random_one_in(random, 3);
    if (t.in_place)
        *guarded = (ac_op_input){NULL, width, tile->pitch};

    const kernel_trial run = {call,
                              &t,
                              harness_noise(),
                              t.in_place ? harness_noise() : NULL,
                              span_of(tile, s->widths[t.guarded], guarded->step, guarded->pitch),
                              span_of(tile, width, width, tile->pitch),
                              s->widths[t.guarded],
                              (size_t)width};
    if (!matches_twin(&run))
        fail_msg("%s on %td rows of %td", s->kernels.name, tile->rows, tile->columns);
}

void arithmetic_kernels_match_their_twin(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 16)
        for (const subject *s = subjects; s != subjects + COUNT_OF(subjects); s++)
            AC_FOR_EACH_BACKEND (backend, s->kernels.of, ac_cpu_features())
                check(random, s, s->kernels.of[backend]);
}
