// ac-peers: ac-bench with five other libraries among the contenders.
#include "common/failure.h"
#include "harness/program.h"
#include "peers/peers.h"

namespace
{

struct Prepared {
    Pipeline pipeline;
    Calls calls;
};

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

template <Calls (*peer)(const Pipeline &)>
bool prepare(const workload *work, const run_settings *settings, job *result, ac_error *error)
{
    if (settings->scheduler)
        return FAIL(error, "the peers are set up for one thread");
    if (settings->cold)
        return FAIL(error, "the peers are set up for one pair of tensors");
    try {
        auto prepared = std::make_unique<Prepared>(Prepared{pipeline_of(*work), {}});
        prepared->calls = peer(prepared->pipeline);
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
        {"acl", ROLE_PEER, prepare<acl>},
        {"acl-merged", ROLE_PEER, prepare<acl_merged>},
        {"xnnpack", ROLE_PEER, prepare<xnnpack>},
        {"onnxruntime", ROLE_PEER, prepare<onnxruntime>},
        {"onnxruntime-pool", ROLE_PEER, prepare<onnxruntime_pool>},
        {"opencv", ROLE_PEER, prepare<opencv>},
        {"libyuv", ROLE_PEER, prepare<yuv>},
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
