/* SQL from the editor, and what a card asks about its whole result. All of it passes the gate. */
#include "host/board/answers.h"

#include "base/text.h"
#include "base/words.h"
#include "host/ask/scope.h"
#include "host/board/board.h"
#include "host/board/filter.h"
#include "host/board/history.h"
#include "host/board/narrow.h"
#include "host/query/script.h"
#include "host/report/units.h"

enum {
    MAX_FILTER_BYTES = 600,
    CARD_ROWS = 1000,
    CARD_BYTES = 4 << 20,
    MOST_ROWS = 50000, /* for a chart */
    MOST_BYTES = 16 << 20,
};

static void set_formats(json_object *answer, SmewQuery *query)
{
    json_object *columns = smew_json_get(smew_json_get(answer, "result"), "schema");
    smew_json_set(answer, "formats", smew_units_of(query, columns));
}

json_object *smew_answer_of(SmewQuery *query, GError **error)
{
    json_object *answer =
        smew_query_answer(query, &(SmewLimits){CARD_ROWS, CARD_BYTES, TRUE}, error);
    if (answer == NULL)
        return NULL;
    smew_notes_finish(smew_notes_of(answer));
    smew_json_set_text(answer, "sql", query->sql);
    set_formats(answer, query);
    return answer;
}

void smew_answer_set_filter(json_object *answer, const char *words)
{
    g_autofree char *shown = words ? smew_text_shorten(words, MAX_FILTER_BYTES) : NULL;
    smew_json_set_text(answer, "filter", shown);
}

gboolean smew_answer_set_scope(json_object *answer, const SmewQuery *query, json_object *scope)
{
    const GPtrArray *read = smew_session_tables(query->session);
    for (guint i = 0; scope != NULL && i < read->len; i++)
        if (g_str_equal(((const SmewTable *)read->pdata[i])->name, "scope"))
            return smew_json_set(answer, "scope", json_object_get(scope)) != NULL;
    return FALSE;
}

/* A query with the tables that it borrows. */
typedef struct {
    SmewTables *tables;
    SmewQuery *query;
} Opened;

static void opened_clear(Opened *opened)
{
    smew_query_free(opened->query);
    smew_tables_free(opened->tables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opened, opened_clear)

/* Its `query` is NULL after a failure. */
static Opened open_query(SmewCall *call, const char *sql, json_object *scope,
                         const SmewSessionOptions *options, GError **error)
{
    Opened opened = {.tables = smew_catalog_tables(call->catalog, &call->access, error)};
    if (opened.tables != NULL && smew_scope_add(opened.tables, scope, NULL, error))
        opened.query = smew_query_open(call, opened.tables, sql, SMEW_POLICY_READ, options, error);
    return opened;
}

void smew_answer_describe(SmewCall *call, json_object *answer, json_object *scope)
{
    g_auto(Opened) opened = open_query(call, smew_json_text(answer, "sql"), scope, NULL, NULL);
    if (opened.query == NULL)
        return;
    smew_answer_set_scope(answer, opened.query, scope);
    smew_json_set(answer, "lineage", smew_narrow_lineage(opened.query));
    set_formats(answer, opened.query);
}

typedef struct {
    const SmewVisit *visit;
    json_object *answers;
} Run;

/* The editor's SQL means what it says: only the table `scope` is filtered. */
static gboolean run_query(SmewTables *tables, const char *sql, gpointer data, GError **error)
{
    const Run *run = data;
    g_autoptr(json_object) scope = NULL;
    g_autofree char *filter = NULL;
    if (!smew_filter_scope_of(tables, run->visit->body, &scope, error) ||
        !smew_scope_add(tables, scope, &filter, error))
        return FALSE;
    g_autoptr(SmewQuery) query =
        smew_query_open(run->visit->call, tables, sql, SMEW_POLICY_READ, NULL, error);
    json_object *answer = query ? smew_answer_of(query, error) : NULL;
    if (answer == NULL)
        return FALSE;
    smew_json_push(run->answers, answer);
    smew_json_set_text(answer, "sql", sql);
    smew_json_set(answer, "lineage", smew_narrow_lineage(query));
    if (smew_answer_set_scope(answer, query, scope))
        smew_answer_set_filter(answer, filter);
    else if (filter != NULL && smew_session_tables(query->session)->len > 0)
        smew_notes_add(smew_notes_of(answer), "filter_not_applied",
                       "The filter does not narrow these rows. To apply it, pin them, or read "
                       "scope: the filtered rows of %s.",
                       smew_json_text(scope, "table"));
    return TRUE;
}

static const char *sql_of(const SmewVisit *visit, GError **error)
{
    const char *sql = smew_json_text(visit->body, "sql");
    return sql ? sql : smew_fail_null(error, SMEW_ERROR_INPUT, "There is no `sql` to run.");
}

json_object *smew_board_run(const SmewVisit *visit, GError **error)
{
    const char *text = sql_of(visit, error);
    if (text == NULL)
        return NULL;
    json_object *reply = json_object_new_object();
    Run run = {visit, smew_json_set(reply, "answers", json_object_new_array())};
    const SmewScript script = {SMEW_FOR_GOOD, run_query, &run,
                               smew_json_set(reply, "kept", json_object_new_array())};
    g_autoptr(GError) failure = NULL;
    if (!smew_script_run(visit->call, text, &script, &failure))
        smew_json_set(reply, "error", smew_error_to_json(failure));
    smew_history_add(visit->call->state, text, failure != NULL);
    return reply;
}

/* The body's `sql` as a table named `result`. Owned. */
static char *bracketed(const SmewVisit *visit, GError **error)
{
    const char *sql = sql_of(visit, error);
    const char *end = sql ? smew_statement_scan(sql).end : NULL;
    return sql ? g_strdup_printf("(%.*s\n) AS result",
                                 (int)(end ? (size_t)(end - sql - 1) : strlen(sql)), sql)
               : NULL;
}

/* The body's `sql`, which has `width` columns, with its {distinct: column} or {order: {column,
 * descending}}, and `offset`. Columns count from 0. It is standard SQL, as a server may run it.
 * Owned. */
static char *arranged(const SmewVisit *visit, GError **error)
{
    json_object *order = smew_json_get(visit->body, "order");
    gint64 distinct = smew_json_int(visit->body, "distinct", -1);
    gint64 offset = smew_json_int(visit->body, "offset", 0);
    int width = (int)CLAMP(smew_json_int(visit->body, "width", 1), 1, G_MAXSHORT);
    if (order == NULL && distinct < 0 && offset <= 0)
        return g_strdup(sql_of(visit, error));
    g_autofree char *table = bracketed(visit, error);
    if (table == NULL)
        return NULL;
    GString *sql = g_string_new(NULL);
    if (distinct >= 0) {
        g_string_printf(sql, "SELECT DISTINCT c%d FROM %s", (int)MIN(distinct, width - 1), table);
        for (int i = 0; i < width; i++)
            g_string_append_printf(sql, "%sc%d", i ? ", " : "(", i);
        return g_string_free(g_string_append_c(sql, ')'), FALSE);
    }
    g_string_printf(sql, "SELECT * FROM %s", table);
    if (order != NULL)
        g_string_append_printf(sql, " ORDER BY %d %s NULLS LAST",
                               (int)CLAMP(smew_json_int(order, "column", 0), 0, width - 1) + 1,
                               smew_json_bool(order, "descending") ? "DESC" : "ASC");
    /* With every tie broken, no row is on two pages. */
    for (int i = 1; order != NULL && i <= width; i++)
        g_string_append_printf(sql, ", %d", i);
    if (offset > 0)
        g_string_append_printf(sql, " OFFSET %" G_GINT64_FORMAT, offset);
    return g_string_free(sql, FALSE);
}

json_object *smew_answer_rows(SmewQuery *query, const SmewLimits *limits, GError **error)
{
    if (query->itself->connection == NULL)
        return smew_session_rows(query->session, query->sql, limits, NULL, error);
    g_autoptr(json_object) answer = smew_query_answer(query, limits, error);
    return json_object_get(smew_json_get(answer, "result"));
}

json_object *smew_board_rows(const SmewVisit *visit, GError **error)
{
    g_autofree char *sql = arranged(visit, error);
    if (sql == NULL)
        return NULL;
    g_auto(Opened) opened =
        open_query(visit->call, sql, smew_json_get(visit->body, "scope"), NULL, error);
    const SmewLimits limits = {CLAMP(smew_json_int(visit->body, "limit", CARD_ROWS), 1, MOST_ROWS),
                               MOST_BYTES, FALSE};
    return opened.query ? smew_answer_rows(opened.query, &limits, error) : NULL;
}

json_object *smew_board_download(const SmewVisit *visit, GError **error)
{
    const SmewSessionOptions options = {.no_time_limit =
                                            !visit->call->access.settings->timeout_is_set};
    g_autofree char *sql = arranged(visit, error);
    if (sql == NULL)
        return NULL;
    g_auto(Opened) opened =
        open_query(visit->call, sql, smew_json_get(visit->body, "scope"), &options, error);
    g_autoptr(json_object) sent = opened.query
                                      ? smew_query_stream(opened.query, "csv", TRUE,
                                                          visit->send_bytes, visit->listener, error)
                                      : NULL;
    if (sent != NULL)
        json_object_object_del(sent, "notes");
    return g_steal_pointer(&sent);
}

/* For an answer that was kept without it. No rows are read. */
json_object *smew_board_lineage(const SmewVisit *visit, GError **error)
{
    const char *sql = sql_of(visit, error);
    if (sql == NULL)
        return NULL;
    g_auto(Opened) opened =
        open_query(visit->call, sql, smew_json_get(visit->body, "scope"), NULL, error);
    return opened.query ? smew_narrow_lineage(opened.query) : NULL;
}

/* {sql} that needs no `scope`, for a report. */
json_object *smew_board_standalone(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    g_autofree char *table = bracketed(visit, error);
    g_autoptr(SmewTables) tables =
        table ? smew_catalog_tables(call->catalog, &call->access, error) : NULL;
    g_autofree char *scope =
        tables ? smew_scope_sql(tables, smew_json_get(visit->body, "scope"), NULL, error) : NULL;
    if (scope == NULL)
        return NULL;
    g_autofree char *sql = g_strdup_printf("WITH scope AS (%s)\nSELECT * FROM %s", scope, table);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "sql", sql);
    return reply;
}
