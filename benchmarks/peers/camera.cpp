#include "peers/camera.h"

#include <algorithm>

namespace
{

bool takes_whole_axis(const Pass &slice, size_t axis, int64_t stride = 1)
{
    return slice.out[axis] == slice.in[axis] && slice.stride[axis] == stride;
}

class Reader
{
  public:
    explicit Reader(const workload &source) : work(source), steps(working_steps(source))
    {
    }

    CameraCase read(const ImageLibrary &library)
    {
        if (is_next(AC_LAYER_WARP)) {
            read_warp();
        } else {
            if (is_next(AC_LAYER_RESIZE))
                add_filtering(steps[found.step_count++], work.input);
            if (is_next(AC_LAYER_YUV_TO_RGB))
                read_frame();
            else if (library.crops)
                read_window();
        }
        require(found.step_count > 0);
        Operand &last = found.warping ? found.warping->output
                        : found.frame ? found.frame->output
                                      : found.filterings.back().output;
        if (found.step_count == steps.size())
            last.data = work.output;
        found.result = last.data;
        return found;
    }

  private:
    const workload &work;
    const std::vector<size_t> steps;
    CameraCase found{};

    bool is_next(ac_layer_type kind, size_t ahead = 0) const
    {
        const size_t place = found.step_count + ahead;
        return place < steps.size() && work.stages[steps[place]].kind == kind;
    }

    Pass next_pass(size_t ahead = 0) const
    {
        return pass_of(work.stages[steps[found.step_count + ahead]]);
    }

    Operand buffer(const Dims &dims)
    {
        const ac_type type = work.input_info.type;
        found.buffers.push_back(allocate(static_cast<size_t>(product(dims)) * ac_type_size(type)));
        return {type, dims, found.buffers.back().get()};
    }

    // The first of two neighbouring axes. An empty list is a warp's, and stands for {0, 1}.
    static size_t height_axis(const ac_axes &axes)
    {
        require(axes.count == 0 ||
                (axes.count == 2 && axes.at[0] >= 0 && axes.at[1] == axes.at[0] + 1));
        return static_cast<size_t>(axes.at[0]);
    }

    const Operand &add_filtering(size_t index, const void *input)
    {
        const ac_resize_desc &desc = work.chain.descs[index].resize;
        require(desc.grid == AC_GRID_HALF_PIXEL && desc.scales[0] == 0 &&
                desc.interpolation != AC_INTERPOLATION_NEAREST);
        const Pass pass = pass_of(work.stages[index]);
        const size_t axis = height_axis(desc.axes);
        const Operand from{work.input_info.type, as_images(pass.in, axis),
                           const_cast<void *>(input)};
        const Operand to = buffer(as_images(pass.out, axis));
        found.filterings.push_back({desc, from, to, {to.dims[1], to.dims[2]}, {0, 0}});
        return found.filterings.back().output;
    }

    // Takes in a slice that only crops the rows and the columns.
    void read_window()
    {
        if (found.filterings.empty() || !is_next(AC_LAYER_STRIDED_SLICE))
            return;
        Filtering &filtering = found.filterings.back();
        const Pass slice = next_pass();
        const size_t first = height_axis(filtering.desc.axes);
        if (as_images(slice.in, first) != filtering.output.dims)
            return;
        for (size_t axis = 0; axis < slice.in.size(); axis++)
            if (axis == first || axis == first + 1 ? slice.stride[axis] != 1
                                                   : !takes_whole_axis(slice, axis))
                return;
        filtering.output.dims = as_images(slice.out, first);
        std::copy_n(&slice.start[first], 2, filtering.corner);
        found.step_count++;
    }

    // An input, or a resize of one. U and V may share it, so it is resized only once.
    Operand chroma_plane(tensor_ref tensor)
    {
        const bool is_resized = tensor.kind == REF_STEP;
        const tensor_ref input =
            is_resized ? work.source->steps.at[tensor.index].sources[0] : tensor;
        require(input.kind == REF_INPUT && chain_info(&work.chain, input)->shape.rank >= 2 &&
                (!is_resized || work.stages[tensor.index].kind == AC_LAYER_RESIZE));
        Operand plane = operand_of(*chain_info(&work.chain, input), work.inputs[input.index]);
        plane.dims = as_images(plane.dims, 0);
        if (!is_resized)
            return plane;
        const bool is_done =
            !found.filterings.empty() && found.filterings.back().input.data == plane.data;
        return is_done ? found.filterings.back().output : add_filtering(tensor.index, plane.data);
    }

    // Such a plane, or one of its two channels.
    Operand chroma(tensor_ref tensor)
    {
        if (tensor.kind != REF_STEP || work.stages[tensor.index].kind != AC_LAYER_STRIDED_SLICE)
            return chroma_plane(tensor);
        const Pass slice = pass_of(work.stages[tensor.index]);
        require(slice.in.size() == 3 && slice.in[2] == 2 && takes_whole_axis(slice, 0) &&
                takes_whole_axis(slice, 1));
        Operand plane = chroma_plane(work.source->steps.at[tensor.index].sources[0]);
        plane.data = static_cast<uint8_t *>(plane.data) + slice.start[2];
        return plane;
    }

    // As "permute 1,0,2 | slice :,::-1".
    bool is_turn_next() const
    {
        if (!is_next(AC_LAYER_TRANSPOSE) || !is_next(AC_LAYER_STRIDED_SLICE, 1))
            return false;
        const Pass slice = next_pass(1);
        return next_pass().axes == Dims{1, 0, 2} && slice.in == next_pass().out &&
               takes_whole_axis(slice, 0) && takes_whole_axis(slice, 1, -1) &&
               takes_whole_axis(slice, 2);
    }

    void read_frame()
    {
        const Dims luma = next_pass().in;
        const size_t index = steps[found.step_count++];
        require(luma.size() == 2);
        const tensor_ref *planes = work.source->steps.at[index].sources;
        void *const y = found.filterings.empty() ? work.input : found.filterings[0].output.data;
        Frame &frame = found.frame.emplace();
        frame.desc = work.chain.descs[index].yuv_to_rgb;
        frame.y = {AC_TYPE_U8, as_images(luma, 0), y};
        frame.u = chroma(planes[1]);
        frame.v = chroma(planes[2]);
        frame.turns = is_turn_next();
        require(frame.u.dims == frame.v.dims &&
                frame.is_subsampled() == (frame.u.dims[1] != luma[0]));
        frame.output = buffer({1, luma[frame.turns], luma[!frame.turns], 3});
        found.step_count += frame.turns ? 2 : 0;
    }

    void read_warp()
    {
        const Pass pass = next_pass();
        const ac_warp_desc &desc = work.chain.descs[steps[found.step_count++]].warp;
        require(!desc.takes_matrices);
        const size_t axis = height_axis(desc.axes);
        found.warping = {desc,
                         {work.input_info.type, as_images(pass.in, axis), work.input},
                         buffer(as_images(pass.out, axis))};
    }
};

} // namespace

bool Filtering::aliases() const
{
    return !desc.antialias && desc.interpolation != AC_INTERPOLATION_AREA &&
           (whole[0] < input.dims[1] || whole[1] < input.dims[2]);
}

CameraCase camera_case_of(const workload &work, const ImageLibrary &library)
{
    return Reader(work).read(library);
}
