/* A conversion with nothing left to look up: its types, and the six *parameters* of
 *
 *     real = (x - input_zero_point) x input_scale
 *     y    = (real - offset) x scale / output_scale + output_zero_point
 *
 * It knows nothing of shapes, so the graph can carry one through views. */
#ifndef AC_CORE_CONVERSION_H
#define AC_CORE_CONVERSION_H

#include <arm_compute/convert.h>

/* In the order of a descriptor's members, and so of a run's tables. */
typedef enum ac_parameter_name {
    AC_INPUT_SCALE,
    AC_INPUT_ZERO_POINT,
    AC_OFFSET,
    AC_SCALE,
    AC_OUTPUT_SCALE,
    AC_OUTPUT_ZERO_POINT,
    AC_PARAMETERS
} ac_parameter_name;

typedef struct ac_parameter {
    /* The listed values, of which the last is repeated to the end. For a table all are the neutral
     * value, so that planning can go by the other parameters. */
    double at[AC_MAX_LISTED_CHANNELS];
    uint8_t table; /* An ac_type; unknown if the values are listed. */
    bool varies;   /* From channel to channel. */
} ac_parameter;

typedef struct ac_conversion {
    ac_type from, to;
    bool toward_zero, wrap;
    bool varies; /* Whether any parameter does. */
    uint8_t table_count;
    ptrdiff_t channels; /* How many values a parameter has if it varies. */
    ac_parameter parameters[AC_PARAMETERS];
} ac_conversion;

/* One channel's parameters, combined: y = (x - offset) x scale + zero_point. */
typedef struct ac_coefficients {
    double offset, scale, zero_point;
} ac_coefficients;

static inline ac_coefficients ac_coefficients_of(const double *values)
{
    ac_coefficients affine = {values[AC_INPUT_ZERO_POINT],
                              values[AC_INPUT_SCALE] * values[AC_SCALE],
                              values[AC_OUTPUT_ZERO_POINT]};
    /* A run combines each channel of its tables, and seldom needs these divisions. */
    if (values[AC_OFFSET] != 0)
        affine.offset += values[AC_OFFSET] / values[AC_INPUT_SCALE];
    if (values[AC_OUTPUT_SCALE] != 1)
        affine.scale /= values[AC_OUTPUT_SCALE];
    return affine;
}

/* Combines the listed parameters of one channel. A table counts as neutral. */
ac_coefficients ac_listed_coefficients(const ac_conversion *conversion, int channel);

/* The name of a parameter's member in a descriptor, such as "input_scale". */
const char *ac_name_of_parameter(ac_parameter_name name);

static inline bool ac_is_scale(ac_parameter_name name)
{
    return name == AC_INPUT_SCALE || name == AC_SCALE || name == AC_OUTPUT_SCALE;
}

/* The parameter that is `value` in every channel. */
ac_parameter ac_uniform_parameter(double value);

/* Whether a parameter changes nothing, in any channel of any run. */
bool ac_is_neutral(const ac_conversion *conversion, ac_parameter_name name);

/* The channels whose listed parameters may differ. */
static inline int ac_listed_channels(const ac_conversion *conversion)
{
    return conversion->varies ? AC_MAX_LISTED_CHANNELS : 1;
}

/* The conversion between two tensors' types that keeps what their elements stand for. */
ac_conversion ac_requantization(const ac_tensor_info *input, const ac_tensor_info *output);

/* Whether every value is kept, as it is between two tensors of one quantization. */
bool ac_has_no_arithmetic(const ac_conversion *conversion);

/* Whether every bit is kept. */
bool ac_is_copy(const ac_conversion *conversion);

/* Whether a conversion is a widening cast, or dequantizes i8, u8 or i16 to f32, and so keeps the
 * order of any two elements that differ. */
bool ac_is_strictly_rising(const ac_conversion *conversion);

/* Whether its arithmetic is in f32, and not in f64. That follows from the types and the listed
 * parameters alone, and never from the backend. */
bool ac_computes_in_f32(const ac_conversion *conversion);

/* Checks the value that a parameter has in one channel, whether it is listed or in a table. */
ac_status ac_check_parameter(const ac_conversion *conversion, ac_parameter_name name,
                             ptrdiff_t channel, double value, ac_error *error);

/* Checks that the sound `values` of one channel come to constants that the arithmetic can hold. */
ac_status ac_check_channel(const ac_conversion *conversion, bool in_f32, ptrdiff_t channel,
                           const double *values, ac_error *error);

#endif
