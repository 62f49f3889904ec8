/* tree.h: the gate's walk over a parse tree. It visits every node, wherever it hangs. */
#pragma once
#include "base/error.h"

typedef struct {
    gboolean strict;     /* no generator, no DESCRIBE or SUMMARIZE, and no CTE named scope */
    const char *marker;  /* the text that stands for a PIVOT's unknown values, or NULL */
    guint markers_seen;  /* as a PIVOT's value */
    json_object *tables; /* gets {database, schema, name} for each name that is no CTE */
} SmewGateWalk;

/* Fails with SMEW_ERROR_QUERY_REFUSED. */
gboolean smew_gate_walk(SmewGateWalk *walk, json_object *tree, GError **error);
