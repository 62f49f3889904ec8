/* book.h: an open workbook of any format.
 *
 *   file -> archive.h -> xml.h -> xlsx/, ods.c --+
 *        -> xml.h -> xml2003.c ------------------+-> cells.h -> the grid
 *        -> xls/ (compound file, records) -------+
 *
 * The first failure is kept in `fault`, and every layer stops once there is one. So the steps of a
 * parser need no check of their own. */
#pragma once
#include "base/error.h"

/* The most that one part of an archive may unpack to, and the most text that a sheet may hold. */
#define SMEW_BOOK_MAX_BYTES (G_GINT64_CONSTANT(4) << 30)
#define SMEW_BOOK_MAX_SHEETS 10000

typedef struct SmewBook SmewBook;
typedef struct SmewCells SmewCells;
typedef struct SmewArchive SmewArchive;

typedef struct {
    char *name;
    gboolean hidden, empty;
    char *part;      /* where it is, in the terms of its format: a part of the archive… */
    size_t position; /* …or a count or an offset */
} SmewSheet;

typedef struct {
    /* Lists the sheets. It may set book->state. */
    void (*open)(SmewBook *book);
    void (*read)(SmewBook *book, const SmewSheet *sheet, SmewCells *cells);
    GDestroyNotify free_state;
} SmewBookFormat;

extern const SmewBookFormat smew_book_xlsx, smew_book_xls, smew_book_ods, smew_book_xml2003;

struct SmewBook {
    int fd;
    gint64 size;
    const char *label;
    const char *wanted;           /* the name of the one sheet that will be read, or NULL */
    const SmewBookFormat *format; /* NULL for a file that is really plain text */
    SmewArchive *archive;         /* NULL unless it is a zip file */
    gpointer state;
    GPtrArray *sheets; /* of SmewSheet, in the workbook's order */
    gboolean from_1904;
    gboolean asks_to_recalculate; /* its writer did not work out the formulas */
    gboolean may_be_calculated;   /* it asks only by saying nothing, as an .xls does */
    GError *fault;
};

/* Tells the format by the content, and lists the sheets. If one is named `wanted`, the list may
 * end there and call no sheet empty. The arguments are borrowed. */
SmewBook *smew_book_open(int fd, const char *label, const char *wanted, GError **error);
void smew_book_free(SmewBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewBook, smew_book_free)

/* Adds a sheet, and returns it, borrowed. */
SmewSheet *smew_book_add_sheet(SmewBook *book, const char *name);

/* Marks the sheets that hold no value. One that cannot be read does not count as empty, so that its
 * fault is reported to whoever reads it and the other sheets still work. */
void smew_book_find_empty(SmewBook *book);

/* The `smew_module` of a file in lib/smew, which stays loaded. */
const void *smew_book_module(SmewBook *book, const char *name);

/* Each sets the fault, unless there is one, and returns FALSE. The text is a clause, with no
 * capital and no full stop. */
gboolean smew_book_refuse(SmewBook *book, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean smew_book_damaged(SmewBook *book, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean smew_book_too_large(SmewBook *book, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean smew_book_protected(SmewBook *book);

/* Moves the fault, if there is one, to `error`. TRUE if there was none. */
gboolean smew_book_check(SmewBook *book, GError **error);
