/* Runs of functions of f32 that one kernel does, with the same bits. */
#include "cpu/kernels/ops/arithmetic.h"

enum { MOST_STEPS = 3 };

/* A step of a run is a unary function or a binary one. A binary step after the first must be
 * commutative. */
typedef struct member {
    uint8_t unary, binary;
} member;

typedef struct fusion {
    member steps[MOST_STEPS];
    ac_kernels kernels;
} fusion;

// clang-format off
#define UNARY(name)  {.unary = AC_UNARY_##name}
#define BINARY(name) {.binary = AC_BINARY_##name}
// clang-format on

/* The longest come first. The parameters of ReLU are those of a clip. */
static const fusion fusions[] = {
    {{BINARY(MUL), BINARY(ADD), UNARY(RELU)}, AC_TWINS(mul_add_relu)},
    {{BINARY(MUL), BINARY(ADD), UNARY(CLIP)}, AC_TWINS(mul_add_clip)},
    {{BINARY(MUL), BINARY(ADD)}, AC_TWINS(mul_add)},
    {{BINARY(ADD), UNARY(RELU)}, AC_TWINS(add_clip)},
    {{BINARY(ADD), UNARY(CLIP)}, AC_TWINS(add_clip)},
    {{BINARY(ADD), UNARY(GELU)}, AC_TWINS(add_gelu)},
    {{BINARY(ADD), UNARY(GELU_TANH)}, AC_TWINS(add_gelu_tanh)},
    {{BINARY(SUB), UNARY(SQUARE)}, AC_TWINS(sub_square)},
    {{UNARY(NEG), BINARY(MUL)}, AC_TWINS(neg_mul)},
    {{UNARY(SILU), BINARY(MUL)}, AC_TWINS(silu_mul)},
    {{UNARY(SIGMOID), BINARY(MUL)}, AC_TWINS(sigmoid_mul)},
};

/* The steps that a fusion does at the start of a chain; 0 if it does not match. */
static int match(const fusion *f, ac_op_chain chain)
{
    int count = 0;
    for (const member *m = f->steps; count < MOST_STEPS && (m->unary || m->binary); m++, count++) {
        if (count > 0 && ac_sole_reader(chain, count - 1) < 0)
            return 0;
        const ac_op_desc *desc = chain.at[count].desc;
        const ac_function *function =
            m->unary ? ac_unary_function_of(m->unary) : ac_binary_function_of(m->binary);
        if (desc->shortcut != ac_fuse || desc->arithmetic.function != function)
            return 0;
    }
    return count;
}

int ac_fuse(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    for (const fusion *f = fusions; f != fusions + AC_COUNT_OF(fusions); f++) {
        const int count = match(f, chain);
        if (count == 0)
            continue;
        const ac_op_step *last = &chain.at[count - 1];
        ac_arithmetic_op op;
        ac_begin_arithmetic_op(&op, &f->kernels, features, ac_result_of(last));
        for (int i = 0; i < count; i++)
            for (int k = 0; k < chain.at[i].desc->input_count; k++)
                if (i == 0 || k != ac_sole_reader(chain, i - 1))
                    ac_add_input(&op, ac_argument_of(&chain.at[i], k));
        op.constants[0].f32 = last->desc->arithmetic.parameters[0];
        op.constants[1].f32 = last->desc->arithmetic.parameters[1];
        ac_append_op(list, &op.op, AC_TYPE_F32);
        return count;
    }
    return 0;
}
