/* registry.h: the tools and services that the loaded plugins offer. It is filled once and then only
 * read, so a reload makes a new one. */
#pragma once
#include "host/registry/tool.h"
#include "smew/plugin.h"

SmewRegistry *smew_registry_new(void);
void smew_registry_free(SmewRegistry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewRegistry, smew_registry_free)

/* Borrows `tool`. Of two with one name, the first is kept, and the second gets FALSE. */
gboolean smew_registry_add_tool(SmewRegistry *registry, const SmewTool *tool);

/* Every tool (SmewTool), in the order added. Borrowed. */
const GPtrArray *smew_registry_tools(const SmewRegistry *registry);

/* Fails with SMEW_ERROR_INPUT and the nearest names. */
const SmewTool *smew_registry_tool(const SmewRegistry *registry, const char *name, GError **error);

/* Offers `run` as PROVIDER.NAME. FALSE for a malformed name, and for one that is taken. */
gboolean smew_registry_add_service(SmewRegistry *registry, const char *provider, const char *name,
                                   SmewPluginFunc run);

/* NULL when no loaded plugin provides it. Look it up at each call, as a reload may change it. */
SmewPluginFunc smew_registry_service(const SmewRegistry *registry, const char *name);

/* Moves in something that its entries point to. What is added last is released first. */
void smew_registry_keep(SmewRegistry *registry, gpointer data, GDestroyNotify release);
