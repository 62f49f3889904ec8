#include "host/query/remote.h"

#include "base/text.h"
#include "base/words.h"
#include "host/query/checks.h"
#include "host/remote/inputs.h"

gboolean smew_query_open_remote(SmewQuery *query, const GPtrArray *wanted, GError **error)
{
    g_autoptr(GHashTable) absent = smew_brought_set_new();
    for (guint i = 0; i < wanted->len; i++)
        g_hash_table_insert(absent, wanted->pdata[i], NULL);
    SmewSessionOptions options = query->options;
    options.brought = absent;
    query->session = smew_session_open(query->tables, wanted, &options, error);
    return query->session != NULL;
}

static char *select_all(const char *target, json_object *held, json_object *named)
{
    GString *sql = g_string_new("SELECT ");
    SMEW_JSON_EACH (column, held) {
        const char *name = smew_json_text(smew_json_at(named, column_index), "name");
        g_autofree char *own = smew_sql_name(smew_json_text(column, "name"));
        g_autofree char *alias = name && *name ? smew_sql_name(name) : g_strdup(own);
        g_string_append_printf(sql, "%s AS %s, ", own, alias);
    }
    g_string_append_printf(sql, "FROM %s", target);
    return g_string_free(sql, FALSE);
}

gboolean smew_query_fetch(SmewQuery *query, const SmewLimits *limits, GError **error)
{
    if (query->rows_sql != NULL && !query->has_more)
        return TRUE;
    g_auto(SmewFetchJob) job = {.counted = limits && limits->counted,
                                .explains = query->statement == SMEW_STATEMENT_EXPLAIN};
    /* One row more shows that there are more. A reply has fewer rows than bytes. */
    if (limits != NULL && (limits->rows > 0 || limits->bytes > 0))
        job.rows = (limits->rows > 0 ? limits->rows : limits->bytes) + 1;
    gint64 deadline = smew_remote_deadline(query->tables, &query->options);
    g_autoptr(SmewBrought) brought =
        smew_remote_render(query->tables, query->itself, &job.query, error)
            ? smew_remote_fetch(query->tables, query->itself, &job, deadline, error)
            : NULL;
    const char *target = query->rows_sql ? "\"whole result\"" : "\"result\"";
    g_autoptr(json_object) held =
        brought ? smew_session_receive(query->session, target, brought, error) : NULL;
    if (held == NULL)
        return FALSE;
    g_free(query->rows_sql);
    query->rows_sql = select_all(target, held, brought->fetched.columns);
    query->has_more = brought->fetched.has_more;
    query->total = brought->fetched.total;
    return TRUE;
}

/* Whether it only lists or counts one table's rows, which gives a check nothing to find. */
static gboolean is_plain(const SmewQuery *query, const GPtrArray *wanted)
{
    g_autoptr(GArray) words = smew_words_cut(query->sql);
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++)
        if (smew_word_is(word, " where join group order union case + - / ") ||
            (smew_word_is(word + 1, " ( ") && !smew_word_is(word, " count ")))
            return FALSE;
    return wanted->len == 1;
}

/* Owned; NULL when copies will do. */
static char *why_not_copied(const SmewQuery *query, const GPtrArray *wanted)
{
    gboolean needs_server = query->itself->needs_server;
    for (guint i = 0; i < wanted->len; i++)
        needs_server |= ((const SmewTable *)wanted->pdata[i])->needs_server;
    if (needs_server)
        return g_strdup("it calls a function that only its server has");
    for (guint i = 0; i < wanted->len; i++) {
        const SmewTable *table = wanted->pdata[i];
        if (table->origin != SMEW_ORIGIN_CONNECTION)
            continue;
        gint64 rows = smew_connection_estimate(&query->call->access, table);
        if (rows < 0 || rows > SMEW_COPIED_ROWS)
            return g_strdup_printf("%s is on a server, and %s more than %d rows", table->name,
                                   rows < 0 ? "may have" : "has", SMEW_COPIED_ROWS);
    }
    return NULL;
}

void smew_query_check_remote(SmewQuery *query, json_object *result, json_object *notes)
{
    const GPtrArray *wanted = smew_session_tables(query->session);
    if (is_plain(query, wanted))
        return;
    g_autofree char *reason = why_not_copied(query, wanted);
    g_autoptr(SmewSession) session = reason
                                         ? NULL
                                         : smew_remote_session(query->tables, query->itself, wanted,
                                                               SMEW_BRING_COPIES, NULL, NULL);
    if (session != NULL)
        smew_checks_run(query->tables, session, query->sql, result, notes);
    else
        smew_notes_add(notes, "checks_incomplete", "This answer was not checked: %s.",
                       reason ? reason : "its tables could not be copied from the server quickly");
}
