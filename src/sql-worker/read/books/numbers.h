/* numbers.h: what a spreadsheet's number stands for. A date is a count of days, and only its
 * format tells it from any other number. */
#pragma once
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/values/units.h"

typedef enum {
    SMEW_SHOWN_NUMBER,
    SMEW_SHOWN_DATE,
    SMEW_SHOWN_DATE_TIME,
    SMEW_SHOWN_TIME,
    SMEW_SHOWN_ELAPSED, /* [h]:mm */
    SMEW_SHOWN_PADDED,  /* 00000 or 000-00-0000, as for postal codes and other ids */
    SMEW_SHOWN_TEXT,    /* @ */
} SmewShownKind;

typedef struct {
    guint8 kind;    /* a SmewShownKind */
    guint8 digits;  /* of PADDED */
    guint32 dashes; /* of PADDED: bit N is a dash before the last N digits */
    SmewUnit unit;  /* of NUMBER */
} SmewShown;

/* How a format code such as `dd/mm/yyyy` or `#,##0 "days"` shows a number. */
SmewShown smew_shown_by_code(const char *code);

/* The formats of a workbook, and which of them each cell style has. */
typedef struct SmewStyles SmewStyles;
SmewStyles *smew_styles_new(void);
void smew_styles_free(SmewStyles *styles);
void smew_styles_add_format(SmewStyles *styles, guint id, const char *code);
void smew_styles_add_style(SmewStyles *styles, guint format_id);

/* A format that the workbook does not spell out is one of Excel's own. */
SmewShown smew_styles_format(const SmewStyles *styles, guint id);
/* Call it only once everything was added. */
SmewShown smew_styles_shown(SmewStyles *styles, gint64 style);

/* An INTEGER if `number` is whole, and a NUMBER if not. */
SmewCell smew_cell_of_number(double number);

/* The number that `text` spells, as XML does. Anything else, and a whole number too long for an
 * INTEGER, is TEXT that borrows it. `text` must be followed by a byte that is no part of a number.
 */
SmewCell smew_cell_of_digits(const char *text, size_t length);

/* A TIME if it lies within a day, and a DURATION if not. */
SmewCell smew_cell_of_clock(gint64 micros);

/* Puts `cell`, as a date, a time or a padded code if it is a number that is shown as one. */
void smew_cells_put_shown(SmewCells *cells, gint64 row, gint64 column, SmewCell cell,
                          SmewShown shown);
