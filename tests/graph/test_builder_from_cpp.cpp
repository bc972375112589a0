// The builder and its macros in C++11.
#include <arm_compute/ac.h>

#include <cmath>
#include <cstdio>
#include <vector>

static_assert(AC_SHAPE().rank == 0 && AC_AXES().count == 0, "an empty list has no entry");
static_assert(AC_AXES(1, -1).count == 2 && AC_AXES(1, -1).at[1] == -1, "a list is counted");

int main()
{
    const std::vector<float> left = {-INFINITY, 2, 3};
    const std::vector<float> right = {0, -2, -2};
    ac_compiled_graph *compiled = nullptr;
    ac_error error;

    ac_builder b = ac_build_start(nullptr);
    ac_layer *x = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(1, left.size())));
    ac_layer *y = ac_build_input(&b, ac_dense(AC_TYPE_F32, AC_SHAPE(1, right.size())));
    ac_build_output(&b, ac_build_softmax(&b, ac_build_add(&b, x, y), -1));
    const ac_status built = ac_build_finish(&b, &compiled, &error);

    float result[3] = {};
    const void *inputs[] = {left.data(), right.data()};
    void *outputs[] = {result};
    if (built || ac_compiled_graph_run(compiled, inputs, outputs, nullptr, 0, nullptr, &error))
        std::puts(error.message);
    ac_compiled_graph_destroy(compiled);
    return result[0] == 0 && std::fabs(result[1] - 0.268941F) < 1e-5F &&
                   std::fabs(result[2] - 0.731059F) < 1e-5F
               ? 0
               : 1;
}
