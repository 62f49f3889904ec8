/* A bundle's bin/smew. The program proper is a module that this loads in a scope of its own, so
 * that a plugin binds to the system's GLib or json-c, and never to the bundled ones. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words)
{
    void *program = dlopen("$ORIGIN/../lib/smew/smew-program.so", RTLD_LAZY | RTLD_LOCAL);
    int (*run)(int, char **) = program ? dlsym(program, "smew_run") : NULL;
    if (run != NULL)
        return run(count, words);
    fprintf(
        stderr,
        "smew: %s\nsmew needs lib/smew beside its bin folder, so link to it and do not copy it. "
        "It also needs glibc 2.35 or later.\n",
        dlerror());
    return 1;
}
