/* needs.h: the part of a connection's table that local queries need. */
#pragma once
#include "host/remote/fetch.h"

typedef struct {
    GHashTable *columns; /* names in lower case; NULL for all */
    GString *filter;     /* NULL for every row */
} SmewNeed;

typedef struct {
    GHashTable *by_table;     /* of SmewNeed; a table that has none is needed whole */
    GHashTable *key_versions; /* of each file's table whose keys are in a filter */
} SmewNeedSet;

/* For `queries` (SmewTable), which run here and read such tables. Fills a zeroed `needs`. */
gboolean smew_needs_find(SmewTables *tables, const GPtrArray *queries, SmewNeedSet *needs,
                         GError **error);
void smew_needs_clear(SmewNeedSet *needs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewNeedSet, smew_needs_clear)

/* Fails if `session` holds another version of a file than the keys were taken from. */
gboolean smew_needs_check(const SmewNeedSet *needs, const SmewSession *session, GError **error);
