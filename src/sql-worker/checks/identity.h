/* identity.h: which source rows a value is made from, so that a repeat of them can be seen. */
#pragma once
#include "sql-worker/checks/links.h"

typedef struct {
    const SmewRelation *repeated, *by;
} SmewRepeat;

/* Whether a join at or under `block` could give two rows whose `values` (expressions) come from the
 * same source rows. FALSE is proof that none does, and costs only probes of the looked-up keys. */
gboolean smew_identity_may_repeat(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values,
                                  SmewRepeat *repeat);

/* Whether all the repeats of a stored `value`'s row have the same `keys`. */
gboolean smew_identity_settles(SmewProbe *probe, const SmewBlock *block, json_object *value,
                               const GPtrArray *keys);

/* Edits the tree to number those source rows, and gives an expression of `block` that is equal for
 * two rows made from the same ones, and NULL for a row made from none. Or gives NULL. */
json_object *smew_identity_add(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values);
