/* query.h: the one way from someone's SQL to rows.
 *
 *   gate (a worker with no file) -> the tables it names -> session -> rows -> answer checks
 *
 * A query over one connection gets its rows from there (remote.h), and the session only shapes
 * them. */
#pragma once
#include "host/gate/gated.h"
#include "host/registry/tool.h"

typedef struct {
    SmewCall *call;     /* borrowed */
    SmewTables *tables; /* borrowed */
    char *sql; /* the text that passed, without a closing semicolon; may end in a comment */
    SmewStatement statement;
    SmewSession *session;
    SmewTable
        *itself; /* as a view. With a `connection`, that server runs it, and not the session */
    SmewSessionOptions options;
    char *rows_sql;    /* reads that server's rows in the session, once they are there */
    gboolean has_more; /* than those */
    gint64 total;      /* as in SmewFetched */
} SmewQuery;

/* Gates `sql`, with the call's parameters, and loads the tables that it names. `options` may be
 * NULL. */
SmewQuery *smew_query_open(SmewCall *call, SmewTables *tables, const char *sql, SmewPolicy policy,
                           const SmewSessionOptions *options, GError **error);
void smew_query_free(SmewQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewQuery, smew_query_free)

/* Runs it. Gives {notes, result: Table}, owned; `limits->bytes` bounds the two together. */
json_object *smew_query_answer(SmewQuery *query, const SmewLimits *limits, GError **error);

/* Runs it, and streams every row to `sink` as "csv", "json", "jsonl" or "markdown".
 * `for_spreadsheet` keeps text that looks like a formula as text. Gives {notes, row_count}. */
json_object *smew_query_stream(SmewQuery *query, const char *format, gboolean for_spreadsheet,
                               SmewSinkFunc sink, gpointer sink_data, GError **error);

/* For a job of the caller's own: the SQL that gives all its rows in the session. Borrowed. */
const char *smew_query_rows_sql(SmewQuery *query, GError **error);

/* For a caller that ran it through a job of its own: how its tables were read, and the answer
 * checks. `result` is the Table, or NULL. Owned. */
json_object *smew_query_notes(SmewQuery *query, json_object *result);

/* Open and answer in one, over the connected sources. */
json_object *smew_query_run(SmewCall *call, const char *sql, SmewPolicy policy,
                            const SmewLimits *limits, GError **error);
