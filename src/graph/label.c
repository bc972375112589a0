#include "graph/label.h"

#include "core/error.h"
#include "graph/graph.h"

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xC0U) == 0x80U; /* In UTF-8. */
}

static void append_name(ac_text *text, const char *name)
{
    size_t length = 0;
    while (name[length] && length < AC_LONGEST_NAME)
        length++;
    while (length > 0 && continues_a_character(name[length]))
        length--;
    ac_text_append(text, " \"");
    for (size_t i = 0; i < length; i++)
        ac_text_append(text, "%c", (unsigned char)name[i] < ' ' ? ' ' : name[i]);
    ac_text_append(text, name[length] ? "...\"" : "\"");
}

ac_layer_tag ac_tag_of(const ac_layer *layer)
{
    return (ac_layer_tag){layer->index, layer->desc.type, layer->name};
}

ac_label ac_label_of_tag(ac_layer_tag tag)
{
    ac_label label;
    ac_text text = {label.text, sizeof label.text, 0};
    ac_text_append(&text, "layer %zu (%s", tag.index, ac_layer_type_name(tag.type));
    if (*tag.name)
        append_name(&text, tag.name);
    ac_text_append(&text, ")");
    return label;
}

ac_label ac_label_of(const ac_layer *layer)
{
    return ac_label_of_tag(ac_tag_of(layer));
}

void ac_prefix_label(ac_layer_tag tag, ac_error *error)
{
    if (!error)
        return;
    const ac_error cause = *error;
    ac_set_error(error, "%s: %s", ac_label_of_tag(tag).text, cause.message);
}

ac_status ac_blame_callback(ac_layer_tag tag, const char *callback, ac_status status,
                            const ac_error *cause, ac_error *error)
{
    return AC_FAIL(error, status, "%s: the %s failed: %.*s", ac_label_of_tag(tag).text, callback,
                   (int)sizeof cause->message,
                   cause->message[0] ? cause->message : ac_status_name(status));
}
