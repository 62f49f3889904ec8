/* spelled.h: a query's tree, and the places where it names a table of the job. */
#pragma once
#include "protocol/remote.h"

typedef struct {
    json_object *tree;
    GPtrArray *nodes; /* each BASE_TABLE that is no CTE */
    json_object *tables;
} SmewSpelled;

/* Fills a zeroed `named`. The gate's walk must pass, but for its list of functions. */
gboolean smew_spelled_find(const SmewTablesJob *job, SmewSpelled *named, GError **error);
void smew_spelled_clear(SmewSpelled *named);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewSpelled, smew_spelled_clear)

/* The index among the job's tables of what `node` names; -1 for any other node. */
gint64 smew_spelled_index(const SmewSpelled *named, json_object *node);
