/* The two halves of ac_convert_plan(), between which the graph folds views into a conversion. */
#ifndef AC_OPERATORS_CONVERT_H
#define AC_OPERATORS_CONVERT_H

#include "cpu/kernels/engines.h"

/* What a descriptor gives for a parameter. */
static inline const ac_channel_values *ac_given_values(const ac_convert_desc *desc,
                                                       ac_parameter_name name)
{
    static const uint16_t members[AC_PARAMETERS] = {
        offsetof(ac_convert_desc, input_scale),  offsetof(ac_convert_desc, input_zero_point),
        offsetof(ac_convert_desc, offset),       offsetof(ac_convert_desc, scale),
        offsetof(ac_convert_desc, output_scale), offsetof(ac_convert_desc, output_zero_point)};
    return (const void *)((const char *)desc + members[name]);
}

/* Each parameter has one value, or one for each channel. Gives their axis, or -1 if none has. */
ac_status ac_check_parameter_counts(const ac_shape *shape, const ac_convert_desc *desc, int *axis,
                                    ac_error *error);

/* Checks a descriptor against two sound infos of one shape, and fills in its defaults. Gives the
 * axis along which the conversion varies, or -1. */
ac_status ac_resolve_conversion(const ac_tensor_info *input_info, const ac_tensor_info *output_info,
                                const ac_convert_desc *desc, ac_conversion *conversion, int *axis,
                                ac_error *error);

#endif
