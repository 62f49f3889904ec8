/* reader.h: from a user's file to a table in the worker's database.
 * A failure is SMEW_ERROR_SOURCE_UNREADABLE, and says which file, where in it and why; a wrong
 * `part` is SMEW_ERROR_SOURCE_UNKNOWN, and a wrong reading key SMEW_ERROR_INPUT. */
#pragma once
#include "sql-worker/duckdb/db.h"

typedef struct {
    int fd;                  /* read-only, offset shared: use pread, or reopen smew_fd_path(fd) */
    int log_fd;              /* a database's NAME-wal or NAME.wal, or -1 */
    const char *label;       /* its path under the connected folder: for notes, and `source_file` */
    json_object *partition;  /* {column: text} from Hive-style folders, or NULL */
    const char *path;        /* opens this very file, for the engine too */
    gint64 size;             /* how much of it to read, since a log may grow meanwhile; 0 for all */
    const char *kind, *part; /* its own, in a series; with no part, the input's */
} SmewInputFile;

typedef struct SmewPeek SmewPeek;

/* Everything here is borrowed. */
typedef struct {
    const char *kind; /* of base/formats.h */
    const SmewInputFile *files;
    size_t file_count;
    gboolean merged;      /* match columns by name, and add the partitions and `source_file` */
    const char *part;     /* the sheet or table, as inspect spells it; NULL for the first */
    json_object *options; /* the reading keys, {key: text}; may be NULL */
    const SmewPeek *peek; /* if set, the grid fills this and creates nothing: see peek.h */
    const char *const *excluded; /* parts of a database that no view may read; or NULL */
} SmewInput;

typedef struct {
    const SmewInput *input;
    SmewDb db;
    const char *name;   /* the table's name, for notes */
    const char *target; /* the table or view to create: quoted, qualified, in any database */
    gboolean copy;      /* it must be a table that needs no file afterwards */

    /* What is known of this very version of the input, with these options; the host keeps it.
     *   notes       [{code, message}], for every answer that uses the table; never NULL
     *   description the titles, captions and footnotes around the table, a line each
     *   row_count   optional for a table, and wanted for a view
     *   in_place    true when `target` is a view that reads text again at each query
     *   consistent  true when the reader made sure of one version, even if a writer went on
     *   primary_key [column], and references [{column, part, to_column}], if the file declares them
     *   plan        the reader's own; comes back at the next load, which may then skip its scan */
    json_object *facts;
} SmewLoad;

typedef struct {
    const char *kind;
    /* Looks at input->files[0] cheaply. Gives, owned:
     *   {parts: [{name, schema?}]} for a format with parts, leaving out empty sheets; `name` is
     *                              "schema.table" outside a DuckDB file's main schema
     *   {columns: [name]}          for the others, to tell which files are one table
     * Text, and the one sheet that input->part names, give {columns, parts: [{name, title}]}: the
     * main table's columns, and the further tables beside or below it. `main_titles` are those that
     * the main table's rows have, or would have, in a further one, and a part's `titles` the
     * others that it could have. An `area` is [first row, last row, first column, last column] of
     * what is less than the whole, and `is_cut` says that later rows were not searched. */
    json_object *(*inspect)(const SmewInput *input, SmewDb db, GError **error);
    gboolean (*load)(SmewLoad *load, GError **error);
} SmewReader;

/* What `inspect` gives for the columns of smew_db_columns(), which it frees. NULL for NULL. */
json_object *smew_reader_inspection(json_object *columns);

/* Frees what the readers keep from one load to the next. */
void smew_readers_rest(void);

/* NULL, with `error`, for a kind that has none. */
const SmewReader *smew_reader_for(const char *kind, GError **error);
