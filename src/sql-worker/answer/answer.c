/* answer.c: the jobs that give a query's first rows, and count the others. */
#include "base/notes.h"
#include "sql-worker/answer/fitted.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/duckdb/watch.h"

enum { COUNT_FOR_AT_LEAST_US = 50000, MESSAGE_BYTES = 1 << 20 };

const char *smew_job_sql(const SmewJob *job)
{
    return job->payload ? g_bytes_get_data(job->payload, NULL) : "";
}

static void send_text(const GString *text)
{
    for (size_t sent = 0; sent < text->len; sent += MESSAGE_BYTES)
        smew_job_send(text->str + sent, MIN(MESSAGE_BYTES, text->len - sent));
}

json_object *smew_rows_job(const SmewJob *job, GError **error)
{
    gint64 began = g_get_monotonic_time(), limit = smew_json_int(job->request, "rows", 0), kept = 0;
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch = smew_watch_new(db);
    g_autoptr(SmewRows) rows = smew_rows_open(db, smew_job_sql(job), error);
    if (rows == NULL)
        return smew_job_name_files(error);

    g_autoptr(SmewFitted) fitted = smew_fitted_new(rows, smew_json_int(job->request, "bytes", 0));
    GError *failure = NULL;
    gboolean more = FALSE;
    while ((more = smew_rows_next(rows, &failure)) && (limit == 0 || kept < limit) &&
           smew_fitted_add(fitted))
        kept++;
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return smew_job_name_files(error);
    }

    /* The rest is often there already. When it is not, the count job is the cheaper way. */
    gint64 total = more ? -1 : kept;
    if (more && smew_json_bool(job->request, "counted")) {
        smew_watch_stop_in(watch, MAX(COUNT_FOR_AT_LEAST_US, g_get_monotonic_time() - began));
        gint64 rest = smew_rows_count_rest(rows, NULL);
        total = rest < 0 ? -1 : kept + 1 + rest;
    }
    json_object *reply = json_object_new_object();
    g_autoptr(GString) table = smew_fitted_print(fitted, more, total, smew_notes_of(reply));
    send_text(table);
    return reply;
}

json_object *smew_count_job(const SmewJob *job, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch = smew_watch_new(db);
    g_autoptr(json_object) rows =
        smew_db_select(db, error, "SELECT count(*) FROM (%s\n)", smew_job_sql(job));
    if (rows == NULL)
        return smew_job_name_files(error);
    json_object *reply = json_object_new_object();
    smew_json_set_int(reply, "count",
                      json_object_get_int64(smew_json_at(smew_json_at(rows, 0), 0)));
    return reply;
}
