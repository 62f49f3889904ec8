/* app.h: smew assembled, for a door to call. Any thread may use it. */
#pragma once
#include "host/registry/registry.h"

typedef struct SmewApp SmewApp;

/* Each list ends with NULL, and may be NULL. Copied. */
typedef struct {
    const char *home;             /* NULL: SMEW_HOME, or the XDG folders */
    const char *const *overrides; /* KEY=VALUE settings */
    const char *const *paths; /* granted and connected; "-" is standard input, a URL a connection */
    const char *const *data_dirs;    /* granted */
    const char *const *write_dirs;   /* granted for write_to */
    const char *const *reading_keys; /* KEY=VALUE, for every table */
} SmewAppOptions;

/* Opens no source, and starts no process. Fails only on a wrong setting, key or plugin, or when
 * standard input cannot be saved. */
SmewApp *smew_app_open(const SmewAppOptions *options, GError **error);
/* Every call must have ended. */
void smew_app_free(SmewApp *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewApp, smew_app_free)

/* Lets the engine load in the background. Call it early when a query is likely. */
void smew_app_warm(SmewApp *app);

/* Fails with the fence's words for the first PATH that cannot be read. */
gboolean smew_app_check_paths(SmewApp *app, GError **error);

/* Reads the settings and loads the plugins again. On failure the old ones stay. */
gboolean smew_app_reload(SmewApp *app, GError **error);

/* Starts a call, under `task` (borrowed; may be NULL). The door may then set its `attachments`,
 * `extras` and `for_person`; smew_call_end() frees the first two. */
SmewCall *smew_app_begin(SmewApp *app, SmewTask *task);
void smew_call_end(SmewCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewCall, smew_call_end)

/* Runs a tool by name. Gives its reply or {error: {code, message}}, owned; never NULL. */
json_object *smew_call_tool(SmewCall *call, const char *name, json_object *arguments);
/* The same, for arguments that are JSON text. */
json_object *smew_call_tool_text(SmewCall *call, const char *name, const char *arguments);
