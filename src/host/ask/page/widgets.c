#include "host/ask/page/widgets.h"
#include "base/text.h"
#include "host/ask/outline.h"

SMEW_EMBEDDED(smew_page_sql_rules);
SMEW_EMBEDDED(smew_page_fetch_rules);
SMEW_EMBEDDED(smew_page_tools);

enum { NAME_BYTES = 200, DESCRIPTION_BYTES = 600, UUIDS_NAMED = 40, MAX_PARAMS = 20 };

static json_object *table_of(json_object *widget)
{
    return smew_json_get(smew_json_get(widget, "metadata"), "data_table");
}

static gboolean is_queryable(json_object *widget)
{
    json_object *table = table_of(widget);
    const char *name = smew_json_text(table, "table_name");
    json_object *columns = smew_json_get(table, "columns");
    SMEW_JSON_EACH (column, columns)
        if (smew_json_text(column, "name") == NULL || smew_json_text(column, "type") == NULL)
            return FALSE;
    return smew_json_is(table, "dialect", "duckdb-wasm") && name != NULL && *name != '\0' &&
           smew_json_length(columns) > 0;
}

static gboolean is_fetchable(json_object *widget)
{
    return smew_json_text(widget, "origin") != NULL && smew_json_text(widget, "widget_id") != NULL;
}

static json_object *find_widgets(json_object *request, gboolean (*fits)(json_object *widget))
{
    static const char *const tiers[] = {"primary", "secondary", "extra"};
    json_object *found = json_object_new_object();
    for (size_t i = 0; i < G_N_ELEMENTS(tiers); i++) {
        json_object *tier = smew_json_get(smew_json_get(request, "widgets"), tiers[i]);
        SMEW_JSON_EACH (widget, tier) {
            const char *uuid = smew_json_text(widget, "uuid");
            uuid = uuid ? uuid : smew_json_text(widget, "widget_id");
            if (uuid != NULL && fits(widget) && !smew_json_get(found, uuid))
                smew_json_set(found, uuid, json_object_get(widget));
        }
    }
    return found;
}

/* Workspace hands back every feature that an agent declares, so the option alone proves nothing. */
SmewWidgets smew_widgets_of(json_object *request)
{
    g_autoptr(json_object) queryable = find_widgets(request, is_queryable);
    if (smew_json_bool(smew_json_get(request, "workspace_options"), "client-sql") &&
        json_object_object_length(queryable) > 0)
        return (SmewWidgets){g_steal_pointer(&queryable), .run_sql = TRUE};
    return (SmewWidgets){find_widgets(request, is_fetchable), .run_sql = FALSE};
}

/* {name: value} of the parameters that its rows were loaded with. Owned. */
static json_object *params_of(json_object *widget)
{
    /* The current value may be a draft that has not been run. */
    static const char *const members[] = {"executed_value", "current_value", "default_value"};
    json_object *params = json_object_new_object();
    SMEW_JSON_EACH (param, smew_json_get(widget, "params")) {
        json_object *value = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(members) && value == NULL; i++)
            value = smew_json_get(param, members[i]);
        if (value != NULL && smew_json_text(param, "name") != NULL)
            smew_json_set(params, smew_json_text(param, "name"), json_object_get(value));
    }
    return params;
}

static void set_short(json_object *object, const char *key, const char *text, size_t max_bytes)
{
    g_autofree char *shown = text && *text ? smew_text_shorten(text, max_bytes) : NULL;
    if (shown != NULL)
        smew_json_set_text(object, key, shown);
}

static void add_params(json_object *outline, json_object *widget, gboolean is_blind)
{
    g_autoptr(json_object) params = params_of(widget), shown = json_object_new_object();
    json_object_object_foreach (params, name, value)
        if (json_object_object_length(shown) < MAX_PARAMS)
            set_short(shown, name, is_blind ? "(withheld)" : json_object_get_string(value),
                      NAME_BYTES);
    if (json_object_object_length(shown) > 0)
        smew_json_set(outline, "params", g_steal_pointer(&shown));
}

static json_object *outline_of(const char *uuid, json_object *widget, json_object *table)
{
    json_object *outline = json_object_new_object();
    smew_json_set_text(outline, "widget_uuid", uuid);
    if (table != NULL)
        smew_json_set_text(outline, "table", smew_json_text(table, "table_name"));
    set_short(outline, "title", smew_json_text(widget, "name"), NAME_BYTES);
    if (smew_json_int(table, "row_count", -1) >= 0)
        smew_json_set_int(outline, "rows", smew_json_int(table, "row_count", 0));
    return outline;
}

static void add_detail(json_object *outline, json_object *widget, json_object *table,
                       gboolean is_blind)
{
    const char *about = smew_json_text(table, "description");
    if (!is_blind)
        set_short(outline, "about", about ? about : smew_json_text(widget, "description"),
                  DESCRIPTION_BYTES);
    if (table == NULL) {
        if (smew_json_length(smew_json_get(widget, "columns")) > 0)
            set_short(outline, "columns", smew_json_print(smew_json_get(widget, "columns")),
                      DESCRIPTION_BYTES);
        return;
    }
    json_object *columns = smew_json_set(outline, "columns", json_object_new_object());
    SMEW_JSON_EACH (column, smew_json_get(table, "columns")) {
        const char *label = smew_json_text(column, "label");
        const char *declared = smew_json_text(column, "type");
        g_autofree char *type = g_strconcat(is_blind ? smew_outline_type(declared) : declared,
                                            label ? ", shown as " : NULL, label, NULL);
        set_short(columns, smew_json_text(column, "name"), *type ? type : "unknown", NAME_BYTES);
    }
}

/* Each widget is one line of JSON, so that nothing in a name can pass for an instruction's line. */
char *smew_widgets_section(const SmewWidgets *widgets, gboolean is_blind, size_t max_bytes)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "\n%s\n", widgets->run_sql ? smew_page_sql_rules : smew_page_fetch_rules);
    size_t end = out->len + max_bytes, left_out = 0;
    json_object_object_foreach (widgets->by_uuid, uuid, widget) {
        json_object *table = widgets->run_sql ? table_of(widget) : NULL;
        g_autoptr(json_object) outline = outline_of(uuid, widget, table);
        add_params(outline, widget, is_blind);
        g_autofree char *brief = g_strdup(smew_json_print(outline));
        add_detail(outline, widget, table, is_blind);
        const char *full = smew_json_print(outline);
        /* The last quarter is kept for the names of those that don't fit whole. */
        if (out->len + strlen(full) <= end - max_bytes / 4)
            g_string_append_printf(out, "%s\n", full);
        else if (out->len + strlen(brief) <= end)
            g_string_append_printf(out, "%s\n", brief);
        else
            left_out++;
    }
    if (left_out > 0)
        g_string_append_printf(out, "(%zu more widgets did not fit here.)\n", left_out);
    return g_string_free(out, FALSE);
}

static const char *function_of(const SmewWidgets *widgets)
{
    return widgets->run_sql ? SMEW_CLIENT_SQL : SMEW_WIDGET_DATA;
}

json_object *smew_widgets_tools(const SmewWidgets *widgets)
{
    g_autoptr(json_object) all = smew_json_parse(smew_page_tools, -1, 32, NULL);
    json_object *tools = json_object_new_array();
    SMEW_JSON_EACH (tool, all)
        if (smew_json_is(tool, "name", function_of(widgets)))
            smew_json_push(tools, json_object_get(tool));
    return tools;
}

static gboolean check_uuids(json_object *widgets, json_object *uuids, GError **error)
{
    gboolean are_known = smew_json_length(uuids) > 0;
    SMEW_JSON_EACH (uuid, uuids)
        are_known &= json_object_is_type(uuid, json_type_string) &&
                     smew_json_get(widgets, json_object_get_string(uuid)) != NULL;
    if (are_known)
        return TRUE;
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    json_object_object_foreach (widgets, uuid, widget) {
        const char *name = smew_json_text(table_of(widget), "table_name");
        g_ptr_array_add(known, name ? g_strdup_printf("%s (%s)", uuid, name) : g_strdup(uuid));
    }
    g_autofree char *list = smew_text_list(known, UUIDS_NAMED);
    return smew_fail(error, SMEW_ERROR_INPUT,
                     "widget_uuids must list the widgets to read, from: %s.", list);
}

static gboolean check_query(json_object *widgets, json_object *query, GError **error)
{
    if (smew_json_text(query, "sql") == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "Each query needs its sql, as text.");
    if (smew_json_get(query, "row_limit") != NULL && smew_json_int(query, "row_limit", 0) < 1)
        return smew_fail(error, SMEW_ERROR_INPUT, "row_limit is a number from 1 to %d.",
                         SMEW_CLIENT_MAX_ROWS);
    return check_uuids(widgets, smew_json_get(query, "widget_uuids"), error);
}

static gboolean take_queries(json_object *widgets, json_object *arguments, json_object *queries,
                             GError **error)
{
    json_object *wanted = smew_json_get(arguments, "queries");
    if (smew_json_length(wanted) == 0 ||
        smew_json_length(wanted) + smew_json_length(queries) > SMEW_CLIENT_QUERIES)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "The page takes a list of 1 to %d queries in one step. None of this "
                         "call's ran.",
                         SMEW_CLIENT_QUERIES);
    SMEW_JSON_EACH (query, wanted)
        if (!check_query(widgets, query, error))
            return FALSE;
    SMEW_JSON_EACH (query, wanted) {
        json_object *sent = smew_json_push(queries, json_object_new_object());
        smew_json_set_text(sent, "sql", smew_json_text(query, "sql"));
        smew_json_set(sent, "widget_uuids", json_object_get(smew_json_get(query, "widget_uuids")));
        gint64 limit = smew_json_int(query, "row_limit", 0);
        if (limit > 0)
            smew_json_set_int(sent, "row_limit", MIN(limit, SMEW_CLIENT_MAX_ROWS));
    }
    return TRUE;
}

/* The model cannot set a parameter: the page would pass it on to the widget's server. */
static gboolean take_sources(json_object *widgets, json_object *arguments, json_object *sources,
                             GError **error)
{
    json_object *uuids = smew_json_get(arguments, "widget_uuids");
    if (!check_uuids(widgets, uuids, error))
        return FALSE;
    if (smew_json_length(uuids) + smew_json_length(sources) > SMEW_CLIENT_QUERIES)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "The page sends at most %d widgets in one step. None of this call's were "
                         "fetched.",
                         SMEW_CLIENT_QUERIES);
    SMEW_JSON_EACH (uuid, uuids) {
        json_object *widget = smew_json_get(widgets, json_object_get_string(uuid));
        json_object *source = smew_json_push(sources, json_object_new_object());
        smew_json_set(source, "widget_uuid", json_object_get(uuid));
        smew_json_set_text(source, "origin", smew_json_text(widget, "origin"));
        smew_json_set_text(source, "id", smew_json_text(widget, "widget_id"));
        smew_json_set(source, "input_args", params_of(widget));
    }
    return TRUE;
}

gboolean smew_widgets_take(const SmewWidgets *widgets, json_object *arguments, json_object *wanted,
                           GError **error)
{
    return (widgets->run_sql ? take_queries : take_sources)(widgets->by_uuid, arguments, wanted,
                                                            error);
}

json_object *smew_widgets_call(const SmewWidgets *widgets, json_object *wanted, json_object *state)
{
    json_object *call = json_object_new_object();
    smew_json_set_text(call, "function", function_of(widgets));
    smew_json_set(smew_json_set(call, "input_arguments", json_object_new_object()),
                  widgets->run_sql ? "queries" : "data_sources", json_object_get(wanted));
    smew_json_set_text(
        smew_json_set(state, "copilot_function_call_arguments", json_object_new_object()),
        "summary", widgets->run_sql ? "Querying the page's widgets" : "Reading the widgets");
    smew_json_set(call, "extra_state", state);
    return call;
}
