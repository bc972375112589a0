/* ac-run: runs a chain of operators on a NumPy file. See docs/ac-run.md. */
#include "ac-run/npy.h"
#include "ac-run/options.h"
#include "ac-run/output_file.h"
#include "ac-run/spellings.h"
#include "common/chain.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/thread_pool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

/* All that a run owns. */
typedef struct job {
    step_list steps;
    ac_tensor_info *input_infos;
    void **input_data;
    chain chain;
    ac_compiled_graph *graph;
    npy_array output;
    void *workspace;
} job;

/* The library would take scale 0 with zero point 0 to mean "not quantized". */
static bool check_scale(const char *name, float scale, ac_error *error)
{
    return (isfinite(scale) && scale > 0) ||
           FAIL(error, "--quant: %s is %g as a float32, but a scale must be finite and positive",
                name, (double)scale);
}

static bool check_options(const options *chosen, ac_error *error)
{
    if (chosen->backend == BACKEND_NEON && !(ac_cpu_features() & AC_CPU_NEON))
        return FAIL(error, "--backend neon: this build has no NEON kernels, which need AArch64");
    return !chosen->quantized ||
           (check_scale("IN_SCALE", chosen->input_quantization.scale, error) &&
            check_scale("OUT_SCALE", chosen->output_quantization.scale, error));
}

/* NumPy has no bfloat16, so its bits travel as uint16, or as the void type of two bytes. */
static bool apply_bf16(bool reads_bf16, ac_tensor_info *info, ac_error *error)
{
    if (info->type == AC_TYPE_BF16 && !reads_bf16)
        return FAIL(error, "a void array (dtype 'V2') is not supported; if it holds bfloat16, give "
                           "--bf16");
    if (info->type == AC_TYPE_U16 && reads_bf16)
        info->type = AC_TYPE_BF16;
    return true;
}

/* The writer of a pipe may keep it open until ac-run ends, so this waits only briefly. The stream
 * must have no buffer, since poll() does not see into one. */
static bool has_more(FILE *stream)
{
    enum { WAIT_MILLISECONDS = 250 };
    struct pollfd input = {.fd = fileno(stream), .events = POLLIN};
    return poll(&input, 1, WAIT_MILLISECONDS) > 0 && getc(stream) != EOF;
}

static bool is_output(const options *chosen, const char *input)
{
    return is_same_file(strcmp(input, "-") == 0 ? "/dev/stdin" : input,
                        strcmp(chosen->output, "-") == 0 ? "/dev/stdout" : chosen->output);
}

/* "@FILE" stands for the text of that file, since the system limits the length of an argument. */
static bool load_steps(const options *chosen, step_list *steps, ac_error *error)
{
    if (chosen->steps[0] != '@')
        return steps_parse(chosen->steps, steps, error);
    const char *path = chosen->steps + 1;
    if (is_output(chosen, path))
        return FAIL(error, "the output would overwrite the steps in %s", path);
    char *text;
    size_t size;
    const bool loaded =
        read_file(path, &text, &size, error) &&
        (strlen(text) == size || FAIL(error, "%s has NUL bytes: save it as UTF-8", path)) &&
        steps_parse(after_byte_order_mark(text), steps, error);
    free(text);
    return loaded;
}

static bool accept_more_data(const options *chosen, const char *path, const char *name,
                             ac_error *error)
{
    if (is_output(chosen, path))
        return FAIL(error, "more follows its first array, and would be lost: give another output");
    (void)fprintf(stderr, "ac-run: warning: %s: ignoring what follows the first array\n", name);
    return true;
}

static bool load(const options *chosen, size_t index, job *work, ac_error *error)
{
    const char *path = chosen->inputs[index];
    const bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    FILE *stream = standard ? stdin : fopen(path, "rb");
    if (!stream)
        return FAIL(error, "%s: cannot read: %s", name, strerror(errno));
    (void)setvbuf(stream, NULL, _IONBF, 0);

    npy_array array = {0};
    const bool loaded = npy_read(stream, &array, error) &&
                        apply_bf16(chosen->reads_bf16, &array.info, error) &&
                        (!has_more(stream) || accept_more_data(chosen, path, name, error));
    work->input_infos[index] = array.info;
    work->input_data[index] = array.data;
    (void)fclose(stream);
    return loaded || FAIL(error, "%s: %s", name, error->message);
}

static bool load_inputs(const options *chosen, job *work, ac_error *error)
{
    work->input_infos = calloc(chosen->input_count, sizeof *work->input_infos);
    work->input_data = calloc(chosen->input_count, sizeof *work->input_data);
    if (!work->input_infos || !work->input_data)
        return FAIL(error, "out of memory");
    for (size_t i = 0; i < chosen->input_count; i++)
        if (!load(chosen, i, work, error))
            return false;
    return true;
}

/* Compiling finds the same faults, but speaks of layers and not of the option. */
static bool check_quantization(const char *side, ac_tensor_info info, ac_quantization quantization,
                               ac_error *error)
{
    info.quantization = quantization;
    return ac_tensor_info_validate(&info, error) == AC_OK ||
           FAIL(error, "--quant: the %s's %s", side, error->message);
}

static bool compile(const options *chosen, job *work, ac_error *error)
{
    const ac_plan_options plan_options = {
        .size = sizeof plan_options,
        .allowed_features = chosen->backend == BACKEND_PORTABLE ? AC_CPU_PORTABLE : 0,
    };
    ac_tensor_info *first = work->input_infos;
    if (!check_quantization("input", *first, chosen->input_quantization, error) ||
        !check_quantization("output", *first, chosen->output_quantization, error))
        return false;
    first->quantization = chosen->input_quantization;
    const ac_compile_options compiling = {.size = sizeof compiling, .plan_options = &plan_options};
    return chain_make(&work->steps, first, chosen->input_count, &work->chain, error) &&
           check_spellings(&work->chain, error) &&
           chain_compile(&work->chain, &chosen->output_quantization, &compiling, &work->graph,
                         error);
}

static bool describe_output(const options *chosen, job *work, ac_error *error)
{
    ac_tensor_info *info = &work->output.info;
    *info = *ac_compiled_graph_output_info(work->graph, 0);
    if (info->type != AC_TYPE_BF16)
        return true;
    info->type = AC_TYPE_U16;
    return chosen->writes_bf16 ||
           FAIL(error, "the result is bf16, which NumPy lacks: end with 'cast f32', or give "
                       "--bf16=out to save its bits as uint16");
}

static bool allocate(const char *purpose, size_t size, void **memory, ac_error *error)
{
    *memory = malloc(size ? size : 1);
    return *memory || FAIL(error, "out of memory for the %zu bytes of the %s", size, purpose);
}

static bool explain(const ac_compiled_graph *graph, FILE *stream, ac_error *error)
{
    const size_t size = ac_compiled_graph_describe(graph, NULL, 0) + 1;
    void *text;
    if (!allocate("explanation", size, &text, error))
        return false;
    ac_compiled_graph_describe(graph, text, size);
    const bool printed = (fputs(text, stream) != EOF && fflush(stream) == 0) ||
                         FAIL(error, "cannot print the explanation: %s", strerror(errno));
    free(text);
    return printed;
}

static bool compute(size_t threads, job *work, ac_error *error)
{
    const size_t workspace_size = ac_compiled_graph_workspace_size(work->graph);
    if (!allocate("result", ac_tensor_bytes(&work->output.info), &work->output.data, error) ||
        !allocate("workspace", workspace_size, &work->workspace, error))
        return false;

    const void **inputs = chain_inputs(&work->chain, error);
    for (size_t i = 0; inputs && i < work->chain.input_count; i++)
        inputs[i] = work->input_data[i];
    thread_pool *pool = inputs ? thread_pool_create(threads, error) : NULL;
    const bool done =
        pool && ac_compiled_graph_run(work->graph, inputs, &work->output.data, work->workspace,
                                      workspace_size, thread_pool_scheduler(pool), error) == AC_OK;
    thread_pool_destroy(pool);
    free(inputs);
    return done;
}

static bool save(const char *path, const npy_array *array, ac_error *error)
{
    output_file file;
    if (output_file_open(path, &file, error)) {
        if (!npy_write(file.stream, array, error))
            output_file_discard(&file);
        else if (output_file_commit(&file, error))
            return true;
    }
    return FAIL(error, "%s: %s", strcmp(path, "-") == 0 ? "standard output" : path, error->message);
}

static bool run(const options *chosen, ac_error *error)
{
    FILE *report = is_standard_output(chosen->output) ? stderr : stdout;
    job work = {0};
    const bool done = check_options(chosen, error) && load_steps(chosen, &work.steps, error) &&
                      load_inputs(chosen, &work, error) && compile(chosen, &work, error) &&
                      describe_output(chosen, &work, error) &&
                      (!chosen->explain || explain(work.graph, report, error)) &&
                      compute(chosen->threads, &work, error) &&
                      save(chosen->output, &work.output, error);
    free(work.workspace);
    free(work.output.data);
    ac_compiled_graph_destroy(work.graph);
    chain_free(&work.chain);
    for (size_t i = 0; work.input_data && i < chosen->input_count; i++)
        free(work.input_data[i]);
    free(work.input_data);
    free(work.input_infos);
    steps_free(&work.steps);
    return done;
}

int main(int argc, char **argv)
{
    options chosen;
    ac_error error;
    if (!options_parse(argc, argv, &chosen, &error)) {
        (void)fprintf(stderr, "ac-run: %s\n%s", error.message, options_usage);
        return EXIT_BAD_USAGE;
    }

    const int version = ac_version();
    if (chosen.action == ACTION_HELP)
        printf("%s\n%s", options_usage, options_help);
    else if (chosen.action == ACTION_VERSION)
        printf("ac-run %d.%d.%d\n", version / 10000, version / 100 % 100, version % 100);

    if (!(chosen.action == ACTION_RUN ? run(&chosen, &error) : finish_printing(&error))) {
        (void)fprintf(stderr, "ac-run: %s\n", error.message);
        return EXIT_BAD_INPUT;
    }
    return EXIT_SUCCESS;
}
