// A case with YUV, a wide filter or a warp, as a careful user of an image library would run it.
// Such a library does the steps up to the last of those, and any that follow are moves and
// conversions like others:
//
//     c = x1 | resize ... ; u = c | slice :,:,0 ; v = c | slice :,:,1 ;
//     resize ... | yuv_to_rgb u,v | normalize ... | permute 2,0,1
//     two filterings    a frame    and two steps that follow
#ifndef BENCH_PEERS_CAMERA_H
#define BENCH_PEERS_CAMERA_H

#include "peers/peers.h"

#include <optional>

// Each Operand here has the dims of images: planes, height, width, channels.

// A resize on the half-pixel grid.
struct Filtering {
    ac_resize_desc desc;
    Operand input, output;
    // The output is a window of the resized image, which has this height and width.
    int64_t whole[2];
    int64_t corner[2]; // The window's first row and column.

    // Whether it shrinks an axis by a kernel that keeps its width, and so skips some elements.
    bool aliases() const;
};

// 4:2:0 or 4:4:4, to be made RGB.
struct Frame {
    ac_yuv_desc desc;
    Operand y;
    Operand u, v; // With 2 channels they are one plane, in which each starts at its own sample.
    bool turns;   // A quarter turn clockwise follows.
    Operand output;

    bool is_interleaved() const
    {
        return u.dims[3] == 2;
    }

    bool is_subsampled() const
    {
        return u.dims[2] != y.dims[2];
    }
};

struct Warping {
    ac_warp_desc desc;
    Operand input, output;
};

struct CameraCase {
    std::vector<Filtering> filterings;
    std::optional<Frame> frame;
    std::optional<Warping> warping;
    size_t step_count; // How many of working_steps() those do.
    void *result;      // What they give: the workload's output, if no step follows.
    std::vector<std::shared_ptr<void>> buffers;
};

// What a library calls for each. It refuses a case that needs one that is null.
struct ImageLibrary {
    Calls (*filter)(const Filtering &) = nullptr;
    Calls (*convert)(const Frame &) = nullptr;
    Calls (*warp)(const Warping &) = nullptr;
    bool crops = false; // Whether its filter can compute a window alone.
};

// Throws Unsupported for a case of another form.
CameraCase camera_case_of(const workload &work, const ImageLibrary &library);

extern const ImageLibrary opencv_images, libyuv_images, stb_images, swscale_images;
// swscale would take RGB through YUV, so OpenCV splits the channels for it and merges them again.
extern const ImageLibrary swscale_opencv_images;

// As opencv_convert(), but it flips the top bits of bytes where that is within a level.
Calls opencv_convert_roughly(const Plane &plane);

#endif
