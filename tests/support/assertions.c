#include "support/assertions.h"

#include <stdio.h>

bool mentions_all(const char *message, const char *text)
{
    while (*text) {
        char part[sizeof(ac_error)];
        const int length = (int)strcspn(text, "|");
        (void)snprintf(part, sizeof part, "%.*s", length, text);
        if (!strstr(message, part))
            return false;
        text += length + (text[length] == '|');
    }
    return true;
}
