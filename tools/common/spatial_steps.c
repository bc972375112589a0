#include "common/spatial_steps.h"

#include "common/arguments.h"
#include "common/keys.h"

#include <inttypes.h>
#include <string.h>

enum { AXES, SIZES };
enum { WINDOWS_STEPS = SIZES + 1, WINDOWS_DILATIONS };
enum { RESIZE_MODE = SIZES + 1, RESIZE_GRID, RESIZE_ROUNDING };

static bool parse_axes_and_sizes(scanner *text, const keys *known, unsigned *given, step *result,
                                 ac_error *error)
{
    const char *bracket = open_bracket(text);
    if (!parse_keys(text, known, given, result, error) || !close_bracket(text, bracket, error))
        return false;
    const int count = result->lists[AXES].count;
    return (count > 0 && count == result->lists[SIZES].count) ||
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
    if (!parse_axes_and_sizes(text, &known, &given, result, error))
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

static bool parse_resize_argument(scanner *text, int key, step *result, ac_error *error)
{
    static const char *const modes[] = {"nearest", "linear", "bilinear"};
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
        choice = scan_choice(text, modes, COUNT_OF(modes));
        desc->interpolation = choice == 0 ? AC_INTERPOLATION_NEAREST : AC_INTERPOLATION_BILINEAR;
        return choice >= 0 || expected("linear or nearest", text, error);
    case RESIZE_GRID:
        choice = scan_choice(text, grids, COUNT_OF(grids));
        desc->grid = (ac_resize_grid)choice;
        return choice >= 0 || expected("half_pixel, align_corners or asymmetric", text, error);
    case RESIZE_ROUNDING:
        choice = scan_choice(text, roundings, COUNT_OF(roundings));
        desc->rounding = (ac_nearest_rounding)(AC_NEAREST_HALF_DOWN + choice);
        return choice >= 0 ||
               expected("round_prefer_floor, round_prefer_ceil, floor or ceil", text, error);
    default: return parse_list(text, &result->lists[key], error);
    }
}

bool parse_resize_step(scanner *text, step *result, ac_error *error)
{
    static const keys known = {"axis=, size=, mode=, grid= or rounding=",
                               {{"axis", "axes"},
                                {"size", "sizes"},
                                {"mode"},
                                {"grid", "coordinate_transformation_mode"},
                                {"rounding", "nearest_mode"}},
                               parse_resize_argument,
                               0};
    ac_resize_desc *desc = &result->desc.resize;
    desc->interpolation = AC_INTERPOLATION_BILINEAR;
    unsigned given = 0;
    if (!parse_axes_and_sizes(text, &known, &given, result, error))
        return false;
    desc->axes = result->lists[AXES];
    memcpy(desc->sizes, result->lists[SIZES].at, sizeof desc->sizes);
    return desc->interpolation == AC_INTERPOLATION_NEAREST || !(given >> RESIZE_ROUNDING & 1) ||
           FAIL(error, "only mode=nearest takes a rounding");
}
