/* store.h: what the DuckDB and SQLite writers of write_to share. They run in a worker that never
 * sees a model's SQL. A failure is SMEW_ERROR_WRITE_REFUSED or _FAILED, and changes nothing. */
#pragma once
#include "protocol/write.h"
#include "sql-worker/duckdb/db.h"

/* Where the rows wait, in `db`. */
#define SMEW_STAGED_ROWS "staged.main.rows"

/* An option of ATTACH. Each column holds a block or two in memory, as it is written or read. */
#define SMEW_SMALL_BLOCKS "BLOCK_SIZE 32768"

typedef struct {
    SmewDb db;
    json_object *columns; /* of the staged rows: [[name, type]] */
    char *file;           /* the database to open */
    char *label;          /* its path, for messages */
    char *schema, *table;
    SmewStoreMode mode;
    gboolean is_duckdb, is_new, may_create_schema;

    /* The writer sets these. */
    SmewStored outcome;
    struct sqlite3 *sqlite;
} SmewStore;

/* Each leaves its transaction open, for the commit. */
gboolean smew_store_duckdb(SmewStore *store, GError **error);
gboolean smew_store_sqlite(SmewStore *store, GError **error);
gboolean smew_commit_duckdb(SmewStore *store, GError **error);
gboolean smew_commit_sqlite(SmewStore *store, GError **error);

/* How long a writer waits for another program to let go of the database. */
enum { SMEW_STORE_PATIENCE_MS = 2000 };

/* The row of `columns` that has this name, in any letter case; or NULL. */
json_object *smew_store_find(json_object *columns, const char *name);

/* Whether the mode suits the table as it stands. `present` is its [[name, type, has_default]],
 * and empty when there is no such table. */
gboolean smew_store_check(const SmewStore *store, json_object *present, GError **error);

/* Whether a replace can keep the table, and change only its rows: it must have the same columns. */
gboolean smew_store_can_refill(const SmewStore *store, json_object *present, GError **error);

/* Each returns FALSE. */
gboolean smew_store_fail_trigger(const SmewStore *store, const char *trigger, GError **error);
gboolean smew_store_fail_views(const SmewStore *store, GError **error);
gboolean smew_store_fail(const SmewStore *store, const char *cause, GError **error);
gboolean smew_store_fail_locked(const SmewStore *store, GError **error);
gboolean smew_store_fail_type(const SmewStore *store, json_object *column, const char *wanted,
                              GError **error);
