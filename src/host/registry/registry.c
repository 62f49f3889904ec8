#include "host/registry/registry.h"

#include "base/text.h"

typedef struct {
    gpointer data;
    GDestroyNotify release;
} Kept;

struct SmewRegistry {
    GPtrArray *tools;
    GHashTable *services; /* full name -> SmewPluginFunc */
    GArray *kept;
};

SmewRegistry *smew_registry_new(void)
{
    SmewRegistry *registry = g_new0(SmewRegistry, 1);
    registry->tools = g_ptr_array_new();
    registry->services = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    registry->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    return registry;
}

void smew_registry_free(SmewRegistry *registry)
{
    if (registry == NULL)
        return;
    g_ptr_array_unref(registry->tools);
    g_hash_table_unref(registry->services);
    for (guint i = registry->kept->len; i-- > 0;) {
        const Kept *kept = &g_array_index(registry->kept, Kept, i);
        kept->release(kept->data);
    }
    g_array_unref(registry->kept);
    g_free(registry);
}

gboolean smew_registry_add_tool(SmewRegistry *registry, const SmewTool *tool)
{
    if (smew_registry_tool(registry, tool->name, NULL) != NULL)
        return FALSE;
    g_ptr_array_add(registry->tools, (gpointer)tool);
    return TRUE;
}

const GPtrArray *smew_registry_tools(const SmewRegistry *registry)
{
    return registry->tools;
}

const SmewTool *smew_registry_tool(const SmewRegistry *registry, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < registry->tools->len; i++) {
        const SmewTool *tool = registry->tools->pdata[i];
        if (g_str_equal(tool->name, name))
            return tool;
        g_ptr_array_add(names, (gpointer)tool->name);
    }
    if (error == NULL)
        return NULL;
    g_autoptr(GPtrArray) nearest = smew_text_nearest(name, names, names->len);
    g_autofree char *list = smew_text_list(nearest, nearest->len);
    g_autofree char *shown = smew_text_shorten(name, 80);
    return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no tool \"%s\". The tools are: %s.",
                          shown, list);
}

gboolean smew_registry_add_service(SmewRegistry *registry, const char *provider, const char *name,
                                   SmewPluginFunc run)
{
    if (!smew_plugin_name_is_valid(provider) || !smew_plugin_name_is_valid(name) || run == NULL)
        return FALSE;
    g_autofree char *full = g_strconcat(provider, ".", name, NULL);
    return !g_hash_table_contains(registry->services, full) &&
           g_hash_table_insert(registry->services, g_steal_pointer(&full), (gpointer)run);
}

SmewPluginFunc smew_registry_service(const SmewRegistry *registry, const char *name)
{
    return (SmewPluginFunc)g_hash_table_lookup(registry->services, name);
}

void smew_registry_keep(SmewRegistry *registry, gpointer data, GDestroyNotify release)
{
    Kept kept = {data, release};
    g_array_append_val(registry->kept, kept);
}
