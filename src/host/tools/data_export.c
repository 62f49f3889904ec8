#include "host/tools/export.h"
#include "os/files.h"

enum { MAX_NAME_BYTES = 200 };

static gboolean check_name(const char *name, GError **error)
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

/* Gives the name that was free, owned. A number in brackets keeps a reader of the folder from
 * taking two exports for parts of one table. */
static char *publish(SmewOutfile *outfile, const char *wanted, GError **error)
{
    const char *extension = strrchr(wanted, '.');
    g_autofree char *name = g_strdup(wanted);
    GError *failure = NULL;
    for (int copy = 2; !smew_outfile_add(outfile, name, &failure); copy++) {
        if (failure != NULL)
            return g_propagate_error(error, failure), NULL;
        g_free(name);
        name = g_strdup_printf("%.*s (%d)%s", (int)(extension - wanted), wanted, copy, extension);
    }
    return g_steal_pointer(&name);
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const char *format = smew_json_text(arguments, "format");
    const char *given = smew_json_text(arguments, "filename");
    gboolean is_named = given != NULL && *given != '\0';
    if (is_named && !check_name(given, error))
        return NULL;
    g_autofree char *wanted = is_named && g_strcmp0(smew_export_format_of(given), format) == 0
                                  ? g_strdup(given)
                                  : g_strconcat(is_named ? given : "export", ".", format, NULL);

    g_auto(SmewFd) folder = smew_fence_open_exports(call->access.fence, error);
    g_autoptr(SmewOutfile) outfile = folder < 0 ? NULL : smew_outfile_new(folder, wanted, error);
    g_autoptr(json_object) reply =
        outfile ? smew_export(call, smew_json_text(arguments, "sql"), format, outfile, error)
                : NULL;
    g_autofree char *name = reply ? publish(outfile, wanted, error) : NULL;
    if (name == NULL)
        return NULL;

    if (is_named && !g_str_equal(name, wanted))
        smew_notes_add(smew_notes_of(reply), "renamed",
                       "That name was taken, and its file is kept. `path` is the new one.");
    g_autofree char *path = g_build_filename(call->access.settings->exports_dir, name, NULL);
    smew_json_set_text(reply, "path", path);
    return g_steal_pointer(&reply);
}

static const SmewShape params[] = {
    {.name = "sql", .type = SMEW_FIELD_TEXT, .required = TRUE, .help = "One read-only query."},
    {.name = "format",
     .type = SMEW_FIELD_TEXT,
     .required = TRUE,
     .choices = smew_export_formats,
     .help = "The kind of file."},
    {.name = "filename",
     .type = SMEW_FIELD_TEXT,
     .help = "A bare name, with no folder. A name that is taken gets a number."},
    {0},
};

const SmewTool smew_tool_data_export = {
    .name = "data_export",
    .title = "Export a query",
    .help = "Write every row of a read-only query to a new file in the workspace's data-exports. "
            "Nothing is overwritten.",
    .effect = SMEW_EFFECT_ADDS,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("path", TEXT)}, {SMEW_FIELD("row_count", INT)}),
    .run = run,
};
