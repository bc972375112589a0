// ONNX Runtime. It gets the whole case as one model, so that its graph optimizer can work.
#include "common/reduce_steps.h"
#include "peers/onnxruntime_session.h"

#include <algorithm>

namespace
{

using namespace ort;

using AppendMean = void(OnnxGraph &graph, const Pipeline &pipeline, const Pass &pass);

void append_slice(OnnxGraph &graph, const Pass &pass)
{
    Dims ends, axes;
    for (size_t axis = 0; axis < pass.in.size(); axis++) {
        ends.push_back(pass.stop(axis) < 0 ? INT32_MIN : pass.stop(axis));
        axes.push_back(static_cast<int64_t>(axis));
    }
    std::string inputs;
    for (const Dims &list : {pass.start, ends, axes, pass.stride})
        inputs += graph.list_input(list);
    graph.append("Slice", inputs);
}

void append_reduce_mean(OnnxGraph &graph, const Pipeline &pipeline, const Pass &pass)
{
    if (pipeline.quantized())
        graph.append("DequantizeLinear",
                     quantization_inputs(graph, pipeline.type, pipeline.before_mean));
    graph.append("ReduceMean", OnnxGraph::attribute("axes", pass.axes));
    if (pipeline.quantized())
        graph.append("QuantizeLinear",
                     quantization_inputs(graph, pipeline.type, pipeline.after_mean));
}

// Restates a mean as that of a rank-4 tensor over its height and width: NCHW if the reduced axis is
// the innermost, and else NHWC, which only the quantized pool takes.
Pass as_global_pool(const Pipeline &pipeline, const Pass &mean)
{
    Pass pool = with_merged_axes(mean);
    if (pool.axes.size() != 1)
        throw Unsupported();
    const auto reduced = pool.in.begin() + pool.axes[0];
    const int64_t outer = product(Dims(pool.in.begin(), reduced));
    const int64_t length = *reduced;
    const int64_t inner = product(Dims(reduced + 1, pool.in.end()));
    if (inner > 1 && !pipeline.quantized())
        throw Unsupported();
    pool.in = inner > 1 ? Dims{outer, length, 1, inner} : Dims{1, outer, length, 1};
    pool.out = inner > 1 ? Dims{outer, 1, 1, inner} : Dims{1, outer, 1, 1};
    return pool;
}

void append_global_pool(OnnxGraph &graph, const Pipeline &pipeline, const Pass &pool)
{
    if (!pipeline.quantized()) {
        graph.append("GlobalAveragePool");
        return;
    }
    std::string parts = quantization_inputs(graph, pipeline.type, pipeline.before_mean);
    parts += quantization_inputs(graph, pipeline.type, pipeline.after_mean);
    parts += OnnxGraph::attribute("channels_last", int64_t{pool.in.back() > 1});
    graph.append("QLinearGlobalAveragePool", parts + OnnxGraph::microsoft_domain());
}

OnnxGraph graph_of(const Pipeline &pipeline, AppendMean *append_mean)
{
    OnnxGraph graph;
    Dims shape = pipeline.passes.front().in;
    for (const Pass &pass : pipeline.passes) {
        if (shape != pass.in)
            graph.append("Reshape", graph.list_input(pass.in));
        if (pass.kind == AC_LAYER_TRANSPOSE)
            graph.append("Transpose", OnnxGraph::attribute("perm", pass.axes));
        else if (pass.kind == AC_LAYER_STRIDED_SLICE)
            append_slice(graph, pass);
        else
            append_mean(graph, pipeline, pass);
        shape = pass.out;
    }
    return graph;
}

Calls calls_for_pipeline(const Pipeline &pipeline, AppendMean *append_mean)
{
    const Pass &first = pipeline.passes.front();
    const Pass &last = pipeline.passes.back();
    return calls_of(graph_of(pipeline, append_mean), {pipeline.type, first.in, first.input},
                    {pipeline.type, last.out, last.output});
}

void append_with_scalar(OnnxGraph &graph, const char *op_type, double value)
{
    const auto scalar = static_cast<float>(value);
    graph.append(op_type, graph.scalar_input(element_type(AC_TYPE_F32), &scalar, sizeof scalar));
}

void append_cast(OnnxGraph &graph, ac_type to)
{
    graph.append("Cast", OnnxGraph::attribute("to", int64_t{element_type(to)}));
}

void append_pad(OnnxGraph &graph, const ac_pad_desc &desc, ac_type type)
{
    const std::map<ac_pad_mode, std::string> modes{
        {AC_PAD_CONSTANT, "constant"}, {AC_PAD_EDGE, "edge"}, {AC_PAD_REFLECT, "reflect"}};
    Dims widths(desc.before, desc.before + desc.count);
    widths.insert(widths.end(), desc.after, desc.after + desc.count);
    std::string parts = graph.list_input(widths);
    parts += graph.scalar_input(element_type(type), ac_element_member(&desc.value, type),
                                ac_type_size(type));
    graph.append("Pad", parts + OnnxGraph::text_attribute("mode", supported(modes, desc.mode)));
}

// A variance is the mean square of the differences from the mean.
void append_reduction(OnnxGraph &graph, const Reduction &r)
{
    const std::string axes = OnnxGraph::attribute("axes", Dims{1});
    const std::string axis = OnnxGraph::attribute("axis", int64_t{1});
    switch (r.kind) {
    case AC_REDUCE_SUM: graph.append("ReduceSum", graph.list_input({1})); break;
    case AC_REDUCE_MEAN: graph.append("ReduceMean", axes); break;
    case AC_REDUCE_MIN: graph.append("ReduceMin", axes); break;
    case AC_REDUCE_MAX: graph.append("ReduceMax", axes); break;
    case AC_REDUCE_ARGMIN: graph.append("ArgMin", axis); break;
    case AC_REDUCE_ARGMAX: graph.append("ArgMax", axis); break;
    case AC_REDUCE_SUM_OF_SQUARES: graph.append("ReduceSumSquare", axes); break;
    case AC_REDUCE_MEAN_OF_SQUARES:
        graph.append("ReduceSumSquare", axes);
        append_with_scalar(graph, "Mul", 1 / static_cast<double>(r.length()));
        break;
    case AC_REDUCE_VARIANCE:
        graph.append("ReduceMean", axes);
        graph.append("Sub", OnnxGraph::named_input(OnnxGraph::input_name));
        graph.append("Mul", OnnxGraph::named_input(graph.output_name()));
        graph.append("ReduceMean", axes);
        break;
    }
}

// Planes of one channel go as NCHW.
Operand as_tensor(Operand images)
{
    const Dims dims = images.dims;
    images.dims = dims[3] == 1 ? Dims{1, dims[0], dims[1], dims[2]} : dims;
    return images;
}

} // namespace

Calls onnxruntime(const Pipeline &pipeline)
{
    return calls_for_pipeline(pipeline, append_reduce_mean);
}

// Its global pools have faster kernels than its ReduceMean.
Calls onnxruntime_pool(const Pipeline &pipeline)
{
    Pipeline pooled = pipeline;
    const auto mean = std::find_if(pooled.passes.begin(), pooled.passes.end(),
                                   [](const Pass &pass) { return pass.kind == AC_LAYER_MEAN; });
    if (mean == pooled.passes.end())
        throw Unsupported();
    *mean = as_global_pool(pipeline, *mean);
    return calls_for_pipeline(pooled, append_global_pool);
}

Calls onnxruntime_convert(const Plane &plane)
{
    OnnxGraph graph;
    const ac_quantization from = input_quantization(plane);
    const double fraction = plane.terms.offset - from.zero_point;
    if (is_byte(plane.from))
        graph.append("DequantizeLinear", quantization_inputs(graph, plane.from, from));
    else if (plane.from != AC_TYPE_F32)
        append_cast(graph, AC_TYPE_F32);
    if (fraction != 0)
        append_with_scalar(graph, "Sub", fraction * from.scale);
    if (!is_byte(plane.from) && !is_byte(plane.to) && plane.terms.scale != 1)
        append_with_scalar(graph, "Mul", plane.terms.scale);
    if (is_byte(plane.to))
        graph.append("QuantizeLinear",
                     quantization_inputs(graph, plane.to, output_quantization(plane)));
    else if (plane.to != AC_TYPE_F32)
        append_cast(graph, plane.to);
    const Dims shape{static_cast<int64_t>(plane.count)};
    return calls_of(graph, {plane.from, shape, plane.input}, {plane.to, shape, plane.output});
}

Calls onnxruntime_place(const Placement &placement)
{
    OnnxGraph graph;
    std::map<std::string, Operand> others;
    std::string parts = OnnxGraph::attribute("axis", static_cast<int64_t>(placement.axis));
    for (size_t k = 1; k < placement.inputs.size(); k++) {
        const std::string name = OnnxGraph::input_name + std::to_string(k);
        const Operand &input = others[name] = placement.inputs[k];
        parts += graph.bound_input(name, element_type(input.type), input.dims);
    }
    if (placement.desc.type == AC_LAYER_PAD)
        append_pad(graph, placement.desc.pad, placement.output.type);
    else if (placement.desc.type == AC_LAYER_TILE)
        append_resize(graph, placement.desc.tile);
    else
        graph.append(placement.desc.type == AC_LAYER_CONCAT ? "Concat" : "Gather", parts);
    return calls_of(graph, placement.inputs[0], placement.output, others);
}

Calls onnxruntime_reduce(const Reduction &r)
{
    OnnxGraph graph;
    append_reduction(graph, r);
    if (r.output.type == AC_TYPE_I32 && finds_index(r.kind))
        append_cast(graph, AC_TYPE_I32);
    return calls_of(graph, r.input, r.output);
}

Calls onnxruntime_reduce_by_pool(const Reduction &r)
{
    if (r.kind != AC_REDUCE_MAX || r.inner() > 1)
        throw Unsupported();
    OnnxGraph graph;
    graph.append("GlobalMaxPool");
    return calls_of(graph, {r.input.type, {1, r.outer(), r.length(), 1}, r.input.data},
                    {r.output.type, {1, r.outer(), 1, 1}, r.output.data});
}

// Only its pool for bytes takes NHWC.
Calls onnxruntime_pool_windows(const Pooling &p)
{
    const std::map<ac_reduction, std::string> planar{{AC_REDUCE_MAX, "MaxPool"},
                                                     {AC_REDUCE_MEAN, "AveragePool"}};
    const std::string parts =
        OnnxGraph::attribute("kernel_shape", p.window) + OnnxGraph::attribute("strides", p.step);
    OnnxGraph graph;
    if (p.input.dims[3] == 1)
        graph.append(supported(planar, p.kind), parts);
    else if (p.kind == AC_REDUCE_MAX && is_byte(p.input.type))
        graph.append("NhwcMaxPool", parts + OnnxGraph::microsoft_domain());
    else
        throw Unsupported();
    return calls_of(graph, as_tensor(p.input), as_tensor(p.output));
}

Calls onnxruntime_resize(const Resizing &resizing)
{
    const Operand output = as_tensor(resizing.output);
    OnnxGraph graph;
    graph.append("Resize", OnnxGraph::omitted_input() + OnnxGraph::omitted_input() +
                               graph.list_input(output.dims) +
                               OnnxGraph::text_attribute("mode", "linear"));
    return calls_of(graph, as_tensor(resizing.input), output);
}
