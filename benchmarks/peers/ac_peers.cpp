// ac-peers: ac-bench with eight other libraries among the contenders.
#include "common/failure.h"
#include "harness/program.h"
#include "peers/camera.h"
#include "peers/formula.h"

#include <arm_compute/runtime/Scheduler.h>
#include <opencv2/core.hpp>
#include <xnnpack.h>

#include <optional>

namespace
{

struct Prepared {
    Pipeline pipeline;
    Resizing resizing;
    CameraCase camera;
    StagedConversion conversion;
    std::optional<Formula> formula;
    Calls calls;

    void add(const Calls &more)
    {
        calls.insert(calls.end(), more.begin(), more.end());
    }
};

// What a contender calls for each kind of work. It refuses a case that needs one that is null.
struct Peer {
    // For a formula. If it mixes two libraries, it must use one of the rules that it borrows.
    const Rules *rules = nullptr;
    const Rules *borrowed_rules = nullptr;
    Calls (*move)(const Pipeline &) = nullptr;
    Calls (*convert)(const Plane &) = nullptr;
    Calls (*resize)(const Resizing &) = nullptr;
    Calls (*place)(const Placement &) = nullptr;
    Calls (*reduce)(const Reduction &) = nullptr;
    Calls (*pool)(const Pooling &) = nullptr;
    // Whether it converts by another library, and so runs only the cases that need both.
    bool is_mixed = false;
};

constexpr Peer mixed(const Peer &first, const Peer &converter, const Rules *borrowed = nullptr)
{
    return {borrowed ? converter.rules : nullptr,
            borrowed,
            first.move,
            converter.convert,
            first.resize,
            nullptr,
            nullptr,
            nullptr,
            true};
}

constexpr Peer acl_peer{&acl_rules, nullptr,   acl,        acl_convert,
                        acl_resize, acl_place, acl_reduce, acl_pool};
constexpr Peer acl_merged_peer{nullptr, nullptr, acl_merged, acl_convert};
constexpr Peer xnnpack_peer{&xnnpack_rules, nullptr,       xnnpack,        xnnpack_convert,
                            xnnpack_resize, xnnpack_place, xnnpack_reduce, xnnpack_pool};
constexpr Peer onnxruntime_peer{
    &onnxruntime_rules, nullptr,           onnxruntime,        onnxruntime_convert,
    onnxruntime_resize, onnxruntime_place, onnxruntime_reduce, onnxruntime_pool_windows};
constexpr Peer onnxruntime_pool_peer{nullptr, nullptr, onnxruntime_pool,          nullptr,
                                     nullptr, nullptr, onnxruntime_reduce_by_pool};
constexpr Peer opencv_peer{&opencv_rules, nullptr,      opencv,       opencv_convert,
                           opencv_resize, opencv_place, opencv_reduce};
constexpr Peer libyuv_peer{nullptr, nullptr, yuv, yuv_convert, yuv_resize, yuv_place};
constexpr Peer ggml_peer{&ggml_rules};
constexpr Peer acl_xnnpack{&xnnpack_rules, &acl_rules_for_a_mix};
constexpr Peer opencv_xnnpack = mixed(opencv_peer, xnnpack_peer, &opencv_rules_for_a_mix);
constexpr Peer libyuv_xnnpack = mixed(libyuv_peer, xnnpack_peer);
constexpr Peer libyuv_opencv = mixed(libyuv_peer, opencv_peer);

// What a contender calls on a case for which is_camera_case() holds.
struct CameraPeer {
    const ImageLibrary *images = nullptr;
    Peer rest = {}; // For the moves and the conversion that follow.
    // Whether `rest` is another library, and so it runs only the cases that need that too.
    bool needs_rest = false;
};

constexpr Peer no_peer;
constexpr Peer opencv_rest{nullptr, nullptr, opencv, opencv_convert_roughly};
constexpr CameraPeer no_camera;
constexpr CameraPeer opencv_camera{&opencv_images, opencv_rest};
constexpr CameraPeer libyuv_camera{&libyuv_images, libyuv_peer};
constexpr CameraPeer stb_camera{&stb_images};
constexpr CameraPeer swscale_camera{&swscale_images};
constexpr CameraPeer opencv_xnnpack_camera{&opencv_images, opencv_xnnpack, true};
constexpr CameraPeer libyuv_opencv_camera{&libyuv_images, opencv_rest, true};
constexpr CameraPeer libyuv_opencv_xnnpack_camera{&libyuv_images, opencv_xnnpack, true};
constexpr CameraPeer stb_opencv_camera{&stb_images, opencv_rest, true};
constexpr CameraPeer swscale_opencv_camera{&swscale_opencv_images, opencv_rest};

template <typename Work> Calls calls_for(Calls (*function)(const Work &), const Work &work)
{
    if (!function)
        throw Unsupported();
    return function(work);
}

void add_conversion(const workload &work, size_t first_step, void *input, const Peer &peer,
                    Prepared &result)
{
    const StagedConversion &staged = result.conversion =
        staged_conversion_of(work, first_step, input);
    if (peer.is_mixed && result.calls.empty() && staged.before.passes.empty() &&
        staged.after.passes.empty())
        throw Unsupported();
    if (!staged.before.passes.empty())
        result.add(calls_for(peer.move, staged.before));
    for (const Plane &plane : staged.planes)
        result.add(calls_for(peer.convert, plane));
    if (!staged.after.passes.empty())
        result.add(calls_for(peer.move, staged.after));
}

void set_up(const workload &work, const CameraPeer &peer, Prepared &result)
{
    require(peer.images);
    const CameraCase &camera = result.camera = camera_case_of(work, *peer.images);
    for (const Filtering &filtering : camera.filterings)
        result.add(calls_for(peer.images->filter, filtering));
    if (camera.frame)
        result.add(calls_for(peer.images->convert, *camera.frame));
    if (camera.warping)
        result.add(calls_for(peer.images->warp, *camera.warping));
    if (camera.result != work.output || peer.needs_rest)
        add_conversion(work, camera.step_count, camera.result, peer.rest, result);
}

void set_up(const workload &work, const Peer &peer, Prepared &result)
{
    if (has_formula(work)) {
        require(peer.rules);
        result.calls = result.formula.emplace(work).calls_by(
            peer.borrowed_rules ? *peer.borrowed_rules : Rules{}, *peer.rules);
    } else if (!peer.move) {
        throw Unsupported();
    } else if (has_placement(work)) {
        result.calls = calls_for(peer.place, placement_of(work));
    } else if (has_reduction(work)) {
        const auto form = reduction_of(work);
        result.calls = std::holds_alternative<Pooling>(form)
                           ? calls_for(peer.pool, std::get<Pooling>(form))
                           : calls_for(peer.reduce, std::get<Reduction>(form));
    } else if (has_stage(work, AC_LAYER_RESIZE)) {
        const Resizing &resizing = result.resizing = resizing_of(work);
        result.calls = calls_for(peer.resize, resizing);
        if (resizing.buffer || peer.is_mixed)
            add_conversion(work, 1, resizing.output.data, peer, result);
    } else if (has_stage(work, AC_LAYER_CONVERT) || peer.is_mixed) {
        add_conversion(work, 0, work.input, peer, result);
    } else {
        result.pipeline = pipeline_of(work);
        result.calls = peer.move(result.pipeline);
    }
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

template <const Peer &peer, const CameraPeer &camera_peer = no_camera>
bool prepare(const workload *work, const run_settings *settings, job *result, ac_error *error)
{
    if (settings->scheduler)
        return FAIL(error, "the peers are set up for one thread");
    if (settings->cold)
        return FAIL(error, "the peers are set up for one pair of tensors");
    try {
        auto prepared = std::make_unique<Prepared>();
        if (is_camera_case(work))
            set_up(*work, camera_peer, *prepared);
        else
            set_up(*work, peer, *prepared);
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
    arm_compute::Scheduler::set(arm_compute::Scheduler::Type::ST);
    cv::setNumThreads(0);
    xnn_initialize(nullptr); // If it fails, so does each of its operators.

    const contender peers[] = {
        {"acl", ROLE_PEER, prepare<acl_peer>},
        {"acl-merged", ROLE_PEER, prepare<acl_merged_peer>},
        {"xnnpack", ROLE_PEER, prepare<xnnpack_peer>},
        {"onnxruntime", ROLE_PEER, prepare<onnxruntime_peer>},
        {"onnxruntime-pool", ROLE_PEER, prepare<onnxruntime_pool_peer>},
        {"opencv", ROLE_PEER, prepare<opencv_peer, opencv_camera>},
        {"libyuv", ROLE_PEER, prepare<libyuv_peer, libyuv_camera>},
        {"ggml", ROLE_PEER, prepare<ggml_peer>},
        {"stb", ROLE_PEER, prepare<no_peer, stb_camera>},
        {"swscale", ROLE_PEER, prepare<no_peer, swscale_camera>},
        {"acl+xnnpack", ROLE_PEER, prepare<acl_xnnpack>},
        {"opencv+xnnpack", ROLE_PEER, prepare<opencv_xnnpack, opencv_xnnpack_camera>},
        {"libyuv+xnnpack", ROLE_PEER, prepare<libyuv_xnnpack>},
        {"libyuv+opencv", ROLE_PEER, prepare<libyuv_opencv, libyuv_opencv_camera>},
        {"libyuv+opencv+xnnpack", ROLE_PEER, prepare<no_peer, libyuv_opencv_xnnpack_camera>},
        {"stb+opencv", ROLE_PEER, prepare<no_peer, stb_opencv_camera>},
        {"swscale+opencv", ROLE_PEER, prepare<no_peer, swscale_opencv_camera>},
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
