#include "sql-worker/read/module.h"

#include "os/files.h"
#include <dlfcn.h>

const void *smew_module_load(const char *name, GError **error)
{
    g_autofree char *path = smew_files_private(name);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const void *module = library ? dlsym(library, "smew_module") : NULL;
    if (module == NULL)
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                  "A part of smew did not load (%s). Install smew again.", dlerror());
    return module;
}
