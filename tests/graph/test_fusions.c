/* Each kernel that does several layers gives the very bits of their operators, one by one. */
#include "cpu/arithmetic_kernels.h"
#include "graph/builder.h"
#include "support/backends.h"
#include "support/conversions.h"
#include "support/operations.h"
#include "support/random_tensors.h"

#include <stdio.h>

enum { MOST_STEPS = 3 };

typedef struct step {
    ac_unary_function unary;
    ac_binary_function binary;
} step;

typedef struct chain {
    const char *kernel;
    step steps[MOST_STEPS];
} chain;

// clang-format off
#define U(name) {.unary = AC_UNARY_##name}
#define B(name) {.binary = AC_BINARY_##name}
// clang-format on

static const chain fusions[] = {
    {"add_clip", {B(ADD), U(RELU)}},
    {"add_clip", {B(ADD), U(CLIP)}},
    {"add_gelu", {B(ADD), U(GELU)}},
    {"add_gelu_tanh", {B(ADD), U(GELU_TANH)}},
    {"mul_add", {B(MUL), B(ADD)}},
    {"mul_add_relu", {B(MUL), B(ADD), U(RELU)}},
    {"mul_add_clip", {B(MUL), B(ADD), U(CLIP)}},
    {"sub_square", {B(SUB), U(SQUARE)}},
    {"neg_mul", {U(NEG), B(MUL)}},
    {"silu_mul", {U(SILU), B(MUL)}},
    {"sigmoid_mul", {U(SIGMOID), B(MUL)}},
};

/* A graph in the making, beside the result of its layers' operators. */
typedef struct twin {
    ac_graph *graph;
    ac_layer *last;
    test_tensor value;
    test_tensor inputs[MOST_STEPS + 1];
    size_t input_count;
} twin;

static test_tensor random_dense(test_random *random, ac_type type, ac_shape shape)
{
    test_tensor tensor = tensor_dense(type, shape);
    tensor.info.quantization = random_quantization(random, type);
    (random_one_in(random, 4) ? fill_random_bits : fill_random_values)(random, &tensor);
    return tensor;
}

static ac_layer *add_tensor(twin *self, test_tensor tensor)
{
    self->inputs[self->input_count++] = tensor;
    return add_input(self->graph, tensor.info);
}

static ac_layer *add_scalar(const twin *self, const test_tensor *tensor)
{
    ac_layer_desc desc = {AC_LAYER_SCALAR,
                          .scalar = {tensor->info.type, .quantization = tensor->info.quantization}};
    memcpy(ac_element_member(&desc.scalar.value, tensor->info.type), tensor->data,
           element_size(tensor->info.type));
    return add(self->graph, NULL, desc, NULL);
}

/* The other operand is a scalar layer, or unless `only_scalars` a tensor, a row or a column. */
static void add_step(test_random *random, twin *self, step what, bool only_scalars)
{
    test_operation operation = {.count = what.unary ? 1 : 2, .inputs = {self->value}};
    const ac_tensor_info *info = &self->value.info;
    test_tensor scalar = {.data = NULL};
    if (what.unary) {
        operation.unary = random_unary(random, what.unary);
        operation.unary.quantization = random_quantization(random, info->type);
        self->last = add(self->graph, self->last,
                         (ac_layer_desc){AC_LAYER_UNARY, .unary = operation.unary}, NULL);
    } else {
        const ac_shape shapes[] = {
            {0}, info->shape, SHAPE(info->shape.extents[1]), SHAPE(info->shape.extents[0], 1)};
        const ac_shape shape = only_scalars ? shapes[0] : RANDOM_PICK(random, shapes);
        const bool is_number = shape.rank == 0 && random_one_in(random, 2);
        test_tensor other = random_dense(random, is_number ? AC_TYPE_F32 : info->type, shape);
        if (is_number && random_one_in(random, 2)) /* f16 holds these. */
            element_store(AC_TYPE_F32, other.data, random_below(random, 64) / 8.0);
        scalar = shape.rank == 0 ? other : scalar;
        const int side = random_below(random, 2);
        ac_layer *sources[3] = {NULL};
        sources[side] = self->last;
        sources[1 - side] = shape.rank == 0 ? add_scalar(self, &other) : add_tensor(self, other);
        operation.inputs[side] = self->value;
        operation.inputs[1 - side] = other;
        operation.binary = (ac_binary_desc){what.binary, random_quantization(random, info->type)};
        self->last = add_join(self->graph, sources,
                              (ac_layer_desc){AC_LAYER_BINARY, .binary = operation.binary}, NULL);
    }
    ac_tensor_info result;
    assert_ok(operation_infer(&operation, &result, &error));
    const test_tensor next = tensor_create(&result);
    assert_ok(operation_run(&operation, &next, &first_backend()->options, NULL, &error));
    if (self->value.data != self->inputs[0].data)
        tensor_free(&self->value);
    if (scalar.data)
        tensor_free(&scalar);
    self->value = next;
}

/* Returns whether the graph's description has the chain's kernel, on each backend. */
static bool check_chain(test_random *random, const chain *c, ac_type type, ac_shape shape,
                        bool only_scalars)
{
    twin self = {.value = random_dense(random, type, shape)};
    assert_ok(ac_graph_create(NULL, &self.graph, &error));
    self.last = add_tensor(&self, self.value);
    for (int i = 0; i < MOST_STEPS && (c->steps[i].unary || c->steps[i].binary); i++)
        add_step(random, &self, c->steps[i], only_scalars);
    add(self.graph, self.last, OUTPUT, NULL);

    const void *inputs[MOST_STEPS + 1];
    for (size_t k = 0; k < self.input_count; k++)
        inputs[k] = self.inputs[k].data;
    char wanted[32];
    (void)snprintf(wanted, sizeof wanted, " %s (", c->kernel);
    bool has_kernel = true;
    FOR_EACH_BACKEND (backend) {
        ac_compiled_graph *compiled =
            compile(self.graph, &(ac_compile_options){.size = sizeof(ac_compile_options),
                                                      .plan_options = &backend->options});
        char text[1024];
        ac_compiled_graph_describe(compiled, text, sizeof text);
        has_kernel &= strstr(text, wanted) != NULL;
        test_tensor result = tensor_create(&self.value.info);
        run(compiled, inputs, &result.data);
        assert_true(same_but_for_nans(&result, &self.value));
        tensor_free(&result);
        ac_compiled_graph_destroy(compiled);
    }
    for (size_t k = 0; k < self.input_count; k++)
        tensor_free(&self.inputs[k]);
    tensor_free(&self.value);
    ac_graph_destroy(self.graph);
    return has_kernel;
}

static ac_shape random_matrix(test_random *random)
{
    const ptrdiff_t rows = random_between(random, 2, 9);
    return SHAPE(rows, random_one_in(random, 2) ? 32 : random_between(random, 2, 70));
}

static void every_fusion_gives_the_bits_of_its_operators(void **state)
{
    (void)state;
#define LISTED(name) #name,
    static const char *const kernels[] = {AC_FUSED_KERNELS(LISTED)};
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        const chain *c = fusions;
        while (strcmp(c->kernel, kernels[k]) != 0)
            assert_true(++c != fusions + COUNT_OF(fusions));
    }
    FOR_EACH_ROUND (random, 16)
        for (const chain *c = fusions; c != fusions + COUNT_OF(fusions); c++)
            assert_true(check_chain(random, c, AC_TYPE_F32, random_matrix(random), false));
}

/* They round between the steps. Their scalars, too, give the bits that tensors do. */
static void narrower_types_are_not_fused(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_I16};
    FOR_EACH_ROUND (random, 150)
        assert_false(check_chain(random, &RANDOM_PICK(random, fusions), RANDOM_PICK(random, types),
                                 random_matrix(random), false));
}

static void a_function_of_one_byte_is_a_table(void **state)
{
    (void)state;
    static const chain chains[] = {{"table", {B(ADD), U(SQUARE)}},
                                   {"table", {U(GELU), B(MUL), U(NEG)}},
                                   {"table", {B(DIV), U(ABS)}}};
    int tables = 0;
    FOR_EACH_ROUND (random, 30)
        tables +=
            check_chain(random, &RANDOM_PICK(random, chains),
                        random_one_in(random, 2) ? AC_TYPE_U8 : AC_TYPE_I8, SHAPE(3, 401), true);
    assert_true(tables > 0); /* The rest lie on a line. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fusion_gives_the_bits_of_its_operators),
        cmocka_unit_test(narrower_types_are_not_fused),
        cmocka_unit_test(a_function_of_one_byte_is_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
