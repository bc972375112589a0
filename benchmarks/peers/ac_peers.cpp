// ac-peers: ac-bench with Arm Compute Library, XNNPACK and ONNX Runtime among the contenders.
#include "common/failure.h"
#include "harness/program.h"
#include "peers/peers.h"

namespace
{

struct Prepared {
    Pipeline pipeline;
    Calls calls;
};

void run(void *state)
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
    try {
        auto prepared = std::make_unique<Prepared>(Prepared{pipeline_of(*work), {}});
        prepared->calls = peer(prepared->pipeline);
        run(prepared.get()); // What throws must do so here, and not through the harness's C.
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
