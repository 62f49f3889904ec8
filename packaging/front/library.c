/* A bundle's libsmew. The library proper is loaded in a scope of its own, so that nothing else in
 * the caller's process binds to the bundled GLib, json-c or SQLite. */
#include <dlfcn.h>
#include <smew/smew.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROPER(name) ((__typeof__(&(name)))dlsym(proper, #name))

static void *proper;
static char problem[1024] = "libsmew cannot tell which folder it is in.";

/* At once, since the path that it was loaded by may be relative. */
__attribute__((constructor)) static void load(void)
{
    Dl_info self;
    char *own = dladdr(&proper, &self) ? realpath(self.dli_fname, NULL) : NULL;
    char *path = NULL;
    if (own != NULL &&
        asprintf(&path, "%.*s/smew/smew-library.so", (int)(strrchr(own, '/') - own), own) > 0) {
        proper = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        if (proper == NULL)
            snprintf(problem, sizeof problem, "A part of smew did not load: %s.", dlerror());
        free(path);
    }
    free(own);
}

const char *smew_version(void)
{
    return SMEW_VERSION;
}

Smew *smew_open(const char *const *paths, const char *const *settings, char **message)
{
    if (proper != NULL)
        return PROPER(smew_open)(paths, settings, message);
    if (message != NULL)
        *message = strdup(problem);
    return NULL;
}

char *smew_tools(Smew *smew)
{
    return PROPER(smew_tools)(smew);
}

char *smew_call(Smew *smew, const char *tool, const char *arguments)
{
    return PROPER(smew_call)(smew, tool, arguments);
}

void smew_cancel(Smew *smew)
{
    PROPER(smew_cancel)(smew);
}

void smew_close(Smew *smew)
{
    if (smew != NULL)
        PROPER(smew_close)(smew);
}
