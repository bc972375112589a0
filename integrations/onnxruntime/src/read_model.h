/* Copies ONNX Runtime's description of a graph into a model. */
#ifndef EP_READ_MODEL_H
#define EP_READ_MODEL_H

#include "model.h"
#include "ort.h"

/* `model` starts as all zeros. Free its arena afterwards, also after a failure. */
OrtStatus *read_model(const OrtGraph *graph, onnx_model *model);

/* Makes `value` the constant that `source` holds. */
OrtStatus *read_constant(onnx_model *model, const OrtValue *source, onnx_value *value);

#endif
