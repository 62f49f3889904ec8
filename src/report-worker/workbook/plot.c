/* A spreadsheet wants a column for each series. Where one column names the series, the rows are
 * turned into that shape on a hidden sheet. */
#include "report-worker/workbook/plot.h"

enum { MARKED_POINTS = 40, GRID_COLOUR = 0xE8EBEF, LABEL_COLOUR = 0x57606C };

/* Those of web/shared/tokens.ts. */
static const lxw_color_t colours[] = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                      0x56B4E9, 0xD55E00, 0x332288, 0x555555};

typedef struct {
    SmewSpooled category;
    GPtrArray *values; /* texts, by series; NULL where there is none */
} Turned;

struct SmewPlotter {
    const SmewPlot *plot;
    SmewSheetColumn *columns;
    lxw_row_t rows;
    GPtrArray *series;    /* their names */
    GPtrArray *turned;    /* of Turned */
    GHashTable *by_label; /* the same */
};

/* Where the cells of a chart are: names in the row `top`, and then `rows` of values. */
typedef struct {
    const char *sheet;
    lxw_row_t top, rows;
    lxw_col_t category;
} Range;

static size_t measure_at(const SmewPlot *plot, size_t index)
{
    return json_object_get_int64(smew_json_at(plot->measures, index));
}

static void free_turned(gpointer data)
{
    Turned *turned = data;
    g_string_free(turned->category.text, TRUE);
    g_ptr_array_unref(turned->values);
    g_free(turned);
}

SmewPlotter *smew_plotter_new(const SmewPlot *plot, SmewSheetColumn *columns, size_t width)
{
    gboolean fits = plot->kind != SMEW_PLOT_NONE && smew_json_length(plot->measures) > 0 &&
                    MAX(plot->category, plot->series) < (gint64)width;
    for (size_t i = 0; i < smew_json_length(plot->measures); i++)
        fits &= measure_at(plot, i) < width;
    if (!fits)
        return NULL;
    SmewPlotter *plotter = g_new(SmewPlotter, 1);
    *plotter = (SmewPlotter){plot, columns, .series = g_ptr_array_new_with_free_func(g_free),
                             .turned = g_ptr_array_new_with_free_func(free_turned),
                             .by_label = g_hash_table_new(g_str_hash, g_str_equal)};
    return plotter;
}

void smew_plotter_free(SmewPlotter *plotter)
{
    if (plotter == NULL)
        return;
    g_hash_table_unref(plotter->by_label);
    g_ptr_array_unref(plotter->turned);
    g_ptr_array_unref(plotter->series);
    g_free(plotter);
}

void smew_plotter_add_row(SmewPlotter *plotter, const SmewSpooled *row)
{
    const SmewPlot *plot = plotter->plot;
    plotter->rows++;
    if (plot->series < 0)
        return;
    const SmewSpooled *category = &row[plot->category];
    Turned *turned = g_hash_table_lookup(plotter->by_label, category->text->str);
    if (turned == NULL) {
        g_ptr_array_add(plotter->turned, turned = g_new(Turned, 1));
        *turned = (Turned){{category->kind, g_string_new(category->text->str)},
                           g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(plotter->by_label, turned->category.text->str, turned);
    }
    const char *name = row[plot->series].text->str;
    guint index = plotter->series->len;
    if (!g_ptr_array_find_with_equal_func(plotter->series, name, g_str_equal, &index))
        g_ptr_array_add(plotter->series, g_strdup(name));
    g_ptr_array_set_size(turned->values, (int)MAX(turned->values->len, index + 1));
    g_free(turned->values->pdata[index]);
    turned->values->pdata[index] = g_strdup(row[measure_at(plot, 0)].text->str);
}

static gboolean write_turned(const SmewPlotter *plotter, SmewWorkbook *book, Range *range,
                             GError **error)
{
    if (book->plot_data == NULL &&
        !(book->plot_data = smew_workbook_add_sheet(book, "chart data", error)))
        return FALSE;
    lxw_worksheet *sheet = book->plot_data;
    worksheet_hide(sheet);
    *range = (Range){sheet->name, book->plot_rows, plotter->turned->len, .category = 0};
    for (guint i = 0; i < plotter->series->len; i++)
        smew_cell_write_text(sheet, range->top, i + 1, plotter->series->pdata[i], -1, NULL);
    for (guint row = 0; row < range->rows; row++) {
        const Turned *turned = plotter->turned->pdata[row];
        smew_cell_write(sheet, range->top + 1 + row, 0, &turned->category,
                        &plotter->columns[plotter->plot->category]);
        for (guint i = 0; i < turned->values->len; i++) {
            const char *value = turned->values->pdata[i];
            if (value != NULL && g_ascii_isdigit(value[*value == '-']))
                worksheet_write_number(sheet, range->top + 1 + row, i + 1,
                                       g_ascii_strtod(value, NULL), NULL);
        }
    }
    book->plot_rows += range->rows + 2;
    return TRUE;
}

static uint8_t type_of(const SmewPlot *plot)
{
    static const uint8_t types[][2] = {
        [SMEW_PLOT_COLUMNS] = {LXW_CHART_COLUMN, LXW_CHART_COLUMN_STACKED},
        [SMEW_PLOT_BARS] = {LXW_CHART_BAR, LXW_CHART_BAR_STACKED},
        [SMEW_PLOT_LINES] = {LXW_CHART_LINE, LXW_CHART_LINE},
        [SMEW_PLOT_CURVES] = {LXW_CHART_SCATTER_STRAIGHT, LXW_CHART_SCATTER_STRAIGHT},
        [SMEW_PLOT_AREAS] = {LXW_CHART_AREA, LXW_CHART_AREA_STACKED},
        [SMEW_PLOT_POINTS] = {LXW_CHART_SCATTER, LXW_CHART_SCATTER},
        [SMEW_PLOT_SLICES] = {LXW_CHART_PIE, LXW_CHART_PIE},
    };
    return types[plot->kind][plot->is_stacked != FALSE];
}

static void add_series(lxw_chart *chart, SmewPlotKind kind, const Range *range, lxw_col_t column,
                       size_t index)
{
    lxw_color_t colour = colours[index % G_N_ELEMENTS(colours)];
    lxw_row_t first = range->top + 1, last = range->top + range->rows;
    lxw_chart_series *series = chart_add_series(chart, NULL, NULL);
    chart_series_set_name_range(series, range->sheet, range->top, column);
    chart_series_set_categories(series, range->sheet, first, range->category, last,
                                range->category);
    chart_series_set_values(series, range->sheet, first, column, last, column);
    gboolean is_line = kind == SMEW_PLOT_LINES || kind == SMEW_PLOT_CURVES;
    if (is_line)
        chart_series_set_line(series, &(lxw_chart_line){.color = colour, .width = 2});
    if (kind == SMEW_PLOT_POINTS || (is_line && range->rows <= MARKED_POINTS)) {
        chart_series_set_marker_type(series, LXW_CHART_MARKER_CIRCLE);
        chart_series_set_marker_size(series, 5);
        chart_series_set_marker_fill(series, &(lxw_chart_fill){.color = colour});
        chart_series_set_marker_line(series, &(lxw_chart_line){.color = colour});
    } else if (!is_line && kind != SMEW_PLOT_SLICES) {
        chart_series_set_fill(series, &(lxw_chart_fill){.color = colour});
    }
}

/* The library takes a text that starts with = for a formula, and lets control characters by. */
static char *as_caption(const char *text)
{
    char *caption = g_strconcat(*text == '=' ? " " : "", text, NULL);
    for (char *at = caption; *at != '\0'; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return caption;
}

static void name_axis(lxw_chart_axis *axis, const char *name)
{
    g_autofree char *caption = as_caption(name);
    chart_axis_set_name(axis, caption);
}

/* To the library, x is the axis that lies flat. */
static void style_axes(lxw_chart *chart, const SmewPlotter *plotter)
{
    const SmewPlot *plot = plotter->plot;
    gboolean is_sideways = plot->kind == SMEW_PLOT_BARS;
    lxw_chart_axis *names = is_sideways ? chart->y_axis : chart->x_axis;
    lxw_chart_axis *values = is_sideways ? chart->x_axis : chart->y_axis;
    const SmewSheetColumn *category = &plotter->columns[plot->category];
    const SmewSheetColumn *measure = &plotter->columns[measure_at(plot, 0)];
    lxw_chart_font labels = {.color = LABEL_COLOUR, .size = 9};
    chart_axis_set_num_font(names, &labels);
    chart_axis_set_num_font(values, &labels);
    if (category->code != NULL)
        chart_axis_set_num_format(names, category->code);
    if (measure->code != NULL)
        chart_axis_set_num_format(values, measure->code);
    chart_axis_set_label_position(names, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    chart_axis_major_gridlines_set_line(values, &(lxw_chart_line){.color = GRID_COLOUR});
    chart_axis_set_line(values, &(lxw_chart_line){.none = TRUE});
    if (plot->kind == SMEW_PLOT_POINTS) {
        name_axis(names, category->name);
        name_axis(values, measure->name);
    }
    chart_set_series_gap(chart, 40);
    if (is_sideways) {
        chart_axis_set_reverse(names);
        chart_axis_set_crossing_max(names);
    }
}

gboolean smew_plotter_draw(SmewPlotter *plotter, SmewWorkbook *book, lxw_worksheet *sheet,
                           lxw_col_t place, const char *title, GError **error)
{
    const SmewPlot *plot = plotter->plot;
    Range range = {sheet->name, 0, plotter->rows, plot->category};
    if (plotter->rows == 0 || (plot->series >= 0 && !write_turned(plotter, book, &range, error)))
        return plotter->rows == 0;
    lxw_chart *chart = workbook_add_chart(book->workbook, type_of(plot));
    size_t count = plot->series >= 0 ? plotter->series->len : smew_json_length(plot->measures);
    for (size_t i = 0; i < count; i++)
        add_series(chart, plot->kind, &range, plot->series >= 0 ? i + 1 : measure_at(plot, i), i);
    if (plot->series >= 0 &&
        (plot->kind == SMEW_PLOT_LINES ||
         plot->kind == SMEW_PLOT_CURVES)) /* such a blank is a row that is not there, and no NULL */
        chart_show_blanks_as(chart, LXW_CHART_BLANKS_AS_CONNECTED);
    if (plot->kind != SMEW_PLOT_SLICES)
        style_axes(chart, plotter);
    gboolean needs_legend = count > 1 || plot->kind == SMEW_PLOT_SLICES;
    chart_legend_set_position(chart,
                              needs_legend ? LXW_CHART_LEGEND_BOTTOM : LXW_CHART_LEGEND_NONE);
    g_autofree char *text = as_caption(title ? title : sheet->name);
    chart_title_set_name(chart, text);
    chart_title_set_name_font(chart, &(lxw_chart_font){.size = 12, .bold = TRUE});
    worksheet_insert_chart_opt(
        sheet, 1, place, chart,
        &(lxw_chart_options){
            .x_scale = 1.5, .y_scale = 1.3, .object_position = LXW_OBJECT_DONT_MOVE_DONT_SIZE});
    return TRUE;
}
