#include "all_names.h"

#include <stdio.h>
#include <stdlib.h>

const float matrix[6] = {0, 1, 2, 3, 4, 5};

bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

void expect(bool condition, const char *text, const char *file, int line)
{
    if (!condition) {
        fprintf(stderr, "%s:%d: no longer true: %s\n", file, line, text);
        exit(EXIT_FAILURE);
    }
}

ac_tensor_info matrix_info(void)
{
    ac_tensor_info info;
    EXPECT_OK(ac_tensor_info_dense(AC_TYPE_F32, &(ac_shape){2, {2, 3}}, &info, NULL));
    return info;
}

int main(void)
{
    use_core();
    use_windows();
    use_operators();
    use_graph();
    use_builder();
    use_adapters();
    use_helpers();
    use_conversions();
    use_arithmetic();
    use_resize();
    use_images();
    use_rowwise();
    use_own_kernels();
    use_placement();
    use_reductions();
    return 0;
}
