/* tables.h: the tables of one call: the one list that the model is shown and the gate enforces.
 * Files are opened only when a name needs them. It belongs to one thread. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"

typedef struct SmewTables SmewTables;

/* An empty set. */
SmewTables *smew_tables_new(const SmewAccess *access);
void smew_tables_free(SmewTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewTables, smew_tables_free)

const SmewAccess *smew_tables_access(const SmewTables *tables);

/* Adds the tables of a file or folder: {path, name?, part?, options?, without?, given?}, as
 * SmewSource in plan/found.h; one that was `given` is a PATH. Sources and steps come before any
 * table is asked for. */
gboolean smew_tables_add_record(SmewTables *tables, json_object *record, GError **error);

/* The same, but one that is out of reach gets a note. */
void smew_tables_add_source(SmewTables *tables, json_object *record);

/* Reading keys for every table, under those of its source. Takes a reference. */
void smew_tables_set_defaults(SmewTables *tables, json_object *keys);

/* Adds a step of the project. A source keeps its own name, and the step then gets a suffix. */
void smew_tables_add_step(SmewTables *tables, const char *name, const char *sql, gint64 made_at);

/* Adds exactly one table, as `name`. `part` picks a sheet or inner table; with NULL it is the
 * first, and a note names the others. */
gboolean smew_tables_add_one(SmewTables *tables, const char *path, const char *part,
                             const char *name, json_object *options, GError **error);

/* Adds every table of a DuckDB or SQLite file, as alias.table or alias.schema.table. */
gboolean smew_tables_attach(SmewTables *tables, const char *alias, const char *path,
                            GError **error);

/* Adds an unlisted view, which hides any table of that name. */
void smew_tables_add_view(SmewTables *tables, const char *name, const char *sql);

/* Of SmewConnection, borrowed. */
const GPtrArray *smew_tables_connections(const SmewTables *tables);

/* Every listed table (SmewTable), by name. Borrowed. */
const GPtrArray *smew_tables_list(SmewTables *tables);
/* The same, but it asks no server, so theirs may be missing. */
const GPtrArray *smew_tables_list_local(SmewTables *tables);

/* The table of this name, in any letter case; borrowed. Fails with SMEW_ERROR_SOURCE_UNKNOWN and
 * the nearest names, or with the reason why its file cannot be read. */
SmewTable *smew_tables_find(SmewTables *tables, const char *name, GError **error);

/* Does the part of finding the tables of `sql` that seldom needs a worker, since the gate's may
 * still be starting. No name comes to mean another table by it. Gives whether `sql` may name
 * Parquet partitions. */
gboolean smew_tables_foresee(SmewTables *tables, const char *sql);

/* The same as smew_tables_find() for a name as a query spells it; `database` and `schema` may be
 * "". */
SmewTable *smew_tables_resolve(SmewTables *tables, const char *database, const char *schema,
                               const char *name, GError **error);

/* The same, but NULL with no search for the reason. `database` and `schema` may be NULL too. */
SmewTable *smew_tables_peek(SmewTables *tables, const char *database, const char *schema,
                            const char *name);

/* The other tables of files that `table` may join; the array is the caller's. In a small project
 * they are all that is listed. In a large one they are those of its own file, and those that
 * tables.ini or its `columns` ([{name}]) name. */
GPtrArray *smew_tables_related(SmewTables *tables, const SmewTable *table, json_object *columns);

/* Whether tables.ini excludes the file at this true path, or its table `part` (may be NULL), or
 * cannot be read. The file need not exist, nor be granted. */
gboolean smew_tables_excludes(SmewTables *tables, const char *real, const char *part);

/* Why some file that was looked into gave no table; NULL when none failed. Borrowed. */
const GError *smew_tables_unreadable(SmewTables *tables);

/* Adds notes on what the list lacks: each file that gave no table or was passed over, or why it
 * is empty. */
void smew_tables_note_missing(SmewTables *tables, json_object *notes);
/* [{path, reason}]: what was passed over so far, which is all of it after smew_tables_list(). */
json_object *smew_tables_skipped(SmewTables *tables);

/* Notes for every reply, such as a source that is out of reach. Borrowed. */
json_object *smew_tables_notes(SmewTables *tables);

/* The text of every _smew/definitions.md that applies; "" for none. Borrowed. */
const char *smew_tables_definitions(SmewTables *tables);
