/* A report's Markdown and YAML, through to a page and to Markdown. */
/* Links: smew_report */
#include "report-worker/jobs.h"
#include "report-worker/prose.h"
#include <stdint.h>

#define TABLE                                                                                      \
    "{\"schema\": [{\"name\": \"a\", \"type\": \"DOUBLE\"}, {\"name\": \"b\", \"type\": "          \
    "\"VARCHAR\"}], "                                                                              \
    "\"rows\": [[-1234.5, \"<script>\"]]}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(SmewOutline) outline = {0};
    if (text == NULL || !smew_outline_job(&(SmewMarkdown){text}, &outline, NULL))
        return 0;
    g_autoptr(json_object) table = json_tokener_parse(TABLE), sources = json_object_new_object();
    g_autoptr(GArray) figures = g_array_new(FALSE, TRUE, sizeof(SmewFigure));
    for (guint i = 0; i < outline.blocks->len; i++) {
        SmewFigure figure = {table,
                             .sheet.formats = g_array_index(outline.blocks, SmewBlock, i).formats};
        g_array_append_val(figures, figure);
    }
    const SmewRenderJob job = {text, SMEW_REPORT_HTML, outline.params, figures, sources, "now"};
    for (int as_page = 0; as_page <= 1; as_page++) {
        g_autoptr(SmewReport) report = smew_report_new(&job, NULL);
        if (!smew_prose_fill(report, NULL))
            return 0;
        g_autoptr(GString) made = as_page ? smew_report_html(report) : smew_report_markdown(report);
        if (as_page && (strstr(made->str, "<script") != NULL || strstr(made->str, "<img") != NULL))
            abort();
    }
    return 0;
}
