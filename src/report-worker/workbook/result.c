/* result.c: a file of cells as a sheet, with a frozen header, filters, widths and formats. */
#include "base/kinds.h"
#include "base/text.h"
#include "report-worker/workbook/plot.h"
#include <errno.h>
#include <unistd.h>

enum {
    MIN_WIDTH = 9,
    MAX_WIDTH = 60,
    WIDTH_ROWS = 1000,
    FILTER_BUTTON = 3,
    MAX_CELL_BYTES = 1 << 20
};

typedef struct {
    SmewWorkbook *book;
    const SmewSheet *given;
    const SmewShown *shown;
    FILE *file;
    guint32 width;
    SmewSpooled *row;
    SmewSheetColumn *columns;
    SmewNumberFormat *formats; /* of the columns whose numbers have a code */
    lxw_worksheet *sheet;
    lxw_row_t rows;
} Result;

static void clear_result(Result *result)
{
    for (size_t i = 0; result->row != NULL && i < result->width; i++) {
        g_string_free(result->row[i].text, TRUE);
        g_free(result->columns[i].name);
        g_free(result->columns[i].code);
    }
    g_free(result->row);
    g_free(result->columns);
    g_free(result->formats);
    if (result->file != NULL)
        fclose(result->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, clear_result)

static gboolean read_row(const Result *result)
{
    for (SmewSpooled *cell = result->row; cell < result->row + result->width; cell++) {
        guint32 length = 0;
        cell->kind = getc_unlocked(result->file);
        if (fread_unlocked(&length, sizeof length, 1, result->file) != 1 ||
            length > MAX_CELL_BYTES ||
            fread_unlocked(g_string_set_size(cell->text, length)->str, 1, length, result->file) !=
                length)
            return FALSE;
    }
    return TRUE;
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (const char *end = text + strlen(text); text < end && width < MAX_WIDTH;
         text = g_utf8_next_char(text))
        width += g_unichar_iswide(g_utf8_get_char_validated(text, -1)) ? 2 : 1;
    return width;
}

/* In a report, a sheet shows numbers as the page does. */
static void choose_format(Result *result, size_t index, const char *type)
{
    SmewSheetColumn *column = &result->columns[index];
    const char *pattern = smew_json_text(result->given->formats, column->name);
    if ((column->code = g_strdup(smew_cell_time_code(type))) != NULL) {
        g_autofree char *fine = g_strconcat(column->code, ".000", NULL);
        column->has_times = TRUE;
        column->fine_format =
            smew_type_is(type, SMEW_IS_DAY) ? NULL : smew_workbook_format(result->book, fine);
    } else if (smew_type_is(type, SMEW_IS_NUMBER)) {
        gboolean is_shown = result->shown != NULL && index < result->shown->width;
        if (is_shown)
            result->formats[index] = result->shown->columns[index].format;
        if (is_shown ||
            (pattern && smew_number_format_parse(pattern, &result->formats[index], NULL)))
            column->code = smew_number_format_for_sheet(&result->formats[index]);
    }
    column->header =
        smew_type_is(type, SMEW_IS_NUMBER) ? result->book->number_header : result->book->header;
    column->format = smew_workbook_format(result->book, column->code);
}

static gboolean read_head(Result *result, GError **error)
{
    result->file = result->given->cells ? fopen(result->given->cells, "rbe") : NULL;
    if (result->file == NULL || fread(&result->width, sizeof result->width, 1, result->file) != 1 ||
        result->width == 0 || result->width > SMEW_SHEET_COLUMNS)
        return smew_workbook_fail(EIO, error);
    unlink(result->given->cells);
    result->row = g_new0(SmewSpooled, result->width);
    result->columns = g_new0(SmewSheetColumn, result->width);
    result->formats = g_new0(SmewNumberFormat, result->width);
    for (size_t i = 0; i < result->width; i++)
        result->row[i].text = g_string_new(NULL);
    gboolean is_whole = read_row(result);
    for (size_t i = 0; i < result->width; i++) {
        result->columns[i].name = g_utf8_make_valid(result->row[i].text->str, -1);
        result->columns[i].width = width_of(result->columns[i].name) + FILTER_BUTTON;
    }
    if (!is_whole || !read_row(result))
        return smew_workbook_fail(EIO, error);
    for (size_t i = 0; i < result->width; i++)
        choose_format(result, i, result->row[i].text->str);
    return TRUE;
}

static void measure(const Result *result, size_t index)
{
    SmewSheetColumn *column = &result->columns[index];
    const SmewSpooled *cell = &result->row[index];
    g_autoptr(GString) shown = g_string_new(NULL);
    if (cell->kind == SMEW_SPOOLED_NUMBER && column->code != NULL)
        smew_number_format_append(&result->formats[index], cell->text->str, shown);
    column->width = MAX(column->width, width_of(shown->len ? shown->str : cell->text->str));
}

static gboolean check_cell(const Result *result, size_t index, lxw_error fault, GError **error)
{
    return fault == LXW_NO_ERROR ||
           smew_fail(
               error, SMEW_ERROR_WRITE_REFUSED,
               "Nothing was written: row %u of column %.80s does not fit in a cell. %s Export "
               "it as CSV or Parquet.",
               result->rows, result->columns[index].name, lxw_strerror(fault));
}

static gboolean write_rows(Result *result, SmewPlotter *plotter, GError **error)
{
    for (size_t i = 0; i < result->width; i++)
        if (!check_cell(result, i,
                        smew_cell_write_text(result->sheet, 0, i, result->columns[i].name, -1,
                                             result->columns[i].header),
                        error))
            return FALSE;
    while (read_row(result)) {
        result->rows++;
        for (size_t i = 0; i < result->width; i++) {
            /* A number that is too wide for its column shows as ###, so later ones count too. */
            if (result->rows <= WIDTH_ROWS ||
                result->row[i].text->len * 3 / 2 > result->columns[i].width)
                measure(result, i);
            if (!check_cell(result, i,
                            smew_cell_write(result->sheet, result->rows, i, &result->row[i],
                                            &result->columns[i]),
                            error))
                return FALSE;
        }
        if (plotter != NULL)
            smew_plotter_add_row(plotter, result->row);
        if (ferror(result->sheet->optimize_tmpfile))
            return smew_workbook_fail(errno, error);
    }
    return feof(result->file) || smew_workbook_fail(EIO, error);
}

static void finish_columns(const Result *result)
{
    worksheet_freeze_panes(result->sheet, 1, 0);
    worksheet_autofilter(result->sheet, 0, 0, result->rows, result->width - 1);
    worksheet_repeat_rows(result->sheet, 0, 0);
    for (size_t i = 0; i < result->width; i++) {
        const SmewSheetColumn *column = &result->columns[i];
        worksheet_set_column(result->sheet, i, i, CLAMP(column->width + 2, MIN_WIDTH, MAX_WIDTH),
                             NULL);
        if (column->has_long_number)
            g_ptr_array_add(result->book->as_text, g_strdup(column->name));
    }
}

static void shade(const Result *result)
{
    size_t first = result->width, last = 0;
    g_autoptr(GString) ranges = g_string_new(NULL);
    for (size_t i = 0; result->rows > 0 && i < MIN(result->width, result->shown->width); i++) {
        char range[LXW_MAX_CELL_RANGE_LENGTH];
        if (!smew_shown_is_shaded(result->shown, i))
            continue;
        lxw_rowcol_to_range(range, 1, i, result->rows, i);
        g_string_append_printf(ranges, "%s%s", ranges->len ? " " : "", range);
        first = MIN(first, i);
        last = i;
    }
    if (ranges->len > 0)
        worksheet_conditional_format_range(
            result->sheet, 1, first, result->rows, last,
            &(lxw_conditional_format){.type = LXW_CONDITIONAL_2_COLOR_SCALE,
                                      .min_color = 0xFFFFFF,
                                      .max_color = 0x8CC0DC,
                                      .multi_range = ranges->str});
}

/* Beside the header, where they cannot be taken for rows. */
static void show_warnings(const Result *result)
{
    enum { AMBER = 0xE69F00, MAX_BYTES = 4000 };
    g_autoptr(GPtrArray) warnings = smew_shown_warnings(result->shown);
    if (warnings->len == 0)
        return;
    g_ptr_array_add(warnings, NULL);
    g_autofree char *all = g_strjoinv("\n\n", (char **)warnings->pdata);
    g_autofree char *text = smew_text_shorten(all, MAX_BYTES);
    worksheet_set_tab_color(result->sheet, AMBER);
    worksheet_write_comment_opt(result->sheet, 0, result->width - 1, text,
                                &(lxw_comment_options){.visible = LXW_COMMENT_DISPLAY_VISIBLE,
                                                       .width = 420,
                                                       .height = 120});
}

gboolean smew_workbook_add_result(SmewWorkbook *book, const SmewSheet *sheet,
                                  const SmewShown *shown, GError **error)
{
    g_auto(Result) result = {book, sheet, .shown = shown};
    if (!read_head(&result, error) ||
        !(result.sheet = smew_workbook_add_sheet(book, sheet->name, error)))
        return FALSE;
    if (shown != NULL) /* now, as the library takes nothing for a row that it has spooled */
        show_warnings(&result);
    g_autoptr(SmewPlotter) plotter = smew_plotter_new(&sheet->plot, result.columns, result.width);
    if (!write_rows(&result, plotter, error))
        return FALSE;
    finish_columns(&result);
    if (shown == NULL)
        return TRUE;
    shade(&result);
    worksheet_set_landscape(result.sheet);
    worksheet_fit_to_pages(result.sheet, 1, 0);
    lxw_col_t beside = MIN(result.width + 1, SMEW_SHEET_COLUMNS - 1);
    if (sheet->picture != NULL) /* it has two pixels for each of its own */
        worksheet_insert_image_opt(
            result.sheet, 1, beside, sheet->picture,
            &(lxw_image_options){.x_scale = 0.5,
                                 .y_scale = 0.5,
                                 .description = shown->block->name,
                                 .object_position = LXW_OBJECT_DONT_MOVE_DONT_SIZE});
    return plotter == NULL ||
           smew_plotter_draw(plotter, book, result.sheet, beside, shown->title, error);
}
