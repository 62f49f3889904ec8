#include "host/tools/export.h"

#include "host/tools/job.h"

const char *const smew_export_formats[] = {"csv", "parquet", "jsonl", "xlsx", NULL};

const char *smew_export_format_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (dot != NULL && g_ascii_strcasecmp(dot, ".ndjson") == 0)
        return "jsonl";
    for (const char *const *format = smew_export_formats; dot != NULL && *format != NULL; format++)
        if (g_ascii_strcasecmp(dot + 1, *format) == 0)
            return *format;
    return NULL;
}

static json_object *write_rows(SmewQuery *query, const char *format, SmewOutfile *outfile,
                               GError **error)
{
    if (g_str_equal(format, "csv") || g_str_equal(format, "jsonl"))
        return smew_query_stream(query, format, TRUE, smew_outfile_write, outfile, error);
    if (g_str_equal(format, "parquet") && !smew_query_nests(query, "go to Parquet", error))
        return NULL;
    const SmewSql sql = {query->sql};
    g_auto(SmewWritten) written = {0};
    SmewJob job = g_str_equal(format, "xlsx") ? smew_job_xlsx(&sql, &written)
                                              : smew_job_parquet(&sql, &written);
    if (!smew_query_job(query, job, outfile, error))
        return NULL;
    json_object *reply = json_object_new_object();
    smew_query_add_notes(query, reply, written.notes);
    smew_json_set_int(reply, "row_count", written.row_count);
    return reply;
}

json_object *smew_export(SmewCall *call, const char *sql, const char *format, SmewOutfile *outfile,
                         GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return NULL;
    const SmewSettings *settings = call->access.settings;
    SmewSessionOptions options = {.no_time_limit = call->for_person && !settings->timeout_is_set};
    /* Each thread holds a batch of rows whole, which for long rows is too much. */
    for (;; options.one_thread = TRUE) {
        g_autoptr(SmewQuery) query =
            smew_query_open(call, tables, sql, SMEW_POLICY_READ, &options, error);
        if (query == NULL)
            return NULL;
        g_autoptr(GError) failure = NULL;
        json_object *reply = write_rows(query, format, outfile, &failure);
        if (reply != NULL)
            return reply;
        if (failure->code != SMEW_ERROR_QUERY_MEMORY || options.one_thread ||
            settings->threads == 1)
            return g_propagate_error(error, g_steal_pointer(&failure)), NULL;
        if (!smew_outfile_empty(outfile, error))
            return NULL;
    }
}
