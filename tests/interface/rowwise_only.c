/* A program that only takes a softmax. Linked statically, it must hold no conversion, no reduction
 * and no unary function. */
#include <arm_compute/rowwise.h>

int main(void)
{
    float row[] = {3, 3};
    const ac_rowwise_desc softmax = {.function = AC_ROWWISE_SOFTMAX, .axes = {1, {0}}};
    ac_tensor_info info;

    return ac_tensor_info_dense(AC_TYPE_F32, &(ac_shape){1, {2}}, &info, NULL) ||
           ac_rowwise(&info, row, NULL, NULL, NULL, NULL, &info, row, &softmax, NULL, NULL) ||
           row[0] != 0.5F;
}
