#include "host/tools/exports.h"

enum { MAX_NAME_BYTES = 200 };

gboolean smew_exports_check_name(const char *name, GError **error)
{
    gboolean is_bare = name[0] != '.' && name[0] != '~' && strpbrk(name, "/\\") == NULL &&
                       strstr(name, "..") == NULL && strlen(name) <= MAX_NAME_BYTES;
    for (const char *at = name; *at != '\0'; at++)
        is_bare = is_bare && !g_ascii_iscntrl(*at);
    if (!is_bare)
        return smew_fail(
            error, SMEW_ERROR_WRITE_REFUSED,
            "filename must be a bare name of at most %d bytes, such as sales.csv, with "
            "no folder. Every export goes to the workspace's data-exports.",
            MAX_NAME_BYTES);
    const char *why = smew_fence_forbids(name);
    return why == NULL ||
           smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "%s is never written: %s.", name, why);
}

/* A number in brackets keeps a reader of the folder from taking two exports for one table. */
char *smew_exports_numbered(const char *wanted, int copy)
{
    const char *extension = strrchr(wanted, '.');
    return copy == 1
               ? g_strdup(wanted)
               : g_strdup_printf("%.*s (%d)%s", (int)(extension - wanted), wanted, copy, extension);
}

gboolean smew_exports_publish(SmewCall *call, SmewOutfile *outfile, const char *wanted,
                              gboolean is_named, json_object *reply, GError **error)
{
    g_autofree char *name = g_strdup(wanted);
    GError *failure = NULL;
    for (int copy = 2; !smew_outfile_add(outfile, name, &failure); copy++) {
        if (failure != NULL)
            return g_propagate_error(error, failure), FALSE;
        g_free(name);
        name = smew_exports_numbered(wanted, copy);
    }
    if (is_named && !g_str_equal(name, wanted))
        smew_notes_add(smew_notes_of(reply), "renamed",
                       "That name was taken, and its file is kept. `path` is the new one.");
    g_autofree char *path = g_build_filename(call->access.settings->exports_dir, name, NULL);
    smew_json_set_text(reply, "path", path);
    return TRUE;
}
