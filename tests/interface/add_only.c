/* A program that only adds. Linked statically, it must hold no other function's kernels. */
#include <arm_compute/arithmetic.h>

int main(void)
{
    float x[] = {1, 2, 6};
    ac_tensor_info info;
    return ac_tensor_info_dense(AC_TYPE_F32, &(ac_shape){1, {3}}, &info, NULL) ||
           ac_add(&info, x, &info, x, &info, x, NULL, NULL) || x[2] != 12;
}
