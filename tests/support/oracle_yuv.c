#include "support/oracle_yuv.h"

#include <math.h>
#include <stdio.h>

static double chroma_at(const test_tensor *plane, const tensor_cursor *pixel)
{
    const unsigned char *sample = plane->data;
    for (int axis = 0; axis < plane->info.shape.rank; axis++) {
        const bool is_halved = plane->info.shape.extents[axis] != pixel->info->shape.extents[axis];
        sample += (is_halved ? pixel->at[axis] / 2 : pixel->at[axis]) * plane->info.strides[axis];
    }
    return element_load(plane->info.type, sample);
}

test_tensor oracle_yuv_to_rgb(const test_tensor *planes, const ac_yuv_desc *desc)
{
    static const double red_and_blue[][2] = {[AC_YUV_BT601] = {0.299, 0.114},
                                             [AC_YUV_BT709] = {0.2126, 0.0722},
                                             [AC_YUV_BT2020] = {0.2627, 0.0593}};
    const double kr = red_and_blue[desc->matrix][0];
    const double kb = red_and_blue[desc->matrix][1];
    const double black = desc->full_range ? 0 : 16;
    const double luma_gain = desc->full_range ? 1 : 255.0 / 219;
    const double chroma_gain = desc->full_range ? 1 : 255.0 / 224;

    ac_shape shape = planes[0].info.shape;
    shape.extents[shape.rank++] = 3;
    const test_tensor result = tensor_dense(AC_TYPE_F64, shape);
    double *next = result.data;
    FOR_EACH_ELEMENT (pixel, &planes[0]) {
        const double y = (element_load(planes[0].info.type, pixel.element) - black) * luma_gain;
        const double red = y + 2 * (1 - kr) * (chroma_at(&planes[2], &pixel) - 128) * chroma_gain;
        const double blue = y + 2 * (1 - kb) * (chroma_at(&planes[1], &pixel) - 128) * chroma_gain;
        const double rgb[] = {red, (y - kr * red - kb * blue) / (1 - kr - kb), blue};
        for (int c = 0; c < 3; c++)
            *next++ = fmin(fmax(rgb[c], 0), 255);
    }
    return result;
}

bool oracle_accepts_yuv_to_rgb(const test_tensor *planes, const ac_yuv_desc *desc,
                               const test_tensor *output)
{
    test_tensor result = oracle_yuv_to_rgb(planes, desc);
    const double *exact = result.data;
    bool right = shapes_match(&output->info.shape, &result.info.shape);
    ptrdiff_t index = 0;
    for (tensor_cursor at = cursor_start(output); right && at.element; cursor_advance(&at)) {
        right = fabs(*at.element - exact[index]) <= 0.6;
        if (!right)
            (void)fprintf(stderr, "element %td of the RGB is %d, not %.3f\n", index, *at.element,
                          exact[index]);
        index++;
    }
    tensor_free(&result);
    return right;
}
