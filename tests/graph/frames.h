/* Frames of a camera, random jobs for ac_image_compile(), and direct code that does such a job. */
#ifndef AC_TESTS_GRAPH_FRAMES_H
#define AC_TESTS_GRAPH_FRAMES_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/image.h>

typedef struct test_frame {
    size_t count;
    test_tensor planes[3]; /* Rows of bytes, which end with their last sample. */
} test_frame;

/* Noise. */
test_frame random_frame(test_random *random, const ac_frame_info *info);
void frame_free(test_frame *frame);

/* A view of R, G or B, or of Y, U or V. All three channels of a grey frame are its one plane. */
test_tensor frame_channel(const test_frame *frame, const ac_frame_info *info, int channel);

/* A sound job, in which the sides of the frame and of the model are up to about `most`. */
ac_image_desc random_image_desc(test_random *random, ac_frame_format format, ptrdiff_t most);

/* The axis of the model's channels. Rows and columns are the others among the last three. */
int model_channel_axis(const ac_tensor_info *model);

/* Where the scaled frame lies in the model's input: x, and then y. A crop starts below 0. */
typedef struct picture_place {
    ptrdiff_t start[2], size[2];
} picture_place;

picture_place oracle_picture_place(const ac_image_desc *desc);

/* Whether `output` is the model's input to within the bounds of the steps. Prints why not. */
bool oracle_accepts_model_input(const ac_image_desc *desc, const test_frame *frame,
                                const test_tensor *output);

#endif
