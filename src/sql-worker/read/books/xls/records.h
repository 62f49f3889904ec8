/* records.h: the records of a binary workbook (BIFF 2 to 8; MS-XLS describes the last). Each is a
 * type, a length and that many bytes, and a long one goes on in CONTINUE records. */
#pragma once
#include "sql-worker/read/books/numbers.h"
#include "sql-worker/read/books/strings.h"
#include "sql-worker/read/books/xls/compound.h"

enum { SMEW_BIFF_EOF = 0x0A, SMEW_BIFF_CONTINUE = 0x3C };

typedef struct {
    GBytes *stream;
    int version;    /* 2, 3, 4, 5 or 8 */
    guint codepage; /* of text before version 8 */
    SmewStrings *strings;
    SmewStyles *styles;
    GArray *text_styles; /* of SmewTextStyle, by a cell's style */
} SmewXls;

/* A position in the stream. Reading past the end of a record sets the book's fault and gives 0. */
typedef struct {
    SmewBook *book;
    SmewXls *xls;
    guint type;
    size_t offset;          /* of the current record */
    const guint8 *at, *end; /* what is left of it */
} SmewRecords;

/* Whether these 8 bytes start a stream with no compound file around it. */
gboolean smew_records_start(const guint8 *head);
gboolean smew_records_is_bof(guint type);

/* Stands before the record at `offset`. */
SmewRecords smew_records_at(SmewBook *book, size_t offset);

/* FALSE, with the book's fault, at the end of the stream: it should have had an EOF record. */
gboolean smew_records_next(SmewRecords *records);

/* Whether the record, or one that continues it, has more bytes. */
gboolean smew_records_more(SmewRecords *records);

/* An unsigned number of 1, 2 or 4 bytes. */
guint32 smew_records_take(SmewRecords *records, size_t bytes);
void smew_records_skip(SmewRecords *records, size_t bytes);

/* Appends, as UTF-8, a string whose length is given in `length_bytes` bytes. */
void smew_records_string(SmewRecords *records, size_t length_bytes, GString *out);

void smew_xls_read_sheet(SmewBook *book, const SmewSheet *sheet, SmewCells *cells);
