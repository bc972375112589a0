/* ac-sweep: runs the cases that sweep.py writes to a file, in regions for the cost model.
 *
 * A case is a line. Tensors are a rank, then an extent and a stride in elements for each axis:
 *
 *     copy    TYPE 0           INPUT OUTPUT
 *     reshape TYPE 0           INPUT OUTPUT
 *     mean    TYPE REQUANTIZES INPUT OUTPUT    the output has extent 1 on the reduced axes
 *     chain   TYPE REQUANTIZES INPUT STEPS
 *
 * Each gives two regions. The first is the library's run, and is labelled with its description. The
 * second is a memcpy of half the bytes that it reads and writes, or for a chain its unfolded run.
 */
#include "common/chain.h"
#include "model/region.h"

#include <arm_compute/ac.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 64 << 20, TEXT_BYTES = 2048 };

static _Alignas(4096) char source[BUFFER_BYTES], target[BUFFER_BYTES], workspace[BUFFER_BYTES];
static ac_error error;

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

/* A view of a buffer that starts at the tensor's lowest element. */
static ac_view read_tensor(char **text, ac_type type)
{
    ac_view view = {.info = {.type = type, .shape.rank = (int)read_number(text)}};
    check(view.info.shape.rank <= AC_MAX_RANK, "a tensor has too many axes");
    for (int a = 0; a < view.info.shape.rank; a++) {
        view.info.shape.extents[a] = read_number(text);
        view.info.strides[a] = read_number(text) * (ptrdiff_t)ac_type_size(type);
        if (view.info.strides[a] < 0)
            view.offset -= (view.info.shape.extents[a] - 1) * view.info.strides[a];
    }
    check(ac_tensor_bytes(&view.info) <= BUFFER_BYTES, "a tensor is larger than the buffers");
    return view;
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

static void mark_operator(const char *name, const ac_view *input, const ac_view *output)
{
    ac_plan plan;
    check(plan_operator(name, &input->info, &output->info, &plan) == AC_OK, error.message);
    region_begin();
    const ac_status status =
        ac_plan_run(&plan, source + input->offset, target + output->offset, NULL, &error);
    region_end();
    check(status == AC_OK, error.message);

    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    const ptrdiff_t elements =
        ac_shape_elements(&input->info.shape) + ac_shape_elements(&output->info.shape);
    const size_t bytes = (size_t)elements * ac_type_size(input->info.type) / 2;
    region_begin();
    copy(target, source, bytes);
    region_end();

    char text[TEXT_BYTES];
    ac_plan_describe(&plan, text, sizeof text);
    printf("region %s\nregion memcpy\n", text);
}

static void mark_graph(const step_list *steps, const ac_tensor_info *input,
                       const ac_quantization *result, bool unfolded)
{
    const ac_compile_options options = {.size = sizeof options, .unfolded = unfolded};
    ac_compiled_graph *graph;
    chain c;
    check(chain_make(steps, input, 1, &c, &error) &&
              chain_compile(&c, result, &options, &graph, &error),
          error.message);
    chain_free(&c);
    region_begin();
    const ac_status status =
        ac_compiled_graph_run(graph, &(const void *){source}, &(void *){target}, workspace,
                              sizeof workspace, NULL, &error);
    region_end();
    check(status == AC_OK, error.message);

    char text[TEXT_BYTES];
    ac_compiled_graph_describe(graph, text, sizeof text);
    for (char *end = strchr(text, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    printf("region %s\n", text);
    ac_compiled_graph_destroy(graph);
}

static ac_type type_named(const char *name)
{
    ac_type type = AC_TYPE_F64;
    while (type != AC_TYPE_UNKNOWN && strcmp(ac_type_name(type), name) != 0)
        type--;
    return type;
}

static void mark_case(char *line)
{
    char name[16];
    char type[16];
    int length;
    check(sscanf(line, "%15s %15s%n", name, type, &length) == 2, "a case lacks its type");
    line += length;
    const bool requantizes = read_number(&line);
    const ac_quantization result = requantizes ? (ac_quantization){0.04F, 2} : (ac_quantization){0};
    ac_view input = read_tensor(&line, type_named(type));
    if (requantizes)
        input.info.quantization = (ac_quantization){0.05F, 3};

    if (strcmp(name, "chain") == 0) {
        step_list steps;
        check(steps_parse(line, &steps, &error), error.message);
        mark_graph(&steps, &input.info, &result, false);
        mark_graph(&steps, &input.info, &result, true);
        steps_free(&steps);
    } else {
        ac_view output = read_tensor(&line, input.info.type);
        output.info.quantization = result;
        mark_operator(name, &input, &output);
    }
}

int main(int argc, char **argv)
{
    check(argc == 2, "usage: ac-sweep FILE");
    FILE *cases = fopen(argv[1], "r");
    check(cases, "cannot open the file of cases");
    char line[TEXT_BYTES];
    while (fgets(line, sizeof line, cases)) {
        line[strcspn(line, "\n")] = '\0';
        mark_case(line);
    }
    return fclose(cases) != 0;
}
