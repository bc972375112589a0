/* Which kernels a plan gets, as its description tells, and how many pieces it offers to threads. */
#include "support/assertions.h"
#include "support/random_tensors.h"

#include <arm_compute/ac.h>

static void assert_kernel(const ac_plan *plan, const char *name)
{
    char text[512];
    assert_true(ac_plan_describe(plan, text, sizeof text) < sizeof text);
    if (!strstr(text, name))
        fail_msg("expected \"%s\" in \"%s\"", name, text);
}

static void assert_copy_kernel(ac_tensor_info input, const char *name)
{
    const ac_tensor_info output = dense_info(input.type, input.shape);
    ac_plan plan;
    assert_int_equal(ac_copy_plan(&input, &output, NULL, &plan, NULL), AC_OK);
    assert_kernel(&plan, ac_cpu_features() & AC_CPU_NEON ? name : "(portable)");
    const ac_plan_options portable = {.allowed_features = AC_CPU_PORTABLE};
    assert_int_equal(ac_copy_plan(&input, &output, &portable, &plan, NULL), AC_OK);
    assert_kernel(&plan, "(portable)");
}

static void each_family_of_copies_gets_its_kernel(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_F16, AC_TYPE_F32, AC_TYPE_F64};
    for (int t = 0; t < 4; t++) {
        const ac_type type = types[t];
        const ptrdiff_t w = (ptrdiff_t)1 << t;
        assert_copy_kernel(STRIDED(type, SHAPE(37, 41), w, 37 * w), " transpose (neon)");
        assert_copy_kernel(STRIDED(type, SHAPE(999, 999), w, 999 * w), "large_transpose (neon)");
        assert_copy_kernel(STRIDED(type, SHAPE(9, 19), 32 * w, w), "short_runs (neon)");
        assert_copy_kernel(STRIDED(type, SHAPE(9, 4096), 5000 * w, w), "memcpy");
        assert_copy_kernel(STRIDED(type, SHAPE(1000), -w), "shuffle (neon)");
        for (ptrdiff_t n = 2; n <= 4; n++) {
            assert_copy_kernel(STRIDED(type, SHAPE(n, 99), w, n * w), "deinterleave (neon)");
            assert_copy_kernel(STRIDED(type, SHAPE(99, n), w, 99 * w), "interleave (neon)");
            assert_copy_kernel(STRIDED(type, SHAPE(100), n * w), "(neon)");
        }
    }
}

static void assert_mean_kernel(ac_tensor_info input, int axis, uint32_t allowed, const char *name)
{
    const ac_mean_desc desc = {.axes = AXES(axis)};
    const ac_plan_options options = {.allowed_features = allowed};
    ac_tensor_info output;
    ac_plan plan;
    assert_int_equal(ac_mean_infer(&input, &desc, &output, NULL), AC_OK);
    assert_int_equal(ac_mean_plan(&input, &output, &desc, &options, &plan, NULL), AC_OK);
    assert_kernel(&plan, name);
}

static void each_family_of_means_gets_its_kernel(void **state)
{
    (void)state;
    const ac_type type = AC_TYPE_F32;
    assert_mean_kernel(dense_info(type, SHAPE(50, 500)), 1, 0, "sum_long_rows_f32");
    assert_mean_kernel(dense_info(type, SHAPE(500, 49)), 1, 0, "sum_short_rows_f32");
    assert_mean_kernel(dense_info(type, SHAPE(500, 3)), 1, 0, "sum_channels_f32");
    assert_mean_kernel(dense_info(type, SHAPE(50, 500)), 0, 0, "sum_columns_f32");
    assert_mean_kernel(dense_info(type, SHAPE(999, 999)), 0, 0, "in 12 streams");
    assert_mean_kernel(dense_info(type, SHAPE(500, 3)), 0, 0, "sum_columns_f32");
    assert_mean_kernel(STRIDED(type, SHAPE(5000), 8), 0, 0, "sum_columns_f32");
    assert_mean_kernel(STRIDED(type, SHAPE(3), 4000), 0, 0, "sum_elements_f32 (portable)");
}

static void describe_conversion(ac_tensor_info input, ac_tensor_info output,
                                const ac_convert_desc *desc, char text[512])
{
    ac_plan plan;
    assert_ok(ac_convert_plan(&input, &output, desc, NULL, &plan, &error));
    ac_plan_describe(&plan, text, 512);
}

static void conversions_between_the_usual_types_run_on_vectors(void **state)
{
    (void)state;
    const ac_type usual[] = {AC_TYPE_U8,   AC_TYPE_I8,  AC_TYPE_I16, AC_TYPE_F16,
                             AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_I32};
    const ac_convert_desc forms[] = {{.wrap = false},
                                     {.toward_zero = true, .wrap = true},
                                     {.offset = {.count = 1, .at = {0.5F}}},
                                     {.scale = {.count = 99, .table = AC_TYPE_F32}}};
    const char *backend = ac_cpu_features() & AC_CPU_NEON ? "(neon)" : "(portable)";
    for (size_t pair = 0; pair < COUNT_OF(usual) * COUNT_OF(usual); pair++) {
        const ac_type from = usual[pair / COUNT_OF(usual)];
        const ac_type to = usual[pair % COUNT_OF(usual)];
        if ((from == AC_TYPE_I32 && to != AC_TYPE_F32) ||
            (to == AC_TYPE_I32 && from != AC_TYPE_F32))
            continue;
        for (size_t f = 0; f < COUNT_OF(forms); f++) {
            char text[512];
            describe_conversion(dense_info(from, SHAPE(99)), dense_info(to, SHAPE(99)), &forms[f],
                                text);
            assert_true(strstr(text, backend) || strncmp(text, "copy", 4) == 0);
        }
    }
}

static void a_conversion_moves_the_narrower_type(void **state)
{
    (void)state;
    const ac_convert_desc plain = {0};
    char text[512];
    describe_conversion(STRIDED(AC_TYPE_U8, SHAPE(300, 200), 1, 300),
                        dense_info(AC_TYPE_F32, SHAPE(300, 200)), &plain, text);
    assert_true(strstr(text, "load") && !strstr(text, "store"));
    describe_conversion(STRIDED(AC_TYPE_F32, SHAPE(300, 200), 4, 1200),
                        dense_info(AC_TYPE_U8, SHAPE(300, 200)), &plain, text);
    assert_true(!strstr(text, "load") && strstr(text, "store"));
    describe_conversion(STRIDED(AC_TYPE_F32, SHAPE(300, 200), 900, 4),
                        dense_info(AC_TYPE_U8, SHAPE(300, 200)), &plain, text);
    assert_true(!strstr(text, "load") && !strstr(text, "store"));
}

static void nearly_every_requantization_of_bytes_finds_a_fixed_point_line(void **state)
{
    (void)state;
    test_random random = {1};
    int fitted = 0;
    for (int i = 0; i < 500; i++) {
        ac_tensor_info input = dense_info(AC_TYPE_U8, SHAPE(4096));
        ac_tensor_info output = dense_info(AC_TYPE_I8, SHAPE(4096));
        const float unit = i % 2 ? 0.01F : 0.0001F; /* Round scales make ties, and near ties. */
        const ptrdiff_t most = i % 2 ? 10 : 1000;
        input.quantization = (ac_quantization){
            unit * (float)random_between(&random, most / 10, most), random_below(&random, 256)};
        output.quantization =
            (ac_quantization){unit * (float)random_between(&random, most / 10, most),
                              random_below(&random, 256) - 128};
        char text[512];
        describe_conversion(input, output, &(ac_convert_desc){0}, text);
        fitted += strstr(text, "affine") == NULL;
    }
    assert_in_range(fitted, 490, 500);
}

static void the_feature_mask_and_the_cpu_both_limit_the_backend(void **state)
{
    (void)state;
    const uint64_t cpu = ac_cpu_features();
    const char *neon = cpu & AC_CPU_NEON ? "(neon)" : "(portable)";
    const ac_tensor_info rows = dense_info(AC_TYPE_U8, SHAPE(8, 1000));
    assert_mean_kernel(rows, 1, 0, cpu & AC_CPU_DOTPROD ? "(dotprod)" : neon);
    assert_mean_kernel(rows, 1, AC_CPU_NEON, neon);
    assert_mean_kernel(rows, 1, AC_CPU_DOTPROD, "(portable)");
    assert_mean_kernel(rows, 1, AC_CPU_PORTABLE, "(portable)");
}

static ac_status plan_copy_or_mean(const ac_tensor_info *input, const ac_tensor_info *output,
                                   ac_plan *plan, ac_error *error)
{
    ac_mean_desc desc = {.keep_dims = true};
    for (int a = 0; a < input->shape.rank; a++)
        if (output->shape.extents[a] != input->shape.extents[a])
            desc.axes.at[desc.axes.count++] = a;
    return desc.axes.count > 0 ? ac_mean_plan(input, output, &desc, NULL, plan, error)
                               : ac_copy_plan(input, output, NULL, plan, error);
}

static void assert_stages(const ac_plan *plan, const char *stages)
{
    char message[512];
    ac_plan_describe(plan, message, sizeof message);
    if (!mentions_all(message, stages) || strstr(message, "elements"))
        fail_msg("expected \"%s\" in \"%s\"", stages, message);
}

/* The output has extent 1 on the axes of a mean. */
static void assert_on_vectors(ac_tensor_info input, ac_tensor_info output, const char *stages)
{
    ac_plan plan;
    assert_ok(plan_copy_or_mean(&input, &output, &plan, &error));
    assert_stages(&plan, stages);
}

static void assert_made_dense(ac_tensor_info input, const char *stages)
{
    assert_on_vectors(input, dense_info(input.type, input.shape), stages);
}

static void awkward_copies_run_on_vectors(void **state)
{
    (void)state;
    if (!(ac_cpu_features() & AC_CPU_NEON))
        skip();
    const ac_type u8 = AC_TYPE_U8;
    assert_made_dense(STRIDED(u8, SHAPE(256, 256), 0, 0), "repeat (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(128, 128, 3), 0, 0, 1), "repeat (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(128, 128, 3), 128, 1, 0), "(neon)");
    assert_made_dense(STRIDED(u8, SHAPE(256, 7, 2, 7, 2), 49, 7, 0, 1, 0), "lookup (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(256, 256), 2, 512), "nested_transpose (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(3, 64, 64, 16), 1, 3, 192, 12288),
                      "nested_transpose (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(4096, 3, 3), 9, 1, 3), "lookup (neon)");
    assert_made_dense(STRIDED(u8, SHAPE(160, 120, 3), 4, -640, -1), "lookup (neon)");
    assert_made_dense(STRIDED(AC_TYPE_F64, SHAPE(2048, 3), 64, 24), "(neon)");
    assert_on_vectors(dense_info(u8, SHAPE(9999, 3)), STRIDED(u8, SHAPE(9999, 3), 4, 1),
                      "lookup (neon)");
    assert_on_vectors(dense_info(u8, SHAPE(9999)), STRIDED(u8, SHAPE(9999), 2), "lookup (neon)");

    ac_plan plan;
    assert_ok(ac_reshape_plan(&STRIDED(u8, SHAPE(3000, 2), 5, 1),
                              &STRIDED(u8, SHAPE(2000, 3), 4, 1),
                              &(ac_reshape_desc){.shape = SHAPE(2000, 3)}, NULL, &plan, &error));
    assert_stages(&plan, "row-major order, load shuffle (neon), store lookup (neon)");
}

static void awkward_means_run_on_vectors_and_name_each_stage(void **state)
{
    (void)state;
    if (!(ac_cpu_features() & AC_CPU_NEON))
        skip();
    const ac_type u8 = AC_TYPE_U8;
    assert_on_vectors(dense_info(u8, SHAPE(64, 2, 64, 2, 3)),
                      dense_info(u8, SHAPE(64, 1, 64, 1, 3)),
                      "load lookup (neon), kernel sum_|finish (neon)");
    assert_on_vectors(STRIDED(u8, SHAPE(64, 64, 3), 256, 4, 1), dense_info(u8, SHAPE(1, 1, 1)),
                      "sum_columns_u8 (neon), combine (portable), finish (neon)");
    assert_on_vectors(dense_info(AC_TYPE_I16, SHAPE(24000, 2)),
                      dense_info(AC_TYPE_I16, SHAPE(24000, 1)), "finish (neon)");
    assert_on_vectors(dense_info(u8, SHAPE(2, 128, 128)),
                      STRIDED(u8, SHAPE(1, 128, 128), 0, 1, 128),
                      "finish (neon), store transpose (neon)");
    assert_on_vectors(dense_info(AC_TYPE_F32, SHAPE(1024, 3, 4)),
                      dense_info(AC_TYPE_F32, SHAPE(1024, 1, 4)), "sum_narrow_columns_f32 (neon)");
    assert_on_vectors(STRIDED(AC_TYPE_F16, SHAPE(128, 52), 1024, 10),
                      dense_info(AC_TYPE_F16, SHAPE(1, 1)),
                      "load |(neon), kernel sum_long_rows_f16 (neon)");
    assert_on_vectors(dense_info(AC_TYPE_F32, SHAPE(50000, 500)),
                      dense_info(AC_TYPE_F32, SHAPE(1, 500)), "totals and finish (portable)");
}

/* With no gaps, but with the axes in memory rotated by any number of places. */
static ac_tensor_info rotated_info(test_random *random, ac_type type, ac_shape shape)
{
    ac_tensor_info info = {.shape = shape, .type = type};
    const int innermost = (int)random_below(random, shape.rank);
    ptrdiff_t stride = (ptrdiff_t)element_size(type);
    for (int i = shape.rank; i > 0; i--) {
        const int axis = (innermost + i) % shape.rank;
        info.strides[axis] = stride;
        stride *= shape.extents[axis];
    }
    return info;
}

/* Planning multiplies extents and strides, and under a sanitizer this shows that nothing overflows.
 */
static void views_as_large_as_the_address_space_are_planned(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 20000) {
        const ac_type type = random_mean_type(random);
        ac_shape shape = random_shape(random, 300);
        if (shape.rank == 0 || shape_count(&shape) == 0)
            continue;
        /* The layouts' gaps may take up to 64 times the room. */
        const bool is_dense = random_one_in(random, 2);
        const ptrdiff_t room =
            PTRDIFF_MAX / (is_dense ? 1 : 64) / (ptrdiff_t)element_size(type) / shape_count(&shape);
        shape.extents[random_below(random, shape.rank)] *=
            room >> random_below(random, 2) * random_below(random, 20);
        ac_shape result = shape;
        for (int a = 0; a < shape.rank && element_is_float(type); a++)
            result.extents[a] = random_one_in(random, 4) ? 1 : shape.extents[a];
        const ac_tensor_info input =
            is_dense ? rotated_info(random, type, shape) : random_layout(random, type, shape, true);
        const ac_tensor_info output =
            is_dense ? dense_info(type, result) : random_layout(random, type, result, false);
        ac_plan plan;
        assert_ok(plan_copy_or_mean(&input, &output, &plan, &error));
    }
}

static jmp_buf offered;

/* Ends the run, which has not read anything yet. */
static void note_pieces(void *pieces, size_t count, ac_task *task, void *argument)
{
    (void)task, (void)argument;
    *(size_t *)pieces = count;
    longjmp(offered, 1);
}

static void assert_plan_offers_four_pieces(const ac_plan *plan, const ac_tensor_info *input,
                                           const ac_tensor_info *output)
{
    enum { INPUT_BYTES = 160 << 20, OUTPUT_BYTES = 160 << 20 };
    static char *memory;
    static size_t pieces;
    if (!memory)
        memory = allocate_or_exit(2 * (size_t)INPUT_BYTES + 2 * (size_t)OUTPUT_BYTES, 1);
    if (ac_tensor_bytes(input) > INPUT_BYTES || ac_tensor_bytes(output) > OUTPUT_BYTES)
        return;
    const ac_scheduler scheduler = {sizeof scheduler, note_pieces, &pieces, 4};
    pieces = 0;
    if (setjmp(offered) == 0)
        assert_ok(ac_plan_run(plan, memory + INPUT_BYTES, memory + 2 * INPUT_BYTES + OUTPUT_BYTES,
                              &scheduler, &error));
    char text[512];
    if (pieces < 4 && ac_plan_describe(plan, text, sizeof text))
        fail_msg("%zu pieces: %s", pieces, text);
}

static void assert_four_pieces(ac_tensor_info input, ac_tensor_info output)
{
    ac_plan plan;
    assert_ok(plan_copy_or_mean(&input, &output, &plan, &error));
    assert_plan_offers_four_pieces(&plan, &input, &output);
}

enum { LARGE_BYTES = 8 << 20 };

static void a_mean_of_8_mib_offers_four_pieces_for_any_number_of_columns(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8,  AC_TYPE_I16, AC_TYPE_I32,
                                    AC_TYPE_F16, AC_TYPE_F32, AC_TYPE_F64};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const ptrdiff_t width = (ptrdiff_t)element_size(types[t]);
        for (ptrdiff_t columns = 1; 2 * columns * width <= LARGE_BYTES;
             columns += 1 + columns / 2000 * 97) {
            const ac_shape shape = SHAPE((LARGE_BYTES / width - 1) / columns + 1, columns);
            const ac_tensor_info input = dense_info(types[t], shape);
            const ac_tensor_info output = dense_info(types[t], SHAPE(1, columns));
            assert_four_pieces(input, output);
            assert_four_pieces(input, STRIDED(types[t], output.shape, 0, 2 * width));
            assert_four_pieces(STRIDED(types[t], shape, 5 * width * columns, 5 * width), output);
            assert_four_pieces(STRIDED(types[t], shape, width, width * shape.extents[0]), output);
        }
    }
}

static void a_mean_of_8_mib_offers_four_pieces_on_any_view(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 20000) {
        const ac_type type = random_mean_type(random);
        ac_shape shape = random_shape(random, 30000);
        if (shape.rank == 0 || shape_count(&shape) == 0)
            continue;
        const int stretched = random_below(random, shape.rank);
        shape.extents[stretched] *=
            LARGE_BYTES / (ptrdiff_t)element_size(type) / shape_count(&shape) + 1;
        ac_shape result = shape;
        for (int a = 0; a < shape.rank; a++)
            result.extents[a] = random_one_in(random, 2) ? 1 : shape.extents[a];
        assert_four_pieces(random_layout(random, type, shape, true),
                           random_layout(random, type, result, false));
    }
}

static void every_reduction_of_8_mib_offers_four_pieces_for_any_number_of_columns(void **state)
{
    (void)state;
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_F16, AC_TYPE_F32, AC_TYPE_F64};
    FOR_EACH_ROUND (random, 5000) {
        const ac_type type = RANDOM_PICK(random, types);
        const ptrdiff_t columns = 1 + random_below(random, 1 << random_between(random, 1, 14));
        const ptrdiff_t rows = LARGE_BYTES / (ptrdiff_t)element_size(type) / columns + 1;
        const ac_tensor_info input = dense_info(type, SHAPE(rows, columns));
        const ac_reduce_desc desc = {
            .reduction = (ac_reduction)random_between(random, AC_REDUCE_SUM, AC_REDUCE_ARGMAX),
            .axes = {1, {random_below(random, 2)}}};
        ac_tensor_info output;
        ac_plan plan;
        assert_ok(ac_reduce_infer(&input, &desc, &output, &error));
        assert_ok(ac_reduce_plan(&input, &output, &desc, NULL, &plan, &error));
        assert_plan_offers_four_pieces(&plan, &input, &output);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_of_copies_gets_its_kernel),
        cmocka_unit_test(each_family_of_means_gets_its_kernel),
        cmocka_unit_test(conversions_between_the_usual_types_run_on_vectors),
        cmocka_unit_test(a_conversion_moves_the_narrower_type),
        cmocka_unit_test(nearly_every_requantization_of_bytes_finds_a_fixed_point_line),
        cmocka_unit_test(the_feature_mask_and_the_cpu_both_limit_the_backend),
        cmocka_unit_test(awkward_copies_run_on_vectors),
        cmocka_unit_test(awkward_means_run_on_vectors_and_name_each_stage),
        cmocka_unit_test(views_as_large_as_the_address_space_are_planned),
        cmocka_unit_test(a_mean_of_8_mib_offers_four_pieces_for_any_number_of_columns),
        cmocka_unit_test(a_mean_of_8_mib_offers_four_pieces_on_any_view),
        cmocka_unit_test(every_reduction_of_8_mib_offers_four_pieces_for_any_number_of_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
