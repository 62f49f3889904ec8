/* session.h: a locked worker that holds some tables, from their snapshots or their files.
 * Only SQL that passed the gate, or that smew wrote, may be sent to it (see host/query/query.h). */
#pragma once
#include "host/catalog/tables.h"
#include "protocol/answer.h"
#include "protocol/remote.h"

typedef struct SmewSession SmewSession;

/* Rows that a server gave. */
typedef struct {
    int fd; /* their cells, as in protocol/remote.h */
    SmewFetched fetched;
} SmewBrought;

void smew_brought_free(SmewBrought *brought);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewBrought, smew_brought_free)

/* For `brought` below. It owns its values. */
GHashTable *smew_brought_set_new(void);

typedef struct {
    gboolean copies;     /* writable copies, in a worker that can then open no file at all */
    gboolean single_use; /* the worker is not kept afterwards; implied by the others */
    gboolean one_thread; /* slower, and needs the least memory */
    gboolean no_time_limit;
    /* The SmewBrought that stands for each table, view or step of a connection; NULL for one that
     * the worker is not to hold. Such rows have no version, so nothing made of them is kept. */
    GHashTable *brought;
} SmewSessionOptions;

/* Checks each file of `wanted` (SmewTable, borrowed; the tables that a view reads come before it)
 * against the fence, and loads it. The time limit starts when this returns. `options` may be NULL.
 */
SmewSession *smew_session_open(SmewTables *tables, const GPtrArray *wanted,
                               const SmewSessionOptions *options, GError **error);

/* Starts the time limit again. */
void smew_session_start_clock(SmewSession *session);

/* Keeps the worker warm for later calls, unless a job failed. */
void smew_session_free(SmewSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSession, smew_session_free)

/* Runs a job under the call's task, and the earlier of the request's deadline and the session's. */
gboolean smew_session_ask(SmewSession *session, const SmewRequest *request, GError **error);

/* The result of `sql` as a Table of the replies, owned. Notes on cuts go to `notes`, if given. */
json_object *smew_session_rows(SmewSession *session, const char *sql, const SmewLimits *limits,
                               json_object *notes, GError **error);

/* Its two halves, for a caller with work to do between them: a count that passes the time limit
 * ends the worker. The first gives the total only when that costs little. */
json_object *smew_session_first_rows(SmewSession *session, const char *sql,
                                     const SmewLimits *limits, json_object *notes, GError **error);
void smew_session_count(SmewSession *session, const char *sql, json_object *table);

/* Adds `rows` as the view `target`, and gives its columns, owned. The time limit starts anew. */
json_object *smew_session_receive(SmewSession *session, const char *target, const SmewBrought *rows,
                                  GError **error);

/* `wanted`, borrowed. */
const GPtrArray *smew_session_tables(const SmewSession *session);

/* {columns: [{name, type}], notes, row_count?, primary_key?, references?} of one of its tables, as
 * in sql-worker/read/reader.h. Borrowed. */
json_object *smew_session_facts(const SmewSession *session, const SmewTable *table);

/* How its tables were read, for the reply. Borrowed. */
json_object *smew_session_notes(const SmewSession *session);

/* Changes whenever the rows of any of its tables may have: a key for host/cache/memo.h. Borrowed;
 * NULL when a file changed too recently to tell its versions apart. */
const char *smew_session_version(const SmewSession *session);

/* The same for one of its tables, a view or step too. Borrowed. */
const char *smew_session_table_version(const SmewSession *session, const SmewTable *table);

/* The worker's private folder, which its SQL may write to. Borrowed. */
const char *smew_session_scratch(const SmewSession *session);

/* The same key for one file-backed table, without loading it. Owned; NULL as above, for a view,
 * and when the fence refuses a file. */
char *smew_table_version(SmewTables *tables, const SmewTable *table);
