/* Replays the StridedSlice calls of strided_slice.tsv, whose first lines describe its columns. */
#include "operators/expectations.h"

#include <stdlib.h>
#include <string.h>

static const char *const rows[] = {
#include "strided_slice.inc"
};

/* Reads one column, a list of numbers, and returns its length. */
static int read_list(const char **text, int64_t *values)
{
    int count = 0;
    for (char *end = NULL; !end || *end == ','; *text = end + (*end != '\0')) {
        const int64_t value = strtoll(*text, &end, 10);
        if (end == *text) {
            *text += strlen("-\t");
            break;
        }
        assert_true(count < AC_MAX_SLICE_ENTRIES);
        values[count++] = value;
    }
    return count;
}

static int64_t read_number(const char **text)
{
    int64_t values[AC_MAX_SLICE_ENTRIES] = {0};
    assert_int_equal(read_list(text, values), 1);
    return values[0];
}

static ac_shape read_shape(const char **text)
{
    int64_t values[AC_MAX_SLICE_ENTRIES];
    ac_shape shape = {.rank = read_list(text, values)};
    assert_true(shape.rank <= AC_MAX_RANK);
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = (ptrdiff_t)values[axis];
    return shape;
}

static ac_strided_slice_desc read_slice(const char **text)
{
    ac_strided_slice_desc desc = {0};
    desc.count = read_list(text, desc.begin);
    assert_int_equal(read_list(text, desc.end), desc.count);
    assert_int_equal(read_list(text, desc.strides), desc.count);
    desc.begin_mask = (uint32_t)read_number(text);
    desc.end_mask = (uint32_t)read_number(text);
    desc.ellipsis_mask = (uint32_t)read_number(text);
    desc.new_axis_mask = (uint32_t)read_number(text);
    desc.shrink_axis_mask = (uint32_t)read_number(text);
    return desc;
}

static int64_t checksum(const test_tensor *tensor)
{
    int64_t sum = 0;
    int64_t position = 0;
    FOR_EACH_ELEMENT (cursor, tensor)
        sum += ++position * *(const int32_t *)cursor.element;
    return sum;
}

/* The oracle's answer is held to TensorFlow's, and the library's in every form to the oracle's. */
static void replay(const char *text)
{
    const ac_shape shape = read_shape(&text);
    const operator_call call = {.kind = CALL_SLICE, .slice = read_slice(&text)};
    if (strncmp(text, "error", strlen("error")) == 0) {
        expect_refused(&call, shape, AC_ERROR_INVALID, "");
        return;
    }
    const test_tensor input = tensor_iota(AC_TYPE_I32, shape);
    const test_tensor expected = call_oracle(&call, &input);
    const ac_shape expected_shape = read_shape(&text);
    assert_non_null(expected.data);
    assert_true(shapes_match(&expected.info.shape, &expected_shape));
    assert_int_equal(checksum(&expected), read_number(&text));
    expect_result(&call, input, expected);
}

static void all_1000_calls_give_tensorflows_answer_or_error(void **current_row)
{
    assert_int_equal(COUNT_OF(rows), 1000);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        *current_row = (void *)rows[i];
        replay(rows[i]);
    }
    *current_row = NULL;
}

static int name_the_failed_row(void **current_row)
{
    if (*current_row)
        print_error("in the row %s\n", (const char *)*current_row);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(all_1000_calls_give_tensorflows_answer_or_error,
                                  name_the_failed_row),
    };
    return cmocka_run_group_tests_name("tensorflow", tests, NULL, NULL);
}
