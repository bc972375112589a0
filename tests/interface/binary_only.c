/* A program of binary arithmetic. Linked statically, it must hold no unary function, select or
 * conversion. */
#include <arm_compute/arithmetic.h>

int main(void)
{
    int32_t x[] = {1, 2, 6};
    const ac_binary_desc product = {.function = AC_BINARY_MUL};
    ac_tensor_info info;
    if (ac_tensor_info_dense(AC_TYPE_I32, &(ac_shape){1, {3}}, &info, NULL))
        return 1;
    return ac_binary(&info, x, &info, x, &info, x, &product, NULL, NULL) || x[2] != 36;
}
