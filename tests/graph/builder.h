/* Shorthand for the graph's tests. A call that fails here fails the test. */
#ifndef AC_TESTS_GRAPH_BUILDER_H
#define AC_TESTS_GRAPH_BUILDER_H

#include "support/assertions.h"
#include "support/tensors.h"

#include <arm_compute/ac.h>

#define LIST(...)                                                                                  \
    {                                                                                              \
        COUNT_OF_ARGUMENTS(__VA_ARGS__),                                                           \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

#define INPUT          ((ac_layer_desc){.type = AC_LAYER_INPUT})
#define OUTPUT         ((ac_layer_desc){.type = AC_LAYER_OUTPUT})
#define TRANSPOSE(...) ((ac_layer_desc){AC_LAYER_TRANSPOSE, .transpose.order = LIST(__VA_ARGS__)})
#define PERMUTE(...)                                                                               \
    ((ac_layer_desc){AC_LAYER_INVERSE_PERMUTE, .inverse_permute.order = LIST(__VA_ARGS__)})
#define MEAN(...)      ((ac_layer_desc){AC_LAYER_MEAN, .mean.axes = LIST(__VA_ARGS__)})
#define CONVERT(...)   ((ac_layer_desc){AC_LAYER_CONVERT, .convert = {__VA_ARGS__}})
#define UNSQUEEZE(...) ((ac_layer_desc){AC_LAYER_UNSQUEEZE, .unsqueeze.axes = LIST(__VA_ARGS__)})
#define SQUEEZE(...)   ((ac_layer_desc){AC_LAYER_SQUEEZE, .squeeze.axes = LIST(__VA_ARGS__)})
#define RESHAPE(...)   ((ac_layer_desc){AC_LAYER_RESHAPE, .reshape.shape = LIST(__VA_ARGS__)})
#define CONCAT(count, along)                                                                       \
    ((ac_layer_desc){AC_LAYER_CONCAT, .concat = {.input_count = (count), .axis = (along)}})
#define PAD(rank, ...) ((ac_layer_desc){AC_LAYER_PAD, .pad = {.count = (rank), __VA_ARGS__}})
#define TILE(...)                                                                                  \
    ((ac_layer_desc){AC_LAYER_TILE, .tile = {.count = COUNT_OF_ARGUMENTS(__VA_ARGS__),             \
                                             .repeats = {__VA_ARGS__}}})
#define WINDOWS(...) ((ac_layer_desc){AC_LAYER_SLIDING_WINDOWS, .sliding_windows = {__VA_ARGS__}})
#define REDUCE(name, ...)                                                                          \
    ((ac_layer_desc){AC_LAYER_REDUCE, .reduce = {.reduction = AC_REDUCE_##name, __VA_ARGS__}})

#define SOURCES(...) ((ac_layer *const[]){__VA_ARGS__, NULL})

/* A list of descriptors, as the two arguments that add_chain() takes. */
#define STEPS(...) (const ac_layer_desc[]){__VA_ARGS__}, COUNT_OF(((ac_layer_desc[]){__VA_ARGS__}))

/* Takes `begin:end:step` on one axis, and all of the others. */
ac_layer_desc slice(int axis, int64_t begin, int64_t end, int64_t step);

/* Gives each test an empty graph as its state. */
int create_graph(void **state);
int destroy_graph(void **state);
#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, create_graph, destroy_graph)

/* Adds a layer that reads `source`, or whose slot stays open if that is NULL. */
ac_layer *add(ac_graph *graph, ac_layer *source, ac_layer_desc desc, const char *name);
/* Adds a layer that reads all of `sources`, which end with NULL. */
ac_layer *add_join(ac_graph *graph, ac_layer *const *sources, ac_layer_desc desc, const char *name);
ac_layer *add_input(ac_graph *graph, ac_tensor_info info);
/* Returns the last layer. */
ac_layer *add_chain(ac_graph *graph, ac_layer *source, const ac_layer_desc *steps, size_t count);
void declare(ac_layer *layer, ac_tensor_info info);
ac_compiled_graph *compile(ac_graph *graph, const ac_compile_options *options);

/* Compiles the graph and destroys it, on 128 KiB of stack. With 10,000 layers, a recursion of even
 * 16 bytes a layer would overflow that. */
ac_compiled_graph *compile_on_small_stack(ac_graph *graph, const ac_compile_options *options);

void assert_compiles_to(ac_graph *graph, const ac_compile_options *options, size_t passes,
                        size_t workspace);
/* A failure shows the passes. */
void assert_needs_no_workspace(ac_graph *graph);

/* Runs with a workspace of exactly the size that is needed. */
void run(const ac_compiled_graph *compiled, const void *const *inputs, void *const *outputs);
void run_on_threads(const ac_compiled_graph *compiled, const void *const *inputs,
                    void *const *outputs, const ac_scheduler *scheduler);
void run_one(const ac_compiled_graph *compiled, const void *input, void *output);

void fill_iota(float *values, size_t count);
void assert_shape(const ac_shape *actual, ac_shape expected);
void assert_contains(const char *text, const char *part);

/* An allocator that keeps count, and can refuse one request. */
typedef struct ledger {
    size_t requests;
    size_t refuse; /* Which request to refuse, from 1; 0 for none. */
    size_t live;   /* Blocks not yet released. */
    size_t bytes;  /* Ever granted. */
} ledger;

ac_allocator ledger_allocator(ledger *ledger);

/* A factory that takes over the layers named "mine", on f32: it computes the layer with the library
 * and negates the result. */
typedef struct negator {
    size_t offers;
    size_t live; /* Workloads not yet destroyed. */
} negator;

ac_workload_factory negator_factory(negator *negator);

#endif
