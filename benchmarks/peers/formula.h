// A case with arithmetic or rows, as the peers take it: a node for each step, with dense tensors
// between them. A peer is a list of rules, each of which can run a certain sequence of nodes.
#ifndef BENCH_PEERS_FORMULA_H
#define BENCH_PEERS_FORMULA_H

#include "peers/peers.h"

struct Value : Operand {
    ac_quantization quantization;

    int64_t count() const
    {
        return product(dims);
    }
    float *floats() const
    {
        return static_cast<float *>(data);
    }
    Value reshaped(const Dims &shape) const
    {
        return {{type, shape, data}, quantization};
    }
};

// A function between a dequantize and a quantize is one node, and a reshape is none.
struct Node {
    ac_layer_desc desc;
    std::vector<Value> in; // As the step's sources, and then its number as a value of rank 0.
    Value out;
    Pass pass;
    bool continues; // Whether in[0] is the result of the node before, which no other node reads.
    bool has_number;

    bool is(ac_unary_function function) const
    {
        return desc.type == AC_LAYER_UNARY && desc.unary.function == function;
    }
    bool is(ac_binary_function function) const
    {
        return desc.type == AC_LAYER_BINARY && desc.binary.function == function;
    }
    bool is(ac_rowwise_function function) const
    {
        return desc.type == AC_LAYER_ROWWISE && desc.rowwise.function == function;
    }

    // A value's extents before, along and after the pass's axes, which must be neighbours.
    Dims split_at_axes(const Value &value) const;

    // Whether in[1] has one element for each index of the last axis.
    bool has_operand_per_column() const;
};

class Formula
{
  public:
    explicit Formula(const workload &work);

    // The nodes that are still to be run, from 0. Throws Unsupported beyond the last.
    const Node &operator[](size_t index) const;
    size_t size() const
    {
        return nodes.size() - done;
    }

    // Whether there is such a node, which continues the chain with this function.
    template <typename Function> bool continues_with(size_t index, Function function) const
    {
        return index < size() && (*this)[index].continues && (*this)[index].is(function);
    }

    // A tensor that lives as long as the formula. If `value` is given, it is of f32 or f16.
    Value spare(ac_type type, const Dims &dims);
    Value filled(ac_type type, const Dims &dims, float value);

    // What a rule gives: the calls for so many of the next nodes.
    struct Match {
        size_t nodes;
        Calls calls;
    };
    // It throws Unsupported if the next nodes are not for it.
    using Rule = Match (*)(Formula &);

    // Runs each node by the first rule that takes it. Each of `required` comes before all of
    // `others`, and at least one of them must be used, if there are any.
    Calls calls_by(const std::vector<Rule> &required, const std::vector<Rule> &others);

  private:
    bool apply(const std::vector<Rule> &rules, Calls &calls);

    std::vector<Node> nodes;
    size_t done = 0;
    std::vector<std::shared_ptr<void>> buffers;
};

using Match = Formula::Match;
using Rules = std::vector<Formula::Rule>;

Calls joined(const std::vector<Calls> &parts);

bool has_formula(const workload &work);

// A rule for a permute, a slice or a mean, from a peer's function for a pipeline.
template <Calls (*peer)(const Pipeline &)> Match by_pipeline(Formula &f)
{
    const ac_layer_type kind = f[0].pass.kind;
    require(kind == AC_LAYER_TRANSPOSE || kind == AC_LAYER_STRIDED_SLICE || kind == AC_LAYER_MEAN);
    return {1, peer(pipeline_of(f[0].out.type, {f[0].pass}, f[0].in[0].data, f[0].out.data))};
}

// All that each library can do, with its fused forms first.
extern const Rules acl_rules, ggml_rules, onnxruntime_rules, opencv_rules, xnnpack_rules;

// What each does better than XNNPACK, in a chain that XNNPACK finishes.
extern const Rules acl_rules_for_a_mix, opencv_rules_for_a_mix;

// XNNPACK has no norms, so they are put together from its operators. `find_factors` must give
// 1 / sqrt(mean(x^2) + eps) along axis 1 of x.
using FindFactors = Calls(Formula &f, const Value &x, float eps, const Value &factors);
Match xnnpack_norm_with(Formula &f, FindFactors *find_factors);

#endif
