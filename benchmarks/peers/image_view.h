// A whole case as one strided view, which is how a careful user of an image library sees it.
//
// Such a library has a call for each arrangement of pixels. A "form" takes the axes that its call
// covers out of the view, and the call is repeated at each "corner" of the axes that are left:
//
//     u8 1x256x256x3    slice :,16:240,16:240,::-1 | permute 0,3,1,2
//     {224, 3, 1} the pixels    {3, -1, 50176} their channels    {224, 768, 224} the rows
#ifndef BENCH_PEERS_IMAGE_VIEW_H
#define BENCH_PEERS_IMAGE_VIEW_H

#include "peers/peers.h"

#include <optional>

// Strides are in bytes. A mean's output does not move along the axes that it reduces.
struct Axis {
    int extent = 1;
    int src = 0, dst = 0;
};

struct Corner {
    uint8_t *src, *dst;
};

class ImageView
{
  public:
    // Throws Unsupported if no strides describe the pipeline.
    explicit ImageView(const Pipeline &source);

    const Pipeline &pipeline;
    const int width; // Of an element, in bytes.

    bool is_mean() const;

    // Takes out the longest axis that is `wanted`, if there is one.
    std::optional<Axis> take_if(const std::function<bool(Axis)> &wanted);
    std::optional<Axis> take(int src, int dst);

    // Takes out the elements that are contiguous on both sides, and returns their number.
    int take_channels();

    // Takes out the longest axis that ascends in the input, as an image's rows. Failing that it
    // gives a single row, whose strides are 0.
    Axis take_rows();

    // A call of `at` for each corner.
    Calls at_corners(const std::function<Call(Corner)> &at) const;

  private:
    Corner first;
    std::vector<Axis> axes;
};

// Gives no calls for a view that it does not suit.
using Form = Calls(ImageView view);

// The calls of the first form that suits. Throws Unsupported if none does.
Calls first_form(const ImageView &view, std::initializer_list<Form *> forms);

// Pixels of 2 to 4 channels on one side, and a plane for some or all of them on the other.
struct Planar {
    int channels;
    Axis planes, pixels, rows;
};

std::optional<Planar> take_split(ImageView &view);
std::optional<Planar> take_merge(ImageView &view);

// Where a split puts each channel of the pixels that start at `*src`. Channels that have no plane
// go to `spare`, which has room for one.
std::vector<uint8_t *> split_planes(const Planar &split, Corner corner, uint8_t *spare,
                                    uint8_t **src);

#endif
