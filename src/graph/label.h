/* How messages name a layer. */
#ifndef AC_GRAPH_LABEL_H
#define AC_GRAPH_LABEL_H

#include "core/text.h"

#include <arm_compute/layer.h>

enum { AC_LONGEST_NAME = 100 }; /* A label cuts a longer one short. */

/* All that a label says of a layer. A pass keeps one, as it may outlive the layer. */
typedef struct ac_layer_tag {
    size_t index;
    ac_layer_type type;
    const char *name; /* Only AC_LONGEST_NAME + 1 bytes of it are read. */
} ac_layer_tag;

ac_layer_tag ac_tag_of(const ac_layer *layer);

/* Such as: layer 3 (mean "pool"). It is one line. */
typedef struct ac_label {
    char text[160];
} ac_label;

ac_label ac_label_of_tag(ac_layer_tag tag);
ac_label ac_label_of(const ac_layer *layer);

/* Puts a label before the message in `error`, unless that is NULL. */
AC_COLD void ac_prefix_label(ac_layer_tag tag, ac_error *error);

/* Yields `status`. If that is a failure, puts the layer's label before the message in `error`. */
static inline ac_status ac_blame(const ac_layer *layer, ac_status status, ac_error *error)
{
    if (status != AC_OK)
        ac_prefix_label(ac_tag_of(layer), error);
    return status;
}

/* Words the failure of a callback of the caller's, which may have left `cause` empty. */
ac_status ac_blame_callback(ac_layer_tag tag, const char *callback, ac_status status,
                            const ac_error *cause, ac_error *error);

#endif
