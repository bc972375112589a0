#include "cpu/kernels/convert/choose.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "cpu/kernels/convert/constants.h"
#include "cpu/kernels/convert/fixed_point.h"

#include <string.h>

/* Fitting a line takes about as long as it saves on so many elements. */
enum { LEAST_FIXED_POINT_ELEMENTS = 1024 };

ac_convert_finder *const ac_convert_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = ac_convert_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = ac_convert_neon,
#endif
};

static ac_convert_kernel *find_kernel(ac_convert_pattern pattern, const ac_convert_args *args,
                                      uint32_t features, uint8_t *found)
{
    AC_FOR_EACH_BACKEND (backend, ac_convert_backends, features) {
        ac_convert_kernel *kernel = ac_convert_backends[backend](pattern, args);
        *found = (uint8_t)backend;
        if (kernel)
            return kernel;
    }
    __builtin_unreachable(); /* The portable backend has them all. */
}

static bool is_small_and_whole(const ac_term *term)
{
    if (term->table)
        return ac_is_integer(term->table) && ac_width_of(term->table) <= 2;
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        if (__builtin_fabsf(term->at[c]) > 0x1p21F || term->at[c] != (float)(int32_t)term->at[c])
            return false;
    return true;
}

static bool needs_subtraction(const ac_conversion *conversion)
{
    const ac_term *zero_point = &conversion->terms[AC_INPUT_ZERO_POINT];
    const bool has_offset = !ac_is_neutral(conversion, AC_OFFSET);
    if (!ac_is_integer(conversion->from) || ac_width_of(conversion->from) > 2)
        return has_offset || !ac_is_neutral(conversion, AC_INPUT_ZERO_POINT);
    return ac_is_float(zero_point->table) ||
           (has_offset && !(ac_is_neutral(conversion, AC_INPUT_SCALE) &&
                            is_small_and_whole(&conversion->terms[AC_OFFSET])));
}

static double power_of_two_below(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Works in f32 between types that it suits, unless a constant is near the end of its range. */
static void choose_precision(const ac_folded_terms *folded, int channels, ac_convert_args *args)
{
    const ac_type from = args->from;
    const ac_type to = args->to;
    args->single = (ac_fits_f32(from) && ac_fits_f32(to)) ||
                   (from == AC_TYPE_I32 && to == AC_TYPE_F32) ||
                   (from == AC_TYPE_F32 && to == AC_TYPE_I32);
    double largest = 0;
    for (int c = 0; c < channels; c++) {
        args->single &= ac_is_moderate(folded[c].offset) && ac_is_moderate(folded[c].scale);
        if (__builtin_fabs(folded[c].scale) > largest)
            largest = __builtin_fabs(folded[c].scale);
    }
    args->gain = ac_is_moderate(largest) ? 1 : power_of_two_below(largest);
}

static bool is_held(double exact, double held)
{
    return __builtin_fabs(held - exact) <= 0x1p-23 * __builtin_fabs(exact);
}

static ac_status list_constants(const ac_conversion *conversion, ac_convert_choice *choice,
                                ac_error *error)
{
    const int channels = ac_listed_channels(conversion);
    ac_folded_terms folded[AC_MAX_LISTED_CHANNELS];
    for (int c = 0; c < channels; c++)
        folded[c] = ac_fold_listed_terms(conversion, c);
    choose_precision(folded, channels, &choice->args);
    for (int c = 0; c < channels; c++) {
        const ac_affine affine = ac_affine_of(&folded[c], &choice->args);
        if (!is_held(folded[c].offset, affine.offset) ||
            !is_held(folded[c].scale, affine.scale * choice->args.gain))
            return AC_FAIL(error, AC_ERROR_UNSUPPORTED,
                           "desc: channel %d comes to (x - %g) * %g, which f32 cannot hold", c,
                           folded[c].offset, folded[c].scale);
        choice->listed[c].affine = affine;
    }
    return AC_OK;
}

/* Replaces the affine kernel, if every channel has a line that gives the same bytes. */
static void try_fixed_point(int channels, uint32_t features, ac_convert_choice *choice)
{
    choice->args.fraction_bits =
        ac_choose_fraction_bits(choice->args.from, choice->listed, channels);
    if (choice->args.fraction_bits == 0)
        return;
    uint8_t backend;
    ac_convert_kernel *kernel =
        find_kernel(AC_CONVERT_FIXED_POINT, &choice->args, features, &backend);
    ac_fixed_point lines[AC_MAX_LISTED_CHANNELS];
    for (int c = 0; c < channels; c++) {
        const ac_affine *affine = &choice->listed[c].affine;
        if (c > 0 && affine->offset == choice->listed[c - 1].affine.offset &&
            affine->scale == choice->listed[c - 1].affine.scale &&
            affine->zero_point == choice->listed[c - 1].affine.zero_point)
            lines[c] = lines[c - 1];
        else if (!ac_fit_fixed_point(&choice->args, choice->kernel, kernel, affine, &lines[c]))
            return;
    }
    for (int c = 0; c < channels; c++) {
        choice->listed[c].fixed_point = lines[c];
        choice->args.has_ties |= lines[c].tie_bit != 0;
    }
    choice->pattern = AC_CONVERT_FIXED_POINT;
    choice->backend = backend;
    choice->kernel = kernel;
}

static bool is_byte(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8;
}

ac_status ac_choose_convert(const ac_conversion *conversion, ptrdiff_t elements, uint32_t features,
                            ac_convert_choice *choice, ac_error *error)
{
    const ac_type from = conversion->from;
    const ac_type to = conversion->to;
    choice->args = (ac_convert_args){
        .from = from,
        .to = to,
        .wraps = conversion->wrap,
        .toward_zero = conversion->toward_zero,
        .subtracts = needs_subtraction(conversion),
        .multiplies = !ac_is_neutral(conversion, AC_INPUT_SCALE) ||
                      !ac_is_neutral(conversion, AC_SCALE) ||
                      !ac_is_neutral(conversion, AC_OUTPUT_SCALE),
        .adds_zero_point = !ac_is_neutral(conversion, AC_OUTPUT_ZERO_POINT),
    };
    choice->width = (ac_pair){ac_width_of(from), ac_width_of(to)};
    AC_TRY(list_constants(conversion, choice, error));
    const bool are_integers = !ac_is_float(from) && !ac_is_float(to);
    choice->pattern =
        are_integers && ac_has_no_arithmetic(conversion) ? AC_CONVERT_INTEGERS : AC_CONVERT_AFFINE;
    choice->kernel = find_kernel(choice->pattern, &choice->args, features, &choice->backend);

    const int channels = ac_listed_channels(conversion);
    choice->has_tables = ac_table_count(conversion) > 0;
    if (choice->has_tables)
        memcpy(choice->terms, conversion->terms, sizeof choice->terms);
    else if (choice->pattern == AC_CONVERT_AFFINE && is_byte(from) && is_byte(to) &&
             choice->args.single && elements >= channels * LEAST_FIXED_POINT_ELEMENTS)
        try_fixed_point(channels, features, choice);
    return AC_OK;
}
