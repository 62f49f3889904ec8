/* library.c: the door behind include/smew/smew.h. */
#include "smew/smew.h"

#include "host/app/app.h"

struct Smew {
    SmewApp *app;
    GMutex lock;
    GQueue tasks; /* of the calls under way */
};

/* For free(). It aborts when memory runs out, as GLib does. */
static char *hand_over(const char *text)
{
    char *copy = strdup(text);
    if (copy == NULL)
        g_error("out of memory");
    return copy;
}

const char *smew_version(void)
{
    return SMEW_VERSION;
}

Smew *smew_open(const char *const *paths, const char *const *settings, char **message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SmewApp) app =
        smew_app_open(&(SmewAppOptions){.paths = paths, .overrides = settings}, &error);
    if (app == NULL || !smew_app_check_paths(app, &error)) {
        if (message != NULL)
            *message = hand_over(error->message);
        return NULL;
    }
    smew_app_warm(app);
    Smew *smew = g_new0(Smew, 1);
    smew->app = g_steal_pointer(&app);
    return smew;
}

char *smew_tools(Smew *smew)
{
    g_autoptr(SmewCall) call = smew_app_begin(smew->app, NULL);
    g_autoptr(json_object) list = json_object_new_array();
    const GPtrArray *tools = smew_registry_tools(call->registry);
    for (guint i = 0; i < tools->len; i++) {
        const SmewTool *tool = tools->pdata[i];
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "name", tool->name);
        smew_json_set_text(entry, "description", tool->help);
        smew_json_set(entry, "input_schema", smew_tool_input_schema(tool));
        smew_json_set(entry, "output_schema", smew_tool_output_schema(tool));
    }
    return hand_over(smew_json_print(list));
}

char *smew_call(Smew *smew, const char *tool, const char *arguments)
{
    g_autoptr(SmewTask) task = smew_task_new(NULL, NULL);
    g_autoptr(SmewCall) call = smew_app_begin(smew->app, task);
    g_mutex_lock(&smew->lock);
    g_queue_push_tail(&smew->tasks, task);
    g_mutex_unlock(&smew->lock);

    g_autoptr(json_object) reply =
        smew_call_tool_text(call, tool ? tool : "", arguments ? arguments : "{}");

    g_mutex_lock(&smew->lock);
    g_queue_remove(&smew->tasks, task);
    g_mutex_unlock(&smew->lock);
    return hand_over(smew_json_print(reply));
}

void smew_cancel(Smew *smew)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&smew->lock);
    for (GList *link = smew->tasks.head; link != NULL; link = link->next)
        smew_task_cancel(link->data);
}

void smew_close(Smew *smew)
{
    if (smew != NULL)
        smew_app_free(smew->app);
    g_free(smew);
}
