/* The two halves of ac_convert_plan(), between which the graph folds views into a conversion. */
#ifndef AC_OPERATORS_CONVERT_H
#define AC_OPERATORS_CONVERT_H

#include "cpu/kernels/engines.h"

/* A descriptor's constant for a term. */
const ac_channel_values *ac_constant_of(const ac_convert_desc *desc, ac_term_name name);

/* The name of that member, such as "input_scale". */
const char *ac_constant_name(ac_term_name name);

/* Each constant has one value, or one for each channel. Gives their axis, or -1 if none has. */
ac_status ac_check_constant_counts(const ac_shape *shape, const ac_convert_desc *desc, int *axis,
                                   ac_error *error);

/* Checks a descriptor against two sound infos of one shape, and fills in its defaults. */
ac_status ac_resolve_conversion(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_convert_desc *desc, ac_conversion *conversion,
                                ac_channel_axis *channels, ac_error *error);

#endif
