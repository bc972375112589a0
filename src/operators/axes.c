#include "operators/axes.h"

ac_status ac_resolve_axis(int64_t given, int rank, const char *name, int *axis, ac_error *error)
{
    return ac_take_axis(given, rank, AC_ALLOW_REPEATS, name, &(uint32_t){0}, axis, error);
}

ac_status ac_axis_set(const ac_axes *axes, int rank, ac_repeats repeats, const char *name,
                      uint32_t *set, ac_error *error)
{
    AC_TRY(ac_check_axis_count(axes, name, error));
    *set = 0;
    for (int i = 0; i < axes->count; i++) {
        int axis;
        AC_TRY(ac_take_axis(axes->at[i], rank, repeats, name, set, &axis, error));
    }
    return AC_OK;
}
