#include "graph/layer_kind.h"

static ac_status slide(ac_view *view, const ac_layer_desc *desc, ac_error *error)
{
    return ac_sliding_windows_view(view, &desc->sliding_windows, error);
}

const ac_layer_kind ac_sliding_windows_layer = {
    .name = "sliding windows", .input_count = 1, .view = slide};
