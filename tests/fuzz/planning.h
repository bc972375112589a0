/* What the planners' fuzz targets share: infos made from bytes, and the checks of a refusal. */
#ifndef AC_TESTS_FUZZ_PLANNING_H
#define AC_TESTS_FUZZ_PLANNING_H

#include "support/elements.h"

#include <arm_compute/ac.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 20000, MOST_BYTES = 1 << 20 };

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *condition)
{
    if (holds)
        return;
    (void)fprintf(stderr, "does not hold: %s\n", condition);
    abort();
}

/* Reads as zeros once it is used up. */
typedef struct byte_stream {
    const uint8_t *next;
    size_t left;
} byte_stream;

static inline int take_byte(byte_stream *in)
{
    if (in->left == 0)
        return 0;
    in->left--;
    return *in->next++;
}

static inline uint32_t take_bits(byte_stream *in, int bytes)
{
    uint32_t bits = 0;
    for (int i = 0; i < bytes; i++)
        bits |= (uint32_t)take_byte(in) << 8 * i;
    return bits;
}

/* Mostly small; else of 16 bits, or next to a power of two of either sign. */
static inline int64_t take_number(byte_stream *in)
{
    const int byte = take_byte(in);
    if (byte < 128)
        return byte % 8;
    if (byte < 192)
        return byte - 128;
    if (byte < 240)
        return -1 - byte % 8;
    if (byte < 248)
        return (int16_t)take_bits(in, 2);
    const uint64_t power = (uint64_t)1 << take_byte(in) % 64;
    return (int64_t)((byte & 4 ? 0 - power : power) + (uint64_t)(byte % 4) - 2);
}

/* In 0 to `most`, but now and then just outside. */
static inline int take_count(byte_stream *in, int most)
{
    const int byte = take_byte(in);
    if (byte < 254)
        return byte % (most + 1);
    return byte == 254 ? -1 : most + 1;
}

static inline ac_shape take_shape(byte_stream *in)
{
    ac_shape shape = {.rank = take_count(in, AC_MAX_RANK)};
    for (int axis = 0; axis < shape.rank && axis < AC_MAX_RANK; axis++)
        shape.extents[axis] = (ptrdiff_t)take_number(in);
    return shape;
}

static inline ac_axes take_axes(byte_stream *in)
{
    ac_axes axes = {.count = take_count(in, AC_MAX_AXES)};
    for (int i = 0; i < axes.count && i < AC_MAX_AXES; i++)
        axes.at[i] = take_number(in);
    return axes;
}

/* Changes a few fields, so that most infos stay close to sound ones. */
static inline void mutate_info(byte_stream *in, ac_tensor_info *info)
{
    for (int changes = take_byte(in) % 8; changes > 0; changes--) {
        const int choice = take_byte(in);
        ptrdiff_t *stride = &info->strides[choice % AC_MAX_RANK];
        const uint64_t number = (uint64_t)take_number(in);
        const uint32_t bits = (uint32_t)number << 16;
        switch (choice / AC_MAX_RANK % 8) {
        case 0: *stride = (ptrdiff_t)number; break;
        case 1: *stride = (ptrdiff_t)(number * ac_type_size(info->type)); break;
        case 2: *stride = (ptrdiff_t)(number * (uint64_t)*stride); break;
        case 3: *stride = info->strides[number % AC_MAX_RANK]; break;
        case 4: info->shape.extents[choice % AC_MAX_RANK] = (ptrdiff_t)number; break;
        case 5: memcpy(&info->quantization.scale, &bits, sizeof bits); break;
        case 6: info->quantization.zero_point = (int32_t)number; break;
        default: info->type = (ac_type)(number % 16); break;
        }
    }
}

/* Sound, and with few elements even if its empty axes were not. */
static inline bool is_small(const ac_tensor_info *info)
{
    ac_tensor_info dense;
    if (ac_copy_infer(info, &dense, NULL) != AC_OK || ac_tensor_bytes(info) > MOST_BYTES)
        return false;
    return info->shape.rank == 0 ||
           dense.strides[0] * (info->shape.extents[0] ? info->shape.extents[0] : 1) <=
               MOST_ELEMENTS * (ptrdiff_t)element_size(info->type);
}

/* Whether the call succeeded. If not, it gave a reason and left `result` as `before`. */
static inline bool succeeded(ac_status status, ac_error *error, const void *result,
                             const void *before, size_t size)
{
    REQUIRE((status == AC_OK) == (error->message[0] == '\0'));
    REQUIRE(status == AC_OK || memcmp(result, before, size) == 0);
    error->message[0] = '\0';
    return status == AC_OK;
}

#endif
