/* The first half of ac_resize_plan(), after which the graph folds views and a conversion in. */
#ifndef AC_OPERATORS_RESIZE_H
#define AC_OPERATORS_RESIZE_H

#include "core/resampling.h"

/* Checks a descriptor against a sound shape, and gives the result's shape. */
ac_status ac_resolve_resampling(const ac_shape *input, const ac_resize_desc *desc,
                                ac_resampling *resampling, ac_shape *shape, ac_error *error);

/* Checks that a sound descriptor can resize elements of `type`. */
ac_status ac_check_resize_type(ac_type type, const ac_resize_desc *desc, ac_error *error);

#endif
