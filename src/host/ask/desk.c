#include "host/ask/desk.h"
#include "base/text.h"
#include "host/ask/scope.h"
#include "host/query/query.h"
#include "host/schema/schema.h"

enum {
    READER_ROWS = 1000,
    READER_BYTES = 4 * 1024 * 1024,
    MAX_FILTER_BYTES = 600,
    TABLES_NAMED = 40
};

SmewDesk *smew_desk_open(SmewCall *call, json_object *scope, GError **error)
{
    g_autoptr(SmewDesk) desk = g_new0(SmewDesk, 1);
    g_autofree char *filter = NULL;
    desk->call = call;
    desk->views = g_ptr_array_new_with_free_func(g_free);
    desk->tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (desk->tables == NULL || !smew_scope_add(desk->tables, scope, &filter, error))
        return NULL;
    if (scope != NULL)
        g_ptr_array_add(desk->views, g_strdup("scope"));
    desk->scope_table = g_strdup(smew_json_text(scope, "table"));
    desk->filter = filter ? smew_text_shorten(filter, MAX_FILTER_BYTES) : NULL;
    return g_steal_pointer(&desk);
}

void smew_desk_free(SmewDesk *desk)
{
    if (desk == NULL)
        return;
    smew_tables_free(desk->tables);
    g_ptr_array_unref(desk->views);
    g_free(desk->scope_table);
    g_free(desk->filter);
    g_free(desk);
}

SmewTable *smew_desk_add_view(SmewDesk *desk, const char *name, const char *sql)
{
    g_ptr_array_add(desk->views, g_strdup(name));
    smew_tables_add_view(desk->tables, name, sql);
    return smew_tables_find(desk->tables, name, NULL);
}

gboolean smew_desk_check(SmewDesk *desk, GError **error)
{
    return desk->views->len > 0 || smew_tables_list(desk->tables)->len > 0 ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN,
                     "There is no table to ask about, so nothing was sent. Name or connect a data "
                     "file, or a folder of them.");
}

/* The schema's own note tells an agent which tool to call next. Here a person reads it. */
static void reword_cut(json_object *notes)
{
    SMEW_JSON_EACH (note, notes)
        if (smew_json_is(note, "code", "schema_cut"))
            smew_json_set_text(note, "message",
                               "The schema is longer than reply_bytes, so the model was shown only "
                               "part of it. Raise that setting, or name fewer files.");
}

char *smew_desk_describe(SmewDesk *desk, json_object *notes, GError **error)
{
    g_autofree char *ddl =
        smew_schema_ddl(desk->tables, desk->call->access.settings->reply_bytes, notes, error);
    if (ddl == NULL)
        return NULL;
    reword_cut(notes);
    smew_notes_merge(notes, smew_tables_notes(desk->tables));
    GString *out = g_string_new("## Tables\n\n");
    g_string_append_printf(out, "%s\n", *g_strchomp(ddl) ? ddl : "There are none.");
    if (desk->scope_table != NULL)
        g_string_append_printf(
            out,
            "\n## Scope\n\nThe table `scope` has the columns of %s, and holds the rows that the "
            "reader is looking at. Read `scope` in place of %s, unless the question asks about "
            "all the data, and narrow a table that refers to it by a join with `scope`. "
            "It cannot be redefined.\nThe reader's filter now: %s.\n",
            desk->scope_table, desk->scope_table, desk->filter ? desk->filter : "none");
    return g_string_free(out, FALSE);
}

static gboolean reads(const SmewQuery *query, const char *name)
{
    SmewTable *table = smew_tables_find(query->tables, name, NULL);
    return g_ptr_array_find((GPtrArray *)smew_session_tables(query->session), table, NULL);
}

/* The refusal of an unknown table has named the listed ones already. */
static void add_readable(SmewDesk *desk, GError *refusal)
{
    gboolean has_named = strstr(refusal->message, " tables are: ") != NULL;
    const GPtrArray *listed = smew_tables_list(desk->tables);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_extend(names, desk->views, NULL, NULL);
    for (guint i = 0; i < listed->len && !has_named; i++)
        g_ptr_array_add(names, ((SmewTable *)listed->pdata[i])->name);
    if (names->len == 0)
        return;
    g_autofree char *list = smew_text_list(names, TABLES_NAMED);
    g_autofree char *cause = refusal->message;
    refusal->message =
        g_strdup_printf("%s You may %sread: %s.", cause, has_named ? "also " : "", list);
}

json_object *smew_desk_query(SmewDesk *desk, const char *sql, GError **error)
{
    static const SmewLimits limits = {.rows = READER_ROWS, .bytes = READER_BYTES, .counted = TRUE};
    g_autoptr(SmewQuery) query =
        smew_query_open(desk->call, desk->tables, sql, SMEW_POLICY_STRICT, NULL, error);
    g_autoptr(json_object) reply = query ? smew_query_answer(query, &limits, error) : NULL;
    if (error != NULL && g_error_matches(*error, SMEW_ERROR, SMEW_ERROR_QUERY_REFUSED))
        add_readable(desk, *error);
    if (reply == NULL)
        return NULL;

    gboolean is_filtered = desk->filter != NULL && reads(query, "scope");
    json_object *answer = json_object_new_object();
    json_object *notes = smew_json_set(answer, "notes", json_object_get(smew_notes_of(reply)));
    if (desk->filter != NULL && !is_filtered)
        smew_notes_add(notes, "filter_not_applied",
                       "The filter (%s) does not narrow these rows: the query does not read scope.",
                       desk->filter);
    smew_json_set_text(answer, "sql", sql);
    smew_json_set_text(answer, "filter", is_filtered ? desk->filter : NULL);
    smew_json_set(answer, "result", json_object_get(smew_json_get(reply, "result")));
    return answer;
}
