/* remote.h: the jobs that answer a query from a connection.
 *
 *   SQL worker    gate_for_server, server_sql, needs: what to send to the server
 *   smew-remote   log_in, list_tables, describe_tables, fetch
 *   SQL worker    receive: what `fetch` sent, as a table
 *
 * Rows travel as cells in row order. A cell is its length, as a guint32 of this machine, and then
 * text that DuckDB casts to the column's type. */
#pragma once
#include "protocol/gate.h"

#define SMEW_REMOTE_PROGRAM "smew-remote"
#define SMEW_NULL_CELL G_MAXUINT32

/* In place of the port that a worker is granted: a socket in the file system, and no network. */
enum { SMEW_LOCAL_SOCKET = -1 };

typedef struct {
    const char *engine;
    const char *host; /* a name, an address, or the folder of a socket */
    gint64 port;
    const char *user, *password, *database, *schema;
    const char *timezone;
    json_object *options; /* {name: text}, as the engine's own clients know them */
} SmewLogin;
SMEW_DECLARE_MESSAGE(SmewLogin)

typedef struct {
    char *version;
    gboolean is_encrypted;
} SmewServer;
SMEW_DECLARE_MESSAGE(SmewServer)

/* A worker's first job. It keeps the login, to connect again if the server hangs up. */
SMEW_DECLARE_JOB(log_in, SmewLogin, SmewServer)

typedef struct {
    json_object *tables;
} SmewListing;
SMEW_DECLARE_MESSAGE(SmewListing)

/* Every table and view, from the server's catalog:
 *   schema, name
 *   id, shares   a number, and those of the tables whose rows it may show
 *   is_main      its schema goes without saying
 *   may_read, is_listed
 *   rows         the server's estimate, if that comes at no cost */
SMEW_DECLARE_JOB(list_tables, SmewNothing, SmewListing)

typedef struct {
    json_object *tables; /* of the listing */
    gint64 estimate_ms;  /* how long to spend on estimates that the listing lacks */
    gboolean only_rows;  /* the other facts may be left out */
} SmewDescribeJob;
SMEW_DECLARE_MESSAGE(SmewDescribeJob)

typedef struct {
    json_object *facts;
} SmewDescribed;
SMEW_DECLARE_MESSAGE(SmewDescribed)

/* For each table: {columns, description?, row_count?, primary_key?, references?}. A column has
 * `name`, `type` as DuckDB's, `declared` as the server's, and perhaps `comment` and `values`. A
 * reference is {column, schema, table, to_column}. It scans no table. */
SMEW_DECLARE_JOB(describe_tables, SmewDescribeJob, SmewDescribed)

/* Whether a `declared` type is plain text, which every engine compares letter by letter. */
gboolean smew_remote_is_text(const char *declared);

/* A query in a server's dialect, and the names in it that the engine's list must allow. */
typedef struct {
    char *sql;
    json_object *calls;  /* functions and types, and keywords that stand before a bracket */
    json_object *fields; /* what follows a dot, which PostgreSQL may take for a function */
} SmewRendered;
SMEW_DECLARE_MESSAGE(SmewRendered)

typedef struct {
    SmewRendered query;
    gint64 rows, bytes;  /* the most to send; 0 for no limit */
    gint64 milliseconds; /* the server's own time limit; 0 for none */
    gboolean counted;    /* go on to count the other rows, while that costs little */
    gboolean is_input;   /* the rows are for a local query, which must compare them as the server */
    gboolean explains;   /* send its plan instead */
} SmewFetchJob;
SMEW_DECLARE_MESSAGE(SmewFetchJob)

typedef struct {
    json_object *columns; /* [{name, type}] */
    gint64 rows;
    gboolean has_more;
    gint64 total; /* 0 when there are more, and they were not counted */
} SmewFetched;
SMEW_DECLARE_MESSAGE(SmewFetched)

/* Sends the rows. If the host gives up, it stops the query on the server. */
SMEW_DECLARE_JOB(fetch, SmewFetchJob, SmewFetched)

/* As the job `gate`, but a function that the gate would refuse is only the verdict's objection. */
SMEW_DECLARE_JOB(gate_for_server, SmewGateJob, SmewGated)

typedef struct {
    const char *sql;
    /* [{database, schema, name, …}], by each spelling in `sql`. For server_sql, each has `sql` to
     * put in its place, and `bare` if that is a table's name. For the needs, a connection's has
     * `columns`.
     */
    json_object *tables;
} SmewTablesJob;
SMEW_DECLARE_MESSAGE(SmewTablesJob)

/* The query with the server's names for its tables, and without comments. Refuses a text that the
 * server might read in another way than the gate did. */
SMEW_DECLARE_JOB(server_sql, SmewTablesJob, SmewRendered)

typedef struct {
    json_object *uses;
} SmewNeeds;
SMEW_DECLARE_MESSAGE(SmewNeeds)

/* For each place where the query reads a table that has `columns`:
 *   table        its index
 *   every_column it reads columns that it does not name
 *   conditions   standard SQL that is true of every row that can matter there
 *   links        [{column, table, to_column}]: likewise, the column's value is among another's */
SMEW_DECLARE_JOB(needs, SmewTablesJob, SmewNeeds)

typedef struct {
    const char *target, *database, *schema; /* as in SmewMountJob */
    json_object *columns;
    gint64 rows;
    gboolean copy; /* a table, and not a view that reads the cells each time */
} SmewReceiveJob;
SMEW_DECLARE_MESSAGE(SmewReceiveJob)

typedef struct {
    json_object *columns;
} SmewReceived;
SMEW_DECLARE_MESSAGE(SmewReceived)

/* Creates `target` from the file of cells that comes with the job. With no file it is empty. */
SMEW_DECLARE_JOB(receive, SmewReceiveJob, SmewReceived)
