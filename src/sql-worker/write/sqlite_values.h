/* sqlite_values.h: how DuckDB's values are stored in SQLite, so that none changes. */
#pragma once
#include "sql-worker/write/store.h"
#include <sqlite3.h>

typedef enum {
    SMEW_STORED_TEXT,
    SMEW_STORED_INTEGER,
    SMEW_STORED_REAL,
    SMEW_STORED_BOOLEAN,
    SMEW_STORED_BLOB,
    SMEW_STORED_DATE,
    SMEW_STORED_TIMESTAMP,
} SmewStorage;

/* For one of store->columns. */
SmewStorage smew_storage_of(const SmewStore *store, json_object *column);

/* The type to declare in a new table. */
const char *smew_storage_name(SmewStorage storage);

/* Whether a column of the type `declared` (in upper case) would keep every value as it is. May
 * choose another `storage` to that end. */
gboolean smew_storage_fits(const SmewStore *store, json_object *column, const char *declared,
                           SmewStorage *storage);

/* `text` is the value as smew spells it, or a BLOB in base64. It may be overwritten. */
int smew_storage_bind(sqlite3_stmt *insert, int place, SmewStorage storage, GString *text);
