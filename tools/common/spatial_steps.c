#include "common/spatial_steps.h"

#include "common/arguments.h"
#include "common/keys.h"
#include "common/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum { AXES, SIZES };
enum { WINDOWS_STEPS = SIZES + 1, WINDOWS_DILATIONS };
enum {
    RESIZE_MODE = SIZES + 1,
    RESIZE_GRID,
    RESIZE_ROUNDING,
    RESIZE_SCALES,
    RESIZE_ANTIALIAS,
    RESIZE_A
};

static bool parse_arguments(scanner *text, const keys *known, unsigned *given, step *result,
                            ac_error *error)
{
    const char *bracket = open_bracket(text);
    return parse_keys(text, known, given, result, error) && close_bracket(text, bracket, error);
}

static bool check_sizes(const step *s, ac_error *error)
{
    const int count = s->lists[AXES].count;
    return (count > 0 && count == s->lists[SIZES].count) ||
           FAIL(error, "axis= and size= must give one size for each axis");
}

static bool parse_windows_argument(scanner *text, int key, step *result, ac_error *error)
{
    return parse_list(text, &result->lists[key], error);
}

bool parse_windows_step(scanner *text, step *result, ac_error *error)
{
    static const keys known = {"axis=, size=, step= or dilation=",
                               {{"axis", "axes"},
                                {"size", "window_shape"},
                                {"step", "strides"},
                                {"dilation", "dilations"}},
                               parse_windows_argument,
                               0};
    unsigned given = 0;
    if (!parse_arguments(text, &known, &given, result, error) || !check_sizes(result, error))
        return false;
    ac_sliding_windows_desc *desc = &result->desc.sliding_windows;
    desc->axes = result->lists[AXES];
    int64_t *const fields[] = {[SIZES] = desc->sizes,
                               [WINDOWS_STEPS] = desc->steps,
                               [WINDOWS_DILATIONS] = desc->dilations};
    for (int key = SIZES; key <= WINDOWS_DILATIONS; key++) {
        const ac_axes *list = &result->lists[key];
        const char *name = known.names[key][0];
        if ((given >> key & 1) && list->count != desc->axes.count)
            return FAIL(error, "%s= must give one number for each axis", name);
        for (int i = 0; i < list->count; i++)
            if (list->at[i] < 1) /* To the library, 0 would stand for 1. */
                return FAIL(error, "a %s is %" PRId64 ", and must be 1 or more", name, list->at[i]);
        memcpy(fields[key], list->at, sizeof desc->sizes);
    }
    return true;
}

static bool parse_scales(scanner *text, float *scales, ac_error *error)
{
    int count;
    if (!parse_floats(text, scales, AC_MAX_RESIZED_AXES, &count, error))
        return false;
    if (count < 1 || count > AC_MAX_RESIZED_AXES)
        return FAIL(error, "scale= takes one number or two");
    for (int i = 0; i < count; i++)
        if (!(scales[i] > 0)) /* To the library, 0 would stand for none. */
            return FAIL(error, "a scale is %g, and must be above 0", (double)scales[i]);
    return true;
}

static bool parse_resize_argument(scanner *text, int key, step *result, ac_error *error)
{
    static const spelling modes[] = {
        {"nearest", AC_INTERPOLATION_NEAREST},   {"linear", AC_INTERPOLATION_BILINEAR},
        {"bilinear", AC_INTERPOLATION_BILINEAR}, {"cubic", AC_INTERPOLATION_CUBIC},
        {"bicubic", AC_INTERPOLATION_CUBIC},     {"area", AC_INTERPOLATION_AREA}};
    static const char *const grids[] = {[AC_GRID_HALF_PIXEL] = "half_pixel",
                                        [AC_GRID_ASYMMETRIC] = "asymmetric",
                                        [AC_GRID_ALIGN_CORNERS] = "align_corners"};
    /* From AC_NEAREST_HALF_DOWN on. */
    static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor",
                                            "ceil"};
    ac_resize_desc *desc = &result->desc.resize;
    int choice;
    switch (key) {
    case RESIZE_MODE:
        choice = scan_spelling(text, modes, COUNT_OF(modes));
        desc->interpolation = (ac_interpolation)choice;
        return choice >= 0 || expected("linear, nearest, cubic or area", text, error);
    case RESIZE_GRID:
        choice = scan_choice(text, grids, COUNT_OF(grids));
        desc->grid = (ac_resize_grid)choice;
        return choice >= 0 || expected("half_pixel, align_corners or asymmetric", text, error);
    case RESIZE_ROUNDING:
        choice = scan_choice(text, roundings, COUNT_OF(roundings));
        desc->rounding = (ac_nearest_rounding)(AC_NEAREST_HALF_DOWN + choice);
        return choice >= 0 ||
               expected("round_prefer_floor, round_prefer_ceil, floor or ceil", text, error);
    case RESIZE_SCALES: return parse_scales(text, desc->scales, error);
    case RESIZE_ANTIALIAS: return parse_flag(text, &desc->antialias, error);
    case RESIZE_A:
        if (!parse_float(text, &desc->cubic_a, error))
            return false;
        if (desc->cubic_a == 0) /* To the library, 0 would stand for the usual one. */
            desc->cubic_a = -FLT_MIN;
        return true;
    default: return parse_list(text, &result->lists[key], error);
    }
}

/* A single scale is for every axis. */
static bool complete_scales(ac_resize_desc *desc, unsigned given, ac_error *error)
{
    if (given >> SIZES & 1)
        return FAIL(error, "give size= or scale=, not both");
    const int count = desc->scales[1] > 0 ? 2 : 1;
    if (desc->axes.count < count || desc->axes.count > AC_MAX_RESIZED_AXES)
        return FAIL(error, "with scale=, axis= must give %s",
                    count > 1 ? "two axes" : "one axis or two");
    if (desc->axes.count > count)
        desc->scales[1] = desc->scales[0];
    return true;
}

static bool check_options_of_mode(const ac_resize_desc *desc, unsigned given, ac_error *error)
{
    const ac_interpolation mode = desc->interpolation;
    if (given >> RESIZE_ROUNDING & 1 && mode != AC_INTERPOLATION_NEAREST)
        return FAIL(error, "only mode=nearest takes a rounding");
    if (given >> RESIZE_A & 1 && mode != AC_INTERPOLATION_CUBIC)
        return FAIL(error, "only mode=cubic takes a=");
    return !desc->antialias || mode == AC_INTERPOLATION_BILINEAR ||
           mode == AC_INTERPOLATION_CUBIC ||
           FAIL(error, "only mode=linear and mode=cubic take antialias");
}

bool parse_resize_step(scanner *text, step *result, ac_error *error)
{
    static const keys known = {"axis=, size=, scale=, mode=, antialias, a=, grid= or rounding=",
                               {{"axis", "axes"},
                                {"size", "sizes"},
                                {"mode", "interpolation"},
                                {"grid", "coordinate_transformation_mode"},
                                {"rounding", "nearest_mode"},
                                {"scale", "scales", "scale_factor"},
                                {"antialias", "antialiased", "antialiasing"},
                                {"a", "cubic_a", "cubic_coeff_a"}},
                               parse_resize_argument,
                               1U << RESIZE_ANTIALIAS};
    ac_resize_desc *desc = &result->desc.resize;
    desc->interpolation = AC_INTERPOLATION_BILINEAR;
    unsigned given = 0;
    if (!parse_arguments(text, &known, &given, result, error))
        return false;
    desc->axes = result->lists[AXES];
    memcpy(desc->sizes, result->lists[SIZES].at, sizeof desc->sizes);
    return (given >> RESIZE_SCALES & 1 ? complete_scales(desc, given, error)
                                       : check_sizes(result, error)) &&
           check_options_of_mode(desc, given, error);
}
