/* cmocka assertions that try a call in all its forms. */
#ifndef AC_TESTS_OPERATORS_EXPECTATIONS_H
#define AC_TESTS_OPERATORS_EXPECTATIONS_H

#include "operators/calls.h"
#include "support/assertions.h"
#include "support/backends.h"

#include <arm_compute/ac.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define SCALAR ((ac_shape){.rank = 0})

/* TENSOR(AC_TYPE_I8, SHAPE(2, 2), 0, 1, 1, 2). Too few values are repeated. */
#define TENSOR(type, shape, ...)                                                                   \
    tensor_of(type, shape, (const double[]){__VA_ARGS__},                                          \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* An i32 tensor that counts up from 0, and one with the values given. */
#define IOTA(...)       tensor_iota(AC_TYPE_I32, SHAPE(__VA_ARGS__))
#define I32(shape, ...) TENSOR(AC_TYPE_I32, shape, __VA_ARGS__)

test_tensor quantized(test_tensor tensor, float scale, int32_t zero_point);

/* Sets the output back to its canaries, then plans the call and runs it. */
void run_on(const test_backend *backend, const operator_call *call, const test_tensor *input,
            test_tensor *output);

/* Every form, every backend and the oracle give the bits of `expected`. Frees both tensors. */
void expect_result(const operator_call *call, test_tensor input, test_tensor expected);

/* Every form refuses an input of this info and writes nothing. */
void expect_input_refused(const operator_call *call, const ac_tensor_info *input_info,
                          ac_status status, const char *words);

/* expect_input_refused() on a dense f32 input, which the oracle refuses too. */
void expect_refused(const operator_call *call, ac_shape shape, ac_status status, const char *words);

/* Planning and the one call refuse these infos and write nothing. */
void expect_plan_refused(const operator_call *call, const ac_tensor_info *input_info,
                         const ac_tensor_info *output_info, ac_status status, const char *words);

#endif
