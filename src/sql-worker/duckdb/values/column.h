/* column.h: one column of a result: its type, and where its values lie in the current chunk. */
#pragma once
#include "sql-worker/duckdb/rows.h"

typedef struct SmewColumn SmewColumn;
struct SmewColumn {
    char *name, *type_name;
    duckdb_type type;
    duckdb_type stored_as; /* the integer type behind a decimal or an enum */
    int scale;
    gboolean is_amount; /* a decimal with zeros to spare */
    size_t array_size;
    GPtrArray *labels;   /* of an enum */
    GPtrArray *children; /* of SmewColumn: a list's item, or the members of a struct or union */
    gboolean is_opaque;  /* the C API cannot read it, or a part of it */

    const void *data;
    guint64 *validity;
};

/* Takes `type`, and destroys it. */
SmewColumn *smew_column_new(const char *name, duckdb_logical_type type);
void smew_column_free(SmewColumn *column);

/* Points the column at the values of a chunk, which it borrows. */
void smew_column_bind(SmewColumn *column, duckdb_vector vector);

/* Append a value as smew_rows_text() and smew_rows_json() do. */
SmewValueKind smew_column_text(const SmewColumn *column, size_t row, GString *out);
SmewValueKind smew_column_json(const SmewColumn *column, size_t row, GString *out);
