/* Without its ties and its saturation, an ac_fixed_point is
 *
 *     y = floor((256 x multiplier x X + intercept) / 2^bits),
 *     intercept = low_byte x multiplier + addend x 2^15,      bits = 15 + fraction_bits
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

static interval intercepts(const problem *p, int multiplier)
{
    const int lowest = (int)ac_lowest(p->args.to);
    const int64_t unit = INT64_C(1) << (15 + p->args.fraction_bits);
    interval found = {-MOST_INTERCEPT, MOST_INTERCEPT, 0, 0};
    for (int x = INT8_MIN; x <= INT8_MAX; x++) {
        const int y = (uint8_t)(p->outputs[x - INT8_MIN] - lowest) + lowest;
        const int64_t low = y * unit - 256 * multiplier * x;
        if (low > found.low && y > lowest) {
            found.low = low;
            found.low_input = x;
        }
        if (low + unit - 1 < found.high && y < lowest + UINT8_MAX) {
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
        const interval allowed = intercepts(p, line->multiplier);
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

/* With a scale such as 3 / 4, n is exact, and every fourth x is a tie. Those alternate between up
 * and down, as bit 2 of x does. So the addend stops just short of rounding half up, and that bit
 * chooses a low byte that makes up the difference. Which way round is found by trial. */
static bool fit_ties(const problem *p, ac_convert_kernel *kernel, ac_fixed_point *line)
{
    const int last_bit = line->multiplier & -line->multiplier;
    const int tie_bit = last_bit ? (1 << (7 + p->args.fraction_bits)) / last_bit : 0;
    if (line->multiplier < 256 || tie_bit < 2 || tie_bit > 128)
        return false;
    const int16_t nudge = (int16_t)(((1 << 15) - 1) / line->multiplier + 1);
    line->addend--;
    line->tie_bit = (int16_t)tie_bit;
    line->tie_low_byte = nudge;
    if (fits(p, kernel, line))
        return true;
    line->tie_low_byte = 0;
    line->low_byte = nudge;
    return fits(p, kernel, line);
}

/* The multiplier and the addend of a line that rounds half up, before they are made integers. */
typedef struct real_line {
    double multiplier, addend;
} real_line;

static real_line real_line_of(ac_type from, const ac_affine *affine, int fraction_bits)
{
    const double one = 1 << fraction_bits;
    const double offset = affine->offset - (from == AC_TYPE_U8 ? 128.0 : 0);
    return (real_line){128 * one * affine->scale,
                       (affine->zero_point - offset * affine->scale + 0.5) * one};
}

uint8_t ac_choose_fraction_bits(ac_type from, const ac_constants *affine, int channels)
{
#define LISTED(bits) bits,
    static const uint8_t choices[] = {AC_FOR_EACH_FRACTION_BITS(LISTED) 0};
    const uint8_t *bits = choices;
    for (int c = 0; c < channels && *bits;) {
        const real_line line = real_line_of(from, &affine[c].affine, *bits);
        if (__builtin_fabs(line.multiplier) > (double)MOST_MAGNITUDE ||
            __builtin_fabs(line.addend) > (double)MOST_MAGNITUDE)
            bits++;
        else
            c++;
    }
    return *bits;
}

bool ac_fit_fixed_point(const ac_convert_args *args, ac_convert_kernel *reference,
                        ac_convert_kernel *candidate, const ac_affine *affine,
                        ac_fixed_point *found)
{
    problem p;
    p.args = *args;
    p.args.has_ties = true;
    for (int i = 0; i < BYTES; i++)
        p.inputs[i] = (uint8_t)(i + ac_lowest(args->from));
    convert_all(&p, reference, (ac_constants){.affine = *affine}, p.outputs);

    const real_line real = real_line_of(args->from, affine, args->fraction_bits);
    const ac_fixed_point nearest = {
        .multiplier = (int16_t)(real.multiplier + __builtin_copysign(0.5, real.multiplier)),
        .addend = (int16_t)real.addend};
    *found = nearest;
    if (search(&p, found) && fits(&p, candidate, found))
        return true;
    *found = nearest;
    return fit_ties(&p, candidate, found);
}
