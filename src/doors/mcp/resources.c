/* resources.c: each table as a resource that holds its data_schema reply, and the chart view. */
#include "base/error.h"
#include "doors/mcp/content.h"
#include "doors/mcp/methods.h"
#include "host/app/direct.h"
#include "host/pages/pages.h"

#define TABLE_PREFIX "smew://tables/"
#define TABLE_MIME_TYPE "application/json"

static void add_entry(json_object *list, const char *uri_key, const char *uri, const char *name,
                      const char *description, const char *mime_type)
{
    json_object *entry = smew_json_push(list, json_object_new_object());
    smew_json_set_text(entry, uri_key, uri);
    smew_json_set_text(entry, "name", name);
    smew_json_set_text(entry, "description", description);
    smew_json_set_text(entry, "mimeType", mime_type);
}

json_object *smew_mcp_list_resources(SmewCall *call, G_GNUC_UNUSED json_object *params,
                                     GError **error)
{
    g_autoptr(json_object) listing = smew_direct_tables(call, error);
    if (listing == NULL)
        return NULL;
    json_object *result = json_object_new_object();
    json_object *list = smew_json_set(result, "resources", json_object_new_array());
    json_object *tables = smew_registry_tool(call->registry, "data_schema", NULL)
                              ? smew_json_get(listing, "tables")
                              : NULL;
    SMEW_JSON_EACH (table, tables) {
        const char *name = smew_json_text(table, "name");
        g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
        g_autofree char *uri = g_strconcat(TABLE_PREFIX, escaped, NULL);
        g_autofree char *description = g_strdup_printf("The columns and first rows of %s (%s).",
                                                       name, smew_json_text(table, "kind"));
        add_entry(list, "uri", uri, name, description, TABLE_MIME_TYPE);
    }
    add_entry(list, "uri", SMEW_CHART_APP_URI, "chart view",
              "The page in which an MCP Apps host shows a chart.", SMEW_CHART_APP_MIME_TYPE);
    return result;
}

json_object *smew_mcp_list_templates(G_GNUC_UNUSED SmewCall *call,
                                     G_GNUC_UNUSED json_object *params,
                                     G_GNUC_UNUSED GError **error)
{
    json_object *result = json_object_new_object();
    add_entry(smew_json_set(result, "resourceTemplates", json_object_new_array()), "uriTemplate",
              TABLE_PREFIX "{name}", "table", "The columns and first rows of a table.",
              TABLE_MIME_TYPE);
    return result;
}

static char *read_table(SmewCall *call, const char *uri, GError **error)
{
    g_autofree char *name = g_str_has_prefix(uri, TABLE_PREFIX)
                                ? g_uri_unescape_string(uri + strlen(TABLE_PREFIX), NULL)
                                : NULL;
    if (name == NULL || *name == '\0')
        return smew_mcp_fail_null(error, SMEW_MCP_UNKNOWN_RESOURCE,
                                  "Resource not found. resources/list has the addresses.");
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set_text(arguments, "source", name);
    g_autoptr(json_object) reply = smew_call_tool(call, "data_schema", arguments);
    if (smew_json_get(reply, "error") == NULL) {
        g_autoptr(json_object) ordered = smew_mcp_notes_first(reply);
        return g_strdup(smew_json_print(ordered));
    }
    g_autoptr(GError) why = NULL;
    smew_error_from_json(smew_json_get(reply, "error"), &why);
    gboolean is_missing = why->code == SMEW_ERROR_SOURCE_UNKNOWN || why->code == SMEW_ERROR_INPUT;
    return smew_mcp_fail_null(error,
                              is_missing ? SMEW_MCP_UNKNOWN_RESOURCE : SMEW_MCP_INTERNAL_ERROR,
                              "%s: %s", smew_error_code(why), why->message);
}

json_object *smew_mcp_read_resource(SmewCall *call, json_object *params, GError **error)
{
    const char *uri = smew_json_text(params, "uri");
    gboolean is_view = g_str_equal(uri, SMEW_CHART_APP_URI);
    g_autofree char *text = is_view ? smew_chart_app() : read_table(call, uri, error);
    if (text == NULL)
        return NULL;
    json_object *result = json_object_new_object();
    json_object *contents = smew_json_set(result, "contents", json_object_new_array());
    json_object *content = smew_json_push(contents, json_object_new_object());
    smew_json_set_text(content, "uri", uri);
    smew_json_set_text(content, "mimeType", is_view ? SMEW_CHART_APP_MIME_TYPE : TABLE_MIME_TYPE);
    smew_json_set_text(content, "text", text);
    return result;
}
