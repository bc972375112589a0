/* The rules of the placing operators, each on an example, and what they refuse. */
#include "operators/expectations.h"
#include "operators/groups.h"
#include "operators/placements.h"

#include <stdio.h>
#include <stdlib.h>

#define CONCAT(count, ...)                                                                         \
    {                                                                                              \
        AC_LAYER_CONCAT, .concat = {.input_count = (count), __VA_ARGS__ }                          \
    }
#define PAD(rank, ...)                                                                             \
    {                                                                                              \
        AC_LAYER_PAD, .pad = {.count = (rank), __VA_ARGS__ }                                       \
    }
#define BROADCAST(to)                                                                              \
    {                                                                                              \
        AC_LAYER_BROADCAST, .broadcast.shape = (to)                                                \
    }
#define TILE(each, ...)                                                                            \
    {                                                                                              \
        AC_LAYER_TILE, .tile = {                                                                   \
            .count = COUNT_OF_ARGUMENTS(__VA_ARGS__),                                              \
            .repeats = {__VA_ARGS__},                                                              \
            .each_element = (each)                                                                 \
        }                                                                                          \
    }
#define GATHER(along)                                                                              \
    {                                                                                              \
        AC_LAYER_GATHER, .gather.axis = (along)                                                    \
    }

#define LIST(...) I32(SHAPE(COUNT_OF_ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)

/* The oracle, the one call and a plan on each backend all give `expected`. Frees everything. */
static void expect(placement call, test_tensor expected)
{
    test_tensor of_oracle = placement_oracle(&call);
    assert_true(tensors_match(&of_oracle, &expected));
    ac_tensor_info info;
    assert_ok(placement_infer(&call, &info, &error));
    test_tensor output = tensor_create(&info);
    assert_ok(placement_call(&call, &output, NULL, &error));
    assert_true(tensors_match(&output, &expected));
    FOR_EACH_BACKEND (backend) {
        placement_plan plan;
        tensor_reset(&output);
        assert_ok(placement_make_plan(&call, &info, &backend->options, &plan, &error));
        assert_ok(placement_run(&call, &plan, output.data, NULL, &error));
        assert_true(tensors_match(&output, &expected) && tensor_gaps_intact(&output));
    }
    tensor_free(&output);
    tensor_free(&of_oracle);
    tensor_free(&expected);
    placement_free(&call);
}

/* Every form refuses the call, and writes nothing. Frees its inputs. */
static void expect_refusal(placement call, ac_status status, const char *words)
{
    static const placement_plan blank;
    placement_plan plan = blank;
    test_tensor output = tensor_dense(call.inputs->info.type, SHAPE(4));
    ac_tensor_info info = output.info;
    assert_fails(placement_infer(&call, &info, &error), status, words);
    assert_fails(placement_make_plan(&call, &info, NULL, &plan, &error), status, words);
    assert_fails(placement_call(&call, &output, NULL, &error), status, words);
    assert_memory_equal(&info, &output.info, sizeof info);
    assert_memory_equal(&plan, &blank, sizeof plan);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

TEST(a_fill_puts_any_value_into_a_view_and_spares_its_gaps)
{
    int64_t values[5] = {0};
    const ac_tensor_info odd = STRIDED(AC_TYPE_I64, SHAPE(2), -16);
    assert_ok(ac_fill(&odd, &values[3], &(ac_element){.i64 = INT64_MIN + 1}, NULL, &error));
    assert_values(values, 5, 0, INT64_MIN + 1, 0, INT64_MIN + 1, 0);
    assert_fails(ac_fill(&odd, values, NULL, NULL, &error), AC_ERROR_INVALID, "value is NULL");
    assert_fails(ac_fill(&STRIDED(AC_TYPE_U8, SHAPE(2), 0), values, &(ac_element){0}, NULL, &error),
                 AC_ERROR_OVERLAP, "output");
}

TEST(a_concat_takes_any_number_of_inputs_even_empty_ones)
{
    expect((placement){CONCAT(1, .axis = 0), {IOTA(3)}}, LIST(0, 1, 2));
    expect((placement){CONCAT(4, .axis = -1), {IOTA(2, 0), IOTA(2, 2), IOTA(2, 0), IOTA(2, 1)}},
           I32(SHAPE(2, 3), 0, 1, 0, 2, 3, 1));
    expect((placement){CONCAT(2, .axis = 1), {IOTA(0, 2), IOTA(0, 3)}}, IOTA(0, 5));
}

TEST(a_concat_requantizes_and_never_relabels)
{
    const ac_type i8 = AC_TYPE_I8;
    expect((placement){CONCAT(2, .axis = 0),
                       {quantized(TENSOR(i8, SHAPE(1), 10), 1, 0),
                        quantized(TENSOR(i8, SHAPE(1), 10), 0.5F, 0)}},
           TENSOR(i8, SHAPE(2), 10, 5));
    expect(
        (placement){CONCAT(2, .quantization = {0.5F, -3}),
                    {TENSOR(i8, SHAPE(2), 10, 100), quantized(TENSOR(i8, SHAPE(1), 10), 0.5F, -3)}},
        TENSOR(i8, SHAPE(3), 17, 127, 10));
}

TEST(an_input_that_was_written_at_its_place_stays_there)
{
    uint8_t pixels[40][4] = {{0}};
    uint8_t alpha[40];
    ac_tensor_info infos[] = {dense_info(AC_TYPE_U8, SHAPE(40, 3)),
                              dense_info(AC_TYPE_U8, SHAPE(40, 1))};
    const ac_view whole = {dense_info(AC_TYPE_U8, SHAPE(40, 4)), 0};
    const ac_concat_desc desc = {.input_count = 2, .axis = 1};
    ac_view places[2];
    assert_ok(ac_concat_views(infos, &whole, &desc, places, &error));
    assert_values(places[1].info.strides, 2, 4, 1);
    assert_int_equal(places[1].offset, 3);

    assert_ok(ac_fill(&places[0].info, pixels, &(ac_element){.u8 = 7}, NULL, &error));
    memset(alpha, 255, sizeof alpha);
    const void *inputs[] = {pixels, alpha};
    assert_fails(ac_concat(infos, inputs, &whole.info, pixels, &desc, NULL, &error),
                 AC_ERROR_OVERLAP, "inputs[0]");
    infos[0] = places[0].info;
    ac_plan plans[3];
    assert_ok(ac_concat_plan(infos, &whole.info, &desc, NULL, plans, 3, &error));
    assert_ok(ac_plan_run_inputs(plans, inputs, 2, pixels, NULL, &error));
    assert_values(pixels[39], 4, 7, 7, 7, 255);
    alpha[39] = 9;
    assert_ok(ac_concat(infos, inputs, &whole.info, pixels, &desc, NULL, &error));
    assert_values(pixels[39], 4, 7, 7, 7, 9);
}

TEST(a_concat_refuses_inputs_that_do_not_fit)
{
    expect_refusal((placement){CONCAT(0, .axis = 0), {IOTA(4)}}, AC_ERROR_INVALID,
                   "input_count is 0");
    expect_refusal((placement){CONCAT(2, .axis = 1), {IOTA(2), IOTA(2)}}, AC_ERROR_INVALID,
                   "axis 1|rank 1");
    expect_refusal((placement){CONCAT(2, .axis = 0), {IOTA(2, 3), IOTA(2, 4)}}, AC_ERROR_INVALID,
                   "input 1|[2,4]|[2,3]");
    expect_refusal((placement){CONCAT(2, .axis = 0), {IOTA(2), IOTA(2, 1)}}, AC_ERROR_INVALID,
                   "input 1|[2,1]");
    expect_refusal((placement){CONCAT(2, .axis = 0), {IOTA(2), tensor_iota(AC_TYPE_F32, SHAPE(2))}},
                   AC_ERROR_UNSUPPORTED, "input 1|f32|i32");
    placement huge = {CONCAT(2, .axis = 0), {{.info = STRIDED(AC_TYPE_U8, SHAPE(PTRDIFF_MAX), 0)}}};
    huge.inputs[1] = huge.inputs[0];
    expect_refusal(huge, AC_ERROR_OVERFLOW, "input 1");
}

TEST(a_concat_checks_every_pointer_before_it_writes)
{
    placement call = {CONCAT(3, .axis = 0), {IOTA(2), IOTA(2), IOTA(2)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(6));
    placement_plan plan;
    assert_fails(ac_concat_plan(&call.inputs->info, &call.inputs->info,
                                &(ac_concat_desc){.input_count = 1}, NULL, plan.plans, 1, &error),
                 AC_ERROR_INVALID, "plan_count is 1");
    assert_ok(placement_make_plan(&call, &output.info, NULL, &plan, &error));
    assert_fails(ac_plan_run(plan.plans, call.inputs->data, output.data, NULL, &error),
                 AC_ERROR_INVALID, "ac_plan_run_inputs");
    void *const bad[] = {NULL, (char *)call.inputs[2].data + 1, output.data};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        call.inputs[2].data = bad[i];
        const ac_status status = bad[i] == output.data ? AC_ERROR_OVERLAP : AC_ERROR_INVALID;
        assert_fails(placement_run(&call, &plan, output.data, NULL, &error), status, "inputs[2]");
        assert_fails(placement_call(&call, &output, NULL, &error), status, "inputs[2]");
    }
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

/* A concat of `count` rows of 2 i32, with room for its plans. Row i is 2i, 2i + 1. */
typedef struct joined_rows {
    size_t count;
    test_tensor rows, output;
    ac_tensor_info infos[200];
    const void *inputs[200];
    ac_plan *plans;
} joined_rows;

static void plan_rows(joined_rows *j)
{
    assert_ok(ac_concat_plan(j->infos, &j->output.info, &(ac_concat_desc){.input_count = j->count},
                             NULL, j->plans, j->count + 1, &error));
}

static joined_rows *join_rows(size_t count)
{
    joined_rows *j = allocate_or_exit(1, sizeof *j);
    j->count = count;
    j->rows = IOTA((ptrdiff_t)count, 1, 1, 2);
    j->output = tensor_create(&j->rows.info);
    j->plans = allocate_or_exit(count + 1, sizeof(ac_plan));
    for (size_t i = 0; i < count; i++) {
        j->infos[i] = dense_info(AC_TYPE_I32, SHAPE(1, 1, 1, 2));
        j->inputs[i] = tensor_element(&j->rows, 2 * (ptrdiff_t)i);
    }
    plan_rows(j);
    return j;
}

static ac_status run_rows(joined_rows *j, const ac_plan *plan, ac_error *error)
{
    tensor_reset(&j->output);
    char text[64];
    assert_true(ac_plan_describe(plan, text, sizeof text) > 0);
    const ac_status status =
        ac_plan_run_inputs(plan, j->inputs, j->count, j->output.data, NULL, error);
    assert_true(status == AC_OK ? tensors_match(&j->output, &j->rows)
                                : tensor_untouched(&j->output));
    return status;
}

static void free_rows(joined_rows *j)
{
    tensor_free(&j->rows);
    tensor_free(&j->output);
    free(j->plans);
    free(j);
}

TEST(the_first_plan_of_a_concat_needs_no_other)
{
    for (size_t count = 1; count <= 40; count++) {
        joined_rows *j = join_rows(count);
        memset(j->plans + 1, 0xff, count * sizeof(ac_plan));
        assert_ok(run_rows(j, j->plans, &error));
        const ac_plan first = j->plans[0];
        memset(j->plans, 0, sizeof first);
        assert_ok(run_rows(j, &first, &error));
        free_rows(j);
    }
}

TEST(one_plan_holds_24_inputs_of_rank_8)
{
    enum { COUNT = 24 };
    joined_rows *j = join_rows(COUNT);
    for (size_t i = 0; i < COUNT; i++)
        j->infos[i] = dense_info(AC_TYPE_I32, SHAPE(1, 1, 1, 1, 1, 1, 1, 2));
    j->rows.info = j->output.info = dense_info(AC_TYPE_I32, SHAPE(COUNT, 1, 1, 1, 1, 1, 1, 2));
    plan_rows(j);
    const ac_plan first = j->plans[0];
    assert_ok(run_rows(j, &first, &error));
    free_rows(j);
}

TEST(a_concat_too_long_for_one_plan_runs_only_in_its_own_array)
{
    joined_rows *j = join_rows(200);
    assert_ok(run_rows(j, j->plans, &error));
    const ac_plan first = j->plans[0];
    assert_fails(run_rows(j, &first, &error), AC_ERROR_INVALID, "copy|200 inputs|plan it again");

    j->infos[0].strides[3] = 0;
    plan_rows(j);
    j->plans[0] = first;
    assert_fails(run_rows(j, j->plans, &error), AC_ERROR_INVALID, "plan it again");
    free_rows(j);
}

TEST(a_split_gives_views_by_sizes_or_of_equal_parts)
{
    const ac_view whole = {dense_info(AC_TYPE_F32, SHAPE(2, 6)), 100};
    ac_view parts[3];
    assert_ok(ac_split_views(&whole, -1, NULL, 3, parts, &error));
    assert_values(parts[2].info.shape.extents, 2, 2, 2);
    assert_values(parts[2].info.strides, 2, 24, 4);
    assert_int_equal(parts[2].offset, 116);
    assert_ok(ac_split_views(&whole, 1, (int64_t[]){1, 0, 5}, 3, parts, &error));
    assert_values(parts[1].info.shape.extents, 2, 2, 0);
    assert_values(parts[2].info.shape.extents, 2, 2, 5);
    assert_int_equal(parts[2].offset, 104);

    const ac_status invalid = AC_ERROR_INVALID;
    assert_fails(ac_split_views(&whole, 0, NULL, 3, parts, &error), invalid, "3|extent 2");
    assert_fails(ac_split_views(&whole, 0, NULL, 0, parts, &error), invalid, "count is 0");
    assert_fails(ac_split_views(&whole, 2, NULL, 1, parts, &error), invalid, "axis 2");
    assert_fails(ac_split_views(&whole, 1, (int64_t[]){1, 4}, 2, parts, &error), invalid,
                 "add up to 5|6");
    assert_fails(ac_split_views(&whole, 1, (int64_t[]){7, -1}, 2, parts, &error), invalid,
                 "sizes[0] is 7");
    assert_int_equal(parts[2].offset, 104);
}

TEST(each_mode_of_pad_repeats_as_numpy_2_does)
{
#define BY_FOUR(how)                                                                               \
    ((placement){PAD(1, .before = {4}, .after = {4}, .mode = (how)), {LIST(1, 2, 3)}})
    expect(BY_FOUR(AC_PAD_CONSTANT), LIST(0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0));
    expect(BY_FOUR(AC_PAD_EDGE), LIST(1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3));
    expect(BY_FOUR(AC_PAD_REFLECT), LIST(1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3));
    expect(BY_FOUR(AC_PAD_SYMMETRIC), LIST(3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1));
    expect(BY_FOUR(AC_PAD_WRAP), LIST(3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1));
    expect((placement){PAD(1, .before = {1}, .after = {8}, .mode = AC_PAD_REFLECT), {IOTA(3)}},
           LIST(1, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2));
    expect((placement){PAD(1, .before = {2}, .mode = AC_PAD_REFLECT), {LIST(7)}}, LIST(7, 7, 7));
}

TEST(a_negative_width_crops_first)
{
    expect((placement){PAD(1, .before = {-2}, .after = {2}, .mode = AC_PAD_REFLECT),
                       {LIST(1, 2, 3, 4)}},
           LIST(3, 4, 3, 4));
    expect((placement){PAD(1, .before = {-1}, .after = {-1}, .mode = AC_PAD_EDGE), {IOTA(2)}},
           IOTA(0));
    expect_refusal((placement){PAD(1, .before = {-3}, .after = {9}), {IOTA(2)}}, AC_ERROR_INVALID,
                   "crop more|extent 2");
}

TEST(the_default_constant_stands_for_zero)
{
    expect((placement){PAD(1, .before = {1}, .after = {1}),
                       {quantized(TENSOR(AC_TYPE_I8, SHAPE(1), 5), 1, -128)}},
           TENSOR(AC_TYPE_I8, SHAPE(3), -128, 5, -128));
    expect(
        (placement){PAD(1, .after = {1}), {quantized(TENSOR(AC_TYPE_I16, SHAPE(1), 5), 1, -300)}},
        TENSOR(AC_TYPE_I16, SHAPE(2), 5, -300));
    expect((placement){PAD(1, .after = {1}, .has_value = true),
                       {quantized(TENSOR(AC_TYPE_U8, SHAPE(1), 5), 1, 128)}},
           TENSOR(AC_TYPE_U8, SHAPE(2), 5, 0));
    expect_refusal((placement){PAD(1, .value.i32 = 3), {IOTA(4)}}, AC_ERROR_INVALID, "has_value");
}

TEST(only_a_constant_pads_an_empty_axis)
{
    expect((placement){PAD(2, .after = {2}, .has_value = true, .value.i32 = 7), {IOTA(0, 1)}},
           I32(SHAPE(2, 1), 7));
    for (ac_pad_mode mode = AC_PAD_EDGE; mode <= AC_PAD_WRAP; mode++) {
        expect_refusal((placement){PAD(2, .after = {2}, .mode = mode), {IOTA(0, 1)}},
                       AC_ERROR_INVALID, "axis 0|only a constant");
        expect((placement){PAD(2, .after = {0, 2}, .mode = mode), {IOTA(0, 1)}}, IOTA(0, 3));
    }
}

TEST(a_pad_of_rank_8_takes_any_widths)
{
    for (ac_pad_mode mode = AC_PAD_CONSTANT; mode <= AC_PAD_WRAP; mode++) {
        const placement call = {PAD(8, .before = {1, 0, 1, 0, 1, 2, 1, 9},
                                    .after = {0, 1, 0, 1, 2, 1, 0, 4}, .mode = mode),
                                {IOTA(2, 1, 2, 1, 1, 2, 2, 2)}};
        expect(call, placement_oracle(&call));
    }
}

TEST(an_uneven_pad_of_an_image_is_planned_once)
{
    const ac_tensor_info input = dense_info(AC_TYPE_F32, SHAPE(2, 16, 28, 28));
    for (ac_pad_mode mode = AC_PAD_CONSTANT; mode <= AC_PAD_WRAP; mode++) {
        const ac_pad_desc desc = {
            .count = 4, .before = {0, 0, 1, 1}, .after = {0, 0, 2, 2}, .mode = mode};
        ac_tensor_info output;
        ac_plan plan;
        char text[256];
        assert_ok(ac_pad_infer(&input, &desc, &output, &error));
        assert_ok(ac_pad_plan(&input, &output, &desc, NULL, &plan, &error));
        ac_plan_describe(&plan, text, sizeof text);
        assert_null(strstr(text, "in each run"));
    }
}

TEST(a_pad_refuses_a_bad_descriptor)
{
    expect_refusal((placement){PAD(2, .mode = AC_PAD_EDGE), {IOTA(4)}}, AC_ERROR_INVALID,
                   "count 2|rank, 1");
    expect_refusal((placement){PAD(1, .mode = (ac_pad_mode)5), {IOTA(4)}}, AC_ERROR_INVALID,
                   "mode 5");
    expect_refusal((placement){PAD(1, .after = {INT64_MAX}), {IOTA(4)}}, AC_ERROR_OVERFLOW,
                   "axis 0");
}

TEST(broadcast_and_tile_are_numpys)
{
    expect((placement){BROADCAST(SHAPE(2, 2, 2)), {IOTA(2, 1)}}, I32(SHAPE(2, 2, 2), 0, 0, 1, 1));
    expect((placement){BROADCAST(SHAPE(0, 3)), {IOTA(3)}}, IOTA(0, 3));
    expect((placement){BROADCAST(SHAPE(3)), {I32(SCALAR, 5)}}, LIST(5, 5, 5));
    expect_refusal((placement){BROADCAST(SHAPE(4)), {IOTA(2)}}, AC_ERROR_INVALID, "[2]|[4]");

    expect((placement){TILE(false, 2), {IOTA(2, 2)}}, I32(SHAPE(2, 4), 0, 1, 0, 1, 2, 3, 2, 3));
    expect((placement){TILE(false, 2, 1), {IOTA(2)}}, I32(SHAPE(2, 2), 0, 1));
    expect((placement){TILE(false, 0, 3), {IOTA(2, 2)}}, IOTA(0, 6));
    expect((placement){TILE(false, 2), {I32(SCALAR, 5)}}, LIST(5, 5));
    expect((placement){{.type = AC_LAYER_TILE}, {I32(SCALAR, 5)}}, I32(SCALAR, 5));
    expect_refusal((placement){TILE(false, -1), {IOTA(4)}}, AC_ERROR_INVALID, "-1|negative");
    expect_refusal((placement){TILE(false, INT64_MAX), {IOTA(4)}}, AC_ERROR_OVERFLOW, "repeats");
}

TEST(a_tile_of_each_element_is_nearest_resize)
{
    expect((placement){TILE(true, 2, 3), {IOTA(1, 2)}}, I32(SHAPE(2, 6), 0, 0, 0, 1, 1, 1));
}

TEST(a_tile_of_high_rank_works_if_its_axes_simplify)
{
    placement call = {TILE(false, 2, 1, 1, 1, 3, 1, 1, 2), {IOTA(2, 2, 2, 2, 2, 2, 2, 2)}};
    expect(call, placement_oracle(&call));

    call = (placement){TILE(false, 2, 2, 2, 2, 2), {IOTA(2, 2, 2, 2, 2)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(4, 4, 4, 4, 4));
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_UNSUPPORTED,
                 "more than 8 axes");
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

TEST(a_gather_takes_indices_of_any_rank_and_either_sign)
{
    expect((placement){GATHER(0), {LIST(10, 20), I32(SCALAR, -1)}}, I32(SCALAR, 20));
    expect((placement){GATHER(-1), {IOTA(2, 3), TENSOR(AC_TYPE_I64, SHAPE(2, 1), 2, -3)}},
           I32(SHAPE(2, 2, 1), 2, 0, 5, 3));
    expect((placement){GATHER(0), {IOTA(0, 3), IOTA(0)}}, IOTA(0, 3));
    expect_refusal((placement){GATHER(1), {IOTA(4), IOTA(4)}}, AC_ERROR_INVALID, "axis 1");
    expect_refusal((placement){GATHER(0), {IOTA(4), tensor_iota(AC_TYPE_F32, SHAPE(4))}},
                   AC_ERROR_UNSUPPORTED, "f32|integer");
    expect_refusal((placement){GATHER(0), {IOTA(2, 2), IOTA(1, 1, 1, 1, 1, 1, 1, 1)}},
                   AC_ERROR_UNSUPPORTED, "9");
}

TEST(a_mask_of_bytes_goes_through_a_colour_table)
{
    const ac_type u8 = AC_TYPE_U8;
    placement call = {GATHER(0),
                      {tensor_dense(u8, SHAPE(256, 3)), tensor_dense(u8, SHAPE(16, 16))}};
    test_tensor expected = tensor_dense(u8, SHAPE(16, 16, 3));
    for (int label = 0; label < 256; label++) {
        const uint8_t colour[3] = {(uint8_t)label, (uint8_t)(label * 7), (uint8_t)~label};
        const ptrdiff_t pixel = 255 - label;
        memcpy(tensor_element(&call.inputs[0], (ptrdiff_t)3 * label), colour, sizeof colour);
        memcpy(tensor_element(&expected, 3 * pixel), colour, sizeof colour);
        *(uint8_t *)tensor_element(&call.inputs[1], pixel) = (uint8_t)label;
    }
    expect(call, expected);
}

TEST(narrow_indices_reach_both_ends_of_a_longer_axis)
{
    for (ptrdiff_t extent = 128; extent <= 1000; extent += extent < 257 ? 1 : 743) {
        const double ends[] = {0, 127, (double)extent - 128, (double)extent - 1};
        expect(
            (placement){GATHER(0), {IOTA(extent), TENSOR(AC_TYPE_I8, SHAPE(40), 0, 127, -128, -1)}},
            tensor_of(AC_TYPE_I32, SHAPE(40), ends, COUNT_OF(ends)));
    }
    expect((placement){GATHER(0), {IOTA(70000), TENSOR(AC_TYPE_U16, SHAPE(40), 65535, 32768)}},
           I32(SHAPE(40), 65535, 32768));
}

static void expect_bad_index(ac_type type, ptrdiff_t place, int64_t value)
{
    const bool is_signed = ac_type_name(type)[0] == 'i';
    placement call = {GATHER(0),
                      {LIST(10, 20), is_signed ? TENSOR(type, SHAPE(2, 35), 0, 1, -1, -2)
                                               : TENSOR(type, SHAPE(2, 35), 0, 1)}};
    memcpy(tensor_element(&call.inputs[1], place), &value, element_size(type));
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(2, 35));
    char words[64];
    (void)snprintf(words, sizeof words,
                   is_signed ? "indices[%td,%td] is %lld,|extent 2"
                             : "indices[%td,%td] is %llu,|extent 2",
                   place / 35, place % 35, (long long)value);
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_INVALID, words);
    assert_true(tensor_untouched(&output));
    tensor_free(&output);
    placement_free(&call);
}

TEST(a_bad_index_is_named_and_nothing_is_written)
{
    const int64_t narrow[] = {2, -3, INT32_MAX, INT32_MIN};
    const int64_t wide[] = {INT64_MAX, INT64_MIN, INT64_C(1) << 32, -(INT64_C(1) << 32)};
    for (ptrdiff_t place = 0; place < 70; place++) {
        for (size_t i = 0; i < COUNT_OF(narrow); i++) {
            expect_bad_index(AC_TYPE_I32, place, narrow[i]);
            expect_bad_index(AC_TYPE_I64, place, narrow[i]);
            expect_bad_index(AC_TYPE_I64, place, wide[i]);
            expect_bad_index(AC_TYPE_U64, place, wide[i]);
        }
        for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_U64; type++)
            expect_bad_index(type, place, 2);
        expect_bad_index(AC_TYPE_I8, place, -3);
        expect_bad_index(AC_TYPE_I16, place, INT16_MIN);
        expect_bad_index(AC_TYPE_U8, place, UINT8_MAX);
        expect_bad_index(AC_TYPE_U16, place, UINT16_MAX);
        expect_bad_index(AC_TYPE_U32, place, UINT32_MAX);
        expect_bad_index(AC_TYPE_U64, place, -1);
    }
}

TEST(an_empty_axis_has_no_good_index)
{
    placement call = {GATHER(0), {IOTA(0), I32(SHAPE(64), 0)}};
    test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(64));
    assert_fails(placement_call(&call, &output, NULL, &error), AC_ERROR_INVALID,
                 "indices[0] is 0|extent 0");
    tensor_free(&output);
    placement_free(&call);
}

static void expect_in_space(ac_depth_order order, test_tensor expected)
{
    test_tensor input = IOTA(1, 8, 1, 1);
    ac_view view = {input.info, 0};
    ac_shape shape;
    const ac_depth_space_desc desc = {.block = 2, .layout = AC_LAYOUT_NCHW, .order = order};
    assert_ok(ac_depth_to_space_view(&view, &desc, &shape, &error));
    test_tensor output = tensor_dense(AC_TYPE_I32, shape);
    assert_ok(ac_reshape(&view.info, input.data, &output.info, output.data,
                         &(ac_reshape_desc){.shape = shape}, NULL, &error));
    assert_true(tensors_match(&output, &expected));
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

TEST(depth_goes_to_space_in_either_order)
{
    expect_in_space(AC_DEPTH_DCR, I32(SHAPE(1, 2, 2, 2), 0, 2, 4, 6, 1, 3, 5, 7));
    expect_in_space(AC_DEPTH_CRD, IOTA(1, 2, 2, 2));
}

TEST(blocks_must_divide_a_tensor_of_rank_4)
{
    const ac_view before = {dense_info(AC_TYPE_U8, SHAPE(1, 6, 4, 3)), 0};
    const struct {
        ac_depth_space_desc desc;
        const char *words;
    } rows[] = {{{.block = 2, .layout = AC_LAYOUT_NCHW}, "does not divide|2 x 2"},
                {{.block = 0, .layout = AC_LAYOUT_NHWC}, "block 0"},
                {{.block = 1}, "layout 0"},
                {{.block = 1, .layout = AC_LAYOUT_NHWC, .order = (ac_depth_order)2}, "order 2"}};
    ac_view view = before;
    ac_shape shape;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_fails(ac_depth_to_space_view(&view, &rows[i].desc, &shape, &error), AC_ERROR_INVALID,
                     rows[i].words);
        assert_fails(ac_space_to_depth_view(&view, &rows[i].desc, &shape, &error), AC_ERROR_INVALID,
                     rows[i].words);
        assert_memory_equal(&view, &before, sizeof view);
    }
    view.info.shape.rank = 3;
    assert_fails(ac_depth_to_space_view(&view, &rows->desc, &shape, &error), AC_ERROR_INVALID,
                 "rank is not 4");
}

int run_placement_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_puts_any_value_into_a_view_and_spares_its_gaps),
        cmocka_unit_test(a_concat_takes_any_number_of_inputs_even_empty_ones),
        cmocka_unit_test(a_concat_requantizes_and_never_relabels),
        cmocka_unit_test(an_input_that_was_written_at_its_place_stays_there),
        cmocka_unit_test(a_concat_refuses_inputs_that_do_not_fit),
        cmocka_unit_test(a_concat_checks_every_pointer_before_it_writes),
        cmocka_unit_test(the_first_plan_of_a_concat_needs_no_other),
        cmocka_unit_test(one_plan_holds_24_inputs_of_rank_8),
        cmocka_unit_test(a_concat_too_long_for_one_plan_runs_only_in_its_own_array),
        cmocka_unit_test(a_split_gives_views_by_sizes_or_of_equal_parts),
        cmocka_unit_test(each_mode_of_pad_repeats_as_numpy_2_does),
        cmocka_unit_test(a_negative_width_crops_first),
        cmocka_unit_test(the_default_constant_stands_for_zero),
        cmocka_unit_test(only_a_constant_pads_an_empty_axis),
        cmocka_unit_test(a_pad_of_rank_8_takes_any_widths),
        cmocka_unit_test(an_uneven_pad_of_an_image_is_planned_once),
        cmocka_unit_test(a_pad_refuses_a_bad_descriptor),
        cmocka_unit_test(broadcast_and_tile_are_numpys),
        cmocka_unit_test(a_tile_of_each_element_is_nearest_resize),
        cmocka_unit_test(a_tile_of_high_rank_works_if_its_axes_simplify),
        cmocka_unit_test(a_gather_takes_indices_of_any_rank_and_either_sign),
        cmocka_unit_test(a_mask_of_bytes_goes_through_a_colour_table),
        cmocka_unit_test(narrow_indices_reach_both_ends_of_a_longer_axis),
        cmocka_unit_test(a_bad_index_is_named_and_nothing_is_written),
        cmocka_unit_test(an_empty_axis_has_no_good_index),
        cmocka_unit_test(depth_goes_to_space_in_either_order),
        cmocka_unit_test(blocks_must_divide_a_tensor_of_rank_4),
    };
    return cmocka_run_group_tests_name("placement", tests, NULL, NULL);
}
