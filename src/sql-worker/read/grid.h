/* grid.h: the one pass from rows of cells to a typed table. A reader pushes what its file holds;
 * the grid finds the header and the body, types each column from all its values, applies the
 * reading keys and the limits, writes the notes, and creates the table. */
#pragma once
#include "sql-worker/read/reader.h"

typedef enum {
    SMEW_CELL_EMPTY,
    SMEW_CELL_TEXT,      /* `text`: UTF-8, which may spell a number or a date */
    SMEW_CELL_ERROR,     /* `text`: as #DIV/0! */
    SMEW_CELL_BLOB,      /* `text`: any bytes */
    SMEW_CELL_INTEGER,   /* `whole` */
    SMEW_CELL_NUMBER,    /* `real` */
    SMEW_CELL_BOOL,      /* `whole`: 0 or 1 */
    SMEW_CELL_DATE,      /* `whole`: microseconds since 1970, at midnight */
    SMEW_CELL_TIMESTAMP, /* `whole`: microseconds since 1970 */
    SMEW_CELL_TIME,      /* `whole`: microseconds since midnight */
    SMEW_CELL_DURATION,  /* `whole`: microseconds */
} SmewCellKind;

typedef struct {
    SmewCellKind kind;
    guint32 length; /* of `text`, which needs no terminator; of a number, the unit that its format
                       shows (values/units.h), or 0 */
    union {
        const char *text;
        gint64 whole;
        double real;
    };
} SmewCell;

typedef enum {
    SMEW_GRID_LOOSE,   /* as a person laid it out: titles, totals and gaps are possible */
    SMEW_GRID_RECORDS, /* the first row is the header, and every other is a record */
} SmewGridLayout;

#define SMEW_GRID_MAX_COLUMNS 16384

/* The tables of a file or sheet are looked for in this many of its first cells. */
#define SMEW_GRID_SURVEYED_CELLS 250000

typedef struct SmewGrid SmewGrid;

/* `load` is borrowed until the grid is freed. */
SmewGrid *smew_grid_new(SmewLoad *load, SmewGridLayout layout, GError **error);
void smew_grid_free(SmewGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewGrid, smew_grid_free)

/* Starts the rows of one of the input's files. `sheet` may be NULL. If the part that
 * is wanted is "SHEET/TITLE", the rows of that further table are the ones that count. */
void smew_grid_begin(SmewGrid *grid, const SmewInputFile *file, const char *sheet);

/* Copies one row. `row` is its number as the user sees it, from 1, and rises; empty rows may be
 * skipped. cells[0] is the first column. */
gboolean smew_grid_row(SmewGrid *grid, gint64 row, const SmewCell *cells, size_t count,
                       GError **error);

/* Cells of the current file that are merged into one; rows and columns from 1, ends included. */
void smew_grid_span(SmewGrid *grid, gint64 first_row, gint64 last_row, size_t first_column,
                    size_t last_column);

/* A table that the current file declares. Rows and columns from 1, ends included. */
typedef struct {
    gint64 first_row, last_row;
    size_t first_column, last_column;
    const char *name; /* or NULL */
    int header_rows;  /* at its top; -1 if the file does not say */
    int total_rows;   /* at its foot */
} SmewDeclaredTable;

/* Copies `table`. It may come before or after its rows. */
void smew_grid_declare_table(SmewGrid *grid, const SmewDeclaredTable *table);

/* How deep a row of the current file is indented or grouped. Rows must rise. */
void smew_grid_nest(SmewGrid *grid, gint64 row, int depth);

/* Some row of the current file is hidden or filtered out. */
void smew_grid_hide(SmewGrid *grid);

/* A database's declared type, for a column (from 0) that turns out to hold no value. */
void smew_grid_declare(SmewGrid *grid, size_t column, SmewCellKind kind);

/* Forgets all that the current file has given. */
void smew_grid_restart(SmewGrid *grid);

/* In place of smew_grid_finish(): what a reader's `inspect` gives for the one sheet. Owned. */
json_object *smew_grid_inspect(SmewGrid *grid, GError **error);

/* Creates load->target, and fills load->facts. */
gboolean smew_grid_finish(SmewGrid *grid, GError **error);
