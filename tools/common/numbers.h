/* A number that stands for an element, such as a pad's value or the operand of "mul 0.5". */
#ifndef AC_TOOLS_NUMBERS_H
#define AC_TOOLS_NUMBERS_H

#include "common/scanner.h"

#include <arm_compute/layer.h>

/* Takes "3", "-0.5", "1/255", "-np.inf" or "True". The result is an i64 or a u64 if it is written
 * in digits and fits, so that it keeps all its bits, and is otherwise an f64. */
bool scan_scalar(scanner *text, ac_scalar_desc *number);

/* Reads such a number as an f32. One that would overflow is an error. */
bool parse_float(scanner *text, float *value, ac_error *error);

/* Reads "0.5,2", "0.5 2" or "(0.5, 2)". It counts them all, and stores those that have room. */
bool parse_floats(scanner *text, float *values, int room, int *count, ac_error *error);

/* A float type rounds the number. Any other must hold it exactly. */
bool store_number(const ac_scalar_desc *number, ac_type type, ac_element *result, ac_error *error);

/* The same for an operand, which is an f32 beside a float or a quantized tensor. */
bool store_operand(const ac_scalar_desc *number, const ac_tensor_info *beside,
                   ac_scalar_desc *result, ac_error *error);

#endif
