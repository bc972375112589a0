/* A graph in Graphviz's DOT language. */
#include "core/text.h"
#include "graph/graph.h"

static void append_escaped(ac_text *text, const char *name)
{
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            ac_text_append(text, "\\%c", *name);
        else if (*name == '&')
            ac_text_append(text, "&amp;");
        else
            ac_text_append(text, "%c", (unsigned char)*name < ' ' ? ' ' : *name);
    }
}

static void append_layer(ac_text *text, const ac_layer *layer)
{
    ac_text_append(text, "    n%zu [label=\"%s", layer->index, layer->kind->name);
    if (*layer->name) {
        ac_text_append(text, "\\n");
        append_escaped(text, layer->name);
    }
    const ac_tensor_info *info = ac_layer_inferred_info(layer);
    if (info)
        ac_text_append(text, "\\n%s %s", ac_type_name(info->type),
                       ac_format_shape(&info->shape).text);
    ac_text_append(text, "\"];\n");
    for (size_t slot = 0; slot < layer->slot_count; slot++) {
        const ac_layer *source = layer->slots[slot].source;
        if (!source)
            continue;
        ac_text_append(text, "    n%zu -> n%zu", source->index, layer->index);
        if (layer->slot_count > 1)
            ac_text_append(text, " [headlabel=%zu]", slot);
        ac_text_append(text, ";\n");
    }
}

size_t ac_graph_to_dot(const ac_graph *graph, char *text, size_t size)
{
    ac_text dot = {.size = size};
    dot.buffer = text;
    ac_text_append(&dot, "digraph {\n    node [shape=box];\n");
    for (size_t i = 0; i < graph->count; i++)
        append_layer(&dot, graph->layers[i]);
    ac_text_append(&dot, "}\n");
    return dot.length;
}
