/* service.h: calls across the plugin boundary, where values are JSON text and failures are data. */
#pragma once
#include "host/registry/registry.h"

/* Runs a plugin's function. Gives its reply, owned; a reply with `error` becomes `error`. */
json_object *smew_service_run(SmewPluginFunc run, SmewCall *call, json_object *arguments,
                              GError **error);

/* For a built-in service: the call that it serves, borrowed. */
SmewCall *smew_service_call(SmewPluginCall *call);
