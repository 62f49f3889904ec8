#include "host/registry/service.h"

#include <stdlib.h>

#define REPLY_DEPTH 128

typedef struct {
    SmewPluginCall public;
    SmewCall *call;
} HostCall;

SmewCall *smew_service_call(SmewPluginCall *call)
{
    return ((HostCall *)call)->call;
}

static SmewPluginFunc find_service(SmewPluginCall *call, const char *name)
{
    return smew_registry_service(smew_service_call(call)->registry, name);
}

json_object *smew_service_run(SmewPluginFunc run, SmewCall *call, json_object *arguments,
                              GError **error)
{
    HostCall host = {.public = {.service = find_service}, .call = call};
    char *text = run(&host.public, arguments != NULL ? smew_json_print(arguments) : "{}");
    g_autoptr(json_object) reply =
        text != NULL ? smew_json_parse(text, -1, REPLY_DEPTH, NULL) : NULL;
    free(text);
    if (!json_object_is_type(reply, json_type_object))
        return smew_fail_null(error, SMEW_ERROR_SERVICE_MISSING,
                              "A plugin replied with something other than a JSON object. Ask the "
                              "operator to check the `plugins` setting.");
    json_object *failure = smew_json_get(reply, "error");
    if (failure != NULL) {
        smew_error_from_json(failure, error);
        return NULL;
    }
    /* Whatever follows may take each note for a {code, message}. */
    json_object *notes = json_object_new_array();
    smew_notes_merge(notes, smew_json_get(reply, "notes"));
    smew_json_set(reply, "notes", notes);
    return g_steal_pointer(&reply);
}
