#include "host/tools/export.h"
#include "host/tools/exports.h"
#include "os/files.h"

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const char *format = smew_json_text(arguments, "format");
    const char *given = smew_json_text(arguments, "filename");
    gboolean is_named = given != NULL && *given != '\0';
    if (is_named && !smew_exports_check_name(given, error))
        return NULL;
    g_autofree char *wanted = is_named && g_strcmp0(smew_export_format_of(given), format) == 0
                                  ? g_strdup(given)
                                  : g_strconcat(is_named ? given : "export", ".", format, NULL);

    g_auto(SmewFd) folder = smew_fence_open_exports(call->access.fence, error);
    g_autoptr(SmewOutfile) outfile = folder < 0 ? NULL : smew_outfile_new(folder, wanted, error);
    g_autoptr(json_object) reply =
        outfile ? smew_export(call, smew_json_text(arguments, "sql"), FALSE, format, outfile, error)
                : NULL;
    return reply != NULL && smew_exports_publish(call, outfile, wanted, is_named, reply, error)
               ? g_steal_pointer(&reply)
               : NULL;
}

static const SmewShape params[] = {
    {.name = "sql", .type = SMEW_FIELD_TEXT, .required = TRUE},
    {.name = "format", .type = SMEW_FIELD_TEXT, .required = TRUE, .choices = smew_export_formats},
    {.name = "filename", .type = SMEW_FIELD_TEXT},
    {0},
};

const SmewTool smew_tool_data_export = {
    .name = "data_export",
    .title = "Export a query",
    .help = "Write every row of a query to a new file in the workspace.",
    .effect = SMEW_EFFECT_ADDS,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("path", TEXT)}, {SMEW_FIELD("row_count", INT)}),
    .run = run,
};
