#include "support/user_function.h"

#include "support/oracle_placement.h"
#include "support/random_tensors.h"

#include <math.h>
#include <stdlib.h>

int user_function_inputs(const ac_map_desc *desc)
{
    return 1 + (desc->input_types[1] != 0) + (desc->input_types[2] != 0);
}

static void check_run(uintptr_t input, size_t width, uintptr_t output, size_t bytes, size_t count)
{
    if (count == 0 || input % width != 0 ||
        (input < output + bytes && output < input + count * width))
        abort();
}

/* Folding may change which NaN an input is. */
static uint32_t hash_of(ac_type type, const unsigned char *element, uint32_t hash)
{
    const bool is_nan = element_is_float(type) && isnan(element_load(type, element));
    for (size_t i = 0; i < element_size(type) && !is_nan; i++)
        hash = (hash ^ element[i]) * 16777619U;
    return hash;
}

static void hash_elements(void *context, const void *const *inputs, void *output, size_t count)
{
    const ac_map_desc *desc = context;
    const size_t width = element_size(desc->type);
    for (int k = 0; k < user_function_inputs(desc); k++)
        check_run((uintptr_t)inputs[k], element_size(desc->input_types[k]), (uintptr_t)output,
                  count * width, count);
    if ((uintptr_t)output % width != 0)
        abort();
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = 2166136261U;
        for (int k = 0; k < user_function_inputs(desc); k++) {
            const ac_type type = desc->input_types[k];
            hash = hash_of(type, (const unsigned char *)inputs[k] + i * element_size(type), hash);
        }
        element_store(desc->type, (unsigned char *)output + i * width,
                      (hash >> 8) % (desc->type == AC_TYPE_BOOL ? 2 : 101));
    }
}

void random_user_function(test_random *random, ac_type type, ac_map_desc *desc)
{
    *desc = (ac_map_desc){hash_elements, {type}, .context = desc};
    desc->type = random_one_in(random, 2) ? type : random_type(random);
    for (int k = 1, count = 1 + random_below(random, AC_MAX_MAP_INPUTS); k < count; k++)
        desc->input_types[k] = random_one_in(random, 2) ? type : random_type(random);
}

test_tensor oracle_user_function(const ac_map_desc *desc, const test_tensor *inputs,
                                 const ac_shape *shape)
{
    const int count = user_function_inputs(desc);
    test_tensor whole[AC_MAX_MAP_INPUTS];
    for (int k = 0; k < count; k++)
        whole[k] = oracle_broadcast(&inputs[k], &(ac_broadcast_desc){.shape = *shape});
    const test_tensor result = tensor_dense(desc->type, *shape);
    for (ptrdiff_t i = 0, end = shape_count(shape); i < end; i++) {
        const void *elements[AC_MAX_MAP_INPUTS] = {0};
        for (int k = 0; k < count; k++)
            elements[k] = (char *)whole[k].data + (size_t)i * element_size(desc->input_types[k]);
        desc->function(desc->context, elements,
                       (char *)result.data + (size_t)i * element_size(desc->type), 1);
    }
    for (int k = 0; k < count; k++)
        tensor_free(&whole[k]);
    return result;
}
