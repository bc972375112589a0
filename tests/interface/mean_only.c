/* A program that only takes a mean. Linked statically, it must hold no other reduction. */
#include <arm_compute/mean.h>

int main(void)
{
    const float input[] = {1, 2, 6};
    float output = 0;
    const ac_mean_desc everything = {.keep_dims = false};
    ac_tensor_info input_info, output_info;

    return ac_tensor_info_dense(AC_TYPE_F32, &(ac_shape){1, {3}}, &input_info, NULL) ||
           ac_mean_infer(&input_info, &everything, &output_info, NULL) ||
           ac_mean(&input_info, input, &output_info, &output, &everything, NULL, NULL) ||
           output != 3;
}
