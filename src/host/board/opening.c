/* What the page needs before it draws anything. */
#include "host/ask/ask.h"
#include "host/board/board.h"
#include "host/board/records.h"
#include <sys/stat.h>

/* Changes whenever the file does. Owned. */
static char *stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("");
    return g_strdup_printf("%ld.%ld %ld", status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                           status.st_size);
}

json_object *smew_board_open(const SmewVisit *visit, GError **error G_GNUC_UNUSED)
{
    const SmewSettings *settings = visit->call->access.settings;
    SmewState *state = visit->call->state;
    g_autoptr(GError) no_model = NULL;
    gboolean is_ready = smew_ask_is_ready(settings, &no_model);
    g_autofree char *stamp = stamp_of(settings->config_file);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "model", is_ready ? settings->model : NULL);
    smew_json_set_text(reply, "model_help",
                       is_ready || settings->model_provider == NULL ? NULL : no_model->message);
    smew_json_set_text(reply, "config_file", settings->config_file);
    smew_json_set_text(reply, "config_stamp", stamp);

    json_object *folders = smew_json_set(reply, "folders", json_object_new_array());
    const GPtrArray *granted = smew_fence_folders(visit->call->access.fence);
    for (guint i = 0; i < granted->len; i++)
        smew_json_push_text(folders, granted->pdata[i]);

    /* A state that cannot be read must not keep the page shut; its lists will say what is wrong. */
    g_autoptr(json_object) filter = smew_state_get(state, "console", "filter", NULL);
    json_object *conditions = json_object_get(smew_json_get(filter, "conditions"));
    smew_json_set(reply, "conditions", conditions ? conditions : json_object_new_array());
    smew_json_set(reply, "drafts", smew_record_list(state, "draft", NULL));
    smew_json_set(reply, "adoptable", smew_state_adoptable(state, NULL));
    return reply;
}

json_object *smew_board_keep_draft(const SmewVisit *visit, GError **error)
{
    const char *text = smew_json_text(visit->body, "text");
    if (visit->id == NULL || text == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A draft needs an `id` and a `text`.");
    g_autoptr(json_object) draft = json_object_new_object();
    smew_json_set_text(draft, "text", text);
    gboolean kept = *text ? smew_state_put(visit->call->state, "draft", visit->id, draft, error)
                          : smew_state_remove(visit->call->state, "draft", visit->id, error);
    return kept ? json_object_new_object() : NULL;
}

json_object *smew_board_adopt(const SmewVisit *visit, GError **error)
{
    return smew_state_adopt(visit->call->state, error) ? json_object_new_object() : NULL;
}
