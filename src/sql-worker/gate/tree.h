/* tree.h: the gate's walk over a parse tree. It visits every node, wherever it hangs. */
#pragma once
#include "base/error.h"

typedef struct {
    gboolean strict;     /* no generator, no DESCRIBE or SUMMARIZE, and no CTE named scope */
    const char *marker;  /* the text that stands for a PIVOT's unknown values, or NULL */
    guint markers_seen;  /* as a PIVOT's value */
    json_object *tables; /* gets {database, schema, name} for each name that is no CTE */
    gboolean reads_clock,
        is_random;       /* set if two runs on the same data may differ for that reason */
    gboolean stays_here; /* as in SmewGated */
    GPtrArray *nodes;    /* gets the node of each of `tables`; may be NULL */
    GError **objection;  /* if not NULL, gets the first function's failure, and the walk goes on */
} SmewGateWalk;

/* Fails with SMEW_ERROR_QUERY_REFUSED, or as smew_gate_allows_function() does. */
gboolean smew_gate_walk(SmewGateWalk *walk, json_object *tree, GError **error);
