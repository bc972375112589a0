#include "cpu/kernels/convert/constants.h"

#include "cpu/portable/element.h"

ac_affine ac_affine_of(const ac_folded_terms *folded, const ac_convert_args *args)
{
    /* From bytes to bytes, a scale such as 0.05f / 0.04f would round to exactly 1.25, and make ties
     * that the true quotient lacks. Ties to even lie on no straight line, and so cost more. */
    const double scale = folded->scale / args->gain;
    const bool are_bytes = ac_width_of(args->from) == 1 && ac_width_of(args->to) == 1;
    return (ac_affine){(float)folded->offset, are_bytes ? ac_rounded_to_odd(scale) : (float)scale,
                       (float)folded->zero_point};
}

ac_constants ac_constants_of(const ac_convert_choice *choice, const void *const *tables,
                             ptrdiff_t channel)
{
    if (!choice->has_tables)
        return choice->listed[channel];
    double values[AC_TERMS];
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        const ac_term *term = &choice->terms[name];
        const ptrdiff_t index = term->varies ? channel : 0;
        values[name] =
            term->table ? ac_element_value(term->table, tables[name], index) : term->at[index];
    }
    const ac_folded_terms folded = ac_fold_terms(values);
    return (ac_constants){.affine = ac_affine_of(&folded, &choice->args)};
}
