/* Operators that the library lacks, built from views and copy. */
#include "operators/expectations.h"
#include "operators/groups.h"
#include "support/random_tensors.h"

static ac_view box_of(const test_tensor *tensor, const int64_t *begin, const int64_t *size)
{
    ac_view view = {tensor->info, 0};
    ac_strided_slice_desc desc;
    assert_ok(ac_strided_slice_from_size(&view.info.shape, (size_t)view.info.shape.rank, begin,
                                         size, &desc, &error));
    assert_ok(ac_strided_slice_view(&view, &desc, &error));
    return view;
}

static void copy_into(const test_tensor *input, const test_tensor *output, ac_view part)
{
    assert_ok(ac_copy(&input->info, input->data, &part.info, ac_view_ptr(&part, output->data), NULL,
                      &error));
}

/* Frees both. */
static void expect_tensor(test_tensor actual, test_tensor expected)
{
    assert_true(tensors_match(&actual, &expected));
    assert_true(tensor_gaps_intact(&actual));
    tensor_free(&actual);
    tensor_free(&expected);
}

TEST(concat_copies_each_input_into_a_slice_of_the_output)
{
    test_tensor inputs[] = {IOTA(2, 2), IOTA(2, 0), I32(SHAPE(2, 1), 8, 9)};
    const test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(2, 3));
    int64_t column = 0;
    for (int i = 0; i < 3; i++) {
        const int64_t width = inputs[i].info.shape.extents[1];
        copy_into(&inputs[i], &output,
                  box_of(&output, (int64_t[]){0, column}, (int64_t[]){-1, width}));
        column += width;
        tensor_free(&inputs[i]);
    }
    expect_tensor(output, I32(SHAPE(2, 3), 0, 1, 8, 2, 3, 9));
}

TEST(pad_broadcasts_a_constant_and_copies_into_the_middle)
{
    const test_tensor output = tensor_dense(AC_TYPE_I32, SHAPE(3, 5));
    const int32_t constant = 7;
    ac_view fill = {dense_info(AC_TYPE_I32, SCALAR), 0};
    assert_ok(ac_broadcast_view(&fill, &output.info.shape, &error));
    assert_ok(ac_copy(&fill.info, &constant, &output.info, output.data, NULL, &error));

    test_tensor input = IOTA(2, 2);
    copy_into(&input, &output, box_of(&output, (int64_t[]){1, 1}, (int64_t[]){2, 2}));
    tensor_free(&input);
    expect_tensor(output, I32(SHAPE(3, 5), 7, 7, 7, 7, 7, 7, 0, 1, 7, 7, 7, 2, 3, 7, 7));
}

TEST(depth_to_space_is_one_copy_between_two_views)
{
    enum { HEIGHT = 5, WIDTH = 19, BLOCK = 2, CHANNELS = 3 };
    test_tensor input = IOTA(HEIGHT, WIDTH, BLOCK * BLOCK * CHANNELS);
    const test_tensor output =
        tensor_dense(AC_TYPE_I32, SHAPE(HEIGHT * BLOCK, WIDTH * BLOCK, CHANNELS));

    ac_view from = {input.info, 0};
    assert_ok(
        call_view(RESHAPE(.shape = SHAPE(HEIGHT, WIDTH, BLOCK, BLOCK, CHANNELS)), &from, &error));
    assert_ok(call_view(PERMUTE(.order = AXES(0, 2, 1, 3, 4)), &from, &error));
    ac_view to = {output.info, 0};
    assert_ok(call_view(RESHAPE(.shape = from.info.shape), &to, &error));
    const test_tensor blocks = seen_through(&input, &from);
    copy_into(&blocks, &output, to);
    tensor_free(&input);

    const test_tensor expected = tensor_create(&output.info);
    FOR_EACH_ELEMENT (cursor, &expected) {
        const ptrdiff_t y = cursor.at[0];
        const ptrdiff_t x = cursor.at[1];
        const ptrdiff_t pixel = y / BLOCK * WIDTH + x / BLOCK;
        const ptrdiff_t place = y % BLOCK * BLOCK + x % BLOCK;
        *(int32_t *)cursor.element =
            (int32_t)((pixel * BLOCK * BLOCK + place) * CHANNELS + cursor.at[2]);
    }
    expect_tensor(output, expected);
}

TEST(a_chain_of_views_shows_what_the_chain_of_operators_gives)
{
    FOR_EACH_ROUND (random, 200) {
        const ac_shape shape = random_shape(random, 300);
        test_tensor input = random_input(random, random_type(random), shape);
        test_tensor expected = oracle_copy(&input);
        ac_view view = {input.info, 0};
        for (int step = 0; step < 5; step++) {
            const call_kind kind = (call_kind)random_between(random, CALL_PERMUTE, CALL_RESHAPE);
            const operator_call call = random_call(random, kind, &view.info.shape);
            const ac_status status = call_view(&call, &view, NULL);
            if (kind == CALL_RESHAPE && status == AC_ERROR_UNSUPPORTED)
                continue;
            assert_int_equal(status, AC_OK);
            const test_tensor next = call_oracle(&call, &expected);
            tensor_free(&expected);
            expected = next;
        }
        const test_tensor seen = seen_through(&input, &view);
        assert_true(tensors_match(&seen, &expected));
        tensor_free(&expected);
        tensor_free(&input);
    }
}

static void expect_seen(const test_tensor *tensor, const ac_view *view, test_tensor expected)
{
    const test_tensor seen = seen_through(tensor, view);
    assert_true(tensors_match(&seen, &expected));
    tensor_free(&expected);
}

TEST(a_crop_and_a_flip_each_edit_one_axis)
{
    test_tensor input = IOTA(3, 4);
    ac_view view = {input.info, 0};
    assert_ok(ac_crop_view(&view, -1, 1, 2, &error));
    expect_seen(&input, &view, I32(SHAPE(3, 2), 1, 2, 5, 6, 9, 10));
    assert_ok(ac_flip_view(&view, 0, &error));
    expect_seen(&input, &view, I32(SHAPE(3, 2), 9, 10, 5, 6, 1, 2));
    assert_ok(ac_crop_view(&view, 0, -2, -1, &error));
    assert_ok(ac_flip_view(&view, -1, &error));
    expect_seen(&input, &view, I32(SHAPE(2, 2), 6, 5, 2, 1));
    assert_ok(ac_crop_view(&view, 1, 2, 0, &error));
    assert_ok(ac_flip_view(&view, 1, &error));
    expect_seen(&input, &view, IOTA(2, 0));
    tensor_free(&input);
}

TEST(a_crop_or_a_flip_outside_the_view_is_refused_and_leaves_it_alone)
{
    ac_view view = {dense_info(AC_TYPE_U8, SHAPE(3, 4)), 7};
    assert_fails(ac_crop_view(&view, 1, 2, 3, &error), AC_ERROR_INVALID,
                 "3 elements|index 2|extent 4");
    assert_fails(ac_crop_view(&view, 0, -4, 1, &error), AC_ERROR_INVALID, "index -4|extent 3");
    assert_fails(ac_crop_view(&view, 2, 0, 1, &error), AC_ERROR_INVALID, "axis 2|rank 2");
    assert_fails(ac_flip_view(&view, -3, &error), AC_ERROR_INVALID, "axis -3|rank 2");
    assert_fails(ac_flip_view(NULL, 0, &error), AC_ERROR_INVALID, "view is NULL");
    assert_int_equal(view.offset, 7);
    assert_values(view.info.shape.extents, view.info.shape.rank, 3, 4);
    view.info.shape.rank = 9;
    assert_fails(ac_flip_view(&view, 8, &error), AC_ERROR_INVALID, "rank 9");
}

int run_views_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concat_copies_each_input_into_a_slice_of_the_output),
        cmocka_unit_test(pad_broadcasts_a_constant_and_copies_into_the_middle),
        cmocka_unit_test(depth_to_space_is_one_copy_between_two_views),
        cmocka_unit_test(a_chain_of_views_shows_what_the_chain_of_operators_gives),
        cmocka_unit_test(a_crop_and_a_flip_each_edit_one_axis),
        cmocka_unit_test(a_crop_or_a_flip_outside_the_view_is_refused_and_leaves_it_alone),
    };
    return cmocka_run_group_tests_name("views", tests, NULL, NULL);
}
