/* mounted.h: what a session is made of, shared by the files of this folder. */
#pragma once
#include "host/catalog/opened.h"
#include "host/session/session.h"

/* One table of the call. */
typedef struct {
    const SmewTable *table;
    SmewTable *live;            /* a Delta table as its log has it now, or NULL */
    SmewOpened *opened;         /* NULL unless files are its origin */
    const SmewBrought *brought; /* its rows from a server, or NULL */
    char *target;               /* its name as SQL */
    char *lineage, *version;    /* as in SmewOpened */
    gboolean reads_clock;       /* itself, or through another view */
    int snapshot;               /* of this version, or -1 */
    int earlier;                /* with none, that of another version; or -1 */
    json_object *facts;         /* once it is in the worker */
    gboolean is_new;            /* this call put it there */
    gboolean from_snapshot;
    gint64 lent_at; /* when a warm worker took it from a copy; else 0 */
} SmewMounted;

struct SmewSession {
    SmewAccess access;
    SmewSessionOptions options;
    SmewTables *tables;
    GPtrArray *wanted;
    GPtrArray *mounted; /* of SmewMounted, one for each of `wanted`; ends with NULL */
    char *version;      /* of them all; NULL when that is not known */
    SmewWorker *worker;
    gboolean reads_live; /* no snapshot or resting worker may stand in for a database */
    gboolean is_spoiled; /* the last job failed for a change in a file, or a damaged snapshot */
    gint64 era;          /* of the cache, when it began */
    json_object *notes;
    gint64 deadline;
};

#define SMEW_EACH_MOUNTED(one, session)                                                            \
    for (SmewMounted * (one), **one##_at = (SmewMounted **)(session)->mounted->pdata;              \
         one##_at != NULL && ((one) = *one##_at) != NULL; one##_at++)

void smew_mounted_free(SmewMounted *mounted);

/* Whether it is a query whose rows are computed as it is mounted. */
static inline gboolean smew_mounted_is_computed(const SmewMounted *mounted)
{
    return mounted->brought == NULL &&
           (mounted->table->origin == SMEW_ORIGIN_STEP || mounted->table->finds_columns);
}

/* Whether the engine reads its files as quickly as it would a snapshot. */
static inline gboolean smew_mounted_is_columnar(const SmewMounted *mounted)
{
    return g_strv_contains((const char *[]){"parquet", "delta", "duckdb", NULL},
                           mounted->table->kind);
}

/* Fills `mounted` and `version`: opens the files, and the snapshots that there are. */
gboolean smew_session_find_versions(SmewSession *session, GError **error);

/* Does that, and then takes a resting worker or a new one, and loads what it lacks. */
gboolean smew_session_mount(SmewSession *session, GError **error);

/* Puts the `brought` rows of `one` into the worker, and sets its facts. */
gboolean smew_session_mount_brought(SmewSession *session, SmewMounted *one, GError **error);

/* Closes the files, and ends the worker if it is still there. */
void smew_session_unmount(SmewSession *session);

/* Fails if a file that each query reads again has changed since it was opened. */
gboolean smew_session_check_files(const SmewSession *session, GError **error);

/* Removes the snapshots in use, and gives whether there were any. */
gboolean smew_session_discard_snapshots(SmewSession *session);
