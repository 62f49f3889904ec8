/* table.h: one table that a query may name, and where its rows come from. */
#pragma once
#include "base/json.h"

typedef struct SmewConnection SmewConnection;

typedef struct {
    char *path;             /* checked against the fence at each use */
    char *label;            /* its path under the connected folder */
    char *member;           /* its name inside the archive at `path`, or NULL */
    const char *kind;       /* its own format's, as those of a series may differ */
    char *part;             /* its sheet, in a series that has workbooks; or NULL */
    json_object *partition; /* {column: text} from Hive-style folders, or NULL */
} SmewTableFile;

/* Where a table's rows come from. */
typedef enum {
    SMEW_ORIGIN_FILES,
    SMEW_ORIGIN_VIEW,       /* a query in _smew/views, or one that a call made for itself */
    SMEW_ORIGIN_STEP,       /* a query that the project keeps */
    SMEW_ORIGIN_CONNECTION, /* a table of a remote engine */
} SmewOrigin;

typedef struct {
    SmewOrigin origin;
    char *name;
    char *title;             /* what notes call it, which an alias does not change */
    char *database, *schema; /* set for an attached table, as database.schema.name */
    const char *kind;        /* a format's kind, "view" or "step" */
    char *path;              /* the file, or the folder of merged files, to show; NULL for a step */
    GPtrArray *files;        /* of SmewTableFile; empty unless files are its origin */
    gboolean merged;
    char *identity;     /* what its corrections are kept under; NULL unless files are its origin */
    char *connected_as; /* the name that its source was given, or NULL */
    char *part;         /* the sheet or inner table, or NULL */
    char *view_sql;     /* a view's or step's query, which passes the gate like any other */
    json_object *options; /* its reading keys, {key: text} */
    json_object *ini;     /* its section of _smew/tables.ini, or NULL */
    json_object *notes;   /* about its name, and the files it holds */
    gboolean listed;      /* FALSE for one file of a merged table, and for the name `data` */
    GPtrArray *members;  /* of a merged table: the name that each file or series in it answers to */
    gboolean is_further; /* it is not the main table of its text or sheet */
    gboolean hides_cells; /* another table in its file or sheet is excluded: show no raw cells */
    gboolean hides_rows;  /* it has the rows of that table, so it only leads to the others */

    /* Borrowed: the one that it is a table of or, for a gated view or step, that runs it whole. */
    SmewConnection *connection;
    json_object
        *entry; /* of a connection's table: what its listing says, as in protocol/remote.h */

    /* Of a view or step. The gate sets the first six. */
    GPtrArray *reads;       /* the SmewTable that its SQL names, borrowed; NULL until it is gated */
    json_object *spellings; /* [{database, schema, name}]: how its SQL names them */
    gboolean finds_columns; /* it has a PIVOT with no list */
    gboolean reads_clock;
    gboolean is_random;
    gboolean needs_server; /* it calls what no worker of smew may run */
    gint64 made_at;        /* when a step was kept */
} SmewTable;

/* A listed table with no file yet. */
SmewTable *smew_table_new(const char *name, const char *kind);
/* A listed view or step. `sql` is copied, and may be NULL for now. */
SmewTable *smew_table_new_query(const char *name, SmewOrigin origin, const char *sql);
SmewTable *smew_table_copy(const SmewTable *table);
void smew_table_free(SmewTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewTable, smew_table_free)

/* Keeps its title. */
void smew_table_rename(SmewTable *table, const char *name);

/* Adds a copy of `file`. */
void smew_table_add_file(SmewTable *table, const SmewTableFile *file);

/* Fails with SMEW_ERROR_SOURCE_REFUSED if it hides its rows. */
gboolean smew_table_admit(const SmewTable *table, GError **error);

/* Its name as SQL, quoted and, if attached, qualified. Owned by the caller. */
char *smew_table_sql(const SmewTable *table);

/* Adds {path, reason} to a list of what gave no table. */
void smew_skipped_add(json_object *skipped, const char *path, const char *reason);
