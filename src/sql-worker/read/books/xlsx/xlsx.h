/* xlsx.h: Office Open XML workbooks (ECMA-376), transitional and strict. */
#pragma once
#include "sql-worker/read/books/numbers.h"
#include "sql-worker/read/books/strings.h"
#include "sql-worker/read/books/xml.h"

typedef struct {
    char *strings_part, *styles_part; /* NULL if the workbook has none */
    SmewStrings *strings;             /* NULL until a sheet is read in full */
    SmewStyles *styles;               /* empty until then */
    GArray *text_styles;              /* of SmewTextStyle, by a cell's style */
} SmewXlsx;

void smew_xlsx_read_sheet(SmewBook *book, const SmewSheet *sheet, SmewCells *cells);

/* Reads a range such as B7:D9. */
SmewDeclaredTable smew_xlsx_range(SmewXmlBytes text);

/* Consumes an <si> or <is>, and appends its text. */
void smew_xlsx_read_string(SmewXml *xml, GString *out);

/* Turns each _xHHHH_ at or after `start` into its character. */
void smew_xlsx_unescape(GString *text, size_t start);
