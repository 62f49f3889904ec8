#include "doors/openbb/widgets.h"
#include "base/text.h"

SMEW_EMBEDDED(smew_openbb_rules);
SMEW_EMBEDDED(smew_openbb_tools);

enum { NAME_BYTES = 200, DESCRIPTION_BYTES = 600, UUIDS_NAMED = 40 };

static json_object *table_of(json_object *widget)
{
    return smew_json_get(smew_json_get(widget, "metadata"), "data_table");
}

static gboolean is_queryable(json_object *table)
{
    const char *name = smew_json_text(table, "table_name");
    json_object *columns = smew_json_get(table, "columns");
    SMEW_JSON_EACH (column, columns)
        if (smew_json_text(column, "name") == NULL || smew_json_text(column, "type") == NULL)
            return FALSE;
    return smew_json_is(table, "dialect", "duckdb-wasm") && name != NULL && *name != '\0' &&
           smew_json_length(columns) > 0;
}

json_object *smew_widgets_queryable(json_object *request)
{
    static const char *const tiers[] = {"primary", "secondary", "extra"};
    json_object *found = json_object_new_object();
    if (!smew_json_bool(smew_json_get(request, "workspace_options"), "client-sql"))
        return found;
    for (size_t i = 0; i < G_N_ELEMENTS(tiers); i++) {
        json_object *tier = smew_json_get(smew_json_get(request, "widgets"), tiers[i]);
        SMEW_JSON_EACH (widget, tier) {
            const char *uuid = smew_json_text(widget, "uuid");
            uuid = uuid ? uuid : smew_json_text(widget, "widget_id");
            if (uuid != NULL && is_queryable(table_of(widget)) && !smew_json_get(found, uuid))
                smew_json_set(found, uuid, json_object_get(widget));
        }
    }
    return found;
}

static void set_short(json_object *object, const char *key, const char *text, size_t max_bytes)
{
    g_autofree char *shown = text && *text ? smew_text_shorten(text, max_bytes) : NULL;
    if (shown != NULL)
        smew_json_set_text(object, key, shown);
}

static json_object *outline_of(const char *uuid, json_object *widget)
{
    json_object *table = table_of(widget), *outline = json_object_new_object();
    smew_json_set_text(outline, "widget_uuid", uuid);
    smew_json_set_text(outline, "table", smew_json_text(table, "table_name"));
    set_short(outline, "title", smew_json_text(widget, "name"), NAME_BYTES);
    if (smew_json_int(table, "row_count", -1) >= 0)
        smew_json_set_int(outline, "rows", smew_json_int(table, "row_count", 0));
    return outline;
}

static void add_detail(json_object *outline, json_object *widget)
{
    json_object *table = table_of(widget);
    const char *about = smew_json_text(table, "description");
    set_short(outline, "about", about ? about : smew_json_text(widget, "description"),
              DESCRIPTION_BYTES);
    json_object *columns = smew_json_set(outline, "columns", json_object_new_object());
    SMEW_JSON_EACH (column, smew_json_get(table, "columns")) {
        const char *label = smew_json_text(column, "label");
        g_autofree char *type =
            g_strconcat(smew_json_text(column, "type"), label ? ", shown as " : NULL, label, NULL);
        set_short(columns, smew_json_text(column, "name"), *type ? type : "unknown", NAME_BYTES);
    }
}

/* Each widget is one line of JSON, so that nothing in a name can pass for an instruction's line. */
char *smew_widgets_section(json_object *widgets, size_t max_bytes)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "\n%s\n", smew_openbb_rules);
    size_t end = out->len + max_bytes, left_out = 0;
    json_object_object_foreach (widgets, uuid, widget) {
        g_autoptr(json_object) outline = outline_of(uuid, widget);
        g_autofree char *brief = g_strdup(smew_json_print(outline));
        add_detail(outline, widget);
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

json_object *smew_widgets_tools(void)
{
    return smew_json_parse(smew_openbb_tools, -1, 32, NULL);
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
    json_object_object_foreach (widgets, uuid, widget)
        g_ptr_array_add(known, g_strdup_printf("%s (%s)", uuid,
                                               smew_json_text(table_of(widget), "table_name")));
    g_autofree char *list = smew_text_list(known, UUIDS_NAMED);
    return smew_fail(error, SMEW_ERROR_INPUT,
                     "Each query's widget_uuids must list the widgets that it reads, from: %s.",
                     list);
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

gboolean smew_widgets_take(json_object *widgets, json_object *arguments, json_object *queries,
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
