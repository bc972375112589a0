// Each peer sets a pipeline up for one thread and gives back the calls that run it, or throws.
#ifndef BENCH_PEERS_PEERS_H
#define BENCH_PEERS_PEERS_H

#include "peers/conversions.h"
#include "peers/placement.h"
#include "peers/reductions.h"
#include "peers/resizing.h"

#include <functional>
#include <map>

// A call owns what it needs, but for the pipeline's tensors.
using Call = std::function<void()>;
using Calls = std::vector<Call>;

Calls acl(const Pipeline &pipeline);
Calls acl_merged(const Pipeline &pipeline);
Calls xnnpack(const Pipeline &pipeline);
Calls onnxruntime(const Pipeline &pipeline);
Calls onnxruntime_pool(const Pipeline &pipeline);
Calls opencv(const Pipeline &pipeline);
Calls yuv(const Pipeline &pipeline); // libyuv, whose own name is its namespace's.

// The same for one plane of a conversion. One that a peer cannot spell may come out wrong, which
// the harness finds.
Calls acl_convert(const Plane &plane);
Calls xnnpack_convert(const Plane &plane);
Calls onnxruntime_convert(const Plane &plane);
Calls opencv_convert(const Plane &plane);
Calls yuv_convert(const Plane &plane);

Calls acl_place(const Placement &placement);
Calls xnnpack_place(const Placement &placement);
Calls onnxruntime_place(const Placement &placement);
Calls opencv_place(const Placement &placement);
Calls yuv_place(const Placement &placement);

Calls acl_reduce(const Reduction &reduction);
Calls xnnpack_reduce(const Reduction &reduction);
Calls onnxruntime_reduce(const Reduction &reduction);
Calls onnxruntime_reduce_by_pool(const Reduction &reduction);
Calls opencv_reduce(const Reduction &reduction);

Calls acl_pool(const Pooling &pooling);
Calls xnnpack_pool(const Pooling &pooling);
Calls onnxruntime_pool_windows(const Pooling &pooling);

Calls acl_resize(const Resizing &resizing);
Calls xnnpack_resize(const Resizing &resizing);
Calls onnxruntime_resize(const Resizing &resizing);
Calls opencv_resize(const Resizing &resizing);
Calls yuv_resize(const Resizing &resizing);

// A peer's own value for a key, such as its name for a type.
template <typename Key, typename Value> Value supported(const std::map<Key, Value> &values, Key key)
{
    const auto found = values.find(key);
    if (found == values.end())
        throw Unsupported();
    return found->second;
}

#endif
