/* catalog.h: the connected sources: this run's PATHs, or the ones remembered in the state.
 * A source is only a path, a name and reading keys; its tables are found anew at each call.
 * Any thread may use it. */
#pragma once
#include "host/catalog/tables.h"
#include "host/state/state.h"

typedef struct SmewCatalog SmewCatalog;

/* With a `state` (borrowed), sources are remembered there; with NULL they last for this run.
 * `options` are reading keys for every table (copied; may be NULL). */
SmewCatalog *smew_catalog_new(SmewState *state, json_object *options);
void smew_catalog_free(SmewCatalog *catalog);

/* Adds one of this run's PATHs. If it is out of reach, replies say so. */
void smew_catalog_add(SmewCatalog *catalog, const char *path);

/* The tables that today's grants cover, owned by the caller. */
SmewTables *smew_catalog_tables(SmewCatalog *catalog, const SmewAccess *access, GError **error);

/* The reading keys for every table, owned by the caller. */
json_object *smew_catalog_options(SmewCatalog *catalog);

/* Connects `real`, a true path that the fence admitted, in place of any earlier connection of it.
 */
gboolean smew_catalog_connect(SmewCatalog *catalog, const char *real, const char *name,
                              json_object *options, GError **error);

/* Forgets a table by its name, or a whole source by its path, with the snapshots. */
gboolean smew_catalog_disconnect(SmewCatalog *catalog, const SmewAccess *access, const char *source,
                                 GError **error);
