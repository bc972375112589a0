// A case with conversions as a careful user of a peer would run it: they are merged into one, and
// the data is moved while it is narrow.
//
//     u8 224x224x3    slice :,:,::-1 | normalize axis=2 ... | permute 2,0,1 | cast f16
//     before: the slice and the permute, of u8     the conversion: three planes, from u8 to f16
//
// Peers convert a plane at a time, so packed pixels that differ by channel are split and merged.
#ifndef BENCH_PEERS_CONVERSIONS_H
#define BENCH_PEERS_CONVERSIONS_H

#include "harness/conversion.h"
#include "peers/passes.h"

// Contiguous elements that all have the same terms.
struct Plane {
    ac_type from, to;
    affine terms;
    size_t count;
    void *input, *output;

    bool is_cast() const
    {
        return terms.offset == 0 && terms.scale == 1 && terms.zero_point == 0;
    }
};

struct StagedConversion {
    Pipeline before, after; // Either may have no pass.
    std::vector<Plane> planes;
    std::vector<std::shared_ptr<void>> buffers;
};

// Of working_steps() from `first_step` on, which read `input`. Throws Unsupported for a mean, a
// table that a step makes, or two conversions that do not merge.
StagedConversion staged_conversion_of(const workload &work, size_t first_step, void *input);

bool is_byte(ac_type type);

// The same terms as the quantization of each side, with the offset of bytes rounded to a zero
// point.
ac_quantization input_quantization(const Plane &plane);
ac_quantization output_quantization(const Plane &plane);

#endif
