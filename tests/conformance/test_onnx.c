/* Runs ONNX's node tests, from the file that convert_onnx.py writes and describes. */
#include "operators/expectations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In ONNX 1.12. Later releases add more. */
enum { KNOWN_CASES = 68, MOST_PARAMETERS = 4 };

typedef struct word {
    char text[128];
} word;

typedef struct onnx_node {
    word type;
    int count;
    word names[MOST_PARAMETERS];
    ac_axes values[MOST_PARAMETERS];
} onnx_node;

static bool try_word(FILE *file, word *next)
{
    return fscanf(file, "%127s", next->text) == 1;
}

static word read_word(FILE *file)
{
    word next;
    assert_true(try_word(file, &next));
    return next;
}

static int64_t read_integer(FILE *file)
{
    return strtoll(read_word(file).text, NULL, 10);
}

static ac_axes read_list(FILE *file)
{
    ac_axes list = {.count = (int)read_integer(file)};
    assert_in_range(list.count, 0, AC_MAX_RANK);
    for (int i = 0; i < list.count; i++)
        list.at[i] = read_integer(file);
    return list;
}

static ac_shape as_shape(ac_axes list)
{
    ac_shape shape = {.rank = list.count};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = (ptrdiff_t)list.at[axis];
    return shape;
}

static test_tensor read_tensor(FILE *file)
{
    const test_tensor tensor = tensor_dense(AC_TYPE_F32, as_shape(read_list(file)));
    FOR_EACH_ELEMENT (cursor, &tensor)
        *(float *)cursor.element = strtof(read_word(file).text, NULL);
    return tensor;
}

static void read_parameters(FILE *file, onnx_node *node)
{
    node->count = (int)read_integer(file);
    assert_in_range(node->count, 0, MOST_PARAMETERS);
    for (int i = 0; i < node->count; i++) {
        node->names[i] = read_word(file);
        node->values[i] = read_list(file);
    }
}

/* An empty list, if the node lacks it. */
static ac_axes parameter(const onnx_node *node, const char *name)
{
    for (int i = 0; i < node->count; i++)
        if (strcmp(node->names[i].text, name) == 0)
            return node->values[i];
    return (ac_axes){0};
}

static bool flag(const onnx_node *node, const char *name, bool by_default)
{
    const ac_axes value = parameter(node, name);
    return value.count ? value.at[0] != 0 : by_default;
}

static operator_call slice_call(const onnx_node *node, const ac_shape *shape)
{
    const ac_axes starts = parameter(node, "starts");
    const ac_axes ends = parameter(node, "ends");
    const ac_axes axes = parameter(node, "axes");
    const ac_axes steps = parameter(node, "steps");
    operator_call call = {.kind = CALL_SLICE};
    assert_ok(ac_strided_slice_from_onnx(shape, (size_t)starts.count, starts.at, ends.at,
                                         axes.count ? axes.at : NULL, steps.count ? steps.at : NULL,
                                         &call.slice, &error));
    return call;
}

static operator_call call_for(const onnx_node *node, const ac_shape *shape)
{
    const char *type = node->type.text;
    ac_axes axes = parameter(node, "axes");
    if (strcmp(type, "Transpose") == 0)
        return *PERMUTE(.order = parameter(node, "perm"));
    if (strcmp(type, "Slice") == 0)
        return slice_call(node, shape);
    if (strcmp(type, "Unsqueeze") == 0)
        return *UNSQUEEZE(.axes = axes);
    if (strcmp(type, "Squeeze") == 0)
        return *SQUEEZE(.axes = axes);
    if (strcmp(type, "Reshape") == 0)
        return *RESHAPE(.shape = as_shape(parameter(node, "shape")),
                        .zero_copies_extent = !flag(node, "allowzero", false));
    if (strcmp(type, "ReduceMean") == 0)
        return *MEAN(.axes = axes, .keep_dims = flag(node, "keepdims", true),
                     .empty_means_none = flag(node, "noop_with_empty_axes", false));
    assert_string_equal(type, "GlobalAveragePool");
    for (int axis = 2; axis < shape->rank; axis++)
        axes.at[axes.count++] = axis;
    return *MEAN(.axes = axes, .keep_dims = true);
}

/* Within the tolerance of ONNX's own runner, and within the library's promise. Frees both. */
static void expect_mean(const operator_call *call, test_tensor input, test_tensor expected)
{
    test_tensor output = tensor_create(&expected.info);
    FOR_EACH_BACKEND (backend) {
        run_on(backend, call, &input, &output);
        for (ptrdiff_t i = 0; i < shape_count(&output.info.shape); i++) {
            const double wanted = tensor_value(&expected, i);
            assert_true(fabs(tensor_value(&output, i) - wanted) <= 1e-7 + 1e-3 * fabs(wanted));
        }
        assert_true(call_answered(call, &input, &output));
    }
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

/* Strides cannot express the reshape of a helper's view, so it is only planned. Frees both. */
static void expect_elements(test_tensor input, ac_shape shape, test_tensor expected)
{
    test_tensor output = tensor_dense(input.info.type, shape);
    FOR_EACH_BACKEND (backend) {
        run_on(backend, RESHAPE(.shape = shape), &input, &output);
        assert_true(tensors_match(&output, &expected));
    }
    tensor_free(&output);
    tensor_free(&expected);
    tensor_free(&input);
}

/* For the operators that give views. False if the node is another. */
static bool edit_view(const onnx_node *node, ac_view *view, ac_shape *shape)
{
    const char *type = node->type.text;
    if (strcmp(type, "Split") == 0) {
        const ac_axes sizes = parameter(node, "split");
        const ac_axes output = parameter(node, "output");
        ac_view parts[AC_MAX_RANK];
        assert_ok(ac_split_views(view, (int)parameter(node, "axis").at[0],
                                 sizes.count ? sizes.at : NULL, (size_t)output.at[1], parts,
                                 &error));
        *view = parts[output.at[0]];
        *shape = view->info.shape;
        return true;
    }
    const ac_depth_space_desc desc = {.block = parameter(node, "blocksize").at[0],
                                      .layout = AC_LAYOUT_NCHW,
                                      .order =
                                          flag(node, "mode", false) ? AC_DEPTH_CRD : AC_DEPTH_DCR};
    if (strcmp(type, "DepthToSpace") == 0)
        assert_ok(ac_depth_to_space_view(view, &desc, shape, &error));
    else if (strcmp(type, "SpaceToDepth") == 0)
        assert_ok(ac_space_to_depth_view(view, &desc, shape, &error));
    return desc.block > 0;
}

static void every_node_test_passes(void **path)
{
    FILE *file = fopen(*path, "r");
    assert_non_null(file);
    int cases = 0;
    for (word name; try_word(file, &name); cases++) {
        print_message("%s\n", name.text);
        onnx_node node = {.type = read_word(file)};
        test_tensor input = read_tensor(file);
        const test_tensor expected = read_tensor(file);
        read_parameters(file, &node);
        ac_view view = {input.info, 0};
        ac_shape shape;
        if (edit_view(&node, &view, &shape)) {
            input.info = view.info;
            input.data = (char *)input.data + view.offset;
            expect_elements(input, shape, expected);
            continue;
        }
        const operator_call call = call_for(&node, &input.info.shape);
        if (call.kind == CALL_MEAN)
            expect_mean(&call, input, expected);
        else
            expect_result(&call, input, expected);
    }
    assert_int_equal(fclose(file), 0);
    print_message("%d cases\n", cases);
    assert_true(cases >= KNOWN_CASES);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fprintf(stderr, "usage: test_onnx CASES\n");
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(every_node_test_passes, argv[1])};
    return cmocka_run_group_tests_name("onnx", tests, NULL, NULL);
}
