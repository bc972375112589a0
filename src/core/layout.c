#include <arm_compute/layout.h>

#include "core/arithmetic.h"
#include "core/error.h"

#include <arm_compute/shape.h>

#include <string.h>

/* A layout's name is its definition: each letter stands at its axis. */
static const char layout_names[][6] = {
    [AC_LAYOUT_NCHW] = "NCHW",
    [AC_LAYOUT_NHWC] = "NHWC",
    [AC_LAYOUT_NCDHW] = "NCDHW",
    [AC_LAYOUT_NDHWC] = "NDHWC",
};

/* Both in the order of ac_dimension. */
static const char dimension_letters[] = "NCDHW";
static const char dimension_names[][8] = {"batch", "channel", "depth", "height", "width"};

static ac_status check_layout(ac_layout layout, ac_error *error)
{
    if (layout == AC_LAYOUT_NONE)
        return AC_FAIL(error, AC_ERROR_INVALID, "layout is AC_LAYOUT_NONE, which names no axis");
    if ((size_t)layout >= AC_COUNT_OF(layout_names))
        return AC_FAIL(error, AC_ERROR_INVALID, "layout %d is not an ac_layout", (int)layout);
    return AC_OK;
}

ac_status ac_layout_axis(ac_layout layout, ac_dimension dimension, int *axis, ac_error *error)
{
    AC_REQUIRE(axis, error);
    AC_TRY(check_layout(layout, error));
    if ((size_t)dimension >= AC_COUNT_OF(dimension_names))
        return AC_FAIL(error, AC_ERROR_INVALID, "dimension %d is not an ac_dimension",
                       (int)dimension);
    const char *name = layout_names[layout];
    const char *letter = strchr(name, dimension_letters[dimension]);
    if (!letter)
        return AC_FAIL(error, AC_ERROR_INVALID, "layout %s has no %s", name,
                       dimension_names[dimension]);
    *axis = (int)(letter - name);
    return AC_OK;
}

ac_status ac_layout_dimension(ac_layout layout, int axis, ac_dimension *dimension, ac_error *error)
{
    AC_REQUIRE(dimension, error);
    AC_TRY(check_layout(layout, error));
    const char *name = layout_names[layout];
    const int rank = (int)strlen(name);
    if (axis < -rank || axis >= rank)
        return AC_FAIL(error, AC_ERROR_INVALID, "axis %d is out of range for layout %s", axis,
                       name);
    const char letter = name[ac_wrap_around(axis, rank)];
    *dimension = (ac_dimension)(strchr(dimension_letters, letter) - dimension_letters);
    return AC_OK;
}
