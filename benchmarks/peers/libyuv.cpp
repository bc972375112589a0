// libyuv. It names channels as a little-endian word has them, so "ARGB" is B, G, R, A in memory.
#include "peers/image_view.h"

#include <libyuv.h>

#include <cstdlib>

namespace
{

using namespace libyuv;

// Most of its calls take one image to another, each with its pitch.
using ImageCall = void(const uint8_t *, int, uint8_t *, int, int columns, int rows);

// Gives a call that returns a status, or one that returns nothing, that one type.
template <auto function>
void image_call(const uint8_t *src, int src_pitch, uint8_t *dst, int dst_pitch, int columns,
                int rows)
{
    function(src, src_pitch, dst, dst_pitch, columns, rows);
}

// `before` is the distance from a row's lowest byte to the first element that is wanted of it.
Calls on_rows(ImageView &view, ImageCall *call, int columns, int before = 0)
{
    const Axis rows = view.take_rows();
    return view.at_corners([&](Corner at) {
        return [=] { call(at.src - before, rows.src, at.dst, rows.dst, columns, rows.extent); };
    });
}

uint16_t *words(uint8_t *bytes)
{
    return reinterpret_cast<uint16_t *>(bytes);
}

Calls convert_colour(ImageView view)
{
    const auto channels = view.take_if([](Axis axis) { return axis.dst == 1; });
    if (!channels || channels->extent != 3 || std::abs(channels->src) != 1)
        return {};
    const bool swaps = channels->src < 0;
    if (const auto pixels = view.take(4, 3))
        return swaps ? on_rows(view, image_call<ARGBToRAW>, pixels->extent, 2)
                     : on_rows(view, image_call<ARGBToRGB24>, pixels->extent);
    const auto pixels = view.take(3, 3);
    return pixels && swaps ? on_rows(view, image_call<RAWToRGB24>, pixels->extent, 2) : Calls{};
}

// Every second pixel of 4 bytes, or of 3 by way of 4, which beats RGBScale. Its fast path halves
// both axes and takes the odd rows and columns, so it is told of an image that starts before ours.
Calls halve(ImageView view)
{
    const int pixel = view.take_channels() * view.width;
    const auto pixels = view.take(2 * pixel, pixel);
    if (!pixels || (pixel != 3 && pixel != 4))
        return {};
    const Axis rows = view.take_rows();
    const int w = pixels->extent, h = rows.extent;
    const auto halve_words = [=](const uint8_t *src, int src_pitch, uint8_t *dst, int dst_pitch) {
        ARGBScale(src - src_pitch / 2 - 4, src_pitch / 2, 2 * w, 2 * h, dst, dst_pitch, w, h,
                  kFilterNone);
    };
    const auto spare = allocate(static_cast<size_t>(12 * w) * static_cast<size_t>(h));
    return view.at_corners([&](Corner at) -> Call {
        if (pixel == 4)
            return [=] { halve_words(at.src, rows.src, at.dst, rows.dst); };
        return [=] {
            uint8_t *const narrow = static_cast<uint8_t *>(spare.get());
            uint8_t *const wide = narrow + 4 * w * h;
            RGB24ToARGB(at.src, rows.src, wide, 8 * w, 2 * w, h);
            halve_words(wide, 8 * w, narrow, 4 * w);
            ARGBToRGB24(narrow, 4 * w, at.dst, rows.dst, w, h);
        };
    });
}

bool has_planar_call(int width, int channels)
{
    return width == 1 || (width == 2 && channels == 2);
}

Calls split(ImageView view)
{
    const auto form = take_split(view);
    if (!form || !has_planar_call(view.width, form->channels))
        return {};
    const int w = form->pixels.extent, h = form->rows.extent;
    const int in = form->rows.src, out = form->rows.dst;
    const auto spare = allocate(static_cast<size_t>(h * out + w * view.width));
    return view.at_corners([&](Corner at) -> Call {
        uint8_t *src;
        const auto p = split_planes(*form, at, static_cast<uint8_t *>(spare.get()), &src);
        return [=, width = view.width, kept = spare] {
            if (width == 2)
                SplitUVPlane_16(words(src), in / 2, words(p[0]), out / 2, words(p[1]), out / 2, w,
                                h, 16);
            else if (p.size() == 2)
                SplitUVPlane(src, in, p[0], out, p[1], out, w, h);
            else if (p.size() == 3)
                SplitRGBPlane(src, in, p[0], out, p[1], out, p[2], out, w, h);
            else
                SplitARGBPlane(src, in, p[2], out, p[1], out, p[0], out, p[3], out, w, h);
        };
    });
}

Calls merge(ImageView view)
{
    const auto form = take_merge(view);
    if (!form || !has_planar_call(view.width, form->channels))
        return {};
    const int w = form->pixels.extent, h = form->rows.extent;
    const int in = form->rows.src, out = form->rows.dst;
    return view.at_corners([&](Corner at) {
        std::vector<uint8_t *> p;
        for (int c = 0; c < form->channels; c++)
            p.push_back(at.src + c * form->planes.src);
        return [=, width = view.width] {
            if (width == 2)
                MergeUVPlane_16(words(p[0]), in / 2, words(p[1]), in / 2, words(at.dst), out / 2, w,
                                h, 16);
            else if (p.size() == 2)
                MergeUVPlane(p[0], in, p[1], in, at.dst, out, w, h);
            else if (p.size() == 3)
                MergeRGBPlane(p[0], in, p[1], in, p[2], in, at.dst, out, w, h);
            else
                MergeARGBPlane(p[2], in, p[1], in, p[0], in, p[3], in, at.dst, out, w, h);
        };
    });
}

Calls mirror(ImageView view)
{
    const std::map<int, ImageCall *> calls{{1, image_call<MirrorPlane>},
                                           {2, image_call<MirrorUVPlane>},
                                           {3, image_call<RGB24Mirror>},
                                           {4, image_call<ARGBMirror>}};
    const int pixel = view.take_channels() * view.width;
    const auto pixels = view.take(-pixel, pixel);
    if (!pixels || !calls.count(pixel))
        return {};
    return on_rows(view, calls.at(pixel), pixels->extent, (pixels->extent - 1) * pixel);
}

// Pixels of 4 bytes get a flip, which a negative height asks for, and then a quarter turn.
Calls transpose(ImageView view)
{
    const int pixel = view.take_channels() * view.width;
    const auto across = view.take_if([=](Axis axis) { return axis.src == pixel; });
    const auto down = view.take_if([=](Axis axis) { return axis.dst == pixel; });
    if (!across || !down || (pixel != 1 && pixel != 4))
        return {};
    const int w = across->extent, h = down->extent, in = down->src, out = across->dst;
    return view.at_corners([&](Corner at) -> Call {
        if (pixel == 1)
            return [=] { TransposePlane(at.src, in, at.dst, out, w, h); };
        return [=] { ARGBRotate(at.src, in, at.dst, out, w, -h, kRotate90); };
    });
}

Calls copy(ImageView view)
{
    const int columns = view.take_channels();
    return columns > 1 ? on_rows(view, image_call<CopyPlane>, columns * view.width) : Calls{};
}

} // namespace

Calls yuv(const Pipeline &pipeline)
{
    const ImageView view(pipeline);
    if (view.is_mean())
        throw Unsupported();
    return first_form(view, {convert_colour, halve, split, merge, mirror, transpose, copy});
}

Calls yuv_convert(const Plane &plane)
{
    if (plane.from != AC_TYPE_U8 || plane.to != AC_TYPE_F32 || plane.terms.offset != 0)
        throw Unsupported();
    return {[=] {
        ByteToFloat(static_cast<uint8_t *>(plane.input), static_cast<float *>(plane.output),
                    static_cast<float>(plane.terms.scale), static_cast<int>(plane.count));
    }};
}
