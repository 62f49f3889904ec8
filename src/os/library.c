#include "os/library.h"

#include <dlfcn.h>

gboolean smew_library_load(const char *soname, const char *names, void *functions, GError **error)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    gboolean found = library != NULL;
    for (size_t i = 0; found && *each[i] != '\0'; i++)
        found = (((void **)functions)[i] = dlsym(library, each[i])) != NULL;
    return found || smew_fail(error, SMEW_ERROR_SERVICE_MISSING, "%s", dlerror());
}
