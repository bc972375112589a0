/* The provider of one session. ONNX Runtime asks it which nodes it takes, then to compile them. */
#ifndef EP_PROVIDER_H
#define EP_PROVIDER_H

#include "ort.h"

OrtStatus *provider_create(const OrtSessionOptions *session, const OrtLogger *logger,
                           OrtEp **created);

void provider_destroy(OrtEp *base);

#endif
