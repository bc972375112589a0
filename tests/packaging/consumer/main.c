/* Crops a BGR frame, makes it RGB planes, and averages each plane, one call at a time. */
#include <arm_compute/ac.h>

#include <stdio.h>

enum { HEIGHT = 20, WIDTH = 40, CHANNELS = 3, MARGIN = 2 };

int main(void)
{
    static uint8_t frame[HEIGHT][WIDTH][CHANNELS], planes[sizeof frame];
    for (int y = MARGIN; y < HEIGHT - MARGIN; y++)
        for (int x = MARGIN; x < WIDTH - MARGIN; x++)
            for (int c = 0; c < CHANNELS; c++)
                frame[y][x][c] = (uint8_t)(50 * c + 2 * x);

    const ac_shape shape = {3, {HEIGHT, WIDTH, CHANNELS}};
    const ac_strided_slice_desc crop_and_swap = {.count = 3,
                                                 .begin = {MARGIN, MARGIN},
                                                 .end = {-MARGIN, -MARGIN},
                                                 .strides = {1, 1, -1},
                                                 .begin_mask = 1 << 2,
                                                 .end_mask = 1 << 2};
    const ac_permute_desc to_planes = {.order = {3, {2, 0, 1}}};
    const ac_mean_desc pool = {.axes = {2, {1, 2}}};

    ac_view view = {0};
    ac_tensor_info planes_info, means_info;
    uint8_t means[CHANNELS];
    ac_error error;
    if (ac_tensor_info_dense(AC_TYPE_U8, &shape, &view.info, &error) ||
        ac_strided_slice_view(&view, &crop_and_swap, &error) ||
        ac_permute_infer(&view.info, &to_planes, &planes_info, &error) ||
        ac_permute(&view.info, (uint8_t *)frame + view.offset, &planes_info, planes, &to_planes,
                   NULL, &error) ||
        ac_mean_infer(&planes_info, &pool, &means_info, &error) ||
        ac_mean(&planes_info, planes, &means_info, means, &pool, NULL, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("C: red %d, green %d, blue %d\n", means[0], means[1], means[2]);
    return ac_version() != AC_VERSION || means[0] != 139 || means[1] != 89 || means[2] != 39;
}
