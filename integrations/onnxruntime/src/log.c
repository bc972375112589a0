#include "log.h"

#include <stdarg.h>
#include <stdio.h>

void log_line(const OrtLogger *logger, const char *format, ...)
{
    if (!logger)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A warning is the mildest message that a session shows by default. */
    ort->ReleaseStatus(ort->Logger_LogMessage(logger, ORT_LOGGING_LEVEL_WARNING, line, __FILE__,
                                              __LINE__, PROVIDER_NAME));
}

void log_node(const OrtLogger *logger, const char *verb, const onnx_node *node, const char *why)
{
    const bool goes_by_output = !*node->name && node->output_count && node->outputs[0];
    const char *name = goes_by_output ? node->outputs[0]->name : node->name;
    log_line(logger, "%s %s \"%s\"%s: %s", verb, node->type, name,
             node->pieces ? ", in pieces" : "", why);
}
