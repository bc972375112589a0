/* Fitting AC_CONVERT_LINE to 256 results. Before it saturates, that is
 *
 *     y = floor((256 x multiplier x X + intercept) / 2^bits),
 *     intercept = low_byte x multiplier + addend x 2^15,      bits = 15 + fraction_bits
 *
 * For one multiplier, each of the results confines the intercept to an interval. If those intervals
 * share no point, the two that conflict most tell whether the line is too steep. */
#include "cpu/kernels/ops/convert.h"

/* This leaves the addend room in 16 bits for any low byte. */
enum { BYTE_VALUES = 256, MOST_INTERCEPT = (INT16_MAX - 512) << 15 };

typedef struct curve {
    const uint8_t *results;
    int lowest; /* Of their type. */
    int fraction_bits;
} curve;

static int result_at(const curve *c, int x)
{
    return (uint8_t)(c->results[x - INT8_MIN] - c->lowest) + c->lowest;
}

static bool saturates_at(const curve *c, int x)
{
    return result_at(c, x) == c->lowest || result_at(c, x) == c->lowest + UINT8_MAX;
}

/* The intercepts that suit a multiplier, and the inputs that bound them. */
typedef struct interval {
    int64_t low, high;
    int low_input, high_input;
} interval;

static interval intercepts(const curve *c, int multiplier)
{
    const int64_t unit = INT64_C(1) << (15 + c->fraction_bits);
    interval found = {-MOST_INTERCEPT, MOST_INTERCEPT, 0, 0};
    for (int x = INT8_MIN; x <= INT8_MAX; x++) {
        const int y = result_at(c, x);
        const int64_t low = y * unit - 256 * multiplier * x;
        if (low > found.low && y > c->lowest) {
            found.low = low;
            found.low_input = x;
        }
        if (low + unit - 1 < found.high && y < c->lowest + UINT8_MAX) {
            found.high = low + unit - 1;
            found.high_input = x;
        }
    }
    return found;
}

/* Spells some intercept of the interval as a low byte and an addend. */
static bool split_intercept(const interval *allowed, int multiplier, int32_t *constants)
{
    for (int low_byte = 0; low_byte < BYTE_VALUES && allowed->low <= allowed->high; low_byte++) {
        const int64_t part = low_byte * multiplier;
        const int64_t addend = (allowed->high - part) >> 15;
        if (part + addend * (1 << 15) >= allowed->low) {
            constants[0] = low_byte;
            constants[1] = multiplier;
            constants[2] = (int32_t)addend;
            return true;
        }
    }
    return false;
}

bool ac_fit_line(const uint8_t *results, ac_type type, int fraction_bits, int32_t *constants)
{
    const curve c = {results, (int)ac_lowest(type), fraction_bits};
    int first = INT8_MIN;
    int last = INT8_MAX;
    while (first < last && saturates_at(&c, first))
        first++;
    while (first < last && saturates_at(&c, last))
        last--;
    if (first == last)
        return false;

    /* The rise between those two is right to within 1, which leaves few multipliers to bisect. */
    const int rise = result_at(&c, last) - result_at(&c, first);
    const int one = BYTE_VALUES / 2 << fraction_bits;
    int least = (int)ac_max((rise - 1) * one / (last - first) - 1, -INT16_MAX);
    int most = (int)ac_min((rise + 1) * one / (last - first) + 1, INT16_MAX);
    while (least <= most) {
        const int multiplier = least + (most - least) / 2;
        const interval allowed = intercepts(&c, multiplier);
        if (split_intercept(&allowed, multiplier, constants))
            return true;
        if (allowed.low_input > allowed.high_input)
            least = multiplier + 1;
        else
            most = multiplier - 1;
    }
    return false;
}
