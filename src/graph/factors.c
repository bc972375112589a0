#include "graph/factors.h"

#include "core/arithmetic.h"

ac_factors ac_factors_of(const ac_tensor_info *info, unsigned axes)
{
    ac_factors factors = {0};
    for (int axis = 0; axis < info->shape.rank; axis++)
        if ((axes >> axis & 1U) && info->shape.extents[axis] != 1)
            factors.at[factors.count++] =
                (ac_factor){info->shape.extents[axis], info->strides[axis]};
    ac_factors_merge(&factors);
    return factors;
}

void ac_factors_merge(ac_factors *factors)
{
    int count = 0;
    for (int i = 0; i < factors->count; i++) {
        ac_factor factor = factors->at[i];
        if (count > 0 && ac_continues(factors->at[count - 1].stride, factor.extent, factor.stride))
            factor.extent *= factors->at[--count].extent;
        factors->at[count++] = factor;
    }
    factors->count = count;
}

bool ac_factors_append(ac_factors *outer, const ac_factors *inner)
{
    if (outer->count + inner->count > AC_MAX_RANK)
        return false;
    for (int i = 0; i < inner->count; i++)
        outer->at[outer->count++] = inner->at[i];
    return true;
}

/* Composition rests on one fact. If every step of the picks moves a single digit of the index, and
 * all steps together never make a digit carry, then each step moves the address by a fixed stride.
 */
typedef struct composition {
    const ac_factors *tensor;
    ptrdiff_t room[AC_MAX_RANK]; /* How much each digit can still grow before it carries. */
    ac_factors result;           /* Innermost first, while it is being built. */
} composition;

/* Starts at the lowest index that is picked, so that all steps can go upward. */
static composition begin_composition(const ac_factors *tensor, const ac_factors *picks)
{
    ptrdiff_t lowest = picks->offset;
    for (int i = 0; i < picks->count; i++)
        lowest += ac_min(0, (picks->at[i].extent - 1) * picks->at[i].stride);

    composition state = {.tensor = tensor, .result.offset = tensor->offset};
    for (int digit = tensor->count - 1; digit >= 0; digit--) {
        const ac_factor factor = tensor->at[digit];
        state.room[digit] = factor.extent - 1 - lowest % factor.extent;
        state.result.offset += lowest % factor.extent * factor.stride;
        lowest /= factor.extent;
    }
    return state;
}

/* Adds `count` positions that are `step` apart in one digit. */
static bool add_steps(composition *state, int digit, ptrdiff_t count, ptrdiff_t step, bool backward)
{
    state->room[digit] -= (count - 1) * step;
    if (state->room[digit] < 0 || state->result.count == AC_MAX_RANK)
        return false;
    const ptrdiff_t stride = step * state->tensor->at[digit].stride;
    if (backward)
        state->result.offset += (count - 1) * stride;
    state->result.at[state->result.count++] = (ac_factor){count, backward ? -stride : stride};
    return true;
}

static bool add_pick(composition *state, ac_factor pick)
{
    const bool backward = pick.stride < 0;
    ptrdiff_t count = pick.extent;
    ptrdiff_t step = ac_abs(pick.stride);
    int digit = state->tensor->count - 1;
    for (; digit > 0; digit--) {
        const ptrdiff_t radix = state->tensor->at[digit].extent;
        if ((count - 1) * step < radix)
            break;
        if (step % radix == 0) { /* This digit stands still. */
            step /= radix;
            continue;
        }
        /* The pick outruns this digit, so it must sweep it a whole number of times. */
        const ptrdiff_t sweep = radix / step;
        if (radix % step != 0 || count % sweep != 0 ||
            !add_steps(state, digit, sweep, step, backward))
            return false;
        count /= sweep;
        step = 1;
    }
    return digit >= 0 && add_steps(state, digit, count, step, backward);
}

bool ac_factors_compose(const ac_factors *tensor, const ac_factors *picks, ac_factors *result)
{
    composition state = begin_composition(tensor, picks);
    for (int i = picks->count - 1; i >= 0; i--)
        if (!add_pick(&state, picks->at[i]))
            return false;
    *result = state.result;
    for (int i = 0; i < result->count; i++)
        result->at[i] = state.result.at[result->count - 1 - i];
    return true;
}

/* Splits `tensor` wherever a factor of `pattern` ends. */
static bool split_like(const ac_factors *tensor, const ac_factors *pattern, ac_factors *result)
{
    ac_factors in_order = {.count = pattern->count};
    ptrdiff_t stride = 1;
    for (int i = pattern->count - 1; i >= 0; i--) {
        in_order.at[i] = (ac_factor){pattern->at[i].extent, stride};
        stride *= pattern->at[i].extent;
    }
    return ac_factors_compose(tensor, &in_order, result);
}

bool ac_factors_match(ac_factors *a, ac_factors *b)
{
    ac_factors split;
    if (!split_like(b, a, &split) || !split_like(a, &split, a))
        return false;
    *b = split;
    return true;
}

ac_tensor_info ac_factors_info(const ac_factors *factors, const ac_tensor_info *like)
{
    ac_tensor_info info = {
        .shape.rank = factors->count, .type = like->type, .quantization = like->quantization};
    for (int i = 0; i < factors->count; i++) {
        info.shape.extents[i] = factors->at[i].extent;
        info.strides[i] = factors->at[i].stride;
    }
    return info;
}
