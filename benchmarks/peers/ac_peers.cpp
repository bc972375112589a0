// ac-peers: ac-bench with five other libraries among the contenders.
#include "common/failure.h"
#include "harness/program.h"
#include "peers/peers.h"

namespace
{

struct Prepared {
    Pipeline pipeline;
    StagedConversion conversion;
    Calls calls;

    void add(const Calls &more)
    {
        calls.insert(calls.end(), more.begin(), more.end());
    }
};

using Mover = Calls(const Pipeline &);
using Converter = Calls(const Plane &);
using Placer = Calls(const Placement &);

// With `is_mixed`, the two are of different libraries, and only a case that needs both is run.
void set_up(const workload &work, Mover *move, Converter *convert, Placer *place, bool is_mixed,
            Prepared &result)
{
    if (has_placement(work)) {
        if (!place)
            throw Unsupported();
        result.calls = place(placement_of(work));
        return;
    }
    if (!has_conversion(work) && !is_mixed) {
        result.pipeline = pipeline_of(work);
        result.calls = move(result.pipeline);
        return;
    }
    const StagedConversion &staged = result.conversion = staged_conversion_of(work);
    if (!convert || (is_mixed && staged.before.passes.empty() && staged.after.passes.empty()))
        throw Unsupported();
    if (!staged.before.passes.empty())
        result.add(move(staged.before));
    for (const Plane &plane : staged.planes)
        result.add(convert(plane));
    if (!staged.after.passes.empty())
        result.add(move(staged.after));
}

// The calls were bound to the workload's tensors as they were set up.
void run(void *state, const void * /*input*/, void * /*output*/)
{
    for (const Call &call : static_cast<Prepared *>(state)->calls)
        call();
}

void release(void *state)
{
    delete static_cast<Prepared *>(state);
}

template <Mover *move, Converter *convert, Placer *place = nullptr, bool is_mixed = false>
bool prepare(const workload *work, const run_settings *settings, job *result, ac_error *error)
{
    if (settings->scheduler)
        return FAIL(error, "the peers are set up for one thread");
    if (settings->cold)
        return FAIL(error, "the peers are set up for one pair of tensors");
    try {
        auto prepared = std::make_unique<Prepared>();
        set_up(*work, move, convert, place, is_mixed, *prepared);
        // What throws must do so here, and not through the harness's C.
        run(prepared.get(), work->input, work->output);
        *result = job{prepared.release(), run, nullptr, release, ""};
        return true;
    } catch (const std::exception &problem) {
        return FAIL(error, "%s", problem.what());
    }
}

} // namespace

int main(int argc, char **argv)
{
    const contender peers[] = {
        {"acl", ROLE_PEER, prepare<acl, acl_convert, acl_place>},
        {"acl-merged", ROLE_PEER, prepare<acl_merged, acl_convert>},
        {"xnnpack", ROLE_PEER, prepare<xnnpack, xnnpack_convert, xnnpack_place>},
        {"onnxruntime", ROLE_PEER, prepare<onnxruntime, onnxruntime_convert, onnxruntime_place>},
        {"onnxruntime-pool", ROLE_PEER, prepare<onnxruntime_pool, nullptr>},
        {"opencv", ROLE_PEER, prepare<opencv, opencv_convert, opencv_place>},
        {"libyuv", ROLE_PEER, prepare<yuv, yuv_convert, yuv_place>},
        {"opencv+xnnpack", ROLE_PEER, prepare<opencv, xnnpack_convert, nullptr, true>},
        {"libyuv+xnnpack", ROLE_PEER, prepare<yuv, xnnpack_convert, nullptr, true>},
    };
    std::vector<const contender *> contenders{&ours_contender, &memcpy_contender};
    std::string defaults = ours_contender.name;
    for (const contender &peer : peers) {
        contenders.push_back(&peer);
        defaults += std::string(",") + peer.name;
    }
    contenders.push_back(nullptr);
    const program self{"ac-peers", contenders.data(), defaults.c_str()};
    return program_main(&self, argc, argv);
}
