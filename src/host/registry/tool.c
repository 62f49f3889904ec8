/* tool.c: runs a tool, once its arguments fit its definition. */
#include "host/registry/tool.h"

json_object *smew_tool_input_schema(const SmewTool *tool)
{
    return smew_shape_schema(tool->params, SMEW_SHAPE_ARGUMENTS);
}

json_object *smew_tool_output_schema(const SmewTool *tool)
{
    g_autoptr(GArray) fields = g_array_new(TRUE, TRUE, sizeof(SmewShape));
    for (const SmewShape *field = tool->output; field && field->name; field++) {
        SmewShape outer = {field->name, .type = field->is_list ? SMEW_FIELD_ANY : field->type,
                           .is_list = field->is_list, .nullable = field->nullable};
        g_array_append_val(fields, outer);
    }
    return smew_shape_schema((const SmewShape *)fields->data, SMEW_SHAPE_REPLY);
}

json_object *smew_tool_run(const SmewTool *tool, SmewCall *call, json_object *arguments,
                           GError **error)
{
    g_autoptr(json_object) given =
        arguments ? json_object_get(arguments) : json_object_new_object();
    if (!json_object_is_type(given, json_type_object))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The arguments of %s must be an object.",
                              tool->name);
    if (!smew_shape_check(tool->params, SMEW_SHAPE_ARGUMENTS, given, tool->name, error))
        return NULL;
    const SmewTool *outer = call->tool;
    call->tool = tool;
    json_object *reply = tool->run(call, given, error);
    call->tool = outer;
    if (reply != NULL)
        smew_notes_finish(smew_notes_of(reply));
    return reply;
}

void smew_call_attach(SmewCall *call, const char *mime_type, GBytes *bytes)
{
    if (call->attachments == NULL)
        return;
    SmewAttachment *attachment = g_new(SmewAttachment, 1);
    *attachment = (SmewAttachment){g_strdup(mime_type), g_bytes_ref(bytes)};
    g_ptr_array_add(call->attachments, attachment);
}

void smew_attachment_free(SmewAttachment *attachment)
{
    g_free(attachment->mime_type);
    g_bytes_unref(attachment->bytes);
    g_free(attachment);
}

gint64 smew_call_budget(const SmewCall *call)
{
    return call->for_person ? 0 : call->access.settings->reply_bytes;
}
