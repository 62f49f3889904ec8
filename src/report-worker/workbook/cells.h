/* cells.h: one value into one cell. Text is never a formula, and a value that a sheet would change
 * is text too. */
#pragma once
#include "report-worker/workbook/book.h"

typedef struct {
    SmewSpooledKind kind;
    GString *text;
} SmewSpooled;

typedef struct {
    char *name;
    char *code; /* of its numbers or times; NULL for none */
    lxw_format *header, *format;
    lxw_format *fine_format; /* for a time with part of a second */
    gboolean has_times, has_long_number;
    size_t width;
} SmewSheetColumn;

/* The format code for a DuckDB type of date or time that a sheet has; or NULL. */
const char *smew_cell_time_code(const char *type);

lxw_error smew_cell_write(lxw_worksheet *sheet, lxw_row_t row, lxw_col_t place,
                          const SmewSpooled *value, SmewSheetColumn *column);

lxw_error smew_cell_write_text(lxw_worksheet *sheet, lxw_row_t row, lxw_col_t place,
                               const char *text, gssize length, lxw_format *format);
