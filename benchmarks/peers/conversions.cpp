#include "peers/conversions.h"

#include "harness/elements.h"

#include <algorithm>
#include <cmath>

namespace
{

// The terms of each element of a tensor, in row-major order.
using Terms = std::vector<affine>;

bool operator==(const affine &a, const affine &b)
{
    return a.offset == b.offset && a.scale == b.scale && a.zero_point == b.zero_point;
}

affine terms_of(const workload &work, size_t index, size_t element)
{
    const step &s = work.source->steps.at[index];
    const ac_convert_desc &desc = work.chain.descs[index].convert;
    const ptrdiff_t channel = conversion_channel(&desc, &work.stages[index].input_shape, element);
    double values[STEP_MAX_TABLES];
    for (size_t k = 1; k < s.source_count; k++) {
        if (s.sources[k].kind == REF_STEP)
            throw Unsupported();
        const ac_tensor_info *table = chain_info(&work.chain, s.sources[k]);
        values[k - 1] =
            element_at(table->type, work.inputs[chain_number(&work.chain, s.sources[k])],
                       ac_shape_elements(&table->shape) > 1 ? static_cast<size_t>(channel) : 0);
    }
    return conversion_terms(&desc, channel, values);
}

void merge_step(const workload &work, size_t index, Terms &terms)
{
    terms.resize(static_cast<size_t>(ac_shape_elements(&work.stages[index].input_shape)),
                 {0, 1, 0});
    for (size_t i = 0; i < terms.size(); i++) {
        const affine next = terms_of(work, index, i);
        terms[i] = {terms[i].offset + next.offset / terms[i].scale, terms[i].scale * next.scale,
                    next.zero_point};
    }
}

Terms moved(const Terms &terms, const Pass &pass)
{
    Terms result;
    for (const int64_t source : sources_of(pass))
        result.push_back(terms[static_cast<size_t>(source)]);
    return result;
}

Pass transpose(int64_t rows, int64_t columns)
{
    return {AC_LAYER_TRANSPOSE, {rows, columns}, {columns, rows}, {1, 0}, {}, {}, nullptr, nullptr};
}

// The channels of packed pixels, or 1 if the first two elements have the same terms.
int64_t packed_channels(const Terms &terms)
{
    const auto next = std::find_if(terms.begin() + 1, terms.end(),
                                   [&](const affine &other) { return other == terms[0]; });
    const int64_t channels = next - terms.begin();
    return static_cast<int64_t>(terms.size()) % channels == 0 ? channels : 1;
}

std::vector<Plane> planes_of(const Terms &terms, Plane whole)
{
    std::vector<Plane> planes;
    for (size_t i = 0; i < terms.size(); i++) {
        if (planes.empty() || !(planes.back().terms == terms[i]))
            planes.push_back({whole.from, whole.to, terms[i], 0,
                              static_cast<char *>(whole.input) + i * ac_type_size(whole.from),
                              static_cast<char *>(whole.output) + i * ac_type_size(whole.to)});
        planes.back().count++;
    }
    return planes;
}

} // namespace

StagedConversion staged_conversion_of(const workload &work, size_t first_step, void *input)
{
    Plane whole{work.input_info.type, work.output_info.type, {}, 0, input, work.output};
    const bool narrows = ac_type_size(whole.to) < ac_type_size(whole.from);
    std::vector<Pass> before, after;
    Terms terms;
    ac_type type = whole.from;
    std::vector<size_t> steps = working_steps(work);
    steps.erase(steps.begin(), steps.begin() + static_cast<ptrdiff_t>(first_step));
    for (const size_t index : steps) {
        const stage &s = work.stages[index];
        const bool is_second = s.kind == AC_LAYER_CONVERT && !terms.empty();
        const bool is_move = s.kind == AC_LAYER_TRANSPOSE || s.kind == AC_LAYER_STRIDED_SLICE;
        if ((s.kind != AC_LAYER_CONVERT && !is_move) ||
            (is_second && (type != AC_TYPE_F32 || !after.empty())))
            throw Unsupported();
        if (s.kind == AC_LAYER_CONVERT) {
            merge_step(work, index, terms);
            type = work.chain.descs[index].convert.type;
        } else if (narrows && !terms.empty()) {
            after.push_back(pass_of(s));
        } else {
            before.push_back(pass_of(s));
            terms = terms.empty() ? terms : moved(terms, before.back());
        }
    }
    if (terms.empty())
        throw Unsupported();
    if (const int64_t channels = packed_channels(terms); channels > 1) {
        const int64_t pixels = static_cast<int64_t>(terms.size()) / channels;
        before.push_back(transpose(pixels, channels));
        after.insert(after.begin(), transpose(channels, pixels));
        terms = moved(terms, before.back());
    }

    StagedConversion staged;
    if (!before.empty())
        whole.input =
            staged.buffers.emplace_back(allocate(terms.size() * ac_type_size(whole.from))).get();
    if (!after.empty())
        whole.output =
            staged.buffers.emplace_back(allocate(terms.size() * ac_type_size(whole.to))).get();
    staged.before = pipeline_of(whole.from, before, input, whole.input);
    staged.after = pipeline_of(whole.to, after, whole.output, work.output);
    staged.planes = planes_of(terms, whole);
    return staged;
}

bool is_byte(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_U8;
}

ac_quantization input_quantization(const Plane &plane)
{
    if (!is_byte(plane.from))
        return {1, 0};
    return {static_cast<float>(plane.terms.scale),
            static_cast<int32_t>(std::lround(plane.terms.offset))};
}

ac_quantization output_quantization(const Plane &plane)
{
    const double scale = is_byte(plane.from) ? 1 : 1 / plane.terms.scale;
    return {static_cast<float>(scale), static_cast<int32_t>(plane.terms.zero_point)};
}
