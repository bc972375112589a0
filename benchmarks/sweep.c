/* ac-sweep: runs the cases that sweep.py writes to a file, in regions for the cost model.
 *
 * A case is a line. Tensors are a rank, then an extent and a stride in elements for each axis:
 *
 *     copy    TYPE 0           INPUT OUTPUT
 *     reshape TYPE 0           INPUT OUTPUT
 *     mean    TYPE REQUANTIZES INPUT OUTPUT    the output has extent 1 on the reduced axes
 *     reduce  TYPE 0           INPUT OUTPUT TYPE AC_REDUCTION    likewise
 *     convert TYPE 0           INPUT OUTPUT TYPE AXIS    -1, or that of a scale for each channel
 *     place   TYPE 0           INPUT COUNT STEPS         x1 has COUNT indices
 *     chain   TYPE REQUANTIZES INPUT STEPS
 *     unary   TYPE 0           INPUT FUNCTION
 *     binary  TYPE 0           INPUT FUNCTION INPUT
 *     select  TYPE 0           INPUT 0 INPUT CONDITION
 *     rows    TYPE 0           INPUT FUNCTION AXES       a bit for each axis
 *
 * Each gives two regions. The first is the library's run, and is labelled with its description. The
 * second is a memcpy of half the bytes that it reads and writes, or for a chain its unfolded run.
 * For a conversion or arithmetic it is the copy of its views, and the same work on dense tensors.
 * For rows it is that too, with the elements in rows of LONG_ROW. */
#include "common/chain.h"
#include "model/region.h"

#include <arm_compute/ac.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 64 << 20, TEXT_BYTES = 2048, MOST_INPUTS = 3, LONG_ROW = 512 };

static _Alignas(4096) char source[BUFFER_BYTES], target[BUFFER_BYTES], workspace[BUFFER_BYTES];
static ac_error error;

/* The path of an argmax depends on its input, and that of other arithmetic may. So they read this,
 * and not the source's zeros. */
static _Alignas(4096) uint64_t noise[1 << 20];

/* With bit 6 of every byte clear, a float of any type is finite. */
static void fill_noise(void)
{
    uint64_t state = 1;
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        noise[i] = (state ^ state >> 32) & 0xbfbfbfbfbfbfbfbf;
    }
}

static void check(bool ok, const char *problem)
{
    if (!ok) {
        fprintf(stderr, "ac-sweep: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static ptrdiff_t read_number(char **text)
{
    const char *start = *text;
    const long long number = strtoll(start, text, 10);
    check(*text != start, "a case lacks a number");
    return (ptrdiff_t)number;
}

static ac_tensor_info read_tensor(char **text, ac_type type)
{
    ac_tensor_info info = {.type = type, .shape.rank = (int)read_number(text)};
    check(info.shape.rank <= AC_MAX_RANK, "a tensor has too many axes");
    for (int a = 0; a < info.shape.rank; a++) {
        info.shape.extents[a] = read_number(text);
        info.strides[a] = read_number(text) * (ptrdiff_t)ac_type_size(type);
    }
    return info;
}

/* Where a tensor starts in a buffer that starts with its lowest element. */
static ptrdiff_t first_element(const ac_tensor_info *info)
{
    ptrdiff_t offset = 0;
    for (int a = 0; a < info->shape.rank; a++)
        if (info->strides[a] < 0)
            offset -= (info->shape.extents[a] - 1) * info->strides[a];
    return offset;
}

/* A plan, and its tensors. */
typedef struct job {
    ac_plan plan;
    const void *inputs[MOST_INPUTS];
    void *output;
} job;

static void bind(job *j, const ac_tensor_info *input, const ac_tensor_info *output)
{
    check(ac_tensor_bytes(input) <= BUFFER_BYTES && ac_tensor_bytes(output) <= BUFFER_BYTES,
          "a tensor is larger than the buffers");
    j->inputs[0] = source + first_element(input);
    j->output = target + first_element(output);
}

static void run(const job *j)
{
    const size_t count = j->inputs[2] ? 3 : 2;
    const ac_status status =
        j->inputs[1] ? ac_plan_run_inputs(&j->plan, j->inputs, count, j->output, NULL, &error)
                     : ac_plan_run(&j->plan, j->inputs[0], j->output, NULL, &error);
    check(status == AC_OK, error.message);
}

static ac_status plan_operator(const char *name, const ac_tensor_info *input,
                               const ac_tensor_info *output, ac_plan *plan)
{
    if (strcmp(name, "copy") == 0)
        return ac_copy_plan(input, output, NULL, plan, &error);
    if (strcmp(name, "reshape") == 0) {
        const ac_reshape_desc reshape = {.shape = output->shape};
        return ac_reshape_plan(input, output, &reshape, NULL, plan, &error);
    }
    check(strcmp(name, "mean") == 0, "a case has an unknown operator");
    ac_mean_desc mean = {.keep_dims = true};
    for (int a = 0; a < input->shape.rank; a++)
        if (output->shape.extents[a] == 1)
            mean.axes.at[mean.axes.count++] = a;
    return ac_mean_plan(input, output, &mean, NULL, plan, &error);
}

/* Moves half of so many bytes. */
static void mark_memcpy(size_t bytes)
{
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    bytes /= 2;
    region_begin();
    copy(target, source, bytes);
    region_end();
    printf("region memcpy\n");
}

static size_t bytes_of_elements(const ac_tensor_info *info)
{
    return (size_t)ac_shape_elements(&info->shape) * ac_type_size(info->type);
}

static void mark_job(const job *j, const ac_tensor_info *input, const ac_tensor_info *output)
{
    region_begin();
    run(j);
    region_end();

    char text[TEXT_BYTES];
    ac_plan_describe(&j->plan, text, sizeof text);
    printf("region %s\n", text);
    mark_memcpy(bytes_of_elements(input) + bytes_of_elements(output));
}

static void mark_operator(const char *name, const ac_tensor_info *input,
                          const ac_tensor_info *output)
{
    job j = {.output = NULL};
    bind(&j, input, output);
    check(plan_operator(name, input, output, &j.plan) == AC_OK, error.message);
    mark_job(&j, input, output);
}

static const void *noise_for(const ac_tensor_info *info)
{
    check(ac_tensor_bytes(info) <= sizeof noise, "a tensor is larger than the noise");
    return (const char *)noise + first_element(info);
}

static void mark_reduction(const ac_tensor_info *input, const ac_tensor_info *output,
                           ac_reduction reduction)
{
    ac_reduce_desc desc = {.reduction = reduction, .keep_dims = true};
    for (int a = 0; a < input->shape.rank; a++)
        if (output->shape.extents[a] < input->shape.extents[a])
            desc.axes.at[desc.axes.count++] = a;
    job j = {.output = NULL};
    bind(&j, input, output);
    j.inputs[0] = noise_for(input);
    check(ac_reduce_plan(input, output, &desc, NULL, &j.plan, &error) == AC_OK, error.message);
    mark_job(&j, input, output);
}

static ac_tensor_info retyped(ac_tensor_info info, ac_type type)
{
    for (int a = 0; a < info.shape.rank; a++)
        info.strides[a] =
            info.strides[a] / (ptrdiff_t)ac_type_size(info.type) * (ptrdiff_t)ac_type_size(type);
    info.type = type;
    return info;
}

/* Sets a job against the `count` jobs that do its work apart. */
static void mark_with_parts(const job *whole, const job *parts, size_t count)
{
    region_begin();
    run(whole);
    region_end();
    region_begin();
    for (size_t i = 0; i < count; i++)
        run(&parts[i]);
    region_end();

    char text[TEXT_BYTES];
    ac_plan_describe(&whole->plan, text, sizeof text);
    printf("region %s\nregion apart\n", text);
}

static void mark_conversion(const ac_tensor_info *input, const ac_tensor_info *output, int axis)
{
    ac_convert_desc desc = {.axis = axis, .scale = {.count = 1, .at = {0.37F}}};
    float *table = NULL;
    if (axis >= 0) {
        desc.scale = (ac_channel_values){.count = input->shape.extents[axis], .table = AC_TYPE_F32};
        table = calloc((size_t)desc.scale.count, sizeof *table);
        check(table, "out of memory");
    }
    ac_tensor_info dense_input;
    ac_tensor_info dense_output;
    check(!ac_copy_infer(input, &dense_input, &error) &&
              !ac_copy_infer(output, &dense_output, &error),
          error.message);
    /* The copy moves the type of the side that is a view. */
    const size_t stride_bytes = (size_t)input->shape.rank * sizeof *input->strides;
    const bool reads_view = memcmp(input->strides, dense_input.strides, stride_bytes) != 0;
    const ac_tensor_info from = retyped(*input, reads_view ? input->type : output->type);
    const ac_tensor_info to = retyped(*output, from.type);

    job whole = {.inputs[1] = table};
    job copy = {.output = NULL};
    job dense = whole;
    bind(&whole, input, output);
    bind(&copy, &from, &to);
    bind(&dense, &dense_input, &dense_output);
    check(!ac_convert_plan(input, output, &desc, NULL, &whole.plan, &error) &&
              !ac_copy_plan(&from, &to, NULL, &copy.plan, &error) &&
              !ac_convert_plan(&dense_input, &dense_output, &desc, NULL, &dense.plan, &error),
          error.message);
    mark_with_parts(&whole, (job[]){copy, dense}, 2);
    free(table);
}

static ac_tensor_info dense_info(ac_type type, const ac_shape *shape)
{
    ac_tensor_info info;
    check(ac_tensor_info_dense(type, shape, &info, &error) == AC_OK, error.message);
    return info;
}

/* Plans the copy of an operand into a dense tensor of this shape. False if it is one already. */
static bool plan_dense_copy(const ac_tensor_info *operand, const ac_shape *shape, job *j)
{
    const ac_tensor_info dense = dense_info(operand->type, shape);
    bool is_dense = ac_shape_elements(&operand->shape) == ac_shape_elements(shape);
    for (int a = 0; is_dense && a < operand->shape.rank; a++)
        is_dense = operand->shape.extents[a] == 1 ||
                   operand->strides[a] == dense.strides[a + shape->rank - operand->shape.rank];
    if (is_dense)
        return false;
    *j = (job){.output = NULL};
    bind(j, operand, &dense);
    check(!ac_broadcast_plan(operand, &dense, &(ac_broadcast_desc){*shape}, NULL, &j->plan, &error),
          error.message);
    return true;
}

/* One operand makes it a unary operator, two a binary one, and three a select. Gives the shape. */
static ac_shape plan_arithmetic(const ac_tensor_info *in, size_t count, int function, job *j)
{
    const ac_unary_desc unary = {.function = (ac_unary_function)function};
    const ac_binary_desc binary = {.function = (ac_binary_function)function};
    ac_tensor_info out;
    const bool failed = count == 1 ? ac_unary_infer(in, &unary, &out, &error) ||
                                         ac_unary_plan(in, &out, &unary, NULL, &j->plan, &error)
                        : count == 2
                            ? ac_binary_infer(in, in + 1, &binary, &out, &error) ||
                                  ac_binary_plan(in, in + 1, &out, &binary, NULL, &j->plan, &error)
                            : ac_select_infer(in, in + 1, in + 2, &out, &error) ||
                                  ac_select_plan(in, in + 1, in + 2, &out, NULL, &j->plan, &error);
    check(!failed, error.message);
    for (size_t k = 0; k < MOST_INPUTS; k++)
        j->inputs[k] = k >= count                   ? NULL
                       : in[k].type == AC_TYPE_BOOL ? source + first_element(&in[k])
                                                    : noise_for(&in[k]);
    j->output = target;
    return out.shape;
}

static void mark_arithmetic(const ac_tensor_info *first, size_t count, char *text)
{
    const int function = (int)read_number(&text);
    ac_tensor_info operands[MOST_INPUTS] = {*first, *first};
    if (count > 1)
        operands[count - 1] = read_tensor(&text, first->type);
    if (count > 2)
        operands[0] = read_tensor(&text, AC_TYPE_BOOL);

    job whole;
    job parts[MOST_INPUTS + 1];
    size_t copies = 0;
    const ac_shape shape = plan_arithmetic(operands, count, function, &whole);
    for (size_t k = 0; k < count; k++) {
        copies += plan_dense_copy(&operands[k], &shape, &parts[copies]);
        operands[k] = dense_info(operands[k].type, &shape);
    }
    plan_arithmetic(operands, count, function, &parts[copies]);
    mark_with_parts(&whole, parts, copies + 1);
}

static void plan_rows(const ac_tensor_info *input, const ac_rowwise_desc *desc, job *j)
{
    const ac_tensor_info output = dense_info(input->type, &input->shape);
    *j = (job){.inputs = {noise_for(input)}, .output = target};
    check(!ac_rowwise_plan(input, NULL, NULL, &output, desc, NULL, &j->plan, &error),
          error.message);
}

static void mark_rows(const ac_tensor_info *input, char *text)
{
    ac_rowwise_desc desc = {.function = (ac_rowwise_function)read_number(&text)};
    desc.eps = desc.function >= AC_ROWWISE_LAYER_NORM ? 1e-5F : 0;
    const ptrdiff_t axes = read_number(&text);
    for (int a = 0; a < input->shape.rank; a++)
        if (axes >> a & 1)
            desc.axes.at[desc.axes.count++] = a;
    job whole;
    job parts[2];
    plan_rows(input, &desc, &whole);

    const size_t copies = plan_dense_copy(input, &input->shape, parts);
    const ptrdiff_t rows = (ac_shape_elements(&input->shape) + LONG_ROW / 2) / LONG_ROW;
    const ac_tensor_info long_rows = dense_info(input->type, &(ac_shape){2, {rows, LONG_ROW}});
    desc.axes = (ac_axes){1, {1}};
    plan_rows(&long_rows, &desc, &parts[copies]);
    mark_with_parts(&whole, parts, copies + 1);
}

/* Returns the number of elements in the output. The source holds zeros, which are good indices. */
static ptrdiff_t mark_graph(const char *text_of_steps, const ac_tensor_info *input,
                            ptrdiff_t indices, const ac_quantization *result, bool unfolded)
{
    const ac_compile_options options = {.size = sizeof options, .unfolded = unfolded};
    const ac_tensor_info inputs[] = {
        *input, {.shape = {1, {indices}}, .strides = {4}, .type = AC_TYPE_I32}};
    ac_compiled_graph *graph;
    step_list steps;
    chain c;
    check(ac_tensor_bytes(input) <= BUFFER_BYTES, "a tensor is larger than the buffers");
    check(steps_parse(text_of_steps, &steps, &error) && chain_make(&steps, inputs, 2, &c, &error) &&
              chain_compile(&c, result, &options, &graph, &error),
          error.message);
    const ptrdiff_t elements = ac_shape_elements(&chain_info(&c, steps.result)->shape);
    chain_free(&c);
    steps_free(&steps);
    region_begin();
    const ac_status status =
        ac_compiled_graph_run(graph, (const void *[]){source, source}, &(void *){target}, workspace,
                              sizeof workspace, NULL, &error);
    region_end();
    check(status == AC_OK, error.message);

    char text[TEXT_BYTES];
    ac_compiled_graph_describe(graph, text, sizeof text);
    for (char *end = strchr(text, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    printf("region %s\n", text);
    ac_compiled_graph_destroy(graph);
    return elements;
}

static ac_type read_type(char **text)
{
    char name[16];
    int length;
    check(sscanf(*text, "%15s%n", name, &length) == 1, "a case lacks a type");
    *text += length;
    ac_type type = AC_TYPE_F64;
    while (type != AC_TYPE_UNKNOWN && strcmp(ac_type_name(type), name) != 0)
        type--;
    return type;
}

/* 0 if the operator is not one of arithmetic. */
static size_t count_operands(const char *name)
{
    static const char *const names[MOST_INPUTS] = {"unary", "binary", "select"};
    for (size_t i = 0; i < MOST_INPUTS; i++)
        if (strcmp(name, names[i]) == 0)
            return i + 1;
    return 0;
}

static void mark_case(char *line)
{
    char name[16];
    int length;
    check(sscanf(line, "%15s%n", name, &length) == 1, "a case lacks its operator");
    line += length;
    const ac_type type = read_type(&line);
    const bool requantizes = read_number(&line);
    const ac_quantization result = requantizes ? (ac_quantization){0.04F, 2} : (ac_quantization){0};
    ac_tensor_info input = read_tensor(&line, type);
    if (requantizes)
        input.quantization = (ac_quantization){0.05F, 3};

    if (strcmp(name, "chain") == 0) {
        mark_graph(line, &input, 0, &result, false);
        mark_graph(line, &input, 0, &result, true);
        return;
    }
    if (strcmp(name, "place") == 0) {
        const ptrdiff_t indices = read_number(&line);
        const ptrdiff_t written = mark_graph(line, &input, indices, NULL, false);
        const ptrdiff_t given = ac_shape_elements(&input.shape);
        mark_memcpy((size_t)(written + (given < written ? given : written)) * ac_type_size(type));
        return;
    }
    if (strcmp(name, "rows") == 0) {
        mark_rows(&input, line);
        return;
    }
    const size_t operands = count_operands(name);
    if (operands > 0) {
        mark_arithmetic(&input, operands, line);
        return;
    }
    ac_tensor_info output = read_tensor(&line, type);
    output.quantization = result;
    if (strcmp(name, "convert") == 0) {
        output = retyped(output, read_type(&line));
        mark_conversion(&input, &output, (int)read_number(&line));
    } else if (strcmp(name, "reduce") == 0) {
        output = retyped(output, read_type(&line));
        mark_reduction(&input, &output, (ac_reduction)read_number(&line));
    } else {
        mark_operator(name, &input, &output);
    }
}

int main(int argc, char **argv)
{
    check(argc == 2, "usage: ac-sweep FILE");
    FILE *cases = fopen(argv[1], "r");
    check(cases, "cannot open the file of cases");
    fill_noise();
    char line[TEXT_BYTES];
    while (fgets(line, sizeof line, cases)) {
        line[strcspn(line, "\n")] = '\0';
        mark_case(line);
    }
    return fclose(cases) != 0;
}
