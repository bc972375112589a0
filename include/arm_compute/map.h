/** @file
 *  Map: the caller's own function of each element. See plan.h for the forms.
 *
 *  The function takes contiguous runs. The library does the rest: the inputs broadcast as in NumPy
 *  and may have any strides, threads share the work, and as a layer it folds with its neighbours.
 *  The output may be an input itself, if each element keeps its address and its size. */
#ifndef AC_MAP_H
#define AC_MAP_H

#include <arm_compute/plan.h>

#define AC_MAX_MAP_INPUTS 3 /**< The most inputs of a map. */

/** Writes `count` results, at least one, to `output`, each from the elements at its place in
 *  `inputs`. Every pointer is aligned to its element, and has just `count` of them behind it. The
 *  output overlaps no input, even in place.
 *
 *  It is called only during a run, on any threads at once. It may meet an element more than once,
 *  or not at all if nothing needs that result, so a result must follow from the elements and the
 *  context alone. Its stack comes on top of the library's. */
typedef void ac_map_function(void *context, const void *const *inputs, void *output, size_t count);

/** What a map does: `{my_function, .input_types = {AC_TYPE_F32, AC_TYPE_F32}}`. */
typedef struct ac_map_desc {
    ac_map_function *function; /**< What is computed. */
    /** The type that it takes of each input. There are as many inputs as types. */
    ac_type input_types[AC_MAX_MAP_INPUTS];
    ac_type type; /**< The type that it gives. If it is not set, that is the first input's. */
    /** The output's, which the library does not apply. If it is not set, ac_map_infer() and a layer
     *  give none, and planning takes any. */
    ac_quantization quantization;
    /** Handed to the function. It must outlive every run, and may change between runs. */
    void *context;
    /** About the function's time, where that of an addition is 1 and that of exp() in plain C is
     *  30. It only tells how small a tensor is worth threads. 0 stands for 2. */
    int cost;
} ac_map_desc;

/** Describes the output of a map. There is an info for each of the descriptor's input types. */
AC_API ac_status ac_map_infer(const ac_tensor_info *input_infos, const ac_map_desc *desc,
                              ac_tensor_info *output_info, ac_error *error);

/** Plans a map. ac_plan_run_inputs() takes its inputs. */
AC_API ac_status ac_map_plan(const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                             const ac_map_desc *desc, const ac_plan_options *options, ac_plan *plan,
                             ac_error *error);

/** Runs a map in one call. */
AC_API ac_status ac_map(const ac_tensor_info *input_infos, const void *const *inputs,
                        const ac_tensor_info *output_info, void *output, const ac_map_desc *desc,
                        const ac_scheduler *scheduler, ac_error *error);

#endif
