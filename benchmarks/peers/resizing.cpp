#include "peers/resizing.h"

Resizing resizing_of(const workload &work)
{
    const std::vector<size_t> steps = working_steps(work);
    const ac_layer_desc &first = work.chain.descs[steps[0]];
    if (first.type != AC_LAYER_RESIZE || first.resize.interpolation != AC_INTERPOLATION_BILINEAR ||
        first.resize.grid != AC_GRID_HALF_PIXEL)
        throw Unsupported();
    const Pass pass = pass_of(work.stages[steps[0]]);
    const Images images = images_of(pass.in, pass.out);
    const ac_type type = work.input_info.type;
    Resizing resizing{{type, images.from, work.input}, {type, images.to, work.output}, {}};
    if (steps.size() > 1) {
        resizing.buffer = allocate(static_cast<size_t>(product(pass.out)) * ac_type_size(type));
        resizing.output.data = resizing.buffer.get();
    }
    return resizing;
}
