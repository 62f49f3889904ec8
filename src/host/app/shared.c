#include "host/app/shared.h"

#include "host/registry/service.h"
#include "os/files.h"

#include <dlfcn.h>

typedef struct {
    SmewRegistrar public;
    SmewRegistry *registry;
    const char *id;
} Registrar;

typedef struct {
    SmewTool tool;
    SmewPluginFunc run;
    char name[64];
    SmewShape params[];
} PluginTool;

static bool register_service(SmewRegistrar *public, const char *name, SmewPluginFunc run,
                             const char *description G_GNUC_UNUSED)
{
    Registrar *registrar = (Registrar *)public;
    return smew_registry_add_service(registrar->registry, registrar->id, name, run);
}

static json_object *run_tool(SmewCall *call, json_object *arguments, GError **error)
{
    return smew_service_run(((const PluginTool *)call->tool)->run, call, arguments, error);
}

static bool register_tool(SmewRegistrar *public, const char *name, SmewPluginFunc run,
                          const char *description, const SmewPluginParam *params)
{
    Registrar *registrar = (Registrar *)public;
    if (!smew_plugin_name_is_valid(name) || run == NULL)
        return false;
    size_t count = 0;
    while (params != NULL && params[count].name != NULL)
        count++;

    PluginTool *made = g_malloc0(sizeof *made + (count + 1) * sizeof(SmewShape));
    smew_registry_keep(registrar->registry, made, g_free);
    g_snprintf(made->name, sizeof made->name, "%s_%s", registrar->id, name);
    for (size_t i = 0; i < count; i++)
        made->params[i] = (SmewShape){.name = params[i].name,
                                      .help = params[i].help != NULL ? params[i].help : "",
                                      .type = SMEW_FIELD_TEXT,
                                      .required = params[i].required};
    made->run = run;
    made->tool = (SmewTool){.name = made->name,
                            .title = made->name,
                            .help = description != NULL ? description : "",
                            .effect = SMEW_EFFECT_REPLACES, /* it may do anything */
                            .params = made->params,
                            .run = run_tool};
    return smew_registry_add_tool(registrar->registry, &made->tool);
}

void smew_shared_plugin_register(SmewRegistry *registry, const SmewPlugin *plugin)
{
    Registrar registrar = {{register_service, register_tool}, registry, plugin->id};
    plugin->load(&registrar.public);
}

static void unload(gpointer library)
{
    dlclose(library);
}

gboolean smew_shared_plugin_open(SmewRegistry *registry, const char *path, GError **error)
{
    /* A relative path would run whatever the current folder holds under that name. */
    if (path[0] != '/' && path[0] != '~')
        return smew_fail(error, SMEW_ERROR_INPUT, "Name the plugin %s by its full path.", path);
    g_autofree char *file = smew_files_expand(path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "A plugin did not load: %s. Correct the `plugins` setting.", dlerror());
    smew_registry_keep(registry, library, unload);

    const SmewPlugin *plugin = dlsym(library, "smew_plugin");
    if (plugin == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "%s is not a plugin: it does not define `smew_plugin`.", file);
    if (plugin->abi != SMEW_PLUGIN_ABI)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "%s was built for plugin ABI %d, and this smew has ABI %d. Rebuild it.",
                         file, plugin->abi, SMEW_PLUGIN_ABI);
    if (!smew_plugin_name_is_valid(plugin->id) || plugin->load == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "%s needs a `load` function, and an id of lower-case letters, digits and "
                         "underscores.",
                         file);
    smew_shared_plugin_register(registry, plugin);
    return TRUE;
}
