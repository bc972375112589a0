/* Min and max. A partial is the best element so far, and a total is its key: see order.h. */
#include "cpu/kernels/reduce/methods/methods.h"

ac_reduce_family ac_min_backends = {&ac_portable_extremes, AC_IF_NEON(ac_neon_min)};
ac_reduce_family ac_max_backends = {&ac_portable_extremes, AC_IF_NEON(ac_neon_max)};

static AC_NOINLINE ac_key_masks masks_of(const ac_finish_args *args)
{
    const ptrdiff_t width = ac_width_of(args->from);
    AC_ASSUME(width > 0);
    return ac_key_masks_of(width, args->order);
}

/* Partials are elements, so the column kernel can combine them. It takes whole strips, since a last
 * one that slid back would read lanes that are combined already. */
static ptrdiff_t combine(const ac_reduce_plan_body *plan, ac_combining how, void *partials,
                         ptrdiff_t lanes)
{
    const ptrdiff_t width = plan->partial_bytes;
    const ac_reduce_args args = {
        .output = width, .element = how.spacing * width, .order = plan->args.order};
    ac_reduce_kernel *const columns = ac_has_streams(plan) ? plan->args.columns : plan->kernel;
    lanes = ac_lanes_after(how, lanes);
    columns(&args, partials, ac_round_up(lanes, AC_COMBINE_SLACK_BYTES / width), 1, how.terms,
            partials, 0);
    return lanes;
}

/* Turns keys that lie `spacing` apart back into contiguous elements. */
static AC_NOINLINE void store_elements(const ac_finish_args *args, const ac_total *keys,
                                       ptrdiff_t spacing, ptrdiff_t count, uint8_t *dst)
{
    const ptrdiff_t width = ac_width_of(args->from);
    const ac_key_masks masks = masks_of(args);
    for (ptrdiff_t i = 0; i < count; i++)
        ac_store_bits(width, dst + i * width, ac_element_of_key(&masks, keys[i * spacing].key));
}

/* The lowest key is that of the element that loses to all others. */
static void clear(const ac_reduce_plan_body *plan, void *partials)
{
    store_elements(&plan->finish_args, &(ac_total){.key = 0}, 0, plan->lanes, partials);
}

static void add_to_totals(const ac_finish_args *args, void *words, const void *partials,
                          ptrdiff_t count, ptrdiff_t first)
{
    (void)first;
    const ptrdiff_t width = ac_width_of(args->from);
    const ac_key_masks masks = masks_of(args);
    ac_total *totals = words;
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint64_t element = ac_load_bits(width, (const uint8_t *)partials + i * width);
        const uint64_t key = ac_key_of(width, &masks, element);
        totals[i].key = key > totals[i].key ? key : totals[i].key;
    }
}

static void merge_totals(const ac_finish_args *args, void *words, const void *more, ptrdiff_t count)
{
    (void)args;
    ac_total *totals = words;
    const ac_total *others = more;
    for (ptrdiff_t i = 0; i < count; i++)
        totals[i].key = others[i].key > totals[i].key ? others[i].key : totals[i].key;
}

static void finish_totals(const ac_finish_args *args, const void *totals, ptrdiff_t count,
                          uint8_t *dst)
{
    store_elements(args, totals, 1, count, dst);
}

static const ac_reducer reducer = {combine, clear, add_to_totals, merge_totals, finish_totals};

ac_status ac_extreme_method(const ac_tensor_info *input, const ac_tensor_info *output,
                            const ac_reduce_desc *desc, ac_reduce_problem *problem, ac_error *error)
{
    (void)error;
    const bool lowest = desc->reduction == AC_REDUCE_MIN;
    const ptrdiff_t width = problem->width;
    problem->method = (ac_reduce_method){
        .reduction = desc->reduction,
        .family = lowest ? ac_min_backends : ac_max_backends,
        .reducer = &reducer,
        .partial_bytes = (uint8_t)width,
        .total_words = 1,
        .most_terms = PTRDIFF_MAX,
        .short_row_step = AC_SHORT_ROW_STEP_BYTES / width,
        .long_row_step = AC_LONG_ROW_STEP_BYTES / width,
        .streams = true,
        .costs = {.add = width == 2 ? 6 : 2, .finish = 5, .scalar = 10, .least_strip = 4},
        .finish_args = {(uint8_t)input->type, (uint8_t)output->type,
                        .order = {(uint8_t)input->type, lowest, false}},
    };
    return AC_OK;
}
