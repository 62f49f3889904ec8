#include "sql-worker/read/books/cells.h"

#include "sql-worker/read/grid/quote.h"
#include "sql-worker/read/utf8.h"

enum { SAW_NOTHING, SAW_ZEROS, SAW_RESULTS };

SmewCells *smew_cells_new(SmewBook *book, const char *sheet, SmewGrid *grid)
{
    SmewCells *cells = g_new(SmewCells, 1);
    *cells = (SmewCells){.book = book,
                         .sheet = sheet,
                         .grid = grid,
                         .indent = -1,
                         .pending = g_new(SmewCell, SMEW_GRID_MAX_COLUMNS),
                         .texts = g_string_new(NULL)};
    return cells;
}

void smew_cells_free(SmewCells *cells)
{
    if (cells == NULL)
        return;
    g_free(cells->pending);
    g_free(cells->formula_columns);
    g_string_free(cells->texts, TRUE);
    g_free(cells);
}

void smew_cells_damaged(SmewCells *cells, gint64 row, gint64 column, const char *problem)
{
    g_autofree char *letters = smew_column_letters(column - 1);
    smew_book_damaged(cells->book, "cell %s%" G_GINT64_FORMAT " of sheet \"%s\" %s", letters, row,
                      cells->sheet, problem);
}

static gboolean has_text(const SmewCell *cell)
{
    return cell->kind == SMEW_CELL_TEXT || cell->kind == SMEW_CELL_ERROR;
}

static gboolean fits(SmewCells *cells, gint64 times)
{
    if (times > (SMEW_CELLS_MAX - cells->cell_total) / (gint64)cells->width)
        return smew_book_too_large(cells->book, "sheet \"%s\" has more than %d million cells",
                                   cells->sheet, SMEW_CELLS_MAX / 1000000);
    cells->cell_total += times * (gint64)cells->width;
    cells->text_total += times * (gint64)cells->texts->len;
    if (cells->text_total > SMEW_BOOK_MAX_BYTES)
        return smew_book_too_large(cells->book, "sheet \"%s\" holds more than %d GB of text",
                                   cells->sheet, (int)(SMEW_BOOK_MAX_BYTES >> 30));
    return TRUE;
}

void smew_cells_end_row(SmewCells *cells, gint64 row, gint64 times, gboolean hidden)
{
    if (cells->width == 0 || row != cells->row || !fits(cells, times))
        return;
    for (SmewCell *cell = cells->pending; cell < cells->pending + cells->width; cell++)
        if (has_text(cell))
            cell->text = cells->texts->str + cell->whole;
    for (gint64 i = 0; cells->grid && i < times && cells->book->fault == NULL; i++) {
        smew_grid_row(cells->grid, row + i, cells->pending, cells->width, &cells->book->fault);
        smew_grid_nest(cells->grid, row + i, cells->outline_level + MAX(cells->indent, 0));
    }
    if (hidden && cells->grid != NULL)
        smew_grid_hide(cells->grid);
    cells->indent = -1;
    cells->hidden_rows += hidden ? times : 0;
    cells->row += times - 1;
    cells->width = 0;
    g_string_truncate(cells->texts, 0);
}

static gboolean move_to(SmewCells *cells, gint64 row, gint64 column)
{
    if (row < MAX(cells->row, 1) || (row == cells->row && cells->width == 0) || column < 1) {
        smew_cells_damaged(cells, row, column, "is out of order");
        return FALSE;
    }
    if (column > SMEW_GRID_MAX_COLUMNS)
        return smew_book_too_large(cells->book, "sheet \"%s\" has more than %d columns",
                                   cells->sheet, SMEW_GRID_MAX_COLUMNS);
    if (row > G_MAXINT32)
        return smew_book_too_large(cells->book, "sheet \"%s\" has more than %d rows", cells->sheet,
                                   G_MAXINT32);
    if (row > cells->row)
        smew_cells_end_row(cells, cells->row, 1, FALSE);
    cells->row = row;
    while (cells->width < (size_t)column)
        cells->pending[cells->width++] = (SmewCell){.kind = SMEW_CELL_EMPTY};
    return cells->book->fault == NULL;
}

static gboolean keep_text(SmewCells *cells, gint64 column, SmewCell *cell)
{
    enum { MAX_ROW_BYTES = 128 << 20 };
    if (!smew_is_utf8(cell->text, cell->length)) {
        smew_cells_damaged(cells, cells->row, column, "is not UTF-8 text");
        return FALSE;
    }
    gint64 offset = (gint64)cells->texts->len;
    if (offset + cell->length > MAX_ROW_BYTES)
        return smew_book_too_large(cells->book, "a row of sheet \"%s\" holds more than %d MB",
                                   cells->sheet, MAX_ROW_BYTES >> 20);
    g_string_append_len(cells->texts, cell->text, cell->length);
    cell->whole = offset;
    return TRUE;
}

void smew_cells_put(SmewCells *cells, gint64 row, gint64 column, SmewCell cell)
{
    if (cell.kind == SMEW_CELL_EMPTY || (has_text(&cell) && cell.length == 0))
        return;
    if (move_to(cells, row, column) && (!has_text(&cell) || keep_text(cells, column, &cell)))
        cells->pending[column - 1] = cell;
}

void smew_cells_style(SmewCells *cells, gint64 row, gint64 column, SmewTextStyle style)
{
    if (row != cells->row || column < 1 || (size_t)column > cells->width || cells->grid == NULL ||
        cells->pending[column - 1].kind != SMEW_CELL_TEXT)
        return;
    cells->indent = cells->indent < 0 ? style.indent : cells->indent;
    /* A header in that style says nothing about the cells under it. */
    const SmewCell *cell = &cells->pending[column - 1];
    const char *text = cells->texts->str + cell->whole;
    if (style.is_text && (smew_is_digit(text[0]) || (cell->length > 1 && smew_is_digit(text[1]) &&
                                                     !g_ascii_isalpha(text[0]))))
        smew_grid_declare(cells->grid, column - 1, SMEW_CELL_TEXT);
}

/* A library that cannot calculate stores 0, and asks the next program to do it. So such a zero is
 * no result, unless a formula in its column has another. */
SmewCell smew_cells_formula(SmewCells *cells, gint64 column, SmewCell result)
{
    cells->formulas_unsaved += result.kind == SMEW_CELL_EMPTY;
    if (!cells->book->asks_to_recalculate || result.kind == SMEW_CELL_EMPTY || cells->probing)
        return result;
    if (cells->formula_columns == NULL)
        cells->formula_columns = g_malloc0(SMEW_GRID_MAX_COLUMNS + 1);
    guint8 *saw = &cells->formula_columns[cells->book->may_be_calculated
                                              ? 0
                                              : CLAMP(column, 0, SMEW_GRID_MAX_COLUMNS)];
    gboolean is_zero = result.kind == SMEW_CELL_INTEGER
                           ? result.whole == 0
                           : result.kind == SMEW_CELL_TEXT && result.length == 0;
    if (*saw == SAW_RESULTS || !is_zero) {
        cells->must_read_again |= *saw == SAW_ZEROS;
        *saw = SAW_RESULTS;
        return result;
    }
    *saw = SAW_ZEROS;
    cells->formulas_unsaved++;
    return (SmewCell){.kind = SMEW_CELL_EMPTY};
}

void smew_cells_restart(SmewCells *cells)
{
    cells->row = cells->hidden_rows = cells->padded_numbers = cells->formulas_unsaved = 0;
    cells->cell_total = cells->text_total = 0;
    cells->must_read_again = FALSE;
    smew_grid_restart(cells->grid);
}

void smew_cells_merge(SmewCells *cells, gint64 first_row, gint64 last_row, gint64 first_column,
                      gint64 last_column)
{
    last_column = MIN(last_column, SMEW_GRID_MAX_COLUMNS);
    if (cells->grid != NULL && first_row >= 1 && first_row <= last_row && first_column >= 1 &&
        first_column <= last_column && (first_row < last_row || first_column < last_column))
        smew_grid_span(cells->grid, first_row, last_row, first_column, last_column);
}

void smew_cells_declare_table(SmewCells *cells, const SmewDeclaredTable *table)
{
    if (cells->grid != NULL)
        smew_grid_declare_table(cells->grid, table);
}
