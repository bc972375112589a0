#include "cpu/kernels/convert/constants.h"

#include "cpu/portable/element.h"

ac_affine ac_affine_of(const ac_folded_terms *folded, const ac_convert_args *args)
{
    /* From bytes to bytes, a scale such as 0.05f / 0.04f would round to exactly 1.25, and make ties
     * that the true quotient lacks. Ties to even lie on no straight line, and so cost more. */
    const double scale = args->gain == 1 ? folded->scale : folded->scale / args->gain;
    const bool are_bytes = ac_width_of(args->from) == 1 && ac_width_of(args->to) == 1;
    return (ac_affine){(float)folded->offset, are_bytes ? ac_rounded_to_odd(scale) : (float)scale,
                       (float)folded->zero_point};
}

static double value_of(const ac_term *term, const void *table, ptrdiff_t channel)
{
    return term->table == AC_TYPE_F32 ? ac_element_value(AC_TYPE_F32, table, channel)
           : term->table              ? ac_element_value(term->table, table, channel)
                                      : term->at[channel];
}

void ac_get_constants(const ac_convert_choice *choice, const void *const *tables, ptrdiff_t first,
                      ptrdiff_t step, ptrdiff_t count, ac_constants *constants)
{
    if (!choice->has_tables) {
        for (ptrdiff_t i = 0; i < count; i++)
            constants[i] = choice->listed[first + i * step];
        return;
    }
    double values[AC_TERMS];
    ac_term_name varying[AC_TERMS];
    int varying_count = 0;
    for (ac_term_name name = 0; name < AC_TERMS; name++) {
        values[name] = value_of(&choice->terms[name], tables[name], 0);
        if (choice->terms[name].varies)
            varying[varying_count++] = name;
    }
    const ac_convert_args args = choice->args;
    for (ptrdiff_t i = 0; i < count; i++) {
        for (int v = 0; v < varying_count; v++)
            values[varying[v]] =
                value_of(&choice->terms[varying[v]], tables[varying[v]], first + i * step);
        const ac_folded_terms folded = ac_fold_terms(values);
        constants[i].affine = ac_affine_of(&folded, &args);
    }
}
