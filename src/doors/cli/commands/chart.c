#include "doors/cli/output.h"
#include "doors/cli/print.h"
#include "host/app/direct.h"
#include "os/files.h"

#include <glib/gstdio.h>

enum { MAX_SPEC_BYTES = 4 << 20 };

static gboolean picture_of(const char *file, SmewPicture *picture)
{
    static const struct {
        const char *extension;
        SmewPicture picture;
    } formats[] = {
        {".svg", SMEW_PICTURE_SVG},  {".png", SMEW_PICTURE_PNG},   {".html", SMEW_PICTURE_HTML},
        {".htm", SMEW_PICTURE_HTML}, {".json", SMEW_PICTURE_SPEC},
    };
    const char *extension = strrchr(file, '.');
    for (size_t i = 0; extension != NULL && i < G_N_ELEMENTS(formats); i++) {
        *picture = formats[i].picture;
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return TRUE;
    }
    return FALSE;
}

/* `given` is the JSON itself, or the name of a file that holds it. */
static char *read_spec(const char *given, GError **error)
{
    char first = given[strspn(given, " \t\r\n")];
    if (first == '{' || first == '[')
        return g_strdup(given);
    g_autofree char *path = smew_files_expand(given);
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    GStatBuf facts;
    if (g_stat(path, &facts) == 0 && facts.st_size > MAX_SPEC_BYTES)
        return smew_fail_null(error, SMEW_ERROR_CHART,
                              "The spec is %ld kB, and the limit is %d kB.", facts.st_size / 1024,
                              MAX_SPEC_BYTES / 1024);
    if (!g_file_get_contents(path, &text, NULL, &cause))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "--spec takes a JSON object, or a file of one. %s.", cause->message);
    return g_steal_pointer(&text);
}

static gboolean run_chart(SmewRun *run, GError **error)
{
    SmewChartOrder order = {.title = smew_run_flag(run, "title"),
                            .theme = smew_run_flag(run, "theme")};
    if (!picture_of(smew_run_flag(run, "output"), &order.picture))
        return smew_fail_usage(error, "The name after -o must end in .svg, .png, .html or .json.");
    const char *given = smew_run_flag(run, "spec");
    g_autofree char *spec = given != NULL ? read_spec(given, error) : NULL;
    if (given != NULL && spec == NULL)
        return FALSE;
    g_autofree char *sql = smew_run_text(run, 0, error);
    g_autoptr(SmewOutput) output = sql ? smew_output_open(run, error) : NULL;
    if (output == NULL)
        return FALSE;
    order.sql = sql;
    order.spec = spec;
    g_autoptr(json_object) notes = json_object_new_array();
    g_autoptr(GBytes) bytes = smew_direct_chart(run->call, &order, notes, error);
    smew_print_notes(notes);
    return bytes != NULL &&
           smew_outfile_write(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                              smew_output_file(output), error) &&
           smew_output_finish(output, error);
}

static const SmewFlag flags[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .required = TRUE,
     .help = "The file to write: .svg, .png, .html or .json."},
    {.name = "spec",
     .value = "FILE",
     .help = "A Vega-Lite spec without data, as JSON or in a file. Without it, smew chooses."},
    SMEW_PARAM_FLAG,
    {.name = "title", .value = "TEXT", .help = "Shown above the chart."},
    {.name = "theme",
     .value = "NAME",
     .choices = (const char *const[]){"light", "dark", NULL},
     .help = "By default pictures are light, and HTML follows its reader."},
    {0},
};

const SmewCommand smew_command_chart = {
    .name = "chart",
    .operands = {"SQL"},
    .summary = "Draw a query's rows as a chart.",
    .details = "The file's extension picks the format: SVG, PNG, one HTML file that needs no "
               "network, or the Vega-Lite spec with its rows. A result of more than chart_row_cap "
               "rows is refused. The SQL may be - for standard input.",
    .example =
        "smew chart 'SELECT region, sum(amount) FROM data GROUP BY 1' sales.csv -o sales.svg",
    .flags = flags,
    .run = run_chart,
};
