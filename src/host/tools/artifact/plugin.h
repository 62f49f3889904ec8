/* plugin.h: the built-in plugin `artifact`: the tool show_artifact, and the same as the service
 * artifact.show. */
#pragma once
#include "host/registry/registry.h"

void smew_artifact_plugin_register(SmewRegistry *registry);
