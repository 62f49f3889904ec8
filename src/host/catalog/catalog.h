/* catalog.h: what exists in a project: this run's PATHs, and the sources and steps that the state
 * remembers. A source is only a path, a name and reading keys; its tables are found anew at each
 * call. Any thread may use it. */
#pragma once
#include "host/catalog/tables.h"
#include "host/state/state.h"

typedef struct SmewCatalog SmewCatalog;

/* Borrows `state`. Copies `paths` (absolute; ends with NULL) and `options`, the reading keys for
 * every table (may be NULL). If a path is out of reach, replies say so. */
SmewCatalog *smew_catalog_new(SmewState *state, const char *const *paths, json_object *options);
void smew_catalog_free(SmewCatalog *catalog);

/* The tables that today's grants cover, and the steps; owned by the caller. A later change to the
 * catalog does not show in them. */
SmewTables *smew_catalog_tables(SmewCatalog *catalog, const SmewAccess *access, GError **error);

/* The reading keys for every table, owned by the caller. */
json_object *smew_catalog_options(SmewCatalog *catalog);

/* Gives one of the PATHs a name, as a connect can. Only before any other thread has the catalog. */
void smew_catalog_name_path(SmewCatalog *catalog, const char *path, const char *name);

/* Gives the project the connections among its PATHs, and the paths whose tables.ini hold for every
 * connection. Each list ends with NULL, and is copied. Likewise only at the start. */
void smew_catalog_set_servers(SmewCatalog *catalog, GStrv addresses, GStrv ruling);

typedef struct {
    const char *path; /* a true one, that the fence admitted */
    const char *name; /* may be NULL */
    const char *part; /* the one sheet or table that is meant, as its reader spells it; or NULL */
    json_object *options; /* reading keys; a null one is unset */
} SmewConnect;

/* The record that a connect comes to, for smew_tables_add_source(); owned. A connect under a new
 * name, or of a second range, adds a source. Any other corrects the earlier one, which keeps the
 * keys that it does not give. Either is explained in `notes`. */
json_object *smew_catalog_prepare(SmewCatalog *catalog, const SmewConnect *connect,
                                  json_object *notes, GError **error);
gboolean smew_catalog_connect(SmewCatalog *catalog, json_object *record, GError **error);

/* Keeps `keys` ({key: text}; empty forgets them) for this one file, sheet, series or family, in
 * place of any kept for it before, and over those of its source. */
gboolean smew_catalog_correct(SmewCatalog *catalog, const SmewTable *table, json_object *keys,
                              GError **error);
/* Those keys, owned; empty when there are none. */
json_object *smew_catalog_correction(SmewCatalog *catalog, const SmewTable *table);

/* Takes the keys that a connect gives out of the corrections under its path, which would hide them.
 */
gboolean smew_catalog_overrule(SmewCatalog *catalog, const SmewConnect *connect, GError **error);

/* Forgets a table or step by its name, or a whole source by its path, with the snapshots. One of
 * the PATHs is back at the next run. */
gboolean smew_catalog_disconnect(SmewCatalog *catalog, const SmewAccess *access, const char *source,
                                 GError **error);

/* How long a change to the steps holds. */
typedef enum { SMEW_FOR_THIS_RUN, SMEW_FOR_GOOD } SmewSpan;

/* Keeps `sql` as the step `name`, in place of any step of that name in any letter case. The caller
 * has gated it. Fails with SMEW_ERROR_QUERY_REFUSED when a source or view of `tables` has the name.
 */
gboolean smew_catalog_keep_step(SmewCatalog *catalog, SmewTables *tables, const char *name,
                                const char *sql, SmewSpan span, GError **error);

/* Fails with SMEW_ERROR_SOURCE_UNKNOWN when there is no such step. */
gboolean smew_catalog_forget_step(SmewCatalog *catalog, const char *name, SmewSpan span,
                                  GError **error);

/* [{name, sql, made_at}], the last kept last; owned. With no `error` to set, a state that fails
 * leaves those of this run. */
json_object *smew_catalog_steps(SmewCatalog *catalog, GError **error);
