/* module.h: libraries that few files need, and that would slow every worker's start. */
#pragma once
#include "base/error.h"

/* The `smew_module` of a file in lib/smew, which stays loaded. */
const void *smew_module_load(const char *name, GError **error);
