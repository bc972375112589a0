/* From an ac_element, which has a member for each type, to the bits that a tensor stores. */
#ifndef AC_OPERATORS_ELEMENT_H
#define AC_OPERATORS_ELEMENT_H

#include "core/element_bits.h"

#include <arm_compute/fill.h>

/* Whether any member has a bit set. */
bool ac_element_is_set(const ac_element *value);

/* Gives the bits of `value` in a tensor of `type`, unless it sets a member that is not for that
 * type. `name` is the argument's name. */
ac_status ac_encode_element(const ac_element *value, ac_type type, const char *name,
                            ac_element_bits *bits, ac_error *error);

#endif
