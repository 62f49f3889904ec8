/* plugins.h: from the `plugins` setting to a registry. */
#pragma once
#include "host/registry/registry.h"

/* Owned by the caller. Fails with SMEW_ERROR_INPUT. */
SmewRegistry *smew_plugins_load(const SmewSettings *settings, GError **error);
