// stb_image_resize2. Its coefficients are made beforehand. It always widens a kernel that shrinks,
// and its cubic has an a of -0.5.
#include "peers/camera.h"
#include "peers/mats.h"

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBIR_USE_FMA
#include <stb/stb_image_resize2.h>

namespace
{

using cv::Mat;

Call resize(const Filtering &f, const Mat &from, const Mat &to)
{
    const std::map<ac_interpolation, stbir_filter> filters{
        {AC_INTERPOLATION_BILINEAR, STBIR_FILTER_TRIANGLE},
        {AC_INTERPOLATION_CUBIC, STBIR_FILTER_CATMULLROM},
        {AC_INTERPOLATION_AREA, STBIR_FILTER_BOX}};
    // A fourth channel is filtered as the others are, and does not weight them.
    const std::map<int, stbir_pixel_layout> layouts{
        {1, STBIR_1CHANNEL}, {2, STBIR_2CHANNEL}, {3, STBIR_RGB}, {4, STBIR_4CHANNEL}};
    const std::map<ac_type, stbir_datatype> types{{AC_TYPE_U8, STBIR_TYPE_UINT8},
                                                  {AC_TYPE_F16, STBIR_TYPE_HALF_FLOAT},
                                                  {AC_TYPE_F32, STBIR_TYPE_FLOAT}};
    const std::shared_ptr<STBIR_RESIZE> job(new STBIR_RESIZE{}, [](STBIR_RESIZE *done) {
        stbir_free_samplers(done);
        delete done;
    });
    stbir_resize_init(job.get(), from.data, from.cols, from.rows, 0, to.data, to.cols, to.rows, 0,
                      supported(layouts, from.channels()), supported(types, f.input.type));
    const stbir_filter filter = supported(filters, f.desc.interpolation);
    stbir_set_filters(job.get(), filter, filter);
    const auto share = [&](int axis, int beyond_corner) {
        return static_cast<double>(f.corner[axis] + beyond_corner) /
               static_cast<double>(f.whole[axis]);
    };
    stbir_set_input_subrect(job.get(), share(1, 0), share(0, 0), share(1, to.cols),
                            share(0, to.rows));
    require(stbir_build_samplers(job.get()));
    return [job] { stbir_resize_extended(job.get()); };
}

Calls filter(const Filtering &f)
{
    require(!f.aliases());
    Calls calls;
    for (int64_t i = 0; i < f.input.dims[0]; i++)
        calls.push_back(resize(f, image_at(f.input, i), image_at(f.output, i)));
    return calls;
}

} // namespace

const ImageLibrary stb_images{filter, nullptr, nullptr, true};
