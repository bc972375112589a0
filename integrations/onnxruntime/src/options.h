/* The provider's options, which each session sets for itself. */
#ifndef EP_OPTIONS_H
#define EP_OPTIONS_H

#include "ort.h"

typedef struct provider_options {
    bool log;       /* Says what was taken, and why the rest was not. */
    bool optimised; /* ONNX Runtime has optimised and saved the model, so it will fuse no more. */
    bool take_all;  /* Takes every node that is supported, whether or not that gains anything. */
    /* ONNX Runtime's own `ep.context_enable`: the session is to save its compiled nodes. */
    bool saves_context;
} provider_options;

/* An unknown option, or a value other than 0 and 1, is an error. */
OrtStatus *read_options(const OrtSessionOptions *session, provider_options *options);

#endif
