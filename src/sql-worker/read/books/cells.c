#include "sql-worker/read/books/cells.h"

#include "sql-worker/read/utf8.h"

SmewCells *smew_cells_new(SmewBook *book, const char *sheet, SmewGrid *grid)
{
    SmewCells *cells = g_new(SmewCells, 1);
    *cells = (SmewCells){.book = book,
                         .sheet = sheet,
                         .grid = grid,
                         .pending = g_new(SmewCell, SMEW_GRID_MAX_COLUMNS),
                         .texts = g_string_new(NULL)};
    return cells;
}

void smew_cells_free(SmewCells *cells)
{
    if (cells == NULL)
        return;
    g_free(cells->pending);
    g_string_free(cells->texts, TRUE);
    g_free(cells);
}

void smew_cells_damaged(SmewCells *cells, gint64 row, gint64 column, const char *problem)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (; column > 0; column = (column - 1) / 26)
        g_string_prepend_c(letters, (char)('A' + (column - 1) % 26));
    smew_book_damaged(cells->book, "cell %s%" G_GINT64_FORMAT " of sheet \"%s\" %s", letters->str,
                      row, cells->sheet, problem);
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
    for (gint64 i = 0; cells->grid && i < times && cells->book->fault == NULL; i++)
        smew_grid_row(cells->grid, row + i, cells->pending, cells->width, &cells->book->fault);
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

void smew_cells_count_formula(SmewCells *cells, const SmewCell *result)
{
    cells->formulas++;
    cells->formulas_unsaved += result == NULL;
    cells->formulas_blank += result && (result->kind == SMEW_CELL_EMPTY ||
                                        (result->kind == SMEW_CELL_INTEGER && result->whole == 0));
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
