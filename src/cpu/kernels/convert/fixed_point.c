/* Without its ties and its saturation, an ac_fixed_point is
 *
 *     y = floor((256 x multiplier x X + intercept) / 2^bits),
 *     intercept = low_byte x multiplier + addend x 2^15,      bits = 23 - shift
 *
 * For one multiplier, each of the 256 results confines the intercept to an interval. If those
 * intervals share no point, the two that conflict most tell whether the line is too steep. */
#include "cpu/kernels/convert/fixed_point.h"

#include <string.h>

enum {
    BYTES = 256,
    MOST_TRIES = 12,
    /* Of the multiplier and of the addend, which leaves the search some room in 16 bits. */
    MOST_MAGNITUDE = INT16_MAX - 1024,
    MOST_INTERCEPT = (INT16_MAX - 512) << 15,
};

/* The inputs in ascending order, and what the affine kernel makes of them. */
typedef struct problem {
    ac_convert_args args;
    uint8_t inputs[BYTES], outputs[BYTES];
} problem;

static void convert_all(const problem *p, ac_convert_kernel *kernel, ac_constants constants,
                        uint8_t *outputs)
{
    const ac_sweeps all = {.count = 1,
                           .steps = BYTES / AC_CONVERT_LANES,
                           .step = {AC_CONVERT_LANES, AC_CONVERT_LANES},
                           .constants = &constants};
    kernel(&p->args, &all, p->inputs, outputs);
}

static bool fits(const problem *p, ac_convert_kernel *kernel, const ac_fixed_point *line)
{
    uint8_t outputs[BYTES];
    convert_all(p, kernel, (ac_constants){.fixed_point = *line}, outputs);
    return memcmp(outputs, p->outputs, BYTES) == 0;
}

/* The intercepts that suit a multiplier, and the inputs that bound them. */
typedef struct interval {
    int64_t low, high;
    int low_input, high_input;
} interval;

static interval intercepts(const problem *p, int multiplier, int bits)
{
    const int flip = p->args.to == AC_TYPE_U8 ? 0x80 : 0;
    const int64_t unit = INT64_C(1) << bits;
    interval found = {-MOST_INTERCEPT, MOST_INTERCEPT, 0, 0};
    for (int x = INT8_MIN; x <= INT8_MAX; x++) {
        const int y = (int8_t)(p->outputs[x - INT8_MIN] ^ flip);
        const int64_t low = y * unit - 256 * multiplier * x;
        if (low > found.low && y > INT8_MIN) {
            found.low = low;
            found.low_input = x;
        }
        if (low + unit - 1 < found.high && y < INT8_MAX) {
            found.high = low + unit - 1;
            found.high_input = x;
        }
    }
    return found;
}

/* Spells some intercept of the interval as a low byte and an addend. */
static bool split_intercept(const interval *allowed, ac_fixed_point *line)
{
    for (int low_byte = 0; low_byte < 256 && allowed->low <= allowed->high; low_byte++) {
        const int64_t part = low_byte * line->multiplier;
        const int64_t addend = (allowed->high - part) >> 15;
        if (part + addend * (1 << 15) >= allowed->low) {
            line->low_byte = (int16_t)low_byte;
            line->addend = (int16_t)addend;
            return true;
        }
    }
    return false;
}

/* Moves the multiplier the way that widens the interval: in steps that double, and that halve once
 * it has gone too far. */
static bool search(const problem *p, ac_fixed_point *line)
{
    int step = 1;
    int direction = 0;
    bool has_turned = false;
    for (int tries = 0; tries < MOST_TRIES && step > 0 && step <= 64; tries++) {
        const interval allowed = intercepts(p, line->multiplier, 23 - line->shift);
        if (split_intercept(&allowed, line))
            return true;
        const int widens = allowed.low_input > allowed.high_input ? 1 : -1;
        has_turned |= widens == -direction;
        if (direction != 0)
            step = has_turned ? step / 2 : step * 2;
        direction = widens;
        line->multiplier = (int16_t)(line->multiplier + direction * step);
    }
    return false;
}

/* With a scale such as 0.5, n is exact. Its addend then stops just short of rounding half up, which
 * leaves a tie with all ones in its fraction, and those go up that would be odd otherwise. */
static void spell_with_ties(double addend, const ac_affine *affine, ac_fixed_point *line)
{
    const int one = 1 << (8 - line->shift);
    line->addend = (int16_t)(addend - 1);
    line->tie_mask = (int16_t)(2 * one - 1);
    line->tie_bits = (int16_t)((int)affine->zero_point % 2 ? one - 1 : 2 * one - 1);
}

bool ac_fit_fixed_point(const ac_convert_args *args, ac_convert_kernel *reference,
                        ac_convert_kernel *candidate, const ac_affine *affine,
                        ac_fixed_point *found)
{
    const double offset = affine->offset - (args->from == AC_TYPE_U8 ? 128.0 : 0);
    const double zero_point = affine->zero_point - (args->to == AC_TYPE_U8 ? 128.0 : 0);
    double multiplier = affine->scale * 0x1p15;
    double addend = (zero_point - offset * affine->scale + 0.5) * 0x1p8;
    ac_fixed_point nearest = {.tie_bits = 1}; /* Which no lane matches under a mask of 0. */
    while (__builtin_fabs(multiplier) > MOST_MAGNITUDE || __builtin_fabs(addend) > MOST_MAGNITUDE) {
        if (++nearest.shift > 8)
            return false;
        multiplier /= 2;
        addend /= 2;
    }
    nearest.multiplier = (int16_t)(multiplier + __builtin_copysign(0.5, multiplier));

    problem p;
    p.args = *args;
    p.args.has_ties = true;
    for (int i = 0; i < BYTES; i++)
        p.inputs[i] = (uint8_t)(i + ac_lowest(args->from));
    convert_all(&p, reference, (ac_constants){.affine = *affine}, p.outputs);

    *found = nearest;
    if (search(&p, found) && fits(&p, candidate, found))
        return true;
    *found = nearest;
    spell_with_ties(addend, affine, found);
    return fits(&p, candidate, found);
}
