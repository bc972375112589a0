/* To *line up* a recipe is to find axes along which each source and the output have a stride. */
#include "core/type_traits.h"
#include "graph/recipe.h"
#include "operators/operator.h"

bool ac_match_maps(ac_index_map *maps, int count)
{
    /* Splits the first to match every other, and then the earlier others to match the first. */
    for (int i = 1; i < count; i++)
        if (!ac_index_map_match(maps, &maps[i]))
            return false;
    for (int i = 1; i < count - 1; i++)
        if (!ac_index_map_match(maps, &maps[i]))
            return false;
    return true;
}

int ac_list_maps(const ac_expr *expr, ac_index_map *maps)
{
    for (int k = 0; k < expr->source_count; k++)
        maps[k] = expr->sources[k].elements;
    return expr->source_count;
}

bool ac_add_operand(const ac_source *source, const ac_view *view, ac_pass_shape *shape)
{
    ac_operand *operand = &shape->operands[shape->operand_count++];
    *operand = (ac_operand){.width = (int)ac_width_of(source->type), .first = view->offset};
    int moving = 0;
    for (int a = 0; a < view->info.shape.rank; a++) {
        operand->strides[a] = view->info.strides[a];
        moving += operand->strides[a] != 0;
    }
    return source->type || moving <= 1;
}

bool ac_end_line_up(const ac_expr *expr, const ac_index_map *maps, const ac_index_map *to,
                    ac_pass_shape *shape)
{
    ac_index_map_axes(to, &shape->output);
    while (shape->output.shape.rank < shape->input.info.shape.rank)
        ac_append_axis(&shape->output, 1, 0);
    for (int k = 1; k < expr->source_count; k++) {
        ac_view view;
        view.offset = maps[k].offset;
        ac_index_map_axes(&maps[k], &view.info);
        if (!ac_add_operand(&expr->sources[k], &view, shape))
            return false;
    }
    return true;
}

static AC_NOINLINE bool line_up_without_core(const ac_expr *expr, const ac_index_map *to,
                                             ac_pass_shape *shape)
{
    ac_index_map maps[AC_MAX_SOURCES + 1];
    const int count = ac_list_maps(expr, maps);
    maps[count] = *to;
    if (!ac_match_maps(maps, count + 1))
        return false;
    shape->input.offset = maps->offset;
    ac_index_map_axes(maps, &shape->input.info);
    return ac_end_line_up(expr, maps, &maps[count], shape);
}

bool ac_line_up(const ac_recipe *from, const ac_index_map *to, ac_pass_shape *shape)
{
    shape->operand_count = 0;
    return from->core ? from->core->kind->line_up(from, *to, shape)
                      : line_up_without_core(&from->expr, to, shape);
}

ac_meeting ac_meets_if_one_pass(const ac_part *part)
{
    if (part->place.count <= 1 && !part->recipe.core && part->recipe.expr.source_count == 1)
        return AC_MEETS; /* One run can be split like any map. */
    ac_pass_shape shape;
    return ac_line_up(&part->recipe, &part->place, &shape) ? AC_MEETS : AC_CUTS_ACROSS;
}
