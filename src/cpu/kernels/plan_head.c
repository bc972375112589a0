#include "cpu/kernels/plan_head.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/sized.h"

ac_status ac_allowed_features(const ac_plan_options *options, uint32_t *features, ac_error *error)
{
    *features = (uint32_t)ac_cpu_features();
    if (!options)
        return AC_OK;
    ac_plan_options known;
    AC_TRY(AC_READ_SIZED(options, allowed_features, &known, "options", error));
    if (known.allowed_features != 0)
        *features &= (uint32_t)known.allowed_features | AC_CPU_PORTABLE;
    if (!(*features & AC_CPU_NEON))
        *features = AC_CPU_PORTABLE;
    return AC_OK;
}

ac_status ac_check_disjoint(const ac_tensor_info *output, ac_error *error)
{
    /* Sort the axes by stride, from the last on: a row-major tensor is then in order already. */
    int order[AC_MAX_RANK];
    int count = 0;
    for (int a = output->shape.rank - 1; a >= 0; a--) {
        if (output->shape.extents[a] == 1)
            continue;
        const ptrdiff_t stride = ac_abs(output->strides[a]);
        int place = count++;
        for (; place > 0 && ac_abs(output->strides[order[place - 1]]) > stride; place--)
            order[place] = order[place - 1];
        order[place] = a;
    }

    ptrdiff_t span = (ptrdiff_t)ac_type_size(output->type);
    for (int i = 0; i < count; i++) {
        const int a = order[i];
        const ptrdiff_t stride = ac_abs(output->strides[a]);
        if (stride < span)
            return AC_FAIL(error, AC_ERROR_OVERLAP,
                           "output elements may overlap: stride %td of axis %d does not clear the "
                           "%td bytes inside it",
                           output->strides[a], a, span);
        span += (output->shape.extents[a] - 1) * stride;
    }
    return AC_OK;
}

static ac_span span_of(const ac_walk *walk, ptrdiff_t offset, ptrdiff_t net, ptrdiff_t back)
{
    return (ac_span){offset + back, (size_t)(net - back - back + walk->width)};
}

void ac_plan_head_init(ac_plan_head *head, const ac_walk *walk)
{
    /* For each side, how far the axes reach in all, and how far backwards. */
    struct {
        ptrdiff_t src, dst;
    } net = {0, 0}, back = {0, 0};
    ptrdiff_t difference = 0;
    for (const ac_axis *axis = walk->axes; axis != walk->axes + walk->rank; axis++) {
        const ptrdiff_t src = (axis->extent - 1) * axis->src;
        const ptrdiff_t dst = (axis->extent - 1) * axis->dst;
        net.src += src;
        net.dst += dst;
        back.src += ac_min(src, 0);
        back.dst += ac_min(dst, 0);
        difference |= src ^ dst;
    }
    head->src_offset = walk->src_offset;
    head->dst_offset = walk->dst_offset;
    head->reads = span_of(walk, walk->src_offset, net.src, back.src);
    head->writes = span_of(walk, walk->dst_offset, net.dst, back.dst);
    head->misalignment = (uintptr_t)walk->width - 1;
    head->same_layout = difference == 0;
}

static void run_nothing(const ac_plan_head *head, const uint8_t *src,
                        uint8_t *dst, // NOLINT(readability-non-const-parameter)
                        const ac_scheduler *scheduler)
{
    (void)head, (void)src, (void)dst, (void)scheduler;
}

static void describe_nothing(const ac_plan_head *head, ac_text *text)
{
    (void)head;
    ac_text_append(text, "nothing to do: the output is empty");
}

void ac_plan_nothing(ac_plan *plan)
{
    *(ac_plan_head *)plan = (ac_plan_head){.run = run_nothing, .describe = describe_nothing};
}
