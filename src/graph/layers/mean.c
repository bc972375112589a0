#include "graph/recipe.h"

static ac_reduce_desc as_reduction(const ac_layer_desc *desc)
{
    const ac_mean_desc *mean = &desc->mean;
    return (ac_reduce_desc){.reduction = AC_REDUCE_MEAN,
                            .axes = mean->axes,
                            .keep_dims = mean->keep_dims,
                            .empty_means_none = mean->empty_means_none};
}

const ac_layer_kind ac_mean_layer = {
    .name = "mean", .input_count = 1, .reduce = as_reduction, .core = ac_fold_reduction};
