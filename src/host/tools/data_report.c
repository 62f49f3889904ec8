#include "host/report/report.h"
#include "host/tools/exports.h"
#include "os/files.h"

/* Markdown holds the names of its charts, so they are chosen first: from a name that no file has
 * yet, and that no earlier chart begins with. */
static char *free_stem(const char *folder, const char *wanted)
{
    for (int copy = 1;; copy++) {
        g_autofree char *name = smew_exports_numbered(wanted, copy);
        g_autofree char *stem = g_strndup(name, strrchr(name, '.') - name);
        g_autofree char *start = g_strconcat(stem, "-", NULL);
        g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
        const char *file = NULL;
        while (files != NULL && (file = g_dir_read_name(files)) != NULL &&
               !g_str_equal(file, name) &&
               !(g_str_has_prefix(file, start) && g_str_has_suffix(file, ".svg")))
            continue;
        if (file == NULL)
            return g_steal_pointer(&stem);
    }
}

static gboolean add_charts(int folder, json_object *charts, GError **error)
{
    json_object_object_foreach (charts, name, svg) {
        g_autoptr(SmewOutfile) outfile =
            smew_outfile_of_text(folder, name, json_object_get_string(svg), error);
        GError *failure = NULL;
        if (outfile == NULL)
            return FALSE;
        if (smew_outfile_add(outfile, name, &failure))
            continue;
        if (failure != NULL)
            return g_propagate_error(error, failure), FALSE;
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                         "Another call has just made %s. Ask again.", name);
    }
    return TRUE;
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const char *given = smew_json_text(arguments, "filename");
    gboolean is_named = given != NULL && *given != '\0';
    if (is_named && !smew_exports_check_name(given, error))
        return NULL;
    int named_format = is_named ? smew_report_format_of(given) : -1;
    SmewReportFormat format = MAX(named_format, 0);
    for (SmewReportFormat each = 0; smew_report_formats[each] != NULL; each++)
        if (smew_json_is(arguments, "format", smew_report_formats[each]))
            format = each;
    g_autofree char *wanted =
        named_format == (int)format
            ? g_strdup(given)
            : g_strconcat(is_named ? given : "report", ".", smew_report_formats[format], NULL);

    g_auto(SmewFd) folder = smew_fence_open_exports(call->access.fence, error);
    g_autoptr(SmewOutfile) outfile = folder < 0 ? NULL : smew_outfile_new(folder, wanted, error);
    if (outfile == NULL)
        return NULL;
    g_autofree char *stem = format == SMEW_REPORT_MARKDOWN
                                ? free_stem(call->access.settings->exports_dir, wanted)
                                : NULL;
    const SmewReportOrder order = {smew_json_text(arguments, "markdown"),
                                   smew_json_get(arguments, "params"),
                                   format,
                                   smew_outfile_write,
                                   outfile,
                                   stem};
    g_autoptr(json_object) reply = smew_report_make(call, &order, error);
    if (reply == NULL || !add_charts(folder, smew_json_get(reply, "charts"), error) ||
        !smew_exports_publish(call, outfile, wanted, is_named, reply, error))
        return NULL;
    json_object_object_del(reply, "charts");
    return g_steal_pointer(&reply);
}

static const SmewShape params[] = {
    {SMEW_FIELD("markdown", TEXT), .required = TRUE,
     .help = "With blocks fenced as ```sql NAME [chart|hidden]. {{NAME.column}} is a value."},
    {SMEW_FIELD("params", OBJECT), .help = "Values for $name."},
    {SMEW_FIELD("format", TEXT), .choices = smew_report_formats},
    {SMEW_FIELD("filename", TEXT)},
    {0},
};

const SmewTool smew_tool_data_report = {
    .name = "data_report",
    .title = "Make a report",
    .help = "Render Markdown with SQL blocks to a new file to send.",
    .effect = SMEW_EFFECT_ADDS,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("path", TEXT)}),
    .run = run,
};
