#include "harness/google_benchmark.h"

#include "harness/unicode.h"

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <ostream>
#include <string>

struct gb_state {
    benchmark::State &wrapped;
};

namespace
{

// Google Benchmark never asks whether a write to the file of --benchmark_out succeeded.
bool file_is_lost = false;
std::unique_ptr<benchmark::BenchmarkReporter> file_reporter;

template <typename Reporter> struct Checked : Reporter {
    using Reporter::Reporter;

    void Finalize() override
    {
        Reporter::Finalize();
        file_is_lost = !this->GetOutputStream().flush();
    }
};

// As Google Benchmark reads it: the last one counts, and the environment gives the default.
const char *flag_value(int argc, char **argv, const std::string &start, const char *variable)
{
    const char *value = std::getenv(variable);
    for (int i = 1; i < argc; i++)
        if (std::string(argv[i]).rfind(start, 0) == 0)
            value = argv[i] + start.size();
    return value ? value : "";
}

std::unique_ptr<benchmark::BenchmarkReporter> make_file_reporter(const std::string &format)
{
    using namespace benchmark;
    if (format == "console")
        return std::make_unique<Checked<ConsoleReporter>>(ConsoleReporter::OO_None);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    if (format == "csv")
        return std::make_unique<Checked<CSVReporter>>();
#pragma GCC diagnostic pop
    return std::make_unique<Checked<JSONReporter>>();
}

// Google Benchmark copies any bytes into its JSON.
std::string printable(const char *text)
{
    std::string copy(3 * std::strlen(text) + 1, '\0');
    copy_printable(text, copy.data(), copy.size());
    return copy.erase(copy.find('\0'));
}

} // namespace

const char *gb_report_path(int argc, char **argv)
{
    return flag_value(argc, argv, "--benchmark_out=", "BENCHMARK_OUT");
}

bool gb_initialize(int argc, char **argv)
{
    static std::string program = printable(argv[0]); // The report names it.
    argv[0] = program.data();
    if (*gb_report_path(argc, argv))
        file_reporter = make_file_reporter(
            flag_value(argc, argv, "--benchmark_out_format=", "BENCHMARK_OUT_FORMAT"));
    benchmark::Initialize(&argc, argv);
    return !benchmark::ReportUnrecognizedArguments(argc, argv);
}

void gb_add_context(const char *key, const char *value)
{
    benchmark::AddCustomContext(key, value);
}

void gb_register(const char *name, gb_function *function, void *argument)
{
    const auto call = [function, argument](benchmark::State &wrapped) {
        gb_state state{wrapped};
        function(&state, argument);
    };
    benchmark::RegisterBenchmark(name, call)->UseRealTime();
}

size_t gb_run(void)
{
    const size_t count = benchmark::RunSpecifiedBenchmarks(nullptr, file_reporter.get());
    benchmark::Shutdown();
    return count;
}

bool gb_lost_its_file(void)
{
    return file_is_lost;
}

int64_t gb_iterations(gb_state *state)
{
    return state->wrapped.max_iterations;
}

bool gb_keep_running_batch(gb_state *state, int64_t iterations)
{
    return state->wrapped.KeepRunningBatch(iterations);
}

void gb_set_bytes_processed(gb_state *state, int64_t bytes)
{
    state->wrapped.SetBytesProcessed(bytes);
}

void gb_set_counter(gb_state *state, const char *name, double value)
{
    state->wrapped.counters[name] = value;
}

void gb_set_label(gb_state *state, const char *label)
{
    state->wrapped.SetLabel(label);
}

void gb_skip_with_error(gb_state *state, const char *message)
{
    state->wrapped.SkipWithError(printable(message).c_str());
}
