/* html.c: a report as one page. It has no script, and its policy lets it load nothing. */
#include "base/text.h"
#include "report-worker/report.h"
#include <cmark-gfm-extension_api.h>
#include <math.h>

SMEW_EMBEDDED(smew_report_style);

enum { LONG_TEXT_BYTES = 40 };

/* Appends `format`, in which each %s is a text to escape. */
G_GNUC_PRINTF(2, 3) static void put(GString *out, const char *format, ...)
{
    va_list texts;
    va_start(texts, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, texts);
    va_end(texts);
    g_string_append(out, markup);
}

static void put_warnings(GString *out, const SmewShown *shown)
{
    g_autoptr(GPtrArray) warnings = smew_shown_warnings(shown);
    for (guint i = 0; i < warnings->len; i++)
        put(out, "<p class=\"warning\" role=\"note\"><b>Warning</b> %s</p>\n",
            (char *)warnings->pdata[i]);
}

static void put_query(GString *out, const SmewShown *shown)
{
    put(out,
        "<details><summary>Query <code>%s</code></summary><pre><code>%s</code></pre></details>\n",
        shown->block->name, shown->block->sql);
}

static void put_label(GString *out, const char *name)
{
    g_autofree char *words = g_strdelimit(g_strdup(name), "_", ' ');
    put(out, "%s", words);
}

/* A change is marked by its direction. Whether that is good is the reader's to say. */
static const char *class_of(const SmewShownColumn *column, const char *value)
{
    if (!column->is_number)
        return column->is_dated ? "time" : strlen(value) > LONG_TEXT_BYTES ? "long" : "";
    return !column->format.shows_plus ? "number"
           : *value == '+'            ? "number up"
           : *value == '-'            ? "number down"
                                      : "number";
}

static void put_tiles(GString *out, const SmewShown *shown)
{
    g_string_append(out, "<dl class=\"tiles\">");
    for (size_t i = 0; i < shown->width; i++) {
        g_autofree char *value = smew_shown_value(shown, 0, i);
        g_string_append(out, "<div><dt>");
        put_label(out, shown->columns[i].name);
        put(out, "</dt><dd class=\"%s\">%s</dd></div>", class_of(&shown->columns[i], value),
            *value ? value : "–");
    }
    g_string_append(out, "</dl>\n");
}

static double shade_value(const SmewShown *shown, json_object *row, size_t column)
{
    const char *text = smew_json_text_at(row, column);
    double value = text && smew_shown_is_shaded(shown, column) ? g_ascii_strtod(text, NULL) : NAN;
    return isfinite(value) ? value : NAN;
}

static void put_rows(GString *out, const SmewShown *shown)
{
    enum { DARKEST_PERCENT = 45 };
    double low = 0, high = 0;
    SMEW_JSON_EACH (row, shown->rows) {
        for (size_t i = 0; i < shown->width; i++) {
            low = fmin(low, shade_value(shown, row, i));
            high = fmax(high, shade_value(shown, row, i));
        }
    }
    SMEW_JSON_EACH (row, shown->rows) {
        g_string_append(out, "<tr>");
        for (size_t i = 0; i < shown->width; i++) {
            g_autofree char *value = smew_shown_value(shown, row_index, i);
            double depth = (shade_value(shown, row, i) - low) / (high - low);
            g_string_append(out, "<td");
            if (*class_of(&shown->columns[i], value) != '\0')
                put(out, " class=\"%s\"", class_of(&shown->columns[i], value));
            if (!isnan(depth))
                put(out, " style=\"background:rgb(0 114 178/%d%%)\"",
                    (int)(depth * DARKEST_PERCENT));
            put(out, ">%s</td>", value);
        }
        g_string_append(out, "</tr>\n");
    }
}

static void put_table(GString *out, const SmewShown *shown)
{
    g_string_append(out, "<div class=\"rows\" tabindex=\"0\"><table><thead><tr>");
    for (size_t i = 0; i < shown->width; i++) {
        g_string_append(out, shown->columns[i].is_number ? "<th class=\"number\">" : "<th>");
        put_label(out, shown->columns[i].name);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead><tbody>\n");
    put_rows(out, shown);
    g_string_append(out, "</tbody></table></div>\n");
    g_autofree char *extent = smew_shown_extent(shown);
    if (extent != NULL)
        put(out, "<p class=\"extent\">%s</p>\n", extent);
}

/* Every picture numbers its gradients and clips from the start. Its own texts have no quote. */
static void put_picture(GString *out, const SmewShown *shown, const char *svg, const char *kind)
{
    g_autoptr(GString) own = g_string_new(svg);
    g_autofree char *id =
        g_strdup_printf(" id=\"%s%" G_GINT64_FORMAT "-", kind, shown->block->line);
    g_autofree char *use = g_strconcat("=\"url(#", id + strlen(" id=\""), NULL);
    g_string_replace(own, " id=\"", id, 0);
    g_string_replace(own, "=\"url(#", use, 0);
    g_string_append_printf(out, "<div class=\"chart %s\">%s</div>\n", kind, own->str);
}

static char *figure_of(const SmewShown *shown)
{
    const SmewFigure *figure = shown->figure;
    GString *out = g_string_new(NULL);
    put(out, "<figure id=\"%s\">\n", shown->block->name);
    if (shown->title != NULL)
        put(out, "<figcaption>%s</figcaption>\n", shown->title);
    if (figure->svg != NULL)
        put_picture(out, shown, figure->svg, figure->narrow_svg ? "wide" : "only");
    else if (shown->block->shows == SMEW_SHOWS_CHART && smew_json_length(shown->rows) == 1)
        put_tiles(out, shown);
    else
        put_table(out, shown);
    if (figure->narrow_svg != NULL)
        put_picture(out, shown, figure->narrow_svg, "narrow");
    put_warnings(out, shown);
    put_query(out, shown);
    return g_string_free(g_string_append(out, "</figure>"), FALSE);
}

static void put_head(GString *out, const SmewReport *report)
{
    put(out,
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"referrer\" content=\"no-referrer\">\n<title>%s</title>\n",
        report->title ? report->title : "Report");
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                           smew_report_style);
    if (report->title != NULL)
        put(out, "<h1>%s</h1>\n", report->title);
    if (report->description != NULL)
        put(out, "<p class=\"description\">%s</p>\n", report->description);
    g_string_append(out, "<ul class=\"facts\">");
    json_object_object_foreach (report->job->params, name, value)
        put(out, "<li class=\"param\">%s <b>%s</b></li>", name,
            value ? json_object_get_string(value) : "–");
    put(out, "<li>%s</li></ul>\n</header>\n", report->job->made_at);
}

static void put_foot(GString *out, const SmewReport *report)
{
    g_string_append(out, "<footer>\n<h2>Sources</h2>\n<ul class=\"sources\">\n");
    json_object_object_foreach (report->job->sources, file, changed)
        put(out, "<li><span>%s</span> <span>changed %s</span></li>\n", file,
            changed ? json_object_get_string(changed) : "");
    g_string_append(out, "</ul>\n");
    g_autoptr(GPtrArray) remarks = smew_report_remarks(report);
    for (guint i = 0; i < remarks->len; i++)
        put(out, "<p>%s</p>\n", (char *)remarks->pdata[i]);
    SMEW_EACH_SHOWN (shown, report) {
        if (shown->block->shows != SMEW_SHOWS_NOTHING)
            continue;
        if (shown->first_quote == NULL)
            put_warnings(out, shown);
        put_query(out, shown);
    }
    put(out, "<p>Read by smew " SMEW_VERSION " at %s.</p>\n</footer>\n</body>\n</html>\n",
        report->job->made_at);
}

/* The renderer stays in its safe mode, which leaves out raw HTML and passes custom blocks. */
static void place(const SmewShown *shown)
{
    if (shown->block->shows != SMEW_SHOWS_NOTHING) {
        g_autofree char *figure = figure_of(shown);
        cmark_node_set_on_enter(smew_node_exchange(shown->node, CMARK_NODE_CUSTOM_BLOCK), figure);
        return;
    }
    cmark_node_free(shown->node);
    if (shown->first_quote == NULL)
        return;
    g_autoptr(GString) warnings = g_string_new(NULL);
    put_warnings(warnings, shown);
    cmark_node *beside = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
    cmark_node_set_on_enter(beside, warnings->str);
    cmark_node_insert_after(shown->first_quote, beside);
}

GString *smew_report_html(SmewReport *report)
{
    GString *out = g_string_new(NULL);
    put_head(out, report);
    SMEW_EACH_SHOWN (shown, report)
        place(shown);
    g_autofree char *body =
        cmark_render_html(report->document->root, CMARK_OPT_DEFAULT,
                          cmark_parser_get_syntax_extensions(report->document->parser));
    g_string_append_printf(out, "<main>\n%s</main>\n", body);
    put_foot(out, report);
    return out;
}
