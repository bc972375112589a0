/* A resize, a conversion from YUV or a warp, with its inputs: its forms, and the check that is made
 * of any. */
#ifndef AC_TESTS_OPERATORS_IMAGES_H
#define AC_TESTS_OPERATORS_IMAGES_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/layer.h>

typedef struct image_call {
    ac_layer_desc desc;
    size_t count; /* Of inputs. */
    /* They have no margins. One with no block lies in the block of the one before, as V does in
     * NV12. */
    test_tensor inputs[3];
} image_call;

/* An input for a call. Its gaps read as NaN. */
test_tensor image_input(ac_tensor_info info);

/* One of random values. NOISE() is dense, and always has the same. */
test_tensor image_noise(test_random *random, ac_tensor_info info);
#define NOISE(type, shape) image_noise(&(test_random){3}, dense_info(type, shape))

/* Dense, and holding the `count` values over and over. */
test_tensor image_of(ac_type type, ac_shape shape, const double *values, size_t count);

/* IMAGE(AC_TYPE_U8, SHAPE(2, 2), 0, 1, 1, 2) */
#define IMAGE(type, shape, ...)                                                                    \
    image_of(type, shape, (const double[]){__VA_ARGS__},                                           \
             sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* These take their tensors over. */
image_call resize_call(test_tensor input, ac_resize_desc desc);
image_call yuv_call(test_tensor y, test_tensor u, test_tensor v, ac_yuv_desc desc);
image_call warp_call(test_tensor input, ac_warp_desc desc);
image_call warp_call_with(test_tensor input, test_tensor matrices, ac_warp_desc desc);

void image_free(image_call *call);

ac_status image_infer(const image_call *call, ac_tensor_info *output_info, ac_error *error);
ac_status image_plan(const image_call *call, const ac_tensor_info *output_info,
                     const ac_plan_options *options, ac_plan *plan, ac_error *error);
ac_status image_run(const image_call *call, const ac_plan *plan, void *output,
                    const ac_scheduler *scheduler, ac_error *error);
ac_status image_call_once(const image_call *call, const test_tensor *output,
                          const ac_scheduler *scheduler, ac_error *error);

/* The one call's dense result, unchecked. */
test_tensor image_result(const image_call *call);

bool oracle_accepts_image(const image_call *call, const test_tensor *output);

/* The call, with its inputs as copy_beside_guard() leaves them. */
image_call image_beside_guards(const image_call *call, bool upper);

/* Asserts that the oracle accepts the result for dense inputs, and returns it. Every backend must
 * give its bits from the call's own strides to those of `output_info`, between guard pages. NULL
 * stands for a dense output. */
test_tensor expect_image(const image_call *call, const ac_tensor_info *output_info,
                         const ac_scheduler *scheduler);

/* expect_image() into a dense output. Frees the call. */
void check_image(image_call call);

/* check_image(), whose result must start with these values, to within `bound`. */
void expect_image_starts(image_call call, double bound, const double *values, size_t count);
#define EXPECT_IMAGE(call, bound, ...)                                                             \
    expect_image_starts(call, bound, (const double[]){__VA_ARGS__},                                \
                        sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* Planning and the one call refuse this output, and write nothing. */
void expect_output_refused(const image_call *call, const ac_tensor_info *output_info,
                           ac_status status, const char *words);

/* So they do with any output, and inference refuses too. The inputs need only their infos. */
void expect_image_refused(image_call call, ac_status status, const char *words);

/* An input that is only an info. */
#define UNREAD(type, ...) ((test_tensor){.info = dense_info(type, SHAPE(__VA_ARGS__))})

#endif
