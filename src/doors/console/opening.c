/* What the page needs before it draws anything. */
#include "doors/console/console.h"
#include "doors/console/records.h"
#include "host/ask/ask.h"

json_object *smew_console_open(const SmewVisit *visit, GError **error G_GNUC_UNUSED)
{
    const SmewAccess *access = &visit->call->access;
    g_autoptr(GError) no_model = NULL;
    gboolean is_ready = smew_ask_is_ready(access->settings, &no_model);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "model", is_ready ? access->settings->model : NULL);
    smew_json_set_text(reply, "model_help", is_ready ? NULL : no_model->message);

    json_object *folders = smew_json_set(reply, "folders", json_object_new_array());
    const GPtrArray *granted = smew_fence_folders(access->fence);
    for (guint i = 0; i < granted->len; i++)
        smew_json_push_text(folders, granted->pdata[i]);

    /* A state that cannot be read must not keep the page shut; its lists will say what is wrong. */
    g_autoptr(json_object) filter = smew_state_get(visit->call->state, "console", "filter", NULL);
    json_object *conditions = json_object_get(smew_json_get(filter, "conditions"));
    smew_json_set(reply, "conditions", conditions ? conditions : json_object_new_array());
    return reply;
}

json_object *smew_console_keep_filter(const SmewVisit *visit, GError **error)
{
    if (!json_object_is_type(smew_json_get(visit->body, "conditions"), json_type_array))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A filter needs a list of `conditions`.");
    return smew_record_put(visit->call->state, "console", "filter", visit->body, error);
}
