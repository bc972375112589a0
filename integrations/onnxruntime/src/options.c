#include "options.h"

#include <string.h>

/* ONNX Runtime keeps a provider's options among the session's, under its name in lower case. */
static const char prefix[] = "ep.armcomputecexecutionprovider.";

static OrtStatus *set_option(const char *name, const char *value, provider_options *options)
{
    const bool is_on = strcmp(value, "1") == 0;
    if (strcmp(name, "log") == 0)
        options->log = is_on;
    else if (strcmp(name, "take_all") == 0)
        options->take_all = is_on;
    else if (strcmp(name, "optimised") == 0)
        options->optimised = is_on;
    else
        return fail(ORT_INVALID_ARGUMENT,
                    "there is no option \"%s\", only log, optimised and take_all", name);
    if (!is_on && strcmp(value, "0") != 0)
        return fail(ORT_INVALID_ARGUMENT, "the option %s is \"%s\", not 0 or 1", name, value);
    return NULL;
}

OrtStatus *read_options(const OrtSessionOptions *session, provider_options *options)
{
    OrtKeyValuePairs *entries;
    TRY(ort->GetSessionOptionsConfigEntries(session, &entries));
    const char *const *keys, *const *values;
    size_t count;
    ort->GetKeyValuePairs(entries, &keys, &values, &count);

    *options = (provider_options){0};
    OrtStatus *status = NULL;
    for (size_t i = 0; i < count && !status; i++) {
        if (strncmp(keys[i], prefix, strlen(prefix)) == 0)
            status = set_option(keys[i] + strlen(prefix), values[i], options);
        else if (strcmp(keys[i], "ep.context_enable") == 0)
            options->saves_context = strcmp(values[i], "1") == 0;
    }
    ort->ReleaseKeyValuePairs(entries);
    return status;
}
