/* shared.h: plugins that are shared objects (include/smew/plugin.h). */
#pragma once
#include "host/registry/registry.h"

/* Loads the file, which stays loaded as long as `registry`. Fails with SMEW_ERROR_INPUT. */
gboolean smew_shared_plugin_open(SmewRegistry *registry, const char *path, GError **error);

/* Lets `plugin`, which has been checked, register what it offers. */
void smew_shared_plugin_register(SmewRegistry *registry, const SmewPlugin *plugin);
