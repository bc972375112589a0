#include "peers/formula.h"

#include <algorithm>

namespace
{

Value value_of(const ac_tensor_info &info, const void *data)
{
    return {operand_of(info, data), {1, 0}};
}

size_t count_readers(const chain &c, size_t index)
{
    size_t count = 0;
    for (const step *s = c.steps->at; s < c.steps->at + c.steps->count; s++)
        for (size_t k = 0; k < s->source_count; k++)
            count += s->sources[k].kind == REF_STEP && s->sources[k].index == index;
    return count;
}

bool is_sole_reader(const chain &c, size_t index)
{
    const tensor_ref source = c.steps->at[index].sources[0];
    return source.kind == REF_STEP && count_readers(c, source.index) == 1;
}

// As a careful caller would, it works in place where it can.
bool may_overwrite_source(const workload &work, size_t index)
{
    const chain &c = work.chain;
    const ac_layer_type kind = work.stages[index].kind;
    const ac_tensor_info *from = chain_info(&c, c.steps->at[index].sources[0]);
    return (kind == AC_LAYER_UNARY || kind == AC_LAYER_BINARY || kind == AC_LAYER_RESHAPE) &&
           is_sole_reader(c, index) &&
           ac_tensor_bytes(from) == ac_tensor_bytes(chain_info(&c, {REF_STEP, index}));
}

bool is_plain_conversion(const Node &node)
{
    const ac_convert_desc &desc = node.desc.convert;
    return node.desc.type == AC_LAYER_CONVERT && node.in.size() == 1 && !desc.toward_zero &&
           std::max({desc.input_zero_point.count, desc.offset.count, desc.scale.count,
                     desc.output_scale.count, desc.output_zero_point.count}) <= 1;
}

// Joins the last three nodes if they dequantize, apply a function, and quantize.
void join_quantized_function(std::vector<Node> &nodes)
{
    if (nodes.size() < 3)
        return;
    const Node &before = nodes.end()[-3], &after = nodes.back();
    Node function = nodes.end()[-2];
    if (function.desc.type != AC_LAYER_UNARY || !function.continues || !after.continues ||
        !is_plain_conversion(before) || !is_plain_conversion(after) ||
        !is_byte(before.in[0].type) || !is_byte(after.out.type))
        return;
    const affine from = conversion_terms(&before.desc.convert, 0, nullptr);
    const affine to = conversion_terms(&after.desc.convert, 0, nullptr);
    function.in = before.in;
    function.in[0].quantization = {static_cast<float>(from.scale),
                                   static_cast<int32_t>(from.offset)};
    function.out = after.out;
    function.out.quantization = {static_cast<float>(1 / to.scale),
                                 static_cast<int32_t>(to.zero_point)};
    function.continues = before.continues;
    nodes.resize(nodes.size() - 2);
    nodes.back() = function;
}

} // namespace

Dims Node::split_at_axes(const Value &value) const
{
    const auto first = static_cast<size_t>(pass.axes.front());
    const size_t end = first + pass.axes.size();
    require(static_cast<size_t>(pass.axes.back()) + 1 == end);
    const Dims &dims = value.dims;
    return {product(dims, 0, first), product(dims, first, end), product(dims, end, dims.size())};
}

bool Node::has_operand_per_column() const
{
    return in[0].dims == out.dims && !in[1].dims.empty() && in[1].count() == out.dims.back() &&
           in[1].dims.back() == out.dims.back();
}

Formula::Formula(const workload &work)
{
    const chain &c = work.chain;
    const step_list &steps = *c.steps;
    const size_t first_result = chain_number(&c, {REF_STEP, 0});
    std::vector<const void *> data(work.inputs, work.inputs + first_result);
    data.resize(first_result + steps.count);
    require(steps.result.kind == REF_STEP && steps.result.index + 1 == steps.count);
    data.back() = work.output;
    for (size_t i = steps.count; i-- > 0;) {
        if (!data[first_result + i])
            data[first_result + i] =
                buffers.emplace_back(allocate(ac_tensor_bytes(&c.infos[first_result + i]))).get();
        if (may_overwrite_source(work, i))
            data[chain_number(&c, steps.at[i].sources[0])] = data[first_result + i];
    }

    for (size_t i = 0; i < steps.count; i++) {
        const step &s = steps.at[i];
        if (work.stages[i].kind == AC_LAYER_RESHAPE) {
            require(i + 1 < steps.count || may_overwrite_source(work, i));
            data[first_result + i] = data[chain_number(&c, s.sources[0])];
            continue;
        }
        Node node{c.descs[i],
                  {},
                  value_of(c.infos[first_result + i], data[first_result + i]),
                  pass_of(work.stages[i]),
                  false,
                  has_number_operand(&s)};
        for (const tensor_ref *source = s.sources; source < s.sources + s.source_count; source++)
            node.in.push_back(value_of(*chain_info(&c, *source), data[chain_number(&c, *source)]));
        if (node.has_number)
            node.in.push_back(filled(node.in[0].type, {}, c.numbers[i].value.f32));
        if (has_own_quantization(&s)) {
            node.in[0].quantization = s.operands[0];
            node.in[1].quantization = s.operands[1];
            node.out.quantization = s.desc.binary.quantization;
        }
        node.continues =
            is_sole_reader(c, i) && !nodes.empty() && nodes.back().out.data == node.in[0].data;
        nodes.push_back(node);
        join_quantized_function(nodes);
    }
}

const Node &Formula::operator[](size_t index) const
{
    require(index < size());
    return nodes[done + index];
}

Value Formula::spare(ac_type type, const Dims &dims)
{
    const size_t bytes = static_cast<size_t>(product(dims)) * ac_type_size(type);
    return {{type, dims, buffers.emplace_back(allocate(bytes)).get()}, {1, 0}};
}

Value Formula::filled(ac_type type, const Dims &dims, float value)
{
    require(type == AC_TYPE_F32 || type == AC_TYPE_F16);
    const Value result = spare(type, dims);
    if (type == AC_TYPE_F32)
        std::fill_n(result.floats(), result.count(), value);
    else
        std::fill_n(static_cast<__fp16 *>(result.data), result.count(), static_cast<__fp16>(value));
    return result;
}

bool Formula::apply(const Rules &rules, Calls &calls)
{
    for (const Rule rule : rules) {
        try {
            const Match match = rule(*this);
            calls = joined({calls, match.calls});
            done += match.nodes;
            return true;
        } catch (const Unsupported &) {
        }
    }
    return false;
}

Calls Formula::calls_by(const Rules &required, const Rules &others)
{
    Calls calls;
    bool has_required = required.empty();
    while (size() > 0) {
        if (apply(required, calls))
            has_required = true;
        else
            require(apply(others, calls));
    }
    require(has_required);
    return calls;
}

Calls joined(const std::vector<Calls> &parts)
{
    Calls calls;
    for (const Calls &part : parts)
        calls.insert(calls.end(), part.begin(), part.end());
    return calls;
}

bool has_formula(const workload &work)
{
    const step_list &steps = work.source->steps;
    return std::any_of(steps.at, steps.at + steps.count,
                       [](const step &s) { return is_arithmetic(&s); });
}
