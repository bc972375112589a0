#include "graph/label.h"

#include "core/error.h"

enum { LONGEST_NAME = 100 };

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xC0U) == 0x80U; /* In UTF-8. */
}

static void append_name(ac_text *text, const char *name)
{
    size_t length = 0;
    while (name[length] && length < LONGEST_NAME)
        length++;
    while (length > 0 && continues_a_character(name[length]))
        length--;
    ac_text_append(text, " \"");
    for (size_t i = 0; i < length; i++)
        ac_text_append(text, "%c", (unsigned char)name[i] < ' ' ? ' ' : name[i]);
    ac_text_append(text, name[length] ? "...\"" : "\"");
}

ac_label ac_label_of(const ac_layer *layer)
{
    ac_label label;
    ac_text text = {label.text, sizeof label.text, 0};
    ac_text_append(&text, "layer %zu (%s", ac_layer_index(layer),
                   ac_layer_type_name(ac_layer_descriptor(layer)->type));
    if (*ac_layer_name(layer))
        append_name(&text, ac_layer_name(layer));
    ac_text_append(&text, ")");
    return label;
}

ac_status ac_blame_label(const ac_label *label, ac_status status, ac_error *error)
{
    if (status != AC_OK && error) {
        const ac_error cause = *error;
        ac_set_error(error, "%s: %s", label->text, cause.message);
    }
    return status;
}

ac_status ac_blame(const ac_layer *layer, ac_status status, ac_error *error)
{
    if (status == AC_OK)
        return status;
    const ac_label label = ac_label_of(layer);
    return ac_blame_label(&label, status, error);
}

ac_status ac_blame_callback(const ac_label *label, const char *callback, ac_status status,
                            const ac_error *cause, ac_error *error)
{
    return AC_FAIL(error, status, "%s: the %s failed: %.*s", label->text, callback,
                   (int)sizeof cause->message,
                   cause->message[0] ? cause->message : ac_status_name(status));
}
