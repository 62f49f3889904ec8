#include "host/chart/chart.h"
#include "doors/cli/output.h"
#include "doors/cli/print.h"
#include "host/chart/pages.h"
#include "host/tools/data_chart.h"

#include "os/files.h"

#include <glib/gstdio.h>

/* For a screen of high density. */
#define PNG_SCALE 2

typedef struct {
    const SmewAccess *access;
    const char *code, *svg, *theme;
} Chart;

static GBytes *as_svg(const Chart *chart, GError **error G_GNUC_UNUSED)
{
    return g_bytes_new(chart->svg, strlen(chart->svg));
}

static GBytes *as_png(const Chart *chart, GError **error)
{
    return smew_chart_png(chart->access, chart->svg, PNG_SCALE, error);
}

static GBytes *as_html(const Chart *chart, GError **error G_GNUC_UNUSED)
{
    char *page = smew_chart_page(chart->code, chart->theme);
    return g_bytes_new_take(page, strlen(page));
}

static GBytes *as_json(const Chart *chart, GError **error G_GNUC_UNUSED)
{
    char *text = g_strconcat(chart->code, "\n", NULL);
    return g_bytes_new_take(text, strlen(text));
}

typedef GBytes *(*Format)(const Chart *chart, GError **error);

static Format format_of(const char *file)
{
    static const struct {
        const char *extension;
        Format format;
    } formats[] = {
        {".svg", as_svg},  {".png", as_png},   {".html", as_html},
        {".htm", as_html}, {".json", as_json},
    };
    const char *extension = strrchr(file, '.');
    for (size_t i = 0; extension != NULL && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return formats[i].format;
    return NULL;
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
    if (g_stat(path, &facts) == 0 && !smew_chart_fits((size_t)facts.st_size, error))
        return NULL;
    if (!g_file_get_contents(path, &text, NULL, &cause))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "--spec takes a JSON object, or a file of one. %s.", cause->message);
    return g_steal_pointer(&text);
}

static gboolean run_chart(SmewRun *run, GError **error)
{
    Format format = format_of(smew_run_flag(run, "output"));
    if (format == NULL)
        return smew_fail_usage(error, "The name after -o must end in .svg, .png, .html or .json.");
    smew_chart_warm(&run->call->access);
    const char *given = smew_run_flag(run, "spec");
    g_autofree char *spec = given != NULL ? read_spec(given, error) : NULL;
    if (given != NULL && spec == NULL)
        return FALSE;
    g_autofree char *sql = smew_run_text(run, 0, error);
    g_autoptr(SmewOutput) output = sql ? smew_output_open(run, error) : NULL;
    if (output == NULL)
        return FALSE;
    g_autoptr(json_object) bound =
        smew_data_chart_spec(run->call, sql, spec, smew_run_flag(run, "title"), error);
    if (bound == NULL)
        return FALSE;

    /* Drawn for every format, so that no file holds a chart that fails. */
    Chart chart = {.access = &run->call->access,
                   .code = smew_json_text(bound, "code"),
                   .theme = smew_run_flag(run, "theme")};
    g_autoptr(json_object) drawn =
        smew_chart_draw(chart.access, chart.code, g_strcmp0(chart.theme, "dark") == 0, error);
    if (drawn == NULL)
        return FALSE;
    chart.svg = smew_json_text(drawn, "svg");
    smew_notes_merge(smew_notes_of(bound), smew_json_get(drawn, "notes"));
    smew_print_notes(smew_notes_of(bound));
    g_autoptr(GBytes) bytes = format(&chart, error);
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
