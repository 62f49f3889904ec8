/* cells.h: gathers a sheet's cells into rows for the grid, and holds them to the limits. Rows and
 * columns count from 1. Rows must not go back, but the cells of one may come in any order.
 * Failures go to the book's fault. */
#pragma once
#include "sql-worker/read/books/book.h"
#include "sql-worker/read/grid.h"

/* Empty cells to the left of a row's last value count. */
#define SMEW_CELLS_MAX 500000000

struct SmewCells {
    gboolean probing;   /* the reader may stop at the first value */
    gboolean surveying; /* or once the grid has enough to find the sheet's tables */
    int outline_level;  /* of the row that is being read, which the reader sets */
    gint64 row;         /* the last that holds a value, or 0 */

    /* What the reader met, for the notes. */
    gint64 hidden_rows, padded_numbers;
    gint64 formulas_unsaved;
    guint8 *formula_columns;  /* what each column's formulas have shown; NULL before the first */
    gboolean must_read_again; /* some results of 0 were true ones after all */

    SmewBook *book;
    const char *sheet;
    SmewGrid *grid;
    SmewCell *pending; /* the cells of `row`; a text is its offset in `texts`, in `whole` */
    size_t width;
    int indent; /* of the first text in `row`; -1 before it */
    GString *texts;
    gint64 cell_total, text_total;
};

/* Borrows all three. With no `grid`, the cells are checked and dropped. */
SmewCells *smew_cells_new(SmewBook *book, const char *sheet, SmewGrid *grid);
void smew_cells_free(SmewCells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewCells, smew_cells_free)

/* Copies a cell. An empty one, or an empty text, is passed over. */
void smew_cells_put(SmewCells *cells, gint64 row, gint64 column, SmewCell cell);

/* Ends `row`, which stands for that many equal rows. Nothing happens if it holds no value. */
void smew_cells_end_row(SmewCells *cells, gint64 row, gint64 times, gboolean hidden);

/* What a cell's style says of the text in it. */
typedef struct {
    guint8 indent;
    guint8 is_text; /* digits in it are no number */
} SmewTextStyle;

/* Gives the style of the cell that was just put. */
void smew_cells_style(SmewCells *cells, gint64 row, gint64 column, SmewTextStyle style);

/* Takes a formula's saved result, which is EMPTY if the file holds none, and gives what to put. */
SmewCell smew_cells_formula(SmewCells *cells, gint64 column, SmewCell result);

/* Starts again from the first row, knowing which columns' formulas were calculated. */
void smew_cells_restart(SmewCells *cells);

void smew_cells_merge(SmewCells *cells, gint64 first_row, gint64 last_row, gint64 first_column,
                      gint64 last_column);

/* Copies a table that the sheet declares. */
void smew_cells_declare_table(SmewCells *cells, const SmewDeclaredTable *table);

/* Sets the fault for one cell, as "its cell B7 of sheet X `problem`". */
void smew_cells_damaged(SmewCells *cells, gint64 row, gint64 column, const char *problem);

static inline gboolean smew_cells_done(const SmewCells *cells)
{
    return cells->book->fault != NULL || (cells->probing && cells->row > 0) ||
           (cells->surveying &&
            cells->cell_total > SMEW_GRID_SURVEYED_CELLS + 2 * SMEW_GRID_MAX_COLUMNS);
}

static inline SmewCell smew_cell_of_text(SmewCellKind kind, const char *text, size_t length)
{
    return (SmewCell){kind, length, .text = text};
}
