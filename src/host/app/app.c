#include "host/app/app.h"

#include "host/app/piped.h"
#include "host/app/plugins.h"
#include "host/catalog/reading.h"
#include "host/catalog/servers/address.h"
#include "host/registry/budget.h"
#include "os/files.h"

enum { ARGUMENT_DEPTH = 128 };

/* The part that a reload replaces. Each call holds a reference to the one it began with. */
typedef struct {
    SmewSettings *settings;
    SmewFence *fence;
    SmewRegistry *registry;
} Setup;

struct SmewApp {
    char *home;
    char *piped; /* the file that holds standard input, or NULL */
    GStrv overrides, paths, grants, write_dirs;
    SmewEngine *engine;
    SmewState *state;
    SmewCatalog *catalog;
    GMutex lock;
    Setup *setup;
};

typedef struct {
    SmewCall call;
    Setup *setup;
} OpenCall;

static void clear_setup(gpointer data)
{
    Setup *setup = data;
    smew_registry_free(setup->registry);
    smew_fence_free(setup->fence);
    smew_settings_free(setup->settings);
}

static void release_setup(Setup *setup)
{
    if (setup != NULL)
        g_atomic_rc_box_release_full(setup, clear_setup);
}

static gboolean check_connections(const SmewSettings *settings, GError **error)
{
    for (GStrv text = settings->connections; text != NULL && *text != NULL; text++) {
        g_autoptr(SmewAddress) address = smew_address_parse(*text, error);
        if (address == NULL)
            return g_prefix_error(error, "In the setting connections: "), FALSE;
    }
    return TRUE;
}

gboolean smew_app_reload(SmewApp *app, GError **error)
{
    Setup *setup = g_atomic_rc_box_new0(Setup);
    setup->settings = smew_settings_load(app->home, (const char *const *)app->overrides, error);
    setup->registry = setup->settings && check_connections(setup->settings, error)
                          ? smew_plugins_load(setup->settings, error)
                          : NULL;
    if (setup->registry == NULL) {
        release_setup(setup);
        return FALSE;
    }
    /* No later run could use a copy of what was piped in, and it may be on no disk on purpose. */
    if (app->piped != NULL)
        setup->settings->cache_mb = 0;
    setup->fence = smew_fence_new(setup->settings, (const char *const *)app->grants,
                                  (const char *const *)app->write_dirs);
    g_mutex_lock(&app->lock);
    Setup *old = app->setup;
    app->setup = setup;
    g_mutex_unlock(&app->lock);
    release_setup(old);
    smew_engine_retire(app->engine);
    return TRUE;
}

/* Both lists as one, with each path absolute, as the current folder may change later. */
static GStrv expand_paths(const char *const *first, const char *const *second)
{
    GPtrArray *paths = g_ptr_array_new();
    for (; first && *first; first++)
        g_ptr_array_add(paths, smew_files_expand(*first));
    for (; second && *second; second++)
        g_ptr_array_add(paths, smew_files_expand(*second));
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

static gboolean is_piped(const char *path)
{
    return g_str_equal(path, "-");
}

/* The PATHs, sorted. Each list ends with NULL. */
typedef struct {
    GPtrArray *paths, *addresses; /* borrowed */
    GPtrArray *shown;             /* the addresses, as the state may keep them */
} Given;

static void given_clear(Given *given)
{
    g_ptr_array_unref(given->paths);
    g_ptr_array_unref(given->addresses);
    g_ptr_array_unref(given->shown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

static gboolean sort_paths(const char *const *paths, Given *given, GError **error)
{
    for (; paths != NULL && *paths != NULL; paths++) {
        gboolean is_address = smew_address_is(*paths);
        g_autoptr(SmewAddress) address = is_address ? smew_address_parse(*paths, error) : NULL;
        if (is_address && address == NULL)
            return FALSE;
        g_ptr_array_add(is_address ? given->addresses : given->paths, (gpointer)*paths);
        if (is_address)
            g_ptr_array_add(given->shown, g_strdup(address->shown));
    }
    return TRUE;
}

/* Saves standard input if a PATH asks for it, and puts its file in that PATH's place. */
static gboolean take_paths(SmewApp *app, const Given *given, const SmewAppOptions *options,
                           GError **error)
{
    app->paths = expand_paths((const char *const *)given->paths->pdata, NULL);
    for (size_t i = 0; app->paths[i] != NULL; i++) {
        if (!is_piped(given->paths->pdata[i]))
            continue;
        if (app->piped == NULL && (app->piped = smew_piped_save(error)) == NULL)
            return FALSE;
        g_free(app->paths[i]);
        app->paths[i] = g_strdup(app->piped);
    }
    app->grants = expand_paths((const char *const *)app->paths, options->data_dirs);
    return TRUE;
}

static void open_project(SmewApp *app, const Given *given, json_object *reading)
{
    g_auto(GStrv) project = g_new0(char *, given->paths->len + given->shown->len + 1);
    for (size_t i = 0; app->paths[i] != NULL; i++)
        project[i] = is_piped(given->paths->pdata[i]) ? g_strdup(given->paths->pdata[i])
                                                      : smew_files_resolve(app->paths[i]);
    for (guint i = 0; i < given->shown->len; i++)
        project[given->paths->len + i] = g_strdup(given->shown->pdata[i]);
    app->state = smew_state_new(app->setup->settings->state_file, (const char *const *)project);
    app->catalog = smew_catalog_new(app->state, (const char *const *)app->paths, reading);
    g_auto(GStrv) ruling =
        expand_paths((const char *[]){".", NULL}, (const char *const *)app->grants);
    smew_catalog_set_servers(app->catalog, (GStrv)given->addresses->pdata, ruling);
    if (app->piped != NULL)
        smew_catalog_name_path(app->catalog, app->piped, "data");
}

SmewApp *smew_app_open(const SmewAppOptions *options, GError **error)
{
    g_autoptr(SmewApp) app = g_new0(SmewApp, 1);
    app->home = options->home ? smew_files_expand(options->home) : NULL;
    app->overrides = g_strdupv((GStrv)options->overrides);
    app->write_dirs = expand_paths(options->write_dirs, NULL);
    app->engine = smew_engine_new();
    g_autoptr(json_object) reading = smew_reading_from_pairs(options->reading_keys, error);
    g_auto(Given) given = {g_ptr_array_new_null_terminated(1, NULL, TRUE),
                           g_ptr_array_new_null_terminated(1, NULL, TRUE),
                           g_ptr_array_new_with_free_func(g_free)};
    if (reading == NULL || !sort_paths(options->paths, &given, error) ||
        !take_paths(app, &given, options, error) || !smew_app_reload(app, error))
        return NULL;
    open_project(app, &given, reading);
    return g_steal_pointer(&app);
}

void smew_app_free(SmewApp *app)
{
    if (app == NULL)
        return;
    smew_engine_free(app->engine);
    smew_piped_remove(app->piped);
    smew_catalog_free(app->catalog);
    smew_state_free(app->state);
    release_setup(app->setup);
    g_free(app->home);
    g_strfreev(app->overrides);
    g_strfreev(app->paths);
    g_strfreev(app->grants);
    g_strfreev(app->write_dirs);
    g_free(app);
}

void smew_app_warm(SmewApp *app)
{
    smew_pool_warm(smew_engine_pool(app->engine, SMEW_SQL_PROGRAM));
}

gboolean smew_app_check_paths(SmewApp *app, GError **error)
{
    g_autoptr(SmewCall) call = smew_app_begin(app, NULL);
    for (char **path = app->paths; *path; path++) {
        g_auto(SmewFd) fd = smew_fence_open(call->access.fence, *path, NULL, error);
        if (fd < 0)
            return FALSE;
    }
    return TRUE;
}

SmewCall *smew_app_begin(SmewApp *app, SmewTask *task)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&app->lock);
    OpenCall *open = g_new(OpenCall, 1);
    open->setup = g_atomic_rc_box_acquire(app->setup);
    open->call =
        (SmewCall){.access = {open->setup->settings, open->setup->fence, app->engine, task},
                   .state = app->state,
                   .catalog = app->catalog,
                   .registry = open->setup->registry};
    return &open->call;
}

void smew_call_end(SmewCall *call)
{
    if (call == NULL)
        return;
    g_clear_pointer(&call->attachments, g_ptr_array_unref);
    json_object_put(call->extras);
    release_setup(((OpenCall *)call)->setup);
    g_free(call);
}

static json_object *failure_reply(const SmewCall *call, const GError *error)
{
    json_object *reply = json_object_new_object();
    smew_json_set(reply, "error", smew_error_to_json(error));
    smew_budget_hold(reply, smew_call_budget(call));
    return reply;
}

json_object *smew_call_tool(SmewCall *call, const char *name, json_object *arguments)
{
    g_autoptr(GError) error = NULL;
    const SmewTool *tool = smew_registry_tool(call->registry, name, &error);
    json_object *reply = tool ? smew_tool_run(tool, call, arguments, &error) : NULL;
    if (reply == NULL)
        return failure_reply(call, error);
    if (!tool->unlisted && !(tool->lifts_budget && smew_json_get(arguments, tool->lifts_budget)))
        smew_budget_hold(reply, smew_call_budget(call));
    return reply;
}

json_object *smew_call_tool_text(SmewCall *call, const char *name, const char *arguments)
{
    g_autoptr(GError) error = NULL;
    if (!g_utf8_validate(name, -1, NULL) || !g_utf8_validate(arguments, -1, NULL))
        smew_fail(&error, SMEW_ERROR_INPUT, "The tool's name and arguments must be UTF-8 text.");
    g_autoptr(json_object) parsed =
        error ? NULL : smew_json_parse(arguments, -1, ARGUMENT_DEPTH, &error);
    return parsed ? smew_call_tool(call, name, parsed) : failure_reply(call, error);
}
