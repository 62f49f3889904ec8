/* about.c: a report as a workbook: a sheet for each result, and a last one with the words. */
#include "base/text.h"
#include "report-worker/workbook/cells.h"
#include <math.h>

enum { WIDTH = 90, MAX_BYTES = 30000 };

typedef struct {
    lxw_worksheet *sheet;
    lxw_row_t row;
    lxw_format *title, *heading, *text, *warning, *code;
} About;

static lxw_format *new_format(lxw_workbook *workbook, double size, gboolean is_bold,
                              lxw_color_t colour)
{
    lxw_format *format = workbook_add_format(workbook);
    format_set_text_wrap(format);
    format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
    format_set_font_size(format, size);
    format_set_font_color(format, colour);
    if (is_bold)
        format_set_bold(format);
    return format;
}

/* The library gives every row a height, so no spreadsheet fits it to the text. */
static double height_of(const char *text, double font_size)
{
    enum { USUAL_FONT_SIZE = 11, MAX_POINTS = 409 };
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double count = 0;
    for (char **line = lines; *line != NULL; line++)
        count += 1 + floor((double)g_utf8_strlen(*line, -1) * font_size / USUAL_FONT_SIZE / WIDTH);
    return MIN(count * font_size * 1.3 + 4, MAX_POINTS);
}

G_GNUC_PRINTF(3, 4) static void say(About *about, lxw_format *format, const char *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    g_autofree char *all = g_strstrip(g_strdup_vprintf(words, arguments));
    va_end(arguments);
    g_autofree char *text = smew_text_shorten(all, MAX_BYTES);
    if (*text == '\0')
        return;
    about->row += format == about->heading;
    worksheet_set_row(about->sheet, about->row, height_of(text, format->font_size), NULL);
    smew_cell_write_text(about->sheet, about->row++, 0, text, -1, format);
}

static void say_warnings(About *about, const SmewShown *shown)
{
    g_autoptr(GPtrArray) warnings = smew_shown_warnings(shown);
    for (guint i = 0; i < warnings->len; i++)
        say(about, about->warning, "Warning on %s: %s", shown->block->name,
            (char *)warnings->pdata[i]);
}

static void say_prose(About *about, const SmewReport *report)
{
    SMEW_EACH_SHOWN (shown, report) {
        g_autofree char *line = g_strdup_printf("→ %s%sSheet %s", shown->title ? shown->title : "",
                                                shown->title ? ": " : "", shown->block->name);
        cmark_node *text = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(text, shown->block->shows == SMEW_SHOWS_NOTHING ? "" : line);
        cmark_node_append_child(smew_node_exchange(shown->node, CMARK_NODE_PARAGRAPH), text);
    }
    for (cmark_node *node = cmark_node_first_child(report->document->root); node != NULL;
         node = cmark_node_next(node)) {
        g_autofree char *text = cmark_render_plaintext(node, CMARK_OPT_NOBREAKS, 0);
        say(about, cmark_node_get_type(node) == CMARK_NODE_HEADING ? about->heading : about->text,
            "%s", text);
    }
}

static void say_origins(About *about, const SmewReport *report)
{
    say(about, about->heading, "Sources");
    say(about, about->text, "Read by smew " SMEW_VERSION " at %s.", report->job->made_at);
    json_object_object_foreach (report->job->params, name, value)
        say(about, about->text, "Parameter %s: %s", name,
            value ? json_object_get_string(value) : "–");
    json_object_object_foreach (report->job->sources, file, changed)
        say(about, about->text, "%s, changed %s", file,
            changed ? json_object_get_string(changed) : "");
    g_autoptr(GPtrArray) remarks = smew_report_remarks(report);
    for (guint i = 0; i < remarks->len; i++)
        say(about, about->text, "%s", (char *)remarks->pdata[i]);
    SMEW_EACH_SHOWN (shown, report) {
        say(about, about->heading, "Query %s", shown->block->name);
        say(about, about->code, "%s", shown->block->sql);
    }
}

static gboolean add_about(SmewWorkbook *book, const SmewReport *report, GError **error)
{
    enum { INK = 0x1B1F24, MUTED = 0x57606C, WARNING = 0x7A4D00 };
    About about = {.sheet = smew_workbook_add_sheet(book, "About", error),
                   .title = new_format(book->workbook, 18, TRUE, INK),
                   .heading = new_format(book->workbook, 13, TRUE, INK),
                   .text = new_format(book->workbook, 11, FALSE, INK),
                   .warning = new_format(book->workbook, 11, TRUE, WARNING),
                   .code = new_format(book->workbook, 9, FALSE, MUTED)};
    if (about.sheet == NULL)
        return FALSE;
    format_set_font_name(about.code, "Consolas");
    worksheet_set_column(about.sheet, 0, 0, WIDTH, NULL);
    worksheet_gridlines(about.sheet, LXW_HIDE_ALL_GRIDLINES);
    worksheet_fit_to_pages(about.sheet, 1, 0);
    say(&about, about.title, "%s", report->title ? report->title : "");
    say(&about, about.text, "%s", report->description ? report->description : "");
    SMEW_EACH_SHOWN (shown, report)
        say_warnings(&about, shown);
    say_prose(&about, report);
    say_origins(&about, report);
    return TRUE;
}

gboolean smew_report_send_workbook(SmewReport *report, json_object *notes, GError **error)
{
    g_autoptr(SmewWorkbook) book = smew_workbook_new(notes, error);
    if (book == NULL)
        return FALSE;
    SMEW_EACH_SHOWN (shown, report) {
        if (shown->block->shows == SMEW_SHOWS_NOTHING ||
            smew_workbook_add_result(book, &shown->figure->sheet, shown, error))
            continue;
        g_prefix_error(error, "Line %" G_GINT64_FORMAT ", block %s: ", shown->block->line,
                       shown->block->name);
        return FALSE;
    }
    return add_about(book, report, error) && smew_workbook_send(book, error);
}
