#include "host/ask/desk.h"
#include "base/text.h"
#include "host/ask/excerpt.h"
#include "host/ask/outline.h"
#include "host/ask/scope.h"
#include "host/query/query.h"
#include "host/schema/ddl.h"
#include "host/schema/schema.h"

enum {
    READER_ROWS = 1000,
    READER_BYTES = 4 * 1024 * 1024,
    MAX_FILTER_BYTES = 600,
    TABLES_NAMED = 40
};

gboolean smew_desk_is_blind(const SmewSettings *settings)
{
    return settings->model_sees != NULL && g_ascii_strcasecmp(settings->model_sees, "rows") != 0;
}

gboolean smew_desk_check_settings(const SmewSettings *settings, GError **error)
{
    return !smew_desk_is_blind(settings) ||
           g_ascii_strcasecmp(settings->model_sees, "schema") == 0 ||
           smew_fail(error, SMEW_ERROR_INPUT,
                     "model_sees is rows or schema, not \"%s\", so nothing was sent.",
                     settings->model_sees);
}

SmewDesk *smew_desk_open(SmewCall *call, json_object *scope, GError **error)
{
    if (!smew_desk_check_settings(call->access.settings, error))
        return NULL;
    g_autoptr(SmewDesk) desk = g_new0(SmewDesk, 1);
    g_autofree char *filter = NULL;
    desk->call = call;
    desk->is_blind = smew_desk_is_blind(call->access.settings);
    desk->steps = json_object_new_object();
    desk->view_outline = json_object_new_array();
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
    json_object_put(desk->steps);
    json_object_put(desk->outline);
    json_object_put(desk->view_outline);
    g_free(desk);
}

SmewTable *smew_desk_add_view(SmewDesk *desk, const char *name, const char *sql,
                              json_object *columns)
{
    smew_outline_add(desk->view_outline, name, columns);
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

static gboolean make_outline(SmewDesk *desk, json_object *notes, GError **error)
{
    if (desk->outline == NULL)
        desk->outline = smew_outline_new(desk->tables, notes, error);
    return desk->outline != NULL;
}

/* The definitions are the operator's own words to the model, not data. */
static char *blind_ddl(SmewDesk *desk, size_t max_bytes, json_object *notes, GError **error)
{
    if (!make_outline(desk, notes, error))
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(smew_tables_definitions(desk->tables), -1);
    g_autofree char *definitions = smew_text_shorten(g_strstrip(valid), max_bytes / 2);
    g_autofree char *dialects = smew_ddl_dialects(smew_tables_list(desk->tables));
    g_autofree char *ddl = smew_outline_ddl(desk->outline, max_bytes - strlen(definitions), notes);
    return g_strconcat(dialects, ddl, *definitions ? "\nThe team's definitions:\n" : "",
                       definitions, NULL);
}

static const char *filter_for_model(const SmewDesk *desk)
{
    return desk->filter == NULL ? "none"
           : desk->is_blind     ? "set, and withheld from you"
                                : desk->filter;
}

char *smew_desk_describe(SmewDesk *desk, json_object *notes, GError **error)
{
    gint64 max_bytes = desk->call->access.settings->reply_bytes;
    g_autofree char *ddl = desk->is_blind ? blind_ddl(desk, max_bytes, notes, error)
                                          : smew_schema_ddl(desk->tables, max_bytes, notes, error);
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
            desk->scope_table, desk->scope_table, filter_for_model(desk));
    return g_string_free(out, FALSE);
}

static gboolean reads(const SmewQuery *query, const char *name)
{
    SmewTable *table = smew_tables_find(query->tables, name, NULL);
    return g_ptr_array_find((GPtrArray *)smew_session_tables(query->session), table, NULL);
}

static void add_readable(SmewDesk *desk, GError *refusal)
{
    const GPtrArray *listed = smew_tables_list(desk->tables);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_extend(names, desk->views, NULL, NULL);
    for (guint i = 0; i < listed->len; i++)
        g_ptr_array_add(names, ((SmewTable *)listed->pdata[i])->name);
    if (names->len == 0)
        return;
    g_autofree char *list = smew_text_list(names, TABLES_NAMED);
    g_autofree char *cause = refusal->message;
    refusal->message = g_strdup_printf("%s You may read: %s.", cause, list);
}

json_object *smew_desk_query(SmewDesk *desk, const char *sql, GError **error)
{
    static const SmewLimits limits = {.rows = READER_ROWS, .bytes = READER_BYTES, .counted = TRUE};
    g_autoptr(SmewQuery) query =
        smew_query_open(desk->call, desk->tables, sql, SMEW_POLICY_STRICT, NULL, error);
    g_autoptr(json_object) reply = query ? smew_query_answer(query, &limits, error) : NULL;
    if (error != NULL && *error != NULL && g_str_equal(smew_error_code(*error), "query/refused"))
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

/* An error may quote a cell, a path or the filter. So the query is run again on tables that have
 * the outline's columns and no rows: if it fails there, that error can hold nothing else. */
static GError *rehearse(SmewDesk *desk, const char *sql)
{
    g_autoptr(json_object) notes = json_object_new_array();
    g_autoptr(GError) unknown = NULL;
    if (!make_outline(desk, notes, &unknown))
        return NULL;
    g_autoptr(SmewTables) empty = smew_tables_new(&desk->call->access);
    smew_outline_stand_in(desk->outline, empty);
    smew_outline_stand_in(desk->view_outline, empty);
    if (desk->scope_table != NULL) {
        g_autofree char *table = smew_sql_name(desk->scope_table);
        g_autofree char *all = g_strconcat("SELECT * FROM ", table, NULL);
        smew_tables_add_view(empty, "scope", all);
    }
    json_object_object_foreach (desk->steps, name, step)
        smew_tables_add_view(empty, name, json_object_get_string(step));
    GError *why = NULL;
    g_autoptr(SmewQuery) query =
        smew_query_open(desk->call, empty, sql, SMEW_POLICY_STRICT, NULL, &why);
    if (query != NULL)
        json_object_put(smew_query_answer(query, &(SmewLimits){.rows = 1}, &why));
    return why;
}

char *smew_desk_tell(SmewDesk *desk, json_object *answer)
{
    if (!desk->is_blind)
        return smew_excerpt(answer);
    json_object *failure = smew_json_get(answer, "error");
    gboolean may_be_the_sql = smew_json_is(failure, "code", "query/failed") ||
                              smew_json_is(failure, "code", "query/refused");
    g_autoptr(GError) why = may_be_the_sql ? rehearse(desk, smew_json_text(answer, "sql")) : NULL;
    if (why == NULL)
        return smew_excerpt_blind(answer);
    g_autoptr(json_object) rehearsed = json_object_new_object();
    smew_json_set(rehearsed, "error", smew_error_to_json(why));
    return smew_excerpt(rehearsed);
}
