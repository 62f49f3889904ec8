#include "host/tools/export.h"

#include "base/words.h"
#include "host/query/script.h"
#include "host/report/maker.h"
#include "host/report/units.h"
#include "host/tools/job.h"

typedef struct {
    SmewCall *call;
    const char *format;
    SmewOutfile *outfile;
    SmewMaker *maker; /* for a workbook; else NULL */
    GArray *sheets;   /* of SmewSheet */
    guint queries;
    json_object *reply;
} Export;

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

/* Among several, the sheet of `FROM totals` or `SELECT * FROM totals` takes that name. */
static char *sheet_name(const Export *export, const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *word = (const SmewWord *)words->data;
    if (smew_word_is(word, " select ") && smew_word_is(word + 1, " * "))
        word += 2;
    g_autofree char *name = smew_word_is(word, " from ") ? smew_word_name(word + 1) : NULL;
    if (export->queries > 1 && name != NULL && *name != '\0' &&
        (word[2].depth < 0 || smew_word_is(word + 2, " order ")))
        return g_steal_pointer(&name);
    return g_strdup_printf("Sheet%u", export->sheets->len + 1);
}

static json_object *add_sheet(const Export *export, SmewQuery *query, GError **error)
{
    g_auto(SmewSheet) sheet = {.name = sheet_name(export, query->sql)};
    json_object *kept = smew_maker_keep_rows(export->maker, query, &sheet, error);
    if (kept == NULL)
        return NULL;
    json_object *head = smew_json_get(kept, "head");
    sheet.formats = smew_units_of(query, smew_json_get(head, "schema"));
    smew_json_set(kept, "notes", smew_query_notes(query, head));
    g_array_append_val(export->sheets, sheet);
    sheet = (SmewSheet){0};
    return kept;
}

/* Gives {notes, row_count}. */
static json_object *write_rows(const Export *export, SmewQuery *query, GError **error)
{
    if (export->maker != NULL)
        return add_sheet(export, query, error);
    if (!g_str_equal(export->format, "parquet"))
        return smew_query_stream(query, export->format, TRUE, smew_outfile_write, export->outfile,
                                 error);
    g_auto(SmewWritten) written = {0};
    const char *sql =
        smew_query_nests(query, "go to Parquet", error) ? smew_query_rows_sql(query, error) : NULL;
    if (sql == NULL ||
        !smew_query_job(query, smew_job_parquet(&(SmewSql){sql}, &written), export->outfile, error))
        return NULL;
    json_object *reply = json_object_new_object();
    smew_json_set(reply, "notes", smew_query_notes(query, NULL));
    smew_json_set_int(reply, "row_count", written.row_count);
    return reply;
}

static gboolean export_query(SmewTables *tables, const char *sql, gpointer data, GError **error)
{
    const Export *export = data;
    const SmewSettings *settings = export->call->access.settings;
    SmewSessionOptions options = {.no_time_limit =
                                      export->call->for_person && !settings->timeout_is_set};
    /* Each thread holds a batch of rows whole, which for long rows is too much. */
    for (;; options.one_thread = TRUE) {
        g_autoptr(SmewQuery) query =
            smew_query_open(export->call, tables, sql, SMEW_POLICY_READ, &options, error);
        if (query == NULL)
            return FALSE;
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_object) done = write_rows(export, query, &failure);
        if (done != NULL) {
            smew_notes_merge(smew_notes_of(export->reply), smew_json_get(done, "notes"));
            smew_json_set_int(export->reply, "row_count",
                              smew_json_int(export->reply, "row_count", 0) +
                                  smew_json_int(done, "row_count", 0));
            return TRUE;
        }
        if (failure->code != SMEW_ERROR_QUERY_MEMORY || options.one_thread ||
            settings->threads == 1)
            return g_propagate_error(error, g_steal_pointer(&failure)), FALSE;
        if (!smew_outfile_empty(export->outfile, error))
            return FALSE;
    }
}

static gboolean run_queries(Export *export, const char *sql, gboolean is_script, GError **error)
{
    SmewCall *call = export->call;
    if (!is_script) {
        g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
        return tables != NULL && export_query(tables, sql, export, error);
    }
    export->queries = smew_script_count_queries(sql);
    if (export->queries == 0 || (export->queries > 1 && export->maker == NULL))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "The script has %u queries. An export takes one, or for xlsx one or more.",
                         export->queries);
    return smew_script_run(call, sql,
                           &(SmewScript){SMEW_FOR_THIS_RUN, export_query, .data = export}, error);
}

json_object *smew_export(SmewCall *call, const char *sql, gboolean is_script, const char *format,
                         SmewOutfile *outfile, GError **error)
{
    g_autoptr(SmewMaker) maker = NULL;
    if (g_str_equal(format, "xlsx") && (maker = smew_maker_new(call, error)) == NULL)
        return NULL;
    g_autoptr(GArray) sheets = g_array_new(FALSE, FALSE, sizeof(SmewSheet));
    g_array_set_clear_func(sheets, SmewSheet_clear);
    g_autoptr(json_object) reply = json_object_new_object();
    g_auto(SmewMade) made = {0};
    if (!run_queries(&(Export){call, format, outfile, maker, sheets, .reply = reply}, sql,
                     is_script, error) ||
        (maker != NULL &&
         !smew_maker_ask(maker, smew_job_workbook(&(SmewWorkbookJob){sheets}, &made),
                         smew_outfile_write, outfile, error)))
        return NULL;
    smew_notes_merge(smew_notes_of(reply), made.notes);
    return g_steal_pointer(&reply);
}
