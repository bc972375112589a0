/* A conversion with nothing left to look up: its types, and the terms of
 *
 *     real = (x - input_zero_point) x input_scale
 *     y    = (real - offset) x scale / output_scale + output_zero_point
 *
 * It knows nothing of shapes, so the graph can carry one through views, and merge two. */
#ifndef AC_CORE_CONVERSION_H
#define AC_CORE_CONVERSION_H

#include <arm_compute/convert.h>

/* In the order of a descriptor's members, and so of a run's tables. */
typedef enum ac_term_name {
    AC_INPUT_SCALE,
    AC_INPUT_ZERO_POINT,
    AC_OFFSET,
    AC_SCALE,
    AC_OUTPUT_SCALE,
    AC_OUTPUT_ZERO_POINT,
    AC_TERMS
} ac_term_name;

typedef struct ac_term {
    /* One value is repeated in all, as the last of a short list is. For a table they are the term's
     * default, so that planning can go by the other terms. */
    float at[AC_MAX_LISTED_CHANNELS];
    uint8_t table; /* An ac_type; unknown if the values are listed. */
    bool varies;   /* From channel to channel. */
} ac_term;

typedef struct ac_conversion {
    ac_type from, to;
    bool toward_zero, wrap;
    ac_term terms[AC_TERMS];
} ac_conversion;

/* One channel's terms, folded: y = (x - offset) x scale + zero_point. */
typedef struct ac_folded_terms {
    double offset, scale, zero_point;
} ac_folded_terms;

static inline ac_folded_terms ac_fold_terms(const double *terms)
{
    ac_folded_terms folded = {terms[AC_INPUT_ZERO_POINT], terms[AC_INPUT_SCALE] * terms[AC_SCALE],
                              terms[AC_OUTPUT_ZERO_POINT]};
    /* A run folds each channel of its tables, and seldom needs these divisions. */
    if (terms[AC_OFFSET] != 0)
        folded.offset += terms[AC_OFFSET] / terms[AC_INPUT_SCALE];
    if (terms[AC_OUTPUT_SCALE] != 1)
        folded.scale /= terms[AC_OUTPUT_SCALE];
    return folded;
}

ac_folded_terms ac_fold_listed_terms(const ac_conversion *conversion, int channel);

/* The value with which a term changes nothing. */
static inline float ac_neutral_value(ac_term_name name)
{
    return name == AC_INPUT_SCALE || name == AC_SCALE || name == AC_OUTPUT_SCALE ? 1 : 0;
}

/* Whether a term has that value in every channel of every run. */
bool ac_is_neutral(const ac_conversion *conversion, ac_term_name name);

bool ac_conversion_varies(const ac_conversion *conversion);

size_t ac_table_count(const ac_conversion *conversion);

/* The channels whose listed terms may differ. */
static inline int ac_listed_channels(const ac_conversion *conversion)
{
    return ac_conversion_varies(conversion) ? AC_MAX_LISTED_CHANNELS : 1;
}

/* The term that is `value` in every channel. */
ac_term ac_uniform_term(float value);

/* The conversion between two tensors' types that keeps what their elements stand for. */
ac_conversion ac_requantization(const ac_tensor_info *input, const ac_tensor_info *output);

/* Whether every value is kept, as it is between two tensors of one quantization. */
bool ac_has_no_arithmetic(const ac_conversion *conversion);

/* Whether it also keeps every bit. */
bool ac_is_copy(const ac_conversion *conversion);

/* Whether it is a widening cast, or dequantizes i8, u8 or i16 to f32, and so keeps the order of
 * any two elements that differ. If so, it gives the quantization that the input then has. */
bool ac_only_decodes(const ac_conversion *conversion, ac_quantization *quantization);

/* Finds one conversion that does both, within the bound of each. It takes the tables of `first`,
 * and those of the output's terms of `second`. False if there is none. Where both vary, they must
 * have the same channels. */
bool ac_merge_conversions(const ac_conversion *first, const ac_conversion *second,
                          ac_conversion *merged);

/* Whether a number is 0, or so far inside the range of f32 that kernels can scale it further. */
static inline bool ac_is_moderate(double value)
{
    const double magnitude = __builtin_fabs(value);
    return value == 0 || (magnitude >= 0x1p-100 && magnitude <= 0x1p100);
}

#endif
