#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>

void ac_text_append(ac_text *text, const char *format, ...)
{
    const size_t room = text->length < text->size ? text->size - text->length : 0;
    va_list arguments;
    va_start(arguments, format);
    const int length =
        vsnprintf(room ? text->buffer + text->length : NULL, room, format, arguments);
    va_end(arguments);
    if (length > 0)
        text->length += (size_t)length;
}

void ac_text_append_list(ac_text *text, const ptrdiff_t *values, int count)
{
    ac_text_append(text, "[");
    for (int i = 0; i < count; i++)
        ac_text_append(text, i ? ",%td" : "%td", values[i]);
    ac_text_append(text, "]");
}

ac_shape_text ac_format_shape(const ac_shape *shape)
{
    ac_shape_text result;
    ac_text text = {result.text, sizeof result.text, 0};
    ac_text_append_list(&text, shape->extents, shape->rank);
    return result;
}
