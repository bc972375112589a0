/* Writes nodes as an ONNX file in memory, for a session of ONNX Runtime's own. */
#ifndef EP_WRITE_MODEL_H
#define EP_WRITE_MODEL_H

#include "model.h"

typedef struct model_file {
    unsigned char *bytes;
    size_t size;
} model_file;

/* The file has all nodes of `model`, and lives in its arena. It records no shapes, and its
 * constants must be among `inputs`. Fails if there is no memory. */
bool write_model(onnx_model *model, value_list inputs, value_list outputs, model_file *file);

#endif
