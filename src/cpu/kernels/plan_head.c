#include "cpu/kernels/plan_head.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/sized.h"
#include "core/type_traits.h"
#include "cpu/kernels/engines.h"

ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error)
{
    *features = (uint32_t)ac_cpu_features();
    if (!options)
        return AC_OK;
    AC_TRY(AC_CHECK_SIZE(options, "options", error));
    if (options->allowed_features != 0)
        *features &= (uint32_t)options->allowed_features | AC_CPU_PORTABLE;
    if (!(*features & AC_CPU_NEON))
        *features = AC_CPU_PORTABLE;
    return AC_OK;
}

void ac_plan_head_init(ac_plan_head *head, size_t size, const ac_space *space)
{
    ac_pair low = space->offset;
    ac_pair span = space->width;
    for (const ac_axis *axis = space->axes; axis != space->axes + space->rank; axis++) {
        const ac_pair reach = {(axis->extent - 1) * axis->src, (axis->extent - 1) * axis->dst};
        low.src += ac_min(reach.src, 0);
        low.dst += ac_min(reach.dst, 0);
        span.src += ac_abs(reach.src);
        span.dst += ac_abs(reach.dst);
    }
    head->offset = space->offset;
    head->reads = (ac_footprint){low.src, (size_t)span.src, (uintptr_t)space->width.src - 1};
    head->writes = (ac_footprint){low.dst, (size_t)span.dst, (uintptr_t)space->width.dst - 1};
    head->in_place = AC_IN_PLACE_FAILS;
    head->is_awkward[AC_SRC] = head->is_awkward[AC_DST] = false;
    head->check_inputs = NULL;
    head->check_values = NULL;
    head->further_inputs = 0;
    head->size = size;
}

ac_footprint ac_footprint_of(const ac_tensor_info *info)
{
    const size_t width = (size_t)ac_width_of(info->type);
    size_t below = 0; /* Unsigned, since the strides of an empty tensor may be anything. */
    size_t size = width;
    for (int a = 0; a < info->shape.rank; a++) {
        if (info->shape.extents[a] == 0)
            return (ac_footprint){0};
        const size_t reach = (size_t)(info->shape.extents[a] - 1) * ac_magnitude(info->strides[a]);
        below += info->strides[a] < 0 ? reach : 0;
        size += reach;
    }
    return (ac_footprint){-(ptrdiff_t)below, size, width - 1};
}

static void describe_nothing(const ac_plan_head *head, ac_text *text)
{
    (void)head;
    ac_text_append(text, "nothing to do: the output is empty");
}

void ac_plan_nothing(ac_plan *plan)
{
    *(ac_plan_head *)plan =
        (ac_plan_head){.describe = describe_nothing, .size = sizeof(ac_plan_head)};
}

ac_status ac_plan_empty_output(const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    AC_TRY(ac_allowed_features(options, &(uint32_t){0}, error));
    ac_plan_nothing(plan);
    return AC_OK;
}
