/* ac-run: runs a chain of operators on a NumPy file. See docs/ac-run.md. */
#include "ac-run/npy.h"
#include "ac-run/options.h"
#include "ac-run/output_file.h"
#include "common/chain.h"
#include "common/failure.h"
#include "common/thread_pool.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

/* All that a run owns. */
typedef struct job {
    step_list steps;
    npy_array input;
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

static bool load(const char *path, npy_array *array, ac_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    FILE *stream = standard ? stdin : fopen(path, "rb");
    if (!stream)
        return FAIL(error, "%s: cannot read: %s", name, strerror(errno));

    const bool loaded = npy_read(stream, array, error);
    /* Only where looking ahead cannot block. */
    if (loaded && ftello(stream) >= 0 && getc(stream) != EOF)
        (void)fprintf(stderr, "ac-run: warning: %s: ignoring what follows the first array\n", name);
    (void)fclose(stream);
    return loaded || FAIL(error, "%s: %s", name, error->message);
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
    if (!check_quantization("input", work->input.info, chosen->input_quantization, error) ||
        !check_quantization("output", work->input.info, chosen->output_quantization, error))
        return false;
    work->input.info.quantization = chosen->input_quantization;
    const ac_compile_options compiling = {.size = sizeof compiling, .plan_options = &plan_options};
    return chain_compile(&work->steps, &work->input.info, &chosen->output_quantization, &compiling,
                         &work->graph, error);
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
    work->output.info = *ac_compiled_graph_output_info(work->graph, 0);
    const size_t workspace_size = ac_compiled_graph_workspace_size(work->graph);
    if (!allocate("result", ac_tensor_bytes(&work->output.info), &work->output.data, error) ||
        !allocate("workspace", workspace_size, &work->workspace, error))
        return false;

    thread_pool *pool = thread_pool_create(threads, error);
    if (!pool)
        return false;
    const void *input = work->input.data;
    const ac_status status =
        ac_compiled_graph_run(work->graph, &input, &work->output.data, work->workspace,
                              workspace_size, thread_pool_scheduler(pool), error);
    thread_pool_destroy(pool);
    return status == AC_OK;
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
    const bool done =
        check_options(chosen, error) && steps_parse(chosen->steps, &work.steps, error) &&
        load(chosen->input, &work.input, error) && compile(chosen, &work, error) &&
        (!chosen->explain || explain(work.graph, report, error)) &&
        compute(chosen->threads, &work, error) && save(chosen->output, &work.output, error);
    free(work.workspace);
    free(work.output.data);
    ac_compiled_graph_destroy(work.graph);
    free(work.input.data);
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

    if (chosen.action == ACTION_HELP) {
        printf("%s\n%s", options_usage, options_help);
    } else if (chosen.action == ACTION_VERSION) {
        const int version = ac_version();
        printf("ac-run %d.%d.%d\n", version / 10000, version / 100 % 100, version % 100);
    } else if (!run(&chosen, &error)) {
        (void)fprintf(stderr, "ac-run: %s\n", error.message);
        return EXIT_BAD_INPUT;
    }
    return EXIT_SUCCESS;
}
