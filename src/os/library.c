#include "os/library.h"

#include "os/files.h"
#include <dlfcn.h>

static void *open_library(const char *soname)
{
    /* The name that scripts/lib/bundle.sh gives to a copy. */
    g_autofree char *name = g_strconcat("smew-", soname, NULL);
    g_autofree char *bundled = smew_files_private(name);
    return dlopen(g_file_test(bundled, G_FILE_TEST_EXISTS) ? bundled : soname,
                  RTLD_LAZY | RTLD_LOCAL);
}

gboolean smew_library_load(const char *soname, const char *names, void *functions, GError **error)
{
    void *library = open_library(soname);
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    gboolean found = library != NULL;
    for (size_t i = 0; found && *each[i] != '\0'; i++)
        found = (((void **)functions)[i] = dlsym(library, each[i])) != NULL;
    return found || smew_fail(error, SMEW_ERROR_SERVICE_MISSING, "%s", dlerror());
}
