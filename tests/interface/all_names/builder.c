#include "all_names.h"

static void use_top_k(void)
{
    const ac_tensor_info input = ac_dense(AC_TYPE_F32, AC_SHAPE(2, 3));
    const ac_top_k_desc desc = {.axis = 1, .k = 2, .index_type = AC_TYPE_I32};
    ac_tensor_info values_info;
    ac_tensor_info indices_info;
    float values[4];
    int32_t indices[4];
    ac_plan plan;
    EXPECT_OK(ac_top_k_infer(&input, &desc, &values_info, &indices_info, NULL));
    EXPECT_OK(ac_top_k(&input, matrix, &values_info, values, NULL, NULL, &desc, NULL, NULL));
    EXPECT(HOLDS(float, values, 2, 1, 5, 4));
    EXPECT_OK(ac_top_k_plan(&input, &values_info, &indices_info, &desc, NULL, &plan, NULL));
    EXPECT_OK(ac_top_k_run(&plan, matrix, values, indices, NULL, NULL));
    EXPECT(HOLDS(int32_t, indices, 2, 1, 2, 1));
}

/* From 0 to 5 it makes 0, 2, 3, 3, 1, 1. */
static ac_layer *add_arithmetic(ac_builder *b, ac_layer *x)
{
    ac_layer *one = ac_build_scalar(b, 1);
    ac_layer *square = ac_build_unary(b, AC_UNARY_SQUARE, x);
    ac_layer *sum = ac_build_add(b, ac_build_div(b, square, one), ac_build_mul(b, x, one));
    ac_layer *low =
        ac_build_binary(b, AC_BINARY_LESS, ac_build_sub(b, x, ac_build_scalar(b, 3)), one);
    ac_layer *chosen = ac_build_select(b, low, ac_build_clip(b, sum, 0, 3), one);
    const ac_scalar_desc *number = &ac_layer_descriptor(one)->scalar;
    EXPECT(ac_layer_descriptor(one)->type == AC_LAYER_SCALAR && number->value.f32 == 1);
    EXPECT(ac_layer_descriptor(square)->type == AC_LAYER_UNARY);
    EXPECT(ac_layer_descriptor(sum)->type == AC_LAYER_BINARY);
    EXPECT(ac_layer_descriptor(chosen)->type == AC_LAYER_SELECT);
    return chosen;
}

static void use_short_calls(void)
{
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_input(&b, matrix_info());
    ac_layer *row = ac_build_reshape(&b, add_arithmetic(&b, x), AC_SHAPE(6));
    ac_layer *normal = ac_build_rms_norm(&b, ac_build_layer_norm(&b, row, 0, 1e-5F), 0, 1e-5F);
    ac_layer *best = ac_build_top_k_indices(&b, ac_build_softmax(&b, normal, 0), 0, 2);
    EXPECT(ac_layer_descriptor(best)->type == AC_LAYER_TOP_K);
    ac_layer *table = ac_build_constant(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(6)), matrix);
    ac_layer *turned = ac_build_slice(&b, ac_build_transpose(&b, x, AC_AXES(1, 0)), 0, 0, 2);
    ac_layer *sums = ac_build_reduce(&b, AC_REDUCE_SUM, turned, AC_AXES(1));
    ac_layer *both =
        ac_build_concat(&b, ac_build_gather(&b, table, best, 0), ac_build_top_k(&b, sums, 0, 2), 0);
    ac_build_output(&b, ac_build_convert(&b, both, AC_TYPE_I32));

    ac_compiled_graph *compiled;
    int32_t result[4];
    EXPECT(b.options.owns_workspace);
    EXPECT_OK(ac_build_finish(&b, &compiled, NULL));
    EXPECT_OK(ac_compiled_graph_run(compiled, (const void *[]){matrix}, (void *[]){result}, NULL, 0,
                                    NULL, NULL));
    EXPECT(HOLDS(int32_t, result, 2, 3, 5, 3));
    ac_compiled_graph_destroy(compiled);
}

static void use_general_calls(void)
{
    ac_builder b = ac_build_start(NULL);
    ac_layer *own = ac_build_custom(&b, (ac_custom_desc){.run = NULL}, NULL, matrix_info());
    ac_layer *output = ac_build_layer(&b, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, &own, 1);
    EXPECT(ac_build_info(&b, ac_build_declare(&b, output, matrix_info())).shape.extents[1] == 3);
    ac_graph_destroy(b.graph);
}

void use_builder(void)
{
    use_top_k();
    use_short_calls();
    use_general_calls();
}
