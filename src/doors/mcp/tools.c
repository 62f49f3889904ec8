/* tools.c: the registry, as MCP tools. */
#include "doors/mcp/content.h"
#include "doors/mcp/methods.h"
#include "host/pages/pages.h"

static json_object *describe(const SmewTool *tool)
{
    json_object *entry = json_object_new_object();
    smew_json_set_text(entry, "name", tool->name);
    if (tool->title != NULL)
        smew_json_set_text(entry, "title", tool->title);
    smew_json_set_text(entry, "description", tool->help ? tool->help : "");
    smew_json_set(entry, "inputSchema", smew_tool_input_schema(tool));
    smew_json_set(entry, "outputSchema", smew_tool_output_schema(tool));

    json_object *hints = smew_json_set(entry, "annotations", json_object_new_object());
    smew_json_set_bool(hints, "readOnlyHint", tool->effect == SMEW_EFFECT_READS);
    smew_json_set_bool(hints, "destructiveHint", tool->effect == SMEW_EFFECT_REPLACES);
    smew_json_set_bool(hints, "idempotentHint", tool->effect == SMEW_EFFECT_READS);
    smew_json_set_bool(hints, "openWorldHint", FALSE);
    if (tool->draws_chart) {
        json_object *meta = smew_json_set(entry, "_meta", json_object_new_object());
        smew_json_set_text(smew_json_set(meta, "ui", json_object_new_object()), "resourceUri",
                           SMEW_CHART_APP_URI);
    }
    return entry;
}

json_object *smew_mcp_list_tools(SmewCall *call, G_GNUC_UNUSED json_object *params,
                                 G_GNUC_UNUSED GError **error)
{
    const GPtrArray *tools = smew_registry_tools(call->registry);
    json_object *result = json_object_new_object();
    json_object *list = smew_json_set(result, "tools", json_object_new_array());
    for (guint i = 0; i < tools->len; i++)
        if (!((const SmewTool *)tools->pdata[i])->unlisted)
            smew_json_push(list, describe(tools->pdata[i]));
    return result;
}

json_object *smew_mcp_call_tool(SmewCall *call, json_object *params, GError **error)
{
    const char *name = smew_json_text(params, "name");
    json_object *arguments = smew_json_get(params, "arguments");
    const SmewTool *tool = smew_registry_tool(call->registry, name, NULL);
    if (tool == NULL || tool->unlisted)
        return smew_mcp_fail_null(error, SMEW_MCP_INVALID_PARAMS,
                                  "Unknown tool: %s. tools/list has the names.", name);
    if (arguments != NULL && !json_object_is_type(arguments, json_type_object))
        return smew_mcp_fail_null(error, SMEW_MCP_INVALID_PARAMS,
                                  "params.arguments must be an object.");

    call->attachments = g_ptr_array_new_with_free_func((GDestroyNotify)smew_attachment_free);
    call->extras = json_object_new_object();
    g_autoptr(json_object) reply = smew_call_tool(call, name, arguments);
    return smew_mcp_tool_result(call, reply);
}
