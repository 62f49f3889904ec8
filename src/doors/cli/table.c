#include "doors/cli/table.h"

#include "base/kinds.h"
#include "base/text.h"
#include "doors/cli/cells.h"
#include <float.h>
#include <math.h>

enum { GAP = 2, NARROWEST_TEXT = 12, WIDEST_PADDING = 200 };

typedef struct {
    char *name;
    GPtrArray *cells; /* of safe text; NULL for a null */
    gboolean is_number;
    int width, least; /* least: how far it may shrink */
} Column;

typedef struct {
    GString *out;
    GArray *columns;
    guint shown; /* columns */
    int window;
    gboolean styled;
} Layout;

static void clear_column(gpointer data)
{
    g_free(((Column *)data)->name);
    g_ptr_array_unref(((Column *)data)->cells);
}

static Column *column_at(const Layout *layout, guint index)
{
    return &g_array_index(layout->columns, Column, index);
}

/* A double holds 15 digits for sure. What follows them is left by binary arithmetic, as in
 * 1701160.0000000005. A decimal with more digits than that comes as text. */
static gboolean has_noise(json_object *value)
{
    return json_object_is_type(value, json_type_double) &&
           fabs(json_object_get_double(value)) < 1e15 &&
           strlen(smew_json_print(value)) > DBL_DIG + 1;
}

static char *spell(json_object *value, gboolean keep_lines)
{
    if (value == NULL)
        return NULL;
    GString *safe = g_string_new(NULL);
    if (json_object_is_type(value, json_type_string))
        smew_cells_append_safe(safe, json_object_get_string(value),
                               json_object_get_string_len(value), keep_lines);
    else if (has_noise(value))
        g_string_append(safe,
                        g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, G_ASCII_DTOSTR_BUF_SIZE,
                                        "%.15g", json_object_get_double(value)));
    else
        smew_cells_append_safe(safe, smew_json_print(value), -1, FALSE);
    return g_string_free(safe, FALSE);
}

static int fraction_width(const char *number)
{
    const char *point = number ? strchr(number, '.') : NULL;
    return point ? (int)strlen(point) : 0;
}

static void align_points(GPtrArray *cells)
{
    int widest = 0;
    for (guint i = 0; i < cells->len; i++)
        widest = MAX(widest, fraction_width(cells->pdata[i]));
    for (guint i = 0; widest > 0 && i < cells->len; i++) {
        g_autofree char *number = cells->pdata[i];
        if (number != NULL)
            cells->pdata[i] = g_strdup_printf("%s%*s", number, widest - fraction_width(number), "");
    }
}

static Column read_column(json_object *field, json_object *rows, size_t index)
{
    SmewKind kind =
        smew_kind_of(smew_json_text(field, "type") ? smew_json_text(field, "type") : "");
    Column column = {.name = spell(smew_json_get(field, "name"), FALSE),
                     .cells = g_ptr_array_new_with_free_func(g_free),
                     .is_number = kind == SMEW_KIND_INTEGER || kind == SMEW_KIND_FRACTION};
    if (column.name == NULL)
        column.name = g_strdup("");
    SMEW_JSON_EACH (row, rows)
        g_ptr_array_add(column.cells, spell(smew_json_at(row, index), FALSE));
    if (column.is_number)
        align_points(column.cells);

    int widest = 1;
    for (guint i = 0; i < column.cells->len; i++) {
        int width = smew_cells_width(column.cells->pdata[i] ? column.cells->pdata[i] : "NULL");
        widest = MAX(widest, width);
    }
    column.width = MAX(widest, smew_cells_width(column.name));
    column.least = MIN(column.width, NARROWEST_TEXT);
    if (column.is_number || kind == SMEW_KIND_DATE || kind == SMEW_KIND_TIME)
        column.least = MAX(column.least, widest);
    return column;
}

static int capped_width(const Column *column, int cap)
{
    return CLAMP(cap, column->least, column->width);
}

static gint64 total_width(const Layout *layout, int cap)
{
    gint64 total = -GAP;
    for (guint i = 0; i < layout->shown; i++)
        total += capped_width(column_at(layout, i), cap) + GAP;
    return total;
}

/* Keeps the columns that fit at their narrowest, then gives back what room is left, evenly. */
static void fit(Layout *layout)
{
    layout->shown = MIN(layout->shown, (guint)layout->window);
    while (layout->shown > 1 && total_width(layout, 0) > layout->window)
        layout->shown--;
    int cap = layout->window;
    while (cap > 0 && total_width(layout, cap) > layout->window)
        cap--;
    for (guint i = 0; i < layout->shown; i++)
        column_at(layout, i)->width = capped_width(column_at(layout, i), cap);
}

static void end_line(Layout *layout)
{
    GString *out = layout->out;
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void set_style(Layout *layout, const char *style)
{
    if (layout->styled && style != NULL)
        g_string_append(layout->out, style);
}

static void draw_cell(Layout *layout, guint index, const char *text, const char *style)
{
    const Column *column = column_at(layout, index);
    g_string_append_printf(layout->out, "%*s", index ? GAP : 0, "");
    set_style(layout, style);
    /* With no window nothing is cut, and one long cell must not pad every other row. */
    if (layout->window == 0 && smew_cells_width(text) > column->width)
        g_string_append(layout->out, text);
    else
        smew_cells_append_fitted(layout->out, text, column->width, column->is_number);
    set_style(layout, style ? SMEW_SGR_PLAIN : NULL);
}

static void draw_grid(Layout *layout, size_t rows)
{
    for (guint i = 0; i < layout->shown; i++)
        draw_cell(layout, i, column_at(layout, i)->name, SMEW_SGR_BOLD);
    end_line(layout);
    for (guint i = 0; i < layout->shown; i++) {
        g_autoptr(GString) rule = g_string_new(NULL);
        for (int n = 0; n < column_at(layout, i)->width; n++)
            g_string_append(rule, "─");
        draw_cell(layout, i, rule->str, SMEW_SGR_DIM);
    }
    end_line(layout);
    for (size_t row = 0; row < rows; row++) {
        for (guint i = 0; i < layout->shown; i++) {
            const char *text = column_at(layout, i)->cells->pdata[row];
            draw_cell(layout, i, text ? text : "NULL", text ? NULL : SMEW_SGR_DIM);
        }
        end_line(layout);
    }
}

/* Continues a line that has reached column `indent`. */
static void draw_long_value(Layout *layout, json_object *value, int indent)
{
    g_autofree char *text = value ? spell(value, TRUE) : g_strdup("NULL");
    g_auto(GStrv) lines = g_strsplit(g_strdelimit(text, "\t", ' '), "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *rest = *line;
        do {
            int width = 0;
            const char *end = smew_cells_take(rest, MAX(layout->window - indent, 2), &width);
            if (rest != *lines) {
                end_line(layout);
                g_string_append_printf(layout->out, "%*s", indent, "");
            }
            g_string_append_len(layout->out, rest, end - rest);
            rest = end;
        } while (*rest);
    }
    end_line(layout);
}

static void draw_record(Layout *layout, json_object *row)
{
    int names = 1;
    for (guint i = 0; i < layout->shown; i++)
        names = MAX(names, smew_cells_width(column_at(layout, i)->name));
    names = MIN(names, layout->window / 2);
    for (guint i = 0; i < layout->shown; i++) {
        set_style(layout, SMEW_SGR_BOLD);
        smew_cells_append_fitted(layout->out, column_at(layout, i)->name, names, FALSE);
        set_style(layout, SMEW_SGR_PLAIN);
        g_string_append_printf(layout->out, "%*s", GAP, "");
        draw_long_value(layout, smew_json_at(row, i), names + GAP);
    }
}

static void draw_footer(Layout *layout, json_object *table, size_t rows)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 total = smew_json_int(table, "total_rows_available", -1);
    if (smew_json_bool(table, "truncated") && total >= 0)
        g_string_printf(text, "The first %zu of %" G_GINT64_FORMAT " rows. ", rows, total);
    else if (smew_json_bool(table, "truncated"))
        g_string_printf(text, "The first %zu rows. ", rows);
    else if (rows == 0)
        g_string_assign(text, "No rows. ");

    g_autoptr(GPtrArray) hidden = g_ptr_array_new();
    for (guint i = layout->shown; i < layout->columns->len; i++)
        g_ptr_array_add(hidden, column_at(layout, i)->name);
    g_autofree char *names = smew_text_list(hidden, 8);
    if (hidden->len > 0)
        g_string_append_printf(text, "No room for: %s.", names);
    if (text->len == 0)
        return;
    set_style(layout, SMEW_SGR_DIM);
    smew_cells_append_wrapped(layout->out, g_strchomp(text->str), 0,
                              layout->window ? layout->window : G_MAXINT);
    set_style(layout, SMEW_SGR_PLAIN);
    end_line(layout);
}

GString *smew_table_draw(json_object *table, int window, gboolean styled)
{
    json_object *rows = smew_json_get(table, "rows");
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(columns, clear_column);
    SMEW_JSON_EACH (field, smew_json_get(table, "schema")) {
        Column column = read_column(field, rows, columns->len);
        if (window == 0)
            column.width = MIN(column.width, WIDEST_PADDING);
        g_array_append_val(columns, column);
    }

    Layout layout = {g_string_new(NULL), columns, columns->len, window, styled};
    gboolean too_wide = window > 0 && total_width(&layout, G_MAXINT) > window;
    if (too_wide && smew_json_length(rows) == 1) {
        draw_record(&layout, smew_json_at(rows, 0));
    } else {
        if (too_wide)
            fit(&layout);
        draw_grid(&layout, smew_json_length(rows));
    }
    draw_footer(&layout, table, smew_json_length(rows));
    return layout.out;
}
