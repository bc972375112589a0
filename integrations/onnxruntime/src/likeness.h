/* Tells whether one compiled graph can serve two partitions. */
#ifndef EP_LIKENESS_H
#define EP_LIKENESS_H

#include "partition.h"

/* Whether they have the same nodes, attributes, literals and parameters, connected in the same way.
 * Their names and their inputs, weights included, may differ. */
bool are_alike(const partition *one, const partition *other);

#endif
