#include "report-worker/report.h"

#include "base/kinds.h"
#include "base/notes.h"
#include <math.h>

enum { GROUPED_FROM = 10000, USUAL_DECIMALS = 2, SMALL_DIGITS = 3, MOST_DECIMALS = 12 };

/* With no format given, a column's numbers share one that suits them. Whole numbers below 10,000
 * may be years, and those of a column named as an id are no amounts. */
static SmewNumberFormat fitting_format(const SmewShown *shown, size_t column)
{
    double largest = 0;
    size_t decimals = 0;
    SMEW_JSON_EACH (row, shown->rows) {
        const char *text = smew_json_text_at(row, column);
        double value = text ? fabs(g_ascii_strtod(text, NULL)) : NAN;
        if (text == NULL || !isfinite(value))
            continue;
        const char *point = strchr(text, '.');
        largest = MAX(largest, value);
        if (value != floor(value))
            decimals =
                MAX(decimals, point && !strchr(text, 'e') ? strlen(point + 1) : MOST_DECIMALS);
    }
    int wanted =
        largest > 0 && largest < 1 ? SMALL_DIGITS - 1 - (int)floor(log10(largest)) : USUAL_DECIMALS;
    int shown_decimals = MIN((int)MIN(decimals, MOST_DECIMALS), wanted);
    gboolean is_id = g_regex_match_simple("(^|[_ ])(id|key|code|zip)$", shown->columns[column].name,
                                          G_REGEX_CASELESS, 0);
    return (SmewNumberFormat){.least_decimals = shown_decimals,
                              .most_decimals = shown_decimals,
                              .is_grouped = !is_id && (decimals > 0 || largest >= GROUPED_FROM)};
}

static void describe_columns(SmewShown *shown)
{
    json_object *schema = smew_json_get(shown->figure->table, "schema");
    shown->width = smew_json_length(schema);
    shown->columns = g_new0(SmewShownColumn, shown->width);
    SMEW_JSON_EACH (entry, schema) {
        SmewShownColumn *column = &shown->columns[entry_index];
        const char *name = smew_json_text(entry, "name");
        column->name = name ? name : "";
        column->is_number = smew_type_is(smew_json_text(entry, "type"), SMEW_IS_NUMBER);
        column->is_dated = smew_type_is(smew_json_text(entry, "type"), SMEW_IS_DATED);
        const char *pattern = smew_json_text(shown->figure->sheet.formats, column->name);
        gboolean has_format = pattern && smew_number_format_parse(pattern, &column->format, NULL);
        if (column->is_number && !has_format)
            column->format = fitting_format(shown, entry_index);
        shown->has_percent |= column->is_number && column->format.is_percent;
    }
}

SmewReport *smew_report_new(const SmewRenderJob *job, GError **error)
{
    g_autoptr(SmewReport) report = g_new0(SmewReport, 1);
    report->job = job;
    report->shown = g_array_new(FALSE, TRUE, sizeof(SmewShown));
    SmewDocument *document = report->document = smew_document_parse(job->markdown, error);
    if (document == NULL)
        return NULL;
    if (document->blocks->len != job->figures->len)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "Each block needs a figure.");
    for (guint i = 0; i < job->figures->len; i++) {
        SmewShown shown = {&g_array_index(document->blocks, SmewBlock, i),
                           &g_array_index(job->figures, SmewFigure, i),
                           .node = document->nodes->pdata[i]};
        shown.rows = smew_json_get(shown.figure->table, "rows");
        describe_columns(&shown);
        g_array_append_val(report->shown, shown);
    }
    return g_steal_pointer(&report);
}

void smew_report_free(SmewReport *report)
{
    if (report == NULL)
        return;
    SMEW_EACH_SHOWN (shown, report) {
        g_free(shown->columns);
        g_free(shown->title);
    }
    g_array_unref(report->shown);
    smew_document_free(report->document);
    g_free(report->title);
    g_free(report->description);
    g_free(report);
}

char *smew_shown_value(const SmewShown *shown, size_t row, size_t column)
{
    json_object *value = smew_json_at(smew_json_at(shown->rows, row), column);
    if (value == NULL)
        return g_strdup("");
    const char *text = json_object_is_type(value, json_type_string) ? json_object_get_string(value)
                                                                    : smew_json_print(value);
    GString *out = g_string_new(NULL);
    if (shown->columns[column].is_number)
        smew_number_format_append(&shown->columns[column].format, text, out);
    else
        g_string_append(out, text);
    if (shown->columns[column].is_dated) {
        if (g_str_has_suffix(out->str, "T00:00:00"))
            g_string_truncate(out, out->len - strlen("T00:00:00"));
        g_strdelimit(out->str, "T", ' ');
    }
    return g_string_free(out, FALSE);
}

gboolean smew_shown_is_shaded(const SmewShown *shown, size_t column)
{
    return shown->block->is_shaded && column > 0 && shown->columns[column].is_number &&
           shown->columns[column].format.is_percent == shown->has_percent;
}

static void add_messages(GPtrArray *messages, const SmewShown *shown, gboolean warnings)
{
    SMEW_JSON_EACH (note, shown->figure->notes) {
        const char *message = smew_json_text(note, "message");
        if (message != NULL && smew_note_is_warning(note) == warnings &&
            !g_ptr_array_find_with_equal_func(messages, message, g_str_equal, NULL))
            g_ptr_array_add(messages, (gpointer)message);
    }
}

GPtrArray *smew_shown_warnings(const SmewShown *shown)
{
    GPtrArray *messages = g_ptr_array_new();
    add_messages(messages, shown, TRUE);
    return messages;
}

GPtrArray *smew_report_remarks(const SmewReport *report)
{
    GPtrArray *messages = g_ptr_array_new();
    SMEW_EACH_SHOWN (shown, report)
        add_messages(messages, shown, FALSE);
    return messages;
}

char *smew_shown_extent(const SmewShown *shown)
{
    json_object *table = shown->figure->table;
    size_t count = smew_json_length(shown->rows);
    gint64 total = smew_json_int(table, "total_rows_available", 0);
    if (!smew_json_bool(table, "truncated"))
        return count == 0 ? g_strdup("No rows.") : NULL;
    return total > 0 ? g_strdup_printf("The first %zu of %" G_GINT64_FORMAT " rows.", count, total)
                     : g_strdup_printf("The first %zu rows. There are more.", count);
}
