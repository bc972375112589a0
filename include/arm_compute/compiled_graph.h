/** @file
 *  Compiled graphs: a graph of layers turned into as few passes over memory as it needs.
 *
 *  Compiling folds each chain of view layers into the copy, the conversion or the reduction that is
 *  next to it, has the inputs of a concat or a pad written straight into their places, and leaves
 *  out the layers that no output depends on. Tensors between passes share one workspace: the
 *  caller's, or the graph's own. A compiled graph outlives the graph that it came from. Many
 *  threads may run it at once, each with its own outputs and workspace.
 *
 *  Functions that return no status take a compiled graph that is not NULL, unless they say so. */
#ifndef AC_COMPILED_GRAPH_H
#define AC_COMPILED_GRAPH_H

#include <arm_compute/layer_graph.h>

#define AC_WORKSPACE_ALIGNMENT 8 /**< What a workspace's address must be a multiple of. */

/** The caller's own code for one layer. */
typedef struct ac_workload {
    /** `sizeof(ac_workload)`, set by the library: a factory may check it against its header's. */
    size_t size;
    /** Computes the layer from one pointer for each input slot. `scheduler` is the run's. It may be
     *  NULL, as may the pointer to an empty tensor; `error` never is. A failure ends the run. It is
     *  called on as many threads at once as the compiled graph is run on. */
    ac_status (*run)(void *context, const void *const *inputs, void *output,
                     const ac_scheduler *scheduler, ac_error *error);
    /** Called once, when the compiled graph is destroyed or compiling fails. May be NULL. */
    void (*destroy)(void *context);
    /** Handed to its functions. */
    void *context;
    /** In place of `run`, for a workload that needs `workspace_size` bytes while it runs. They are
     * a part of the run's workspace, aligned to #AC_WORKSPACE_ALIGNMENT, or NULL if they are 0. */
    ac_status (*run_with_workspace)(void *context, const void *const *inputs, void *output,
                                    void *workspace, const ac_scheduler *scheduler,
                                    ac_error *error);
    /** For `run_with_workspace`. */
    size_t workspace_size;
} ac_workload;

/** Lets the caller take layers over. */
typedef struct ac_workload_factory {
    /** 0, or `sizeof(ac_workload_factory)` to check that header and library agree. */
    size_t size;
    /** Is offered each layer that an output depends on, other than inputs, constants, scalars and
     * outputs, with the dense infos of the tensors that the workload would get. It takes the layer
     * over by setting `workload->run` or `run_with_workspace`, and declines by returning #AC_OK
     * with `workload` untouched. Any other status ends the compile, with no call of this workload's
     * `destroy`. It must not change the graph, nor keep its arguments' addresses. `error` is never
     * NULL. */
    ac_status (*create)(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                        const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                        ac_workload *workload, ac_error *error);
    /** Handed to `create`. */
    void *context;
} ac_workload_factory;

/** Choices for compiling. NULL or all zeros give the defaults. */
typedef struct ac_compile_options {
    /** 0, or `sizeof(ac_compile_options)` to check that header and library agree. */
    size_t size;
    /** How the graph is validated first. */
    ac_validation validation;
    /** Gives each layer a pass of its own, for comparison and debugging. */
    bool unfolded;
    /** For every pass; NULL for the defaults. */
    const ac_plan_options *plan_options;
    /** NULL for none. */
    const ac_workload_factory *factory;
    /** Keeps a copy of the layers and the compiler's memory, for ac_compiled_graph_reshape(). */
    bool reshapable;
    /** Has the compiled graph keep a workspace, for the runs that are given NULL. It serves one at
     *  a time: a second run that needs it meanwhile is #AC_ERROR_INVALID, and writes nothing. */
    bool owns_workspace;
} ac_compile_options;

/** A compiled graph. */
typedef struct ac_compiled_graph ac_compiled_graph;

/** Validates a graph and compiles it for the infos that its inputs now declare, with memory from
 *  the graph's allocator. */
AC_API ac_status ac_graph_compile(ac_graph *graph, const ac_compile_options *options,
                                  ac_compiled_graph **compiled, ac_error *error);

/** Compiles a `reshapable` graph again, for other infos of its inputs: one for each. The outputs'
 *  infos, the passes and the size of the workspace may all change. No thread may run the graph
 *  meanwhile.
 *
 *  Every descriptor and declaration must still hold, and the inputs of a custom layer with no
 *  `infer` must keep their shapes. If the call fails, the graph stays as it was. It allocates only
 *  for more passes, or more of its own workspace, than it has had room for; a smaller shape can
 *  need more workspace. A layer that the factory took over is offered to it again if its infos
 *  change, so the factory's context must still be alive then. */
AC_API ac_status ac_compiled_graph_reshape(ac_compiled_graph *compiled,
                                           const ac_tensor_info *input_infos, size_t input_count,
                                           ac_error *error);

/** Frees a compiled graph and destroys its workloads. NULL is ignored. */
AC_API void ac_compiled_graph_destroy(ac_compiled_graph *compiled);

/** The info of an input, or NULL past the last. Inputs count in the order they were added. */
AC_API const ac_tensor_info *ac_compiled_graph_input_info(const ac_compiled_graph *compiled,
                                                          size_t index);

/** The info of an output, or NULL past the last. Outputs count in the order they were added. */
AC_API const ac_tensor_info *ac_compiled_graph_output_info(const ac_compiled_graph *compiled,
                                                           size_t index);

/** The bytes of workspace that a run needs. Often 0. */
AC_API size_t ac_compiled_graph_workspace_size(const ac_compiled_graph *compiled);

/** The number of passes in a run, the caller's workloads included. */
AC_API size_t ac_compiled_graph_pass_count(const ac_compiled_graph *compiled);

/** Runs a compiled graph. It allocates nothing.
 *
 *  All pointers are checked before anything is written. Each must be aligned to its element, and
 *  may be NULL only if nothing of it is needed. Inputs may overlap each other. No output, from its
 *  lowest to its highest byte, may meet another output, the workspace or the span of what is read
 *  from an input or a constant, and nor may the workspace (#AC_ERROR_OVERLAP). The one exception is
 *  that of ac_plan_run(), for a graph of one pass that reads one tensor and has only views,
 *  conversions and arithmetic. Indices and tables that a pass reads from an input or a constant
 *  have their values checked first too. After that only a caller's workload can fail, or indices or
 *  a table that an earlier pass has made, which leaves the outputs unspecified.
 *
 *  @param compiled       The graph to run.
 *  @param inputs         For each input, the address of its element [0, ..., 0].
 *  @param outputs        The same for each output.
 *  @param workspace      Scratch memory, aligned to #AC_WORKSPACE_ALIGNMENT. NULL if none is
 *                        needed, or to use the graph's own.
 *  @param workspace_size The size of one that is given: at least
 *                        ac_compiled_graph_workspace_size().
 *  @param scheduler      Runs the pieces of each pass; NULL for this thread.
 *  @param error          Receives the reason for a failure; may be NULL. */
AC_API ac_status ac_compiled_graph_run(const ac_compiled_graph *compiled, const void *const *inputs,
                                       void *const *outputs, void *workspace, size_t workspace_size,
                                       const ac_scheduler *scheduler, ac_error *error);

/** Describes the passes for people, a line for each: what it reads and writes, then what
 *  ac_plan_describe() says of it. The format may change. `text` may be NULL if `size` is 0.
 *  @return As `snprintf`, the length of the whole text, of which `size - 1` characters fit. */
AC_API size_t ac_compiled_graph_describe(const ac_compiled_graph *compiled, char *text,
                                         size_t size);

#endif
