#include "harness/google_benchmark.h"

#include <benchmark/benchmark.h>

struct gb_state {
    benchmark::State &wrapped;
};

bool gb_initialize(int argc, char **argv)
{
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
    const size_t count = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return count;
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
    state->wrapped.SkipWithError(message);
}
