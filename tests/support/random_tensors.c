#include "support/random_tensors.h"

#include <string.h>

ac_type random_type(test_random *random)
{
    return (ac_type)random_between(random, AC_TYPE_BOOL, AC_TYPE_F64);
}

ac_type random_mean_type(test_random *random)
{
    static const ac_type types[] = {AC_TYPE_I8,  AC_TYPE_U8,   AC_TYPE_I16, AC_TYPE_I32,
                                    AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_F32, AC_TYPE_F64};
    return RANDOM_PICK(random, types);
}

ac_quantization random_quantization(test_random *random, ac_type type)
{
    if (!element_is_quantizable(type) || random_one_in(random, 4))
        return (ac_quantization){0, 0};
    static const float scales[] = {1, 1, 0.5F, 0.05F, 0.04F, 0.0078125F, 0.3F, 3, 1e-38F, 1e38F};
    const float scale = random_one_in(random, 3) ? (float)(1.001 + random_real(random))
                                                 : RANDOM_PICK(random, scales);
    const ptrdiff_t low = (ptrdiff_t)element_lowest(type);
    const ptrdiff_t high = (ptrdiff_t)element_highest(type);
    const ptrdiff_t zero_point = random_one_in(random, 3)
                                     ? random_between(random, low, high)
                                     : (low + high) / 2 + random_between(random, -3, 3);
    return (ac_quantization){scale, (int32_t)zero_point};
}

static ptrdiff_t random_extent(test_random *random, ptrdiff_t most)
{
    ptrdiff_t extent;
    switch (random_below(random, 8)) {
    case 0: return 1;
    case 1:
    case 2: extent = random_between(random, 2, 4); break;
    case 3: extent = random_between(random, 5, 24); break;
    case 4:
    case 5:
        extent = (ptrdiff_t)4 << random_below(random, 7);
        extent += random_between(random, -1, 1);
        break;
    case 6: extent = random_between(random, 25, 300); break;
    default: extent = random_between(random, 1, most); break;
    }
    return extent <= most ? extent : random_between(random, 1, most);
}

ac_shape random_shape(test_random *random, ptrdiff_t budget)
{
    ac_shape shape = {.rank = random_one_in(random, 3) ? random_below(random, AC_MAX_RANK + 1)
                                                       : 2 + random_below(random, 3)};
    /* Long axes would leave a high rank nothing but extents of 1. */
    const ptrdiff_t longest = shape.rank > 4 && random_one_in(random, 2) ? 4 : budget;
    const bool fills_budget = random_one_in(random, 2);
    int order[AC_MAX_RANK];
    random_shuffle(random, shape.rank, order);
    for (int i = 0; i < shape.rank; i++) {
        ptrdiff_t *extent = &shape.extents[order[i]];
        if (fills_budget && i == shape.rank - 1)
            *extent = random_between(random, (budget + 1) / 2, budget);
        else
            *extent = random_extent(random, budget < longest ? budget : longest);
        budget /= *extent;
    }
    if (shape.rank > 0 && random_one_in(random, 25))
        shape.extents[order[0]] = 0;
    return shape;
}

ac_tensor_info random_layout(test_random *random, ac_type type, ac_shape shape, bool may_broadcast)
{
    ac_tensor_info info = dense_info(type, shape);
    if (random_one_in(random, 3))
        return info;
    int order[AC_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (random_one_in(random, 4))
        random_shuffle(random, shape.rank, order);
    const bool reverses = random_one_in(random, 3);
    const bool broadcasts = may_broadcast && random_one_in(random, 6);
    int gaps_left = random_below(random, 3);

    const ptrdiff_t size = (ptrdiff_t)element_size(type);
    ptrdiff_t stride = size;
    for (int i = shape.rank - 1; i >= 0; i--) {
        const int axis = order[i];
        if (broadcasts && random_one_in(random, 3)) {
            info.strides[axis] = 0;
            continue;
        }
        if (gaps_left > 0 && random_one_in(random, 2)) {
            gaps_left--;
            if (random_one_in(random, 2))
                stride *= random_between(random, 2, 4);
            else
                stride += size * random_between(random, 1, 5);
        }
        info.strides[axis] = reverses && random_one_in(random, 2) ? -stride : stride;
        stride *= shape.extents[axis] ? shape.extents[axis] : 1;
    }
    return info;
}

void fill_random_bits(test_random *random, const test_tensor *tensor)
{
    const size_t size = element_size(tensor->info.type);
    FOR_EACH_ELEMENT (cursor, tensor) {
        const uint64_t bits = random_bits(random);
        memcpy(cursor.element, &bits, size);
    }
}

void fill_random_values(test_random *random, const test_tensor *tensor)
{
    if (!element_is_float(tensor->info.type)) {
        fill_random_bits(random, tensor);
        return;
    }
    static const double sizes[] = {0.01, 1, 7, 100};
    const double centre = random_one_in(random, 2) ? 0 : 50 * random_real(random);
    FOR_EACH_ELEMENT (cursor, tensor) {
        const double size = RANDOM_PICK(random, sizes);
        element_store(tensor->info.type, cursor.element, centre + size * random_real(random));
    }
}

test_tensor random_input(test_random *random, ac_type type, ac_shape shape)
{
    const ac_tensor_info info = random_layout(random, type, shape, true);
    /* With no margin, AddressSanitizer sees a read outside the span. */
    const size_t margin = random_one_in(random, 2) ? 0 : (size_t)random_below(random, 16);
    const test_tensor tensor = tensor_allocate(&info, margin * element_size(type), 0xFF);
    fill_random_bits(random, &tensor);
    return tensor;
}

test_tensor random_output(test_random *random, const ac_tensor_info *like)
{
    ac_tensor_info info = random_layout(random, like->type, like->shape, false);
    info.quantization = like->quantization;
    return tensor_allocate(&info, 64 + (size_t)random_below(random, 16) * element_size(info.type),
                           0xA5);
}

ac_shape random_broadcast_source(test_random *random, const ac_shape *to)
{
    ac_shape shape = {0};
    const bool is_whole = random_one_in(random, 2);
    for (int a = is_whole ? 0 : random_below(random, to->rank + 1); a < to->rank; a++)
        shape.extents[shape.rank++] = is_whole || random_one_in(random, 2) ? to->extents[a] : 1;
    return shape;
}
