/* YUV to RGB, one pixel at a time: see yuv_kernels.h. */
#include "cpu/yuv_kernels.h"

static int term(int chroma, int factor)
{
    return ((chroma - 128) * factor + 64) >> 7;
}

static uint8_t to_level(int sixty_fourths)
{
    const int level = (sixty_fourths + 32) >> 6;
    return (uint8_t)(level < 0 ? 0 : level > UINT8_MAX ? UINT8_MAX : level);
}

void ac_yuv_portable(const ac_yuv_rows *rows, ptrdiff_t columns, const uint8_t *y, const uint8_t *u,
                     const uint8_t *v, uint8_t *dst)
{
    const ac_yuv_rows r = *rows; /* Which the stores cannot alias. */
    const ptrdiff_t pixel = r.channel_pitch ? 1 : AC_YUV_CHANNELS;
    const ptrdiff_t channel = r.channel_pitch ? r.channel_pitch : 1;
    for (ptrdiff_t row = 0; row < r.count; row++) {
        for (ptrdiff_t i = 0; i < columns; i++) {
            const ptrdiff_t at = (i >> r.shift) * r.chroma_step;
            const int luma = (y[row * r.luma_pitch + i] * r.luma_scale - r.luma_offset) >> 1;
            const int green = term(u[at], r.green_u) + term(v[at], r.green_v);
            uint8_t *to = dst + row * r.dst_pitch + i * pixel;
            to[0] = to_level(luma + term(v[at], r.red));
            to[channel] = to_level(luma + green);
            to[2 * channel] = to_level(luma + term(u[at], r.blue));
        }
    }
}
