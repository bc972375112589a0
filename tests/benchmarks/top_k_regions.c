/* usage: top_k_regions TYPE ORDER OUTPUT N K [TYPE ORDER OUTPUT N K]...
 *
 * Runs each top-k, of one row, as one call in a region of the cost model. ORDER is ascending,
 * descending or constant. OUTPUT is values, i32, i64 or both. */
#include "model/region.h"
#include "support/tensors.h"

#include <arm_compute/top_k.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ac_type type_named(const char *name)
{
    ac_type type = AC_TYPE_F64;
    while (type != AC_TYPE_UNKNOWN && strcmp(ac_type_name(type), name) != 0)
        type--;
    return type;
}

static bool run_case(char *const *words)
{
    const ac_type type = type_named(words[0]);
    const double step = !strcmp(words[1], "ascending") - !strcmp(words[1], "descending");
    const bool has_values = !strcmp(words[2], "values") || !strcmp(words[2], "both");
    const ac_type index_type = !strcmp(words[2], "both") ? AC_TYPE_I64 : type_named(words[2]);
    const ptrdiff_t n = strtol(words[3], NULL, 10);
    const ac_top_k_desc desc = {.axis = -1, .k = strtol(words[4], NULL, 10)};
    test_tensor input = tensor_dense(type, SHAPE(1, n));
    for (ptrdiff_t i = 0; i < n; i++)
        element_store(type, tensor_element(&input, i), 1 + step * (double)i);
    const ac_shape shape = SHAPE(1, desc.k);
    test_tensor values = has_values ? tensor_dense(type, shape) : (test_tensor){0};
    test_tensor indices = index_type ? tensor_dense(index_type, shape) : (test_tensor){0};
    const ac_tensor_info *values_info = values.data ? &values.info : NULL;
    const ac_tensor_info *indices_info = indices.data ? &indices.info : NULL;

    (void)ac_cpu_features(); /* Only a program's first call looks for them. */
    puts("region top-k");
    region_begin();
    const ac_status status = ac_top_k(&input.info, input.data, values_info, values.data,
                                      indices_info, indices.data, &desc, NULL, NULL);
    region_end();
    tensor_free(&input);
    tensor_free(&values);
    tensor_free(&indices);
    return status == AC_OK;
}

int main(int count, char **words)
{
    for (int i = 1; i + 5 <= count; i += 5)
        if (!run_case(words + i))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
