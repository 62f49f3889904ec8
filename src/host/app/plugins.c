#include "host/app/plugins.h"

#include "host/app/shared.h"
#include "host/tools/artifact/plugin.h"
#include "host/tools/plugin.h"

static const struct {
    const char *id;
    void (*load)(SmewRegistry *registry);
} built_in[] = {
    {"data", smew_data_plugin_register},
    {"artifact", smew_artifact_plugin_register},
};

static gboolean load(SmewRegistry *registry, const char *entry, GError **error)
{
    if (strchr(entry, '/') != NULL)
        return smew_shared_plugin_open(registry, entry, error);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        if (g_str_equal(built_in[i].id, entry)) {
            built_in[i].load(registry);
            return TRUE;
        }
    return smew_fail(error, SMEW_ERROR_INPUT,
                     "The `plugins` setting names \"%s\". The built-in plugins are data and "
                     "artifact; name any other by the full path of its shared object.",
                     entry);
}

SmewRegistry *smew_plugins_load(const SmewSettings *settings, GError **error)
{
    g_autoptr(SmewRegistry) registry = smew_registry_new();
    for (char **entry = settings->plugins; *entry != NULL; entry++)
        if (!load(registry, *entry, error))
            return NULL;
    return g_steal_pointer(&registry);
}
