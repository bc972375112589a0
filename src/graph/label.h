/* How messages name a layer. */
#ifndef AC_GRAPH_LABEL_H
#define AC_GRAPH_LABEL_H

#include "core/text.h"

#include <arm_compute/layer.h>

/* Such as: layer 3 (mean "pool"). It is one line, and a long name is cut short. */
typedef struct ac_label {
    char text[160];
} ac_label;

ac_label ac_label_of(const ac_layer *layer);

/* Yields `status`. If that is a failure, puts the layer's label before the message in `error`. */
ac_status ac_blame(const ac_layer *layer, ac_status status, ac_error *error);

/* The same, by the label. */
ac_status ac_blame_label(const ac_label *label, ac_status status, ac_error *error);

/* Words the failure of a callback of the caller's, which may have left `cause` empty. */
ac_status ac_blame_callback(const ac_label *label, const char *callback, ac_status status,
                            const ac_error *cause, ac_error *error);

#endif
