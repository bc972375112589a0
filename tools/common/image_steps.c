#include "common/image_steps.h"

#include "common/arguments.h"
#include "common/keys.h"
#include "common/numbers.h"

#include <string.h>

/* Takes "709", "bt709", "BT.709", "ITU-R BT.709" or "Rec. 709", or one of FFmpeg's names. */
static bool scan_standard(scanner *text, ac_yuv_matrix *matrix)
{
    static const spelling standards[] = {{"601", AC_YUV_BT601},       {"470bg", AC_YUV_BT601},
                                         {"smpte170m", AC_YUV_BT601}, {"709", AC_YUV_BT709},
                                         {"2020", AC_YUV_BT2020},     {"2020nc", AC_YUV_BT2020}};
    (void)scan_symbol(text, "itu-r");
    if (scan_symbol(text, "bt") || scan_symbol(text, "rec"))
        (void)(scan_symbol(text, ".") || scan_symbol(text, "-") || scan_symbol(text, "_"));
    const int found = scan_spelling(text, standards, COUNT_OF(standards));
    *matrix = (ac_yuv_matrix)found;
    return found >= 0;
}

static bool parse_standard(scanner *text, ac_yuv_matrix *matrix, ac_error *error)
{
    scanner rest = *text;
    scanner quoted;
    if (scan_string(&rest, &quoted) ? !scan_standard(&quoted, matrix) || !scan_end(&quoted)
                                    : !scan_standard(&rest, matrix))
        return expected("bt601, bt709 or bt2020", text, error);
    *text = rest;
    return true;
}

enum { YUV_MATRIX, YUV_RANGE, YUV_FULL_RANGE };

static bool parse_yuv_argument(scanner *text, int key, step *result, ac_error *error)
{
    static const spelling ranges[] = {{"limited", false}, {"video", false},  {"tv", false},
                                      {"mpeg", false},    {"studio", false}, {"narrow", false},
                                      {"full", true},     {"pc", true},      {"jpeg", true}};
    ac_yuv_desc *desc = &result->desc.yuv_to_rgb;
    if (key == YUV_MATRIX)
        return parse_standard(text, &desc->matrix, error);
    if (key == YUV_FULL_RANGE)
        return parse_flag(text, &desc->full_range, error);
    const int is_full = scan_spelling(text, ranges, COUNT_OF(ranges));
    desc->full_range = is_full > 0;
    return is_full >= 0 || expected("limited or full", text, error);
}

static bool parse_chroma(scanner *text, const name_table *names, step *result, ac_error *error)
{
    for (int plane = 0; plane < 2; plane++, (void)scan_symbol(text, ",")) {
        tensor_ref tensor;
        (void)scan_key(text, plane == 0 ? "u" : "v", NULL);
        scanner rest = *text;
        if (!scan_tensor(&rest, names, &tensor) || scan_symbol(&rest, "="))
            return expected("the tensors of U and then V, as in 'yuv_to_rgb x1,x2',", text, error);
        *text = rest;
        if (!step_add_source(result, tensor, error))
            return false;
    }
    scanner rest = *text;
    return !scan_tensor(&rest, names, &(tensor_ref){REF_INPUT, 0}) ||
           !(at_close(rest) || scan_name(&rest, &(scanner){0}) || scan_symbol(&rest, ",")) ||
           FAIL(error, "Y is the chain's tensor, so name only U and V, as in 'x | yuv_to_rgb u,v'");
}

/* The brackets may hold all the arguments, or only the planes. */
bool parse_yuv_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    static const keys known = {"matrix= or range=",
                               {{"matrix", "colorspace"}, {"range", "color_range"}, {"full_range"}},
                               parse_yuv_argument,
                               1U << YUV_FULL_RANGE};
    unsigned given = 0;
    const char *bracket = open_bracket(text);
    return parse_chroma(text, names, result, error) &&
           parse_keys_to_end(text, bracket, &known, &given, result, error) &&
           (!has_both_keys(given, YUV_RANGE, YUV_FULL_RANGE) ||
            FAIL(error, "range is given twice"));
}

/* Reads "1,0,5,0,1,7", which may be in brackets, or "[[1, 0, 5], [0, 1, 7]]". */
static bool parse_coefficients(scanner *text, ac_affine *matrix, ac_error *error)
{
    float numbers[6];
    int count;
    scanner rows = *text;
    const char *bracket = open_bracket(&rows);
    bool has_shape;
    if (bracket && at_bracket(rows)) {
        *text = rows;
        int second_count;
        if (!parse_floats(text, numbers, 3, &count, error))
            return false;
        (void)scan_symbol(text, ",");
        if (!parse_floats(text, numbers + 3, 3, &second_count, error))
            return false;
        (void)scan_symbol(text, ",");
        has_shape = count == 3 && second_count == 3 && scan_symbol(text, bracket);
    } else {
        if (!parse_floats(text, numbers, 6, &count, error))
            return false;
        has_shape = count == 6;
    }
    if (!has_shape)
        return FAIL(error, "matrix= takes 2 rows of 3 numbers, as in (1,0,5,0,1,7), or the name "
                           "of a tensor of those");
    memcpy(matrix->at, numbers, sizeof numbers);
    return true;
}

static bool parse_matrix(scanner *text, const name_table *names, step *result, ac_error *error)
{
    tensor_ref matrices;
    result->desc.warp.takes_matrices = scan_tensor(text, names, &matrices);
    return result->desc.warp.takes_matrices
               ? step_add_source(result, matrices, error)
               : parse_coefficients(text, &result->desc.warp.matrix, error);
}

enum { WARP_AXES, WARP_SIZES, WARP_MATRIX, WARP_MODE, WARP_BORDER, WARP_VALUE };

static bool parse_warp_argument(scanner *text, int key, step *result, ac_error *error)
{
    static const spelling modes[] = {{"nearest", AC_INTERPOLATION_NEAREST},
                                     {"linear", AC_INTERPOLATION_BILINEAR},
                                     {"bilinear", AC_INTERPOLATION_BILINEAR}};
    static const spelling borders[] = {
        {"constant", false}, {"edge", true}, {"replicate", true}, {"clamp", true}};
    ac_warp_desc *desc = &result->desc.warp;
    int choice;
    switch (key) {
    case WARP_MODE:
        choice = scan_spelling(text, modes, COUNT_OF(modes));
        desc->interpolation = (ac_interpolation)choice;
        return choice >= 0 || expected("linear or nearest", text, error);
    case WARP_BORDER:
        choice = scan_spelling(text, borders, COUNT_OF(borders));
        desc->repeats_edge = choice > 0;
        return choice >= 0 || expected("constant or edge", text, error);
    case WARP_VALUE: return parse_float(text, &desc->value, error);
    default:
        return parse_list(text, &result->lists[key], error) &&
               (result->lists[key].count == 2 ||
                FAIL(error, "%s= takes two numbers: for the rows and for the columns",
                     key == WARP_AXES ? "axis" : "size"));
    }
}

bool parse_warp_step(scanner *text, const name_table *names, step *result, ac_error *error)
{
    static const keys known = {"matrix=, size=, mode=, border=, value= or axis=",
                               {{"axis", "axes"},
                                {"size", "sizes"},
                                {"matrix", "matrices"},
                                {"mode", "interpolation"},
                                {"border", "border_mode"},
                                {"value", "border_value", "fill"}},
                               NULL,
                               0};
    ac_warp_desc *desc = &result->desc.warp;
    desc->interpolation = AC_INTERPOLATION_BILINEAR;
    unsigned given = 0;
    const char *bracket = open_bracket(text);
    for (int key; !at_close(*text); (void)scan_symbol(text, ","))
        if (!parse_key(text, &known, &given, &key, error) ||
            !(key == WARP_MATRIX ? parse_matrix(text, names, result, error)
                                 : parse_warp_argument(text, key, result, error)))
            return false;
    if (!close_bracket(text, bracket, error))
        return false;
    if (!has_both_keys(given, WARP_MATRIX, WARP_SIZES))
        return FAIL(error, "give matrix= and size=, as in 'warp matrix=(1,0,5,0,1,7) size=(8,8)'");
    desc->axes = result->lists[WARP_AXES];
    memcpy(desc->sizes, result->lists[WARP_SIZES].at, sizeof desc->sizes);
    return !desc->repeats_edge || !(given >> WARP_VALUE & 1) ||
           FAIL(error, "only border=constant takes a value");
}
