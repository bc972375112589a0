/* Any text is refused with a message, or gives steps; and steps that compile also run, but for a
 * bad index. */
#include "common/chain.h"

#include <stdlib.h>
#include <string.h>

/* A reshape of an empty tensor and then a mean can ask for any amount of memory. */
enum { MOST_BYTES = 1 << 16 };

static void run(const ac_compiled_graph *graph, const void *const *inputs)
{
    const size_t output_size = ac_tensor_bytes(ac_compiled_graph_output_info(graph, 0));
    const size_t workspace_size = ac_compiled_graph_workspace_size(graph);
    if (output_size > MOST_BYTES || workspace_size > MOST_BYTES)
        return;
    void *output = output_size ? malloc(output_size) : NULL;
    void *workspace = workspace_size ? malloc(workspace_size) : NULL;
    ac_error error;
    if (ac_compiled_graph_run(graph, inputs, &output, workspace, workspace_size, NULL, &error) !=
            AC_OK &&
        !strstr(error.message, "out of range for an axis"))
        abort();
    free(workspace);
    free(output);
}

static bool parse_and_run(const char *text, ac_error *error)
{
    static const float input[2][1][3][4];
    static const int8_t table[3] = {1, 0, -2};
    ac_tensor_info infos[2];
    step_list steps;
    if (ac_tensor_info_dense(AC_TYPE_F32, &(ac_shape){4, {2, 1, 3, 4}}, &infos[0], NULL) != AC_OK ||
        ac_tensor_info_dense(AC_TYPE_I8, &(ac_shape){1, {3}}, &infos[1], NULL) != AC_OK)
        abort();
    if (!steps_parse(text, &steps, error))
        return false;

    chain c;
    ac_compiled_graph *graph = NULL;
    const bool compiled =
        chain_make(&steps, infos, 2, &c, error) && chain_compile(&c, NULL, NULL, &graph, error);
    const void **inputs = compiled ? chain_inputs(&c, error) : NULL;
    if (inputs) {
        inputs[0] = input;
        inputs[1] = table;
        run(graph, inputs);
    }
    free(inputs);
    chain_free(&c);
    steps_free(&steps);
    ac_compiled_graph_destroy(graph);
    return compiled;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    ac_error error = {{0}};
    if (text && !parse_and_run(text, &error) && !error.message[0])
        abort();
    free(text);
    return 0;
}
