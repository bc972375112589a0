#include "support/oracle_placement.h"

#include <math.h>
#include <string.h>

static test_tensor result_like(const test_tensor *input, ac_shape shape)
{
    test_tensor result = tensor_dense(input->info.type, shape);
    result.info.quantization = input->info.quantization;
    return result;
}

static unsigned char *element_at(const test_tensor *tensor, const ptrdiff_t *at)
{
    unsigned char *element = tensor->data;
    for (int axis = 0; axis < tensor->info.shape.rank; axis++)
        element += at[axis] * tensor->info.strides[axis];
    return element;
}

static void take(const test_tensor *input, const ptrdiff_t *at, void *element)
{
    memcpy(element, element_at(input, at), element_size(input->info.type));
}

static double scale_of(const ac_tensor_info *info)
{
    return info->quantization.scale != 0 ? info->quantization.scale : 1;
}

double oracle_decode(const ac_tensor_info *info, const void *element)
{
    return (element_load(info->type, element) - info->quantization.zero_point) * scale_of(info);
}

void oracle_encode(const ac_tensor_info *info, double real, void *element)
{
    const ac_type type = info->type;
    if (!element_is_float(type))
        real = fmin(
            fmax(rint(real / scale_of(info)) + info->quantization.zero_point, element_lowest(type)),
            element_highest(type));
    element_store(type, element, real);
}

test_tensor oracle_concat(const test_tensor *inputs, const ac_concat_desc *desc)
{
    ac_shape shape = inputs->info.shape;
    const int axis = (desc->axis + shape.rank) % shape.rank;
    for (size_t i = 1; i < desc->input_count; i++)
        shape.extents[axis] += inputs[i].info.shape.extents[axis];
    test_tensor result = result_like(inputs, shape);
    if (desc->quantization.scale != 0)
        result.info.quantization = desc->quantization;
    ptrdiff_t start = 0;
    for (const test_tensor *input = inputs; input < inputs + desc->input_count; input++) {
        const bool keeps_bits =
            scale_of(&input->info) == scale_of(&result.info) &&
            input->info.quantization.zero_point == result.info.quantization.zero_point;
        FOR_EACH_ELEMENT (cursor, input) {
            void *place = element_at(&result, cursor.at) + start * result.info.strides[axis];
            if (keeps_bits)
                take(input, cursor.at, place);
            else
                oracle_encode(&result.info, oracle_decode(&input->info, cursor.element), place);
        }
        start += input->info.shape.extents[axis];
    }
    return result;
}

/* Brings an index into 0 to `extent` - 1, one turn at a time. False if it stands for the constant.
 */
static bool bring_inside(ac_pad_mode mode, ptrdiff_t extent, ptrdiff_t *i)
{
    while (*i < 0 || *i >= extent) {
        const bool is_before = *i < 0;
        if (mode == AC_PAD_CONSTANT)
            return false;
        if (mode == AC_PAD_EDGE || extent == 1)
            *i = is_before ? 0 : extent - 1;
        else if (mode == AC_PAD_WRAP)
            *i += is_before ? extent : -extent;
        else if (mode == AC_PAD_REFLECT)
            *i = is_before ? -*i : 2 * (extent - 1) - *i;
        else
            *i = is_before ? -1 - *i : 2 * extent - 1 - *i;
    }
    return true;
}

static ptrdiff_t crop_of(int64_t width)
{
    return width < 0 ? (ptrdiff_t)-width : 0;
}

test_tensor oracle_pad(const test_tensor *input, const ac_pad_desc *desc)
{
    ac_shape shape = input->info.shape;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] += (ptrdiff_t)(desc->before[axis] + desc->after[axis]);
    test_tensor result = result_like(input, shape);
    FOR_EACH_ELEMENT (cursor, &result) {
        ptrdiff_t at[AC_MAX_RANK] = {0};
        bool inside = true;
        for (int axis = 0; axis < shape.rank; axis++) {
            const ptrdiff_t cropped = crop_of(desc->before[axis]);
            const ptrdiff_t kept =
                input->info.shape.extents[axis] - cropped - crop_of(desc->after[axis]);
            at[axis] = cursor.at[axis] - (ptrdiff_t)desc->before[axis] - cropped;
            inside = inside && bring_inside(desc->mode, kept, &at[axis]);
            at[axis] += cropped;
        }
        if (inside)
            take(input, at, cursor.element);
        else if (desc->has_value)
            memcpy(cursor.element, ac_element_member(&desc->value, result.info.type),
                   element_size(result.info.type));
        else
            oracle_encode(&result.info, 0, cursor.element);
    }
    return result;
}

static test_tensor repeated(const test_tensor *input, ac_shape shape, bool each_element)
{
    test_tensor result = result_like(input, shape);
    const int added = shape.rank - input->info.shape.rank;
    FOR_EACH_ELEMENT (cursor, &result) {
        ptrdiff_t at[AC_MAX_RANK] = {0};
        for (int axis = 0; axis < input->info.shape.rank; axis++) {
            const ptrdiff_t extent = input->info.shape.extents[axis];
            const ptrdiff_t i = cursor.at[added + axis];
            at[axis] = each_element ? i / (shape.extents[added + axis] / extent) : i % extent;
        }
        take(input, at, cursor.element);
    }
    return result;
}

test_tensor oracle_broadcast(const test_tensor *input, const ac_broadcast_desc *desc)
{
    return repeated(input, desc->shape, false);
}

test_tensor oracle_tile(const test_tensor *input, const ac_tile_desc *desc)
{
    const ac_shape *from = &input->info.shape;
    ac_shape shape = {.rank = from->rank > desc->count ? from->rank : desc->count};
    for (int back = 1; back <= shape.rank; back++)
        shape.extents[shape.rank - back] =
            (back <= from->rank ? from->extents[from->rank - back] : 1) *
            (back <= desc->count ? (ptrdiff_t)desc->repeats[desc->count - back] : 1);
    return repeated(input, shape, desc->each_element);
}

test_tensor oracle_gather(const test_tensor *input, const test_tensor *indices,
                          const ac_gather_desc *desc)
{
    const ac_shape *from = &input->info.shape;
    const int axis = (desc->axis + from->rank) % from->rank;
    const int rank = indices->info.shape.rank;
    ac_shape shape = {.rank = from->rank - 1 + rank};
    for (int a = 0; a < shape.rank; a++)
        shape.extents[a] = a < axis          ? from->extents[a]
                           : a < axis + rank ? indices->info.shape.extents[a - axis]
                                             : from->extents[a + 1 - rank];
    test_tensor result = result_like(input, shape);
    FOR_EACH_ELEMENT (cursor, &result) {
        const ptrdiff_t index =
            (ptrdiff_t)element_load(indices->info.type, element_at(indices, cursor.at + axis));
        ptrdiff_t at[AC_MAX_RANK] = {0};
        for (int a = 0; a < from->rank; a++)
            at[a] = a < axis ? cursor.at[a] : a > axis ? cursor.at[a - 1 + rank] : index;
        at[axis] += index < 0 ? from->extents[axis] : 0;
        take(input, at, cursor.element);
    }
    return result;
}

test_tensor oracle_depth_space(const test_tensor *input, const ac_depth_space_desc *desc,
                               bool to_space)
{
    const ptrdiff_t block = (ptrdiff_t)desc->block;
    const int c = desc->layout == AC_LAYOUT_NCHW ? 1 : 3;
    const int h = desc->layout == AC_LAYOUT_NCHW ? 2 : 1;
    ac_shape shape = input->info.shape;
    ptrdiff_t *extents = shape.extents;
    extents[c] = to_space ? extents[c] / (block * block) : extents[c] * block * block;
    for (int axis = h; axis < h + 2; axis++)
        extents[axis] = to_space ? extents[axis] * block : extents[axis] / block;
    test_tensor result = result_like(input, shape);

    const test_tensor *in_space = to_space ? &result : input;
    const ptrdiff_t channels = in_space->info.shape.extents[c];
    FOR_EACH_ELEMENT (cursor, in_space) {
        const ptrdiff_t *at = cursor.at;
        const ptrdiff_t in_block = at[h] % block * block + at[h + 1] % block;
        ptrdiff_t deep[AC_MAX_RANK] = {at[0]};
        deep[h] = at[h] / block;
        deep[h + 1] = at[h + 1] / block;
        deep[c] = desc->order == AC_DEPTH_DCR ? in_block * channels + at[c]
                                              : at[c] * block * block + in_block;
        take(input, to_space ? deep : at, to_space ? cursor.element : element_at(&result, deep));
    }
    return result;
}
