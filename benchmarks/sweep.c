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
 *
 * Each gives two regions. The first is the library's run, and is labelled with its description. The
 * second is a memcpy of half the bytes that it reads and writes, or for a chain its unfolded run.
 * For a conversion it is the copy of its views, and the same conversion between dense tensors. */
#include "common/chain.h"
#include "model/region.h"

#include <arm_compute/ac.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 64 << 20, TEXT_BYTES = 2048 };

static _Alignas(4096) char source[BUFFER_BYTES], target[BUFFER_BYTES], workspace[BUFFER_BYTES];
static ac_error error;

/* The path of an argmax depends on its input, so reductions read this and not the source's zeros.
 */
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
    const void *inputs[2];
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
    const ac_status status =
        j->inputs[1] ? ac_plan_run_inputs(&j->plan, j->inputs, 2, j->output, NULL, &error)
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

static void mark_reduction(const ac_tensor_info *input, const ac_tensor_info *output,
                           ac_reduction reduction)
{
    ac_reduce_desc desc = {.reduction = reduction, .keep_dims = true};
    for (int a = 0; a < input->shape.rank; a++)
        if (output->shape.extents[a] < input->shape.extents[a])
            desc.axes.at[desc.axes.count++] = a;
    job j = {.output = NULL};
    bind(&j, input, output);
    check(ac_tensor_bytes(input) <= sizeof noise, "a tensor is larger than the noise");
    j.inputs[0] = (const char *)noise + first_element(input);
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
    region_begin();
    run(&whole);
    region_end();
    region_begin();
    run(&copy);
    run(&dense);
    region_end();
    free(table);

    char text[TEXT_BYTES];
    ac_plan_describe(&whole.plan, text, sizeof text);
    printf("region %s\nregion apart\n", text);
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
