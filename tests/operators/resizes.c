#include "operators/resizes.h"

#include "support/assertions.h"
#include "support/backends.h"
#include "support/oracle_resize.h"
#include "support/random_tensors.h"

#include <math.h>

bool has_linear_resize(ac_type type)
{
    return type == AC_TYPE_U8 || type == AC_TYPE_I8 || type == AC_TYPE_U16 || type == AC_TYPE_F16 ||
           type == AC_TYPE_F32;
}

ac_type random_resize_type(test_random *random)
{
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_I8, AC_TYPE_F16, AC_TYPE_F32};
    if (random_one_in(random, 12))
        return AC_TYPE_U16;
    return random_one_in(random, 6) ? random_type(random) : RANDOM_PICK(random, types);
}

ac_shape random_image_shape(test_random *random, ptrdiff_t budget)
{
    if (random_one_in(random, 4)) {
        const ac_shape shape = random_shape(random, budget);
        return shape.rank > 0 ? shape : SHAPE(1);
    }
    const ptrdiff_t most_channels = random_one_in(random, 3) ? budget / 16 + 1 : 4;
    const ptrdiff_t channels = random_between(random, 1, random_between(random, 1, most_channels));
    const ptrdiff_t height = random_between(random, 1, random_one_in(random, 4) ? 30 : 6);
    const ptrdiff_t width = random_between(random, 1, budget / channels / height + 1);
    return random_one_in(random, 3) ? SHAPE(channels, height, width)
                                    : SHAPE(height, width, channels);
}

static ptrdiff_t random_size(test_random *random, ptrdiff_t extent, ptrdiff_t most)
{
    const ptrdiff_t factor = random_between(random, 1, 4);
    switch (random_below(random, 6)) {
    case 0: return extent * factor <= most ? extent * factor : most;
    case 1: return (extent + factor - 1) / factor;
    case 2: return random_between(random, 1, most);
    default: return random_between(random, 1, 2 * extent < most ? 2 * extent : most);
    }
}

void choose_random_sizes(test_random *random, const ac_shape *shape, ptrdiff_t budget,
                         ac_resize_desc *desc)
{
    const bool by_scales = random_one_in(random, 5);
    ptrdiff_t elements = shape_count(shape);
    for (int i = 0; i < desc->axes.count; i++) {
        const ptrdiff_t extent = shape->extents[(desc->axes.at[i] + shape->rank) % shape->rank];
        if (extent == 0) {
            desc->scales[i] = by_scales ? 1.5F : 0;
            continue;
        }
        const ptrdiff_t others = elements > 0 ? elements / extent : budget;
        const ptrdiff_t size = random_size(random, extent, budget / others + 1);
        if (by_scales)
            desc->scales[i] = (float)(4 * size + random_below(random, 4)) / (float)(4 * extent);
        else
            desc->sizes[i] = size;
        elements = elements / extent * size;
    }
}

ac_resize_desc random_resize(test_random *random, const ac_tensor_info *input, ptrdiff_t budget)
{
    const ac_shape *shape = &input->shape;
    const bool is_linear = has_linear_resize(input->type) && !random_one_in(random, 4);
    ac_resize_desc desc = {
        .axes.count = shape->rank == 1 || random_one_in(random, 4) ? 1 : 2,
        .interpolation = is_linear ? AC_INTERPOLATION_BILINEAR : AC_INTERPOLATION_NEAREST,
        .grid = (ac_resize_grid)random_below(random, 3),
        .rounding = (ac_nearest_rounding)random_below(random, 5),
    };
    int order[AC_MAX_RANK];
    random_shuffle(random, shape->rank, order);
    for (int i = 0; i < desc.axes.count; i++)
        desc.axes.at[i] = order[i] - (random_one_in(random, 4) ? shape->rank : 0);
    choose_random_sizes(random, shape, budget, &desc);
    return desc;
}

/* The backends agree on a NaN, but not on its payload. */
static void unify_nans(const test_tensor *tensor)
{
    FOR_EACH_ELEMENT (cursor, tensor)
        if (isnan(element_load(tensor->info.type, cursor.element)))
            element_store(tensor->info.type, cursor.element, NAN);
}

void expect_resize(const test_tensor *input, const ac_resize_desc *desc, test_tensor *output,
                   const ac_scheduler *scheduler)
{
    const bool blends_floats =
        desc->interpolation == AC_INTERPOLATION_BILINEAR && element_is_float(input->info.type);
    test_tensor first = tensor_create(&output->info);
    assert_ok(ac_resize(&input->info, input->data, &first.info, first.data, desc, NULL, &error));
    assert_true(oracle_accepts_resize(input, desc, &first));
    if (blends_floats)
        unify_nans(&first);
    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        tensor_reset(output);
        assert_ok(
            ac_resize_plan(&input->info, &output->info, desc, &backend->options, &plan, &error));
        assert_ok(ac_plan_run(&plan, input->data, output->data, scheduler, &error));
        if (blends_floats)
            unify_nans(output);
        assert_true(tensors_match(output, &first));
        assert_true(tensor_gaps_intact(output));
    }
    tensor_free(&first);
}
