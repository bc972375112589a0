/* What a compiled graph tells of itself. */
#include "graph/passes.h"

const ac_tensor_info *ac_compiled_graph_input_info(const ac_compiled_graph *compiled, size_t index)
{
    return index < compiled->input_count ? &compiled->ports[index].info : NULL;
}

const ac_tensor_info *ac_compiled_graph_output_info(const ac_compiled_graph *compiled, size_t index)
{
    const ac_port *outputs = compiled->ports + compiled->read_count;
    return index < compiled->output_count ? &outputs[index].info : NULL;
}

size_t ac_compiled_graph_workspace_size(const ac_compiled_graph *compiled)
{
    return compiled->workspace_size;
}

size_t ac_compiled_graph_pass_count(const ac_compiled_graph *compiled)
{
    return compiled->pass_count;
}

static void append_address(ac_text *text, const ac_compiled_graph *compiled,
                           const ac_address *address)
{
    const size_t index = address->index;
    switch (address->storage) {
    case AC_NOWHERE: ac_text_append(text, "nothing"); break;
    case AC_IN_ADDRESS: ac_text_append(text, "a value"); break;
    case AC_IN_INPUT:
        if (index < compiled->input_count)
            ac_text_append(text, "input %zu", index);
        else
            ac_text_append(text, "constant %zu", index - compiled->input_count);
        break;
    case AC_IN_OUTPUT:
        ac_text_append(text, "output %zu", index);
        if (address->offset != 0)
            ac_text_append(text, "%+td", address->offset);
        break;
    case AC_IN_WORKSPACE: ac_text_append(text, "workspace+%td", address->offset); break;
    }
}

static void append_plan(ac_text *text, const ac_plan *plan)
{
    const size_t room = text->length < text->size ? text->size - text->length : 0;
    text->length += ac_plan_describe(plan, room ? text->buffer + text->length : NULL, room);
}

size_t ac_compiled_graph_describe(const ac_compiled_graph *compiled, char *text, size_t size)
{
    ac_text lines = {text, size, 0};
    if (size > 0)
        *text = '\0';
    size_t number = 0;
    for (const ac_pass *pass = compiled->passes; pass; pass = pass->next) {
        ac_text_append(&lines, "pass %zu: ", ++number);
        for (size_t i = 0; i < pass->input_count; i++) {
            append_address(&lines, compiled, &pass->from[i]);
            ac_text_append(&lines, i + 1 < pass->input_count ? ", " : " ");
        }
        ac_text_append(&lines, "-> ");
        append_address(&lines, compiled, &pass->to);
        ac_text_append(&lines, " for %s: ", ac_label_of_tag(pass->tag).text);
        if (!pass->plan)
            ac_text_append(&lines, "the caller's workload");
        else
            append_plan(&lines, pass->plan);
        ac_text_append(&lines, "\n");
    }
    return lines.length;
}
