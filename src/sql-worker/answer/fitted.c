#include "sql-worker/answer/fitted.h"

#include "base/notes.h"
#include "base/text.h"

/* A cell keeps USEFUL_CELL bytes at the cost of rows, and SMALLEST_CELL at the cost of columns. */
enum { USEFUL_CELL = 256, SMALLEST_CELL = 64, LONGEST_LABEL = 200, FRAME_BYTES = 160 };

struct SmewFitted {
    SmewRows *rows;
    size_t budget, used, cell_cap, width, row_count;
    GPtrArray *heads, *cells; /* of JSON text */
    size_t first_cut;         /* the first cell that was cut */
    gboolean cut_labels;
};

static void append_label(SmewFitted *fitted, GString *out, const char *label)
{
    gboolean cut = strlen(label) > MAX(LONGEST_LABEL, fitted->budget / 16);
    g_autofree char *kept = cut ? smew_text_shorten(label, LONGEST_LABEL) : g_strdup(label);
    smew_json_append_string(out, kept, strlen(kept));
    fitted->cut_labels |= cut;
}

SmewFitted *smew_fitted_new(SmewRows *rows, size_t bytes)
{
    SmewFitted *fitted = g_new(SmewFitted, 1);
    *fitted = (SmewFitted){.rows = rows,
                           .budget = bytes ? bytes : G_MAXSIZE,
                           .used = FRAME_BYTES,
                           .first_cut = G_MAXSIZE,
                           .width = smew_rows_width(rows),
                           .heads = g_ptr_array_new_with_free_func(g_free),
                           .cells = g_ptr_array_new_with_free_func(g_free)};
    fitted->cell_cap = fitted->budget;
    for (size_t i = 0; i < fitted->width; i++) {
        GString *head = g_string_new("{\"name\":");
        append_label(fitted, head, smew_rows_name(rows, i));
        append_label(fitted, g_string_append(head, ",\"type\":"), smew_rows_type(rows, i));
        fitted->used += g_string_append_c(head, '}')->len + 1;
        g_ptr_array_add(fitted->heads, g_string_free(head, FALSE));
    }
    return fitted;
}

void smew_fitted_free(SmewFitted *fitted)
{
    g_ptr_array_unref(fitted->heads);
    g_ptr_array_unref(fitted->cells);
    g_free(fitted);
}

/* The start of a longer JSON value, as a string of at most `cap` bytes. */
static char *cut_value(const char *json, size_t cap)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    if (*json != '"') {
        g_autofree char *start = smew_text_shorten(json, cap);
        smew_json_append_string(quoted, start, strlen(start));
        json = quoted->str;
    }
    const char *end = json + 1, *limit = json + cap - strlen("…\"");
    for (const char *next = end; next <= limit && *end != '"';) {
        end = next;
        next = *end != '\\' ? g_utf8_next_char(end) : end + (end[1] == 'u' ? 6 : 2);
    }
    return g_strdup_printf("%.*s…\"", (int)(end - json), json);
}

static void apply_cap(SmewFitted *fitted, size_t first_cell)
{
    for (size_t i = first_cell; i < fitted->cells->len; i++) {
        size_t length = strlen(fitted->cells->pdata[i]);
        if (length <= fitted->cell_cap)
            continue;
        g_autofree char *whole = fitted->cells->pdata[i];
        fitted->cells->pdata[i] = cut_value(whole, fitted->cell_cap);
        fitted->used -= length - strlen(fitted->cells->pdata[i]);
        fitted->first_cut = MIN(fitted->first_cut, i);
    }
}

static gboolean shrink_cells(SmewFitted *fitted, size_t floor)
{
    while (fitted->used > fitted->budget && fitted->cell_cap > floor) {
        fitted->cell_cap = MAX(floor, fitted->cell_cap - fitted->cell_cap / 8);
        apply_cap(fitted, 0);
    }
    return fitted->used <= fitted->budget;
}

static void drop_last(SmewFitted *fitted, GPtrArray *list)
{
    fitted->used -= strlen(list->pdata[list->len - 1]) + 1;
    g_ptr_array_remove_index(list, list->len - 1);
}

/* While there is at most one row. Leaves room for a few more. */
static void drop_columns(SmewFitted *fitted)
{
    for (; fitted->width > 1 && fitted->used > fitted->budget * 2 / 3; fitted->width--) {
        drop_last(fitted, fitted->heads);
        if (fitted->cells->len > 0)
            drop_last(fitted, fitted->cells);
    }
}

gboolean smew_fitted_add(SmewFitted *fitted)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (size_t column = 0; column < fitted->width; column++) {
        smew_rows_json(fitted->rows, column, g_string_truncate(value, 0));
        g_ptr_array_add(fitted->cells, g_strndup(value->str, value->len));
        fitted->used += value->len + 1;
        apply_cap(fitted, fitted->cells->len - 1);
    }
    fitted->used += strlen("[]");
    if (!shrink_cells(fitted, fitted->row_count > 0 ? USEFUL_CELL : SMALLEST_CELL) &&
        fitted->row_count == 0)
        drop_columns(fitted);
    if (fitted->used > fitted->budget) {
        g_ptr_array_set_size(fitted->cells, (int)(fitted->row_count * fitted->width));
        return FALSE;
    }
    fitted->row_count++;
    return TRUE;
}

static void append_list(GString *out, gpointer const *items, size_t count)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++)
        g_string_append(i ? g_string_append_c(out, ',') : out, items[i]);
    g_string_append_c(out, ']');
}

/* Gives whether anything but rows was cut. */
static gboolean note_cuts(const SmewFitted *fitted, json_object *notes)
{
    gboolean cut_cells = fitted->first_cut < fitted->cells->len || fitted->cut_labels;
    if (cut_cells)
        smew_notes_add(notes, "cells_cut",
                       "Long values were cut, and end in …. Select fewer rows, or use substr().");
    if (fitted->width < smew_rows_width(fitted->rows))
        smew_notes_add(notes, "columns_cut",
                       "Only the first %zu of %zu columns fit. Select the ones that you need.",
                       fitted->width, smew_rows_width(fitted->rows));
    return cut_cells || fitted->width < smew_rows_width(fitted->rows);
}

GString *smew_fitted_print(SmewFitted *fitted, gboolean truncated, gint64 total, json_object *notes)
{
    if (fitted->row_count == 0 && fitted->used > fitted->budget)
        drop_columns(fitted);
    GString *out = g_string_new("{\"schema\":");
    append_list(out, fitted->heads->pdata, fitted->width);
    g_string_append(out, ",\"rows\":[");
    for (size_t row = 0; row < fitted->row_count; row++)
        append_list(row ? g_string_append_c(out, ',') : out,
                    fitted->cells->pdata + row * fitted->width, fitted->width);
    g_string_append_printf(out, "],\"row_count\":%zu,\"truncated\":%s,\"total_rows_available\":",
                           fitted->row_count, truncated ? "true" : "false");
    if (total < 0)
        g_string_append(out, "null");
    else
        g_string_append_printf(out, "%ld", total);
    g_string_append_printf(out, ",\"cell_truncated\":%s}",
                           note_cuts(fitted, notes) ? "true" : "false");
    return out;
}
