/* document.h: a workbook that is one XML document, with named styles and then every sheet. */
#pragma once
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/books/xml.h"

/* Only the styles that say something of a text are kept. */
typedef GHashTable SmewNamedStyles;

/* `name` may be NULL. */
void smew_named_styles_set(SmewNamedStyles *styles, const char *name, SmewTextStyle style);
/* `styles` may be NULL. */
SmewTextStyle smew_named_styles_get(const SmewNamedStyles *styles, SmewXmlBytes name);

/* Where the last reading stopped, so that sheets read in their order cost one pass in all. */
typedef struct {
    SmewXml *xml;
    SmewNamedStyles *styles;
    size_t sheets_passed;
} SmewSheetCursor;

/* The book's state, at some place before `sheet`. `part` is as for smew_xml_open(). */
SmewSheetCursor *smew_sheet_cursor_before(SmewBook *book, const char *part, const SmewSheet *sheet);
void smew_sheet_cursor_free(gpointer data);
