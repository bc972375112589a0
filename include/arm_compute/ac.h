/** @file
 *  The whole library, but for the optional headers that need another package. */
#ifndef AC_AC_H
#define AC_AC_H

#include <arm_compute/api.h>
#include <arm_compute/arithmetic.h>
#include <arm_compute/broadcast.h>
#include <arm_compute/builder.h>
#include <arm_compute/compiled_graph.h>
#include <arm_compute/concat.h>
#include <arm_compute/convert.h>
#include <arm_compute/copy.h>
#include <arm_compute/cpu.h>
#include <arm_compute/depth_space.h>
#include <arm_compute/fill.h>
#include <arm_compute/gather.h>
#include <arm_compute/iterator.h>
#include <arm_compute/layer.h>
#include <arm_compute/layer_graph.h>
#include <arm_compute/layout.h>
#include <arm_compute/map.h>
#include <arm_compute/mean.h>
#include <arm_compute/pad.h>
#include <arm_compute/permute.h>
#include <arm_compute/plan.h>
#include <arm_compute/reduce.h>
#include <arm_compute/reshape.h>
#include <arm_compute/resize.h>
#include <arm_compute/rowwise.h>
#include <arm_compute/scale.h>
#include <arm_compute/scheduler.h>
#include <arm_compute/shape.h>
#include <arm_compute/sliding_windows.h>
#include <arm_compute/squeeze.h>
#include <arm_compute/status.h>
#include <arm_compute/strided_slice.h>
#include <arm_compute/tensor.h>
#include <arm_compute/tile.h>
#include <arm_compute/top_k.h>
#include <arm_compute/unsqueeze.h>
#include <arm_compute/window.h>
#include <arm_compute/window_loop.h>
#include <arm_compute/winograd.h>

#endif
