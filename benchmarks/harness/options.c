#include "harness/options.h"

#include "common/failure.h"
#include "common/scanner.h"
#include "common/thread_pool.h"

#include <arm_compute/cpu.h>

#include <string.h>

const char options_help[] =
    "Checks each case against naive code, then times it.\n"
    "\n"
    "  --cases FILE        a case list, in place of the standard one\n"
    "  --list              run nothing: print the cases as they were read, as TSV\n"
    "  --backend NAME      portable or neon; by default, the best that the CPU has\n"
    "  --threads N         the threads that the library may use; by default, 1\n"
    "  --contenders A,B    who runs each case, such as ours,memcpy\n"
    "  --cold              give each run tensors that are in no cache\n"
    "  --explain           also print the kernels that were chosen\n"
    "  --regions           time nothing: run each case between marks, for the cost model\n"
    "  --benchmark_...     Google Benchmark's own flags, such as --benchmark_filter=REGEX,\n"
    "                      --benchmark_repetitions=N and --benchmark_out=FILE.json\n";

static bool resolve_backend(options *result, ac_error *error)
{
    if (strcmp(result->backend, "portable") == 0)
        result->allowed_features = AC_CPU_PORTABLE;
    else if (strcmp(result->backend, "neon") != 0)
        return FAIL(error, "--backend is '%s', not portable or neon", result->backend);
    else if (!(ac_cpu_features() & AC_CPU_NEON))
        return FAIL(error, "--backend is neon, which this CPU or this build lacks");
    return true;
}

static bool parse_threads(const char *text, size_t *threads, ac_error *error)
{
    scanner rest = {text, text + strlen(text)};
    int64_t count;
    if (!scan_integer(&rest, &count) || !scan_end(&rest) || count < 1 ||
        count > THREAD_POOL_MAX_THREADS)
        return FAIL(error, "--threads is '%s', not a number from 1 to %d", text,
                    THREAD_POOL_MAX_THREADS);
    *threads = (size_t)count;
    return true;
}

/* Takes `--name VALUE` or `--name=VALUE` at `argv[*at]`. `argv` ends with NULL. */
static bool take_value(char **argv, int *at, const char *name, const char **value)
{
    const char *argument = argv[*at];
    const size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0)
        return false;
    if (argument[length] == '=')
        *value = argument + length + 1;
    else if (argument[length] == '\0' && argv[*at + 1])
        *value = argv[++*at];
    else
        return false;
    return true;
}

bool options_parse(int *argc, char **argv, options *result, ac_error *error)
{
    *result = (options){.backend = ac_cpu_features() & AC_CPU_NEON ? "neon" : "portable"};
    const char *threads = "1";
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        if (strcmp(argv[i], "--regions") == 0)
            result->regions = true;
        else if (strcmp(argv[i], "--cold") == 0)
            result->cold = true;
        else if (strcmp(argv[i], "--list") == 0)
            result->list = true;
        else if (strcmp(argv[i], "--explain") == 0)
            result->explain = true;
        else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            result->help = true;
        else if (strncmp(argv[i], "--benchmark_", strlen("--benchmark_")) == 0)
            argv[kept++] = argv[i];
        else if (!take_value(argv, &i, "--cases", &result->cases) &&
                 !take_value(argv, &i, "--contenders", &result->contenders) &&
                 !take_value(argv, &i, "--backend", &result->backend) &&
                 !take_value(argv, &i, "--threads", &threads))
            return FAIL(error, "'%s' is not an option, or lacks its value", argv[i]);
    }
    *argc = kept;
    argv[kept] = NULL;

    if (!resolve_backend(result, error) || !parse_threads(threads, &result->threads, error))
        return false;
    if (result->regions && result->threads > 1)
        return FAIL(error, "--regions runs on one thread, and --threads is %zu", result->threads);
    if (result->regions && result->cold)
        return FAIL(error, "--regions times nothing, so '--cold' does not apply");
    if ((result->regions || result->list) && kept > 1)
        return FAIL(error, "%s times nothing, so '%s' does not apply",
                    result->list ? "--list" : "--regions", argv[1]);
    return true;
}
