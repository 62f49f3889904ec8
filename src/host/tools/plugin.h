/* plugin.h: the built-in plugin `data`. */
#pragma once
#include "host/registry/registry.h"

void smew_data_plugin_register(SmewRegistry *registry);
