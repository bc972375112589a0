/* The smallest user of the library. Linked statically, it must hold no mean or graph code. */
#include <arm_compute/permute.h>

#include <string.h>

int main(void)
{
    const char input[] = "RGBrgb";
    char output[sizeof input] = "";
    const ac_permute_desc transpose = {.order = {2, {1, 0}}};
    ac_tensor_info input_info, output_info;

    return ac_tensor_info_dense(AC_TYPE_U8, &(ac_shape){2, {2, 3}}, &input_info, NULL) ||
           ac_permute_infer(&input_info, &transpose, &output_info, NULL) ||
           ac_permute(&input_info, input, &output_info, output, &transpose, NULL, NULL) ||
           strcmp(output, "RrGgBb") != 0;
}
