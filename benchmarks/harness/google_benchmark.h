/* As much of Google Benchmark as the benchmarks need, for C. */
#ifndef BENCH_GOOGLE_BENCHMARK_H
#define BENCH_GOOGLE_BENCHMARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gb_state gb_state;
typedef void gb_function(gb_state *state, void *argument);

/* The file that --benchmark_out or the environment names, or "". */
const char *gb_report_path(int argc, char **argv);

/* Reads the --benchmark_ flags. Returns false, having said why, if any other argument is left. */
bool gb_initialize(int argc, char **argv);

/* Adds a line to the head of the report. */
void gb_add_context(const char *key, const char *value);

/* Adds a benchmark that goes by the real clock, as work on several threads must. */
void gb_register(const char *name, gb_function *function, void *argument);

/* Runs the benchmarks that pass the filter, and returns their number. Call it once. */
size_t gb_run(void);

/* After gb_run(): whether the file of --benchmark_out could not be written in full. */
bool gb_lost_its_file(void);

/* For a gb_function, as the members of benchmark::State. */
int64_t gb_iterations(gb_state *state);
bool gb_keep_running_batch(gb_state *state, int64_t iterations);
void gb_set_bytes_processed(gb_state *state, int64_t bytes);
void gb_set_counter(gb_state *state, const char *name, double value);
void gb_set_label(gb_state *state, const char *label);
void gb_skip_with_error(gb_state *state, const char *message);

#ifdef __cplusplus
}
#endif

#endif
