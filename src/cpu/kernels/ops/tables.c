/* A conversion's tables are inputs of a run. Each run checks their pointers and their values before
 * it writes anything, as planning checks the values that a descriptor lists. */
#include "core/error.h"
#include "cpu/kernels/ops/plan.h"
#include "cpu/portable/element.h"

#include <inttypes.h>

typedef struct AC_MAY_ALIAS table_check {
    ac_link next;
    bool in_f32;
    bool listed_are_ordinary;
    int first_input;
    ac_conversion conversion;
} table_check;

_Static_assert(sizeof(table_check) <= AC_MAX_OP_BYTES, "plans reserve that much for it");

static ptrdiff_t length_of(const ac_conversion *conversion, ac_parameter_name name)
{
    return conversion->parameters[name].varies ? conversion->channels : 1;
}

static ac_status check_pointers(const ac_plan_head *head, const void *const *inputs,
                                const void *output, ac_error *error)
{
    for (const ac_link *link = &head->table_checks; ac_is_linked(link);) {
        const table_check *check = ac_follow(link);
        size_t index = (size_t)check->first_input;
        for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
            const size_t width = (size_t)ac_width_of(check->conversion.parameters[name].table);
            const ac_footprint table = {0, (size_t)length_of(&check->conversion, name) * width,
                                        width - 1};
            if (width > 0)
                AC_TRY(ac_check_input(&table, inputs, index++, &head->writes, output, error));
        }
        link = &check->next;
    }
    return AC_OK;
}

/* Values from 2^-32 up to 2^32 come to constants that suit f32, however they are combined. */
static inline bool is_ordinary(ac_parameter_name name, double value)
{
    const double magnitude = __builtin_fabs(value);
    return magnitude < 0x1p32 && (magnitude >= 0x1p-32 || !ac_is_scale(name));
}

enum { AT_ONCE = 4 * AC_VECTOR_BYTES / sizeof(float) };

typedef uint32_t words __attribute__((vector_size(AC_VECTOR_BYTES), aligned(4), may_alias));

/* Floats ascend with their bits, and the 64 ordinary exponents span 2^29 of them. So the top three
 * bits of the result are 0 if the values are ordinary and positive. An offset may also be tiny. */
AC_INLINE words excess_of(bool is_offset, const float *values)
{
    words excess = {0};
    AC_UNROLL
    for (const words *bits = (const words *)values; bits != (const words *)(values + AT_ONCE);
         bits++)
        excess |= is_offset ? (words)((*bits & INT32_MAX) >= ac_bits_of(0x1p32F))
                            : (words)(*bits - ac_bits_of(0x1p-32F));
    return excess;
}

/* Whether a table of AT_ONCE f32 or more has only ordinary values, with signs that are allowed. */
AC_INLINE bool are_ordinary_f32(bool is_offset, bool is_signed, const float *table,
                                ptrdiff_t length)
{
    const float *last = table + length - AT_ONCE;
    words excess = excess_of(is_offset, last);
    for (; table < last; table += AT_ONCE)
        excess |= excess_of(is_offset, table);
    const uint32_t all = excess[0] | excess[1] | excess[2] | excess[3];
    return (is_signed ? all & INT32_MAX : all) >> 29 == 0;
}

/* Parameters are taken as f64, which lacks most integers beyond 2^53. */
static ac_status check_exact(ac_parameter_name name, ac_type type, const uint8_t *table,
                             ptrdiff_t channel, ac_error *error)
{
    uint64_t bits;
    memcpy(&bits, table + sizeof bits * (size_t)channel, sizeof bits);
    const bool is_negative = type == AC_TYPE_I64 && (int64_t)bits < 0;
    const uint64_t magnitude = is_negative ? 0 - bits : bits;
    if (magnitude == 0 || magnitude >> __builtin_ctzll(magnitude) >> 53 == 0)
        return AC_OK;
    return AC_FAIL(error, AC_ERROR_UNSUPPORTED, "%s[%td] is %s%" PRIu64 ", which f64 cannot hold",
                   ac_name_of_parameter(name), channel, is_negative ? "-" : "", magnitude);
}

/* Checks each value of a table, and clears `*ordinary` if any is not. */
static ac_status check_table(const ac_conversion *conversion, ac_parameter_name name,
                             const void *table, bool *ordinary, ac_error *error)
{
    const ac_type type = conversion->parameters[name].table;
    const ptrdiff_t length = length_of(conversion, name);
    const bool is_zero_point = name == AC_INPUT_ZERO_POINT || name == AC_OUTPUT_ZERO_POINT;
    const ac_type side = name < AC_OFFSET ? conversion->from : conversion->to;
    if (is_zero_point && type == side && ac_width_of(type) <= 4)
        return AC_OK;
    if (!is_zero_point && type == AC_TYPE_F32 && length >= AT_ONCE &&
        (name == AC_OFFSET ? are_ordinary_f32(true, true, table, length)
                           : are_ordinary_f32(false, name == AC_SCALE, table, length)))
        return AC_OK;
    for (ptrdiff_t c = 0; c < length; c++) {
        const double value = ac_element_value(type, table, c);
        if (type == AC_TYPE_I64 || type == AC_TYPE_U64)
            AC_TRY(check_exact(name, type, table, c, error));
        AC_TRY(ac_check_parameter(conversion, name, c, value, error));
        *ordinary &= is_ordinary(name, value);
    }
    return AC_OK;
}

static ac_status check_conversion(const table_check *check, const void *const *inputs,
                                  ac_error *error)
{
    const ac_conversion *conversion = &check->conversion;
    const void *tables[AC_PARAMETERS];
    bool ordinary = check->listed_are_ordinary;
    inputs += check->first_input;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
        tables[name] = conversion->parameters[name].table ? *inputs++ : NULL;
        if (conversion->parameters[name].table)
            AC_TRY(check_table(conversion, name, tables[name], &ordinary, error));
    }
    for (ptrdiff_t c = 0; !ordinary && c < conversion->channels; c++) {
        double values[AC_PARAMETERS];
        for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
            const ac_parameter *parameter = &conversion->parameters[name];
            const ptrdiff_t index = parameter->varies ? c : 0;
            values[name] = parameter->table
                               ? ac_element_value(parameter->table, tables[name], index)
                               : parameter->at[index];
        }
        AC_TRY(ac_check_channel(conversion, check->in_f32, c, values, error));
    }
    return AC_OK;
}

static ac_status check_values(const ac_plan_head *head, const void *const *inputs, ac_error *error)
{
    for (const ac_link *link = &head->table_checks; ac_is_linked(link);) {
        const table_check *check = ac_follow(link);
        AC_TRY(check_conversion(check, inputs, error));
        link = &check->next;
    }
    return AC_OK;
}

void ac_add_table_checks(ac_plan_head *head, ac_op_chain chain)
{
    for (const ac_op_step *step = chain.at; step != chain.at + chain.count; step++) {
        if (step->desc->table_count == 0)
            continue;
        const ac_conversion *conversion = &step->desc->conversion;
        ac_link *link = &head->table_checks;
        while (head->check_values && ac_is_linked(link))
            link = &((table_check *)((uint8_t *)link + link->distance))->next;
        table_check *check = ac_add_record(head, link, sizeof *check);
        *check = (table_check){.in_f32 = step->desc->is_in_f32,
                               .listed_are_ordinary = true,
                               .first_input = step->first_table,
                               .conversion = *conversion};
        for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
            for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
                check->listed_are_ordinary &= is_ordinary(name, conversion->parameters[name].at[c]);
        head->further_inputs += (size_t)step->desc->table_count;
        head->check_inputs = check_pointers;
        head->check_values = check_values;
    }
}
