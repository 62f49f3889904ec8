/* A plugin that links json-c, as smew does, and tells which file it was given. */
#include <dlfcn.h>
#include <smew/plugin.h>
#include <stdio.h>

const char *json_c_version(void);

static char *tell_file(SmewPluginCall *call, const char *arguments)
{
    (void)call;
    (void)arguments;
    Dl_info found = {0};
    char *reply = NULL;
    dladdr(json_c_version(), &found);
    return asprintf(&reply, "{\"file\": \"%s\"}", found.dli_fname) < 0 ? NULL : reply;
}

static void load(SmewRegistrar *registrar)
{
    registrar->register_tool(registrar, "file", tell_file, "Tells which json-c it has.", NULL);
}

const SmewPlugin smew_plugin = {.abi = SMEW_PLUGIN_ABI, .id = "binding", .load = load};
