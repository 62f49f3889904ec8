/* answer.c: the jobs that give a query's first rows, and count the others. */
#include "base/notes.h"
#include "sql-worker/answer/fitted.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/duckdb/syntax.h"
#include "sql-worker/duckdb/watch.h"

enum { COUNT_FOR_AT_LEAST_US = 50000, MESSAGE_BYTES = 1 << 20 };

static void send_text(const GString *text)
{
    for (size_t sent = 0; sent < text->len; sent += MESSAGE_BYTES)
        smew_job_send(text->str + sent, MIN(MESSAGE_BYTES, text->len - sent));
}

gboolean smew_rows_job(const SmewRowsJob *job, SmewCuts *reply, GError **error)
{
    gint64 began = g_get_monotonic_time(), limit = job->limits.rows, kept = 0;
    g_autoptr(SmewSyntaxAhead) ahead G_GNUC_UNUSED =
        job->will_check ? smew_syntax_ahead(job->sql) : NULL;
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch = smew_watch_new(db);
    g_autoptr(SmewRows) rows = smew_rows_open(db, job->sql, error);
    if (rows == NULL)
        return FALSE;

    g_autoptr(SmewFitted) fitted = smew_fitted_new(rows, job->limits.bytes);
    GError *failure = NULL;
    gboolean more = FALSE;
    while ((more = smew_rows_next(rows, &failure)) && (limit == 0 || kept < limit) &&
           smew_fitted_add(fitted))
        kept++;
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return FALSE;
    }

    /* The rest is often there already. When it is not, the count job is the cheaper way. */
    gint64 total = more ? -1 : kept;
    if (more && job->limits.counted) {
        smew_watch_stop_in(watch, MAX(COUNT_FOR_AT_LEAST_US, g_get_monotonic_time() - began));
        gint64 rest = smew_rows_count_rest(rows, NULL);
        total = rest < 0 ? -1 : kept + 1 + rest;
    }
    g_autoptr(GString) table =
        smew_fitted_print(fitted, more, total, reply->notes = json_object_new_array());
    send_text(table);
    return TRUE;
}

gboolean smew_count_job(const SmewSql *job, SmewCount *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch = smew_watch_new(db);
    g_autoptr(json_object) rows =
        smew_db_select(db, error, "SELECT count(*) FROM (%s\n)", job->sql);
    if (rows == NULL)
        return FALSE;
    reply->rows = json_object_get_int64(smew_json_at(smew_json_at(rows, 0), 0));
    return TRUE;
}

const SmewHandler smew_answer_handlers[] = {
    SMEW_HANDLER(rows, smew_rows_job),
    SMEW_HANDLER(count, smew_count_job),
    SMEW_HANDLER(stream, smew_stream_job),
    {0},
};
