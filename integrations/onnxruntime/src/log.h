/* What the option `log` prints. */
#ifndef EP_LOG_H
#define EP_LOG_H

#include "model.h"
#include "ort.h"

/* Each function takes the session's logger, or NULL if the option is off. */

__attribute__((format(printf, 2, 3))) void log_line(const OrtLogger *logger, const char *format,
                                                    ...);

/* For example: left Transpose "t": ONNX Runtime folds it into a matrix product */
void log_node(const OrtLogger *logger, const char *verb, const onnx_node *node, const char *why);

#endif
