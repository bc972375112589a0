// Crops a BGR frame, makes it RGB planes, and averages each plane, as one compiled graph.
#include <arm_compute/ac.h>

#include <array>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

ac_error error;

void check(ac_status status)
{
    if (status != AC_OK)
        throw std::runtime_error(error.message);
}

std::array<ac_layer_desc, 5> describe_layers(const ac_shape &frame)
{
    std::array<ac_layer_desc, 5> layers{};
    const int64_t starts[] = {2, 2, -1}, ends[] = {-2, -2, INT64_MIN}, steps[] = {1, 1, -1};
    layers[0].type = AC_LAYER_INPUT;
    layers[1].type = AC_LAYER_STRIDED_SLICE;
    check(ac_strided_slice_from_onnx(&frame, 3, starts, ends, nullptr, steps,
                                     &layers[1].strided_slice, &error));
    layers[2].type = AC_LAYER_TRANSPOSE;
    layers[2].transpose = {{3, {2, 0, 1}}};
    layers[3].type = AC_LAYER_MEAN;
    layers[3].mean = {{2, {1, 2}}, false, false};
    layers[4].type = AC_LAYER_OUTPUT;
    return layers;
}

auto compile(const ac_tensor_info &frame)
{
    ac_graph *graph = nullptr;
    check(ac_graph_create(nullptr, &graph, &error));
    const std::unique_ptr<ac_graph, void (*)(ac_graph *)> owner(graph, ac_graph_destroy);

    ac_layer *last = nullptr;
    for (const ac_layer_desc &desc : describe_layers(frame.shape)) {
        ac_layer *layer = nullptr;
        check(ac_graph_add_layer(graph, &desc, nullptr, &layer, &error));
        check(last ? ac_layer_connect(last, layer, 0, &error)
                   : ac_layer_declare(layer, &frame, &error));
        last = layer;
    }
    ac_compiled_graph *compiled = nullptr;
    check(ac_graph_compile(graph, nullptr, &compiled, &error));
    return std::shared_ptr<ac_compiled_graph>(compiled, ac_compiled_graph_destroy);
}

} // namespace

int main()
{
    const ac_shape shape{3, {20, 40, 3}};
    ac_tensor_info info;
    check(ac_tensor_info_dense(AC_TYPE_U8, &shape, &info, &error));
    std::vector<uint8_t> frame(ac_tensor_bytes(&info));
    for (size_t i = 0; i < frame.size(); i++)
        frame[i] = static_cast<uint8_t>(50 * (i % 3) + 2 * (i / 3 % 40));

    std::array<uint8_t, 3> means{};
    const void *input = frame.data();
    void *output = means.data();
    check(ac_compiled_graph_run(compile(info).get(), &input, &output, nullptr, 0, nullptr, &error));
    std::printf("C++: red %d, green %d, blue %d\n", means[0], means[1], means[2]);
    return means != std::array<uint8_t, 3>{139, 89, 39};
}
