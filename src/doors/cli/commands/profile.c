#include "doors/cli/cells.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "host/app/direct.h"

enum { INDENT = 2, VALUE_WIDTH = 28, BAR_WIDTH = 20 };

/* "~" before a figure that is not exact. */
static const char *mark(json_object *column, const char *figure)
{
    SMEW_JSON_EACH (name, smew_json_get(column, "approximate"))
        if (g_strcmp0(json_object_get_string(name), figure) == 0)
            return "~";
    return "";
}

/* One line of at most VALUE_WIDTH columns, owned. */
static char *spell(json_object *value)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    const char *text = json_object_get_string(value);
    smew_cells_append_safe(safe, text && *text ? text : "''", -1, FALSE);
    GString *fitted = g_string_new(NULL);
    smew_cells_append_fitted(fitted, safe->str, MIN(smew_cells_width(safe->str), VALUE_WIDTH),
                             FALSE);
    return g_string_free(fitted, FALSE);
}

static void print_figures(json_object *column, const char *const *figures)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *figures != NULL; figures++) {
        json_object *value = smew_json_get(column, *figures);
        if (value == NULL)
            continue;
        double number = json_object_get_double(value);
        gboolean is_derived = g_str_equal(*figures, "mean") || g_str_equal(*figures, "stddev");
        gboolean is_plain = ABS(number) >= 1e5 && ABS(number) < 1e15;
        g_autofree char *text =
            is_derived ? g_strdup_printf(is_plain ? "%.1f" : "%.6g", number) : spell(value);
        g_string_append_printf(line, "%*s%s %s%s", line->len ? INDENT + 1 : INDENT, "", *figures,
                               mark(column, *figures), text);
    }
    if (line->len > 0)
        smew_print_format(stdout, SMEW_STYLE_PLAIN, "%s\n", line->str);
}

/* Eighths of `width` cells. Whatever is not nothing shows. */
static gint64 eighths(gint64 count, gint64 most, int width)
{
    return count <= 0
               ? 0
               : CLAMP((gint64)((double)count / (double)most * 8 * width + 0.5), 1, 8 * width);
}

static void print_histogram(json_object *bins)
{
    static const char *const heights[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    gint64 most = 1;
    SMEW_JSON_EACH (bin, bins)
        most = MAX(most, json_object_get_int64(bin));
    g_autoptr(GString) line = g_string_new(NULL);
    SMEW_JSON_EACH (bin, bins) {
        const char *bar = heights[eighths(json_object_get_int64(bin), most, 1)];
        g_string_append(g_string_append(line, bar), bar);
    }
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "%*s%s\n", INDENT, "", line->str);
}

static void print_top(json_object *column, gboolean with_bars)
{
    static const char *const widths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    json_object *top = smew_json_get(column, "top");
    gint64 most = MAX(1, smew_json_int(smew_json_at(top, 0), "count", 1));
    int width = 0, digits = g_snprintf(NULL, 0, "%" G_GINT64_FORMAT, most);
    SMEW_JSON_EACH (entry, top) {
        g_autofree char *value = spell(smew_json_get(entry, "value"));
        width = MAX(width, smew_cells_width(value));
    }
    SMEW_JSON_EACH (entry, top) {
        g_autofree char *value = spell(smew_json_get(entry, "value"));
        g_autoptr(GString) line = g_string_new(NULL);
        gint64 count = smew_json_int(entry, "count", 0);
        g_string_printf(line, "%*s%-3s %-1s", INDENT, "", entry_index == 0 ? "top" : "",
                        entry_index == 0 ? mark(column, "top") : "");
        smew_cells_append_fitted(line, value, width, FALSE);
        g_string_append_printf(line, "  %*" G_GINT64_FORMAT "%s", digits, count,
                               with_bars ? " " : "");
        for (gint64 left = with_bars ? eighths(count, most, BAR_WIDTH) : 0; left > 0; left -= 8)
            g_string_append(line, left >= 8 ? "█" : widths[left]);
        smew_print_format(stdout, SMEW_STYLE_PLAIN, "%s\n", line->str);
    }
}

static void print_column(json_object *column)
{
    g_autoptr(GString) name = g_string_new("\n");
    smew_cells_append_safe(name, smew_json_text(column, "name"), -1, FALSE);
    smew_print_text(stdout, SMEW_STYLE_BOLD, name->str);
    smew_print_format(stdout, SMEW_STYLE_DIM, "  %s\n", smew_json_text(column, "type"));
    print_figures(column, (const char *const[]){"nulls", "distinct", "outliers", NULL});
    print_figures(column, (const char *const[]){"min", "max", "mean", "stddev", NULL});
    json_object *bins = smew_json_get(column, "histogram");
    gboolean has_bins = smew_json_length(bins) > 0;
    if (has_bins && smew_print_is_terminal())
        print_histogram(bins);
    /* Five of many numbers that each come once say nothing. */
    if (!has_bins || smew_json_int(smew_json_at(smew_json_get(column, "top"), 0), "count", 0) > 1)
        print_top(column, !has_bins && smew_print_is_terminal());
}

static gboolean print_profile(SmewRun *run, const char *table, gboolean is_first, GError **error)
{
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set_text(arguments, "source", table);
    g_autoptr(json_object) reply = smew_run_tool(run, "data_profile", arguments, error);
    if (reply == NULL)
        return FALSE;
    json_object *columns = smew_json_get(reply, "columns");
    gint64 rows = smew_json_int(reply, "row_count", 0);
    smew_print_format(stdout, SMEW_STYLE_BOLD, "%s%s: %" G_GINT64_FORMAT " row%s, %zu column%s\n",
                      is_first ? "" : "\n\n", table, rows, rows == 1 ? "" : "s",
                      smew_json_length(columns), smew_json_length(columns) == 1 ? "" : "s");
    SMEW_JSON_EACH (column, columns)
        print_column(column);
    smew_print_notes(smew_json_get(reply, "notes"));
    return TRUE;
}

static gboolean run_profile(SmewRun *run, GError **error)
{
    if (smew_run_flag(run, "table") != NULL)
        return print_profile(run, smew_run_flag(run, "table"), TRUE, error);
    g_autoptr(json_object) listing = smew_direct_tables(run->call, error);
    if (listing == NULL)
        return FALSE;
    smew_print_notes(smew_json_get(listing, "notes"));
    if (smew_json_length(smew_json_get(listing, "tables")) == 0)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN, "There is no table to profile.");
    /* One damaged file does not hide the others. */
    gboolean all_shown = smew_json_bool(listing, "all_readable");
    SMEW_JSON_EACH (table, smew_json_get(listing, "tables")) {
        g_autoptr(GError) failure = NULL;
        if (!smew_task_check(run->call->access.task, error))
            return FALSE;
        if (print_profile(run, smew_json_text(table, "name"), table_index == 0, &failure))
            continue;
        smew_print_error(failure);
        all_shown = FALSE;
    }
    return all_shown;
}

static const SmewFlag flags[] = {
    {.name = "table", .value = "NAME", .help = "Only this table."},
    {0},
};

const SmewCommand smew_command_profile = {
    .name = "profile",
    .summary = "Print each column's nulls, range, spread and most common values.",
    .details = "A terminal also gets a histogram of each column. A ~ marks a figure that is "
               "approximate. There is no time limit unless timeout_s is set.",
    .example = "smew profile ~/exports --table orders",
    .flags = flags,
    .run = run_profile,
};
