/* write.h: the jobs that change copies, make files and store rows. */
#pragma once
#include "protocol/message.h"

typedef enum { SMEW_STORE_CREATE, SMEW_STORE_REPLACE, SMEW_STORE_APPEND } SmewStoreMode;
extern const char *const smew_store_modes[];

typedef struct {
    gint64 affected;
    char *created;
    char *select; /* reads what it created */
} SmewChanged;
SMEW_DECLARE_MESSAGE(SmewChanged)

/* Runs one INSERT, UPDATE, DELETE or CREATE in a session of copies. */
SMEW_DECLARE_JOB(change, SmewSql, SmewChanged)

typedef struct {
    gint64 row_count;
} SmewWritten;
SMEW_DECLARE_MESSAGE(SmewWritten)

/* Sends the bytes of a Parquet file. */
SMEW_DECLARE_JOB(parquet, SmewSql, SmewWritten)

typedef struct {
    gint64 row_count;
    json_object *head; /* the first rows, as a Table; or NULL */
} SmewSpool;
SMEW_DECLARE_MESSAGE(SmewSpool)

/* Sends the bytes of a file of cells, as in protocol/report.h. */
SMEW_DECLARE_JOB(cells, SmewSql, SmewSpool)

typedef struct {
    gboolean is_known;  /* not for a statement that has no parse tree */
    json_object *names; /* {name: [column]} in lower case; null stands for anything else */
} SmewOrigins;
SMEW_DECLARE_MESSAGE(SmewOrigins)

/* For each name that a query gives, the columns whose unit it has. Runs nothing. */
SMEW_DECLARE_JOB(origins, SmewSql, SmewOrigins)

typedef struct {
    const char *sql;
    const char *staged;
} SmewStageJob;
SMEW_DECLARE_MESSAGE(SmewStageJob)

/* Keeps the rows in a new DuckDB file, at the path `staged`. */
SMEW_DECLARE_JOB(stage, SmewStageJob, SmewWritten)

typedef struct {
    const char *staged;
    const char *path;
    gboolean is_duckdb;
    gboolean is_new;
    const char *schema;
    const char *table;
    SmewStoreMode mode;
    gboolean create_schema;
} SmewStoreJob;
SMEW_DECLARE_MESSAGE(SmewStoreJob)

typedef struct {
    gboolean created_schema;
    gint64 rows_skipped; /* by the table's own triggers */
} SmewStored;
SMEW_DECLARE_MESSAGE(SmewStored)

/* Puts staged rows into a database, in a transaction that it leaves open. So a worker that is
 * killed during this job has changed nothing. */
SMEW_DECLARE_JOB(store, SmewStoreJob, SmewStored)

/* Ends that transaction, and runs none of the database's own SQL. A new one is sent as bytes. */
SMEW_DECLARE_JOB(commit, SmewNothing, SmewNothing)

typedef struct {
    const char *path;
} SmewRecoverJob;
SMEW_DECLARE_MESSAGE(SmewRecoverJob)

/* Rolls back what a killed writer left in a SQLite file. */
SMEW_DECLARE_JOB(recover, SmewRecoverJob, SmewNothing)
