#include "sql-worker/read/books/document.h"

enum { MAX_STYLES = 1 << 16, LONGEST_NAME = 63 };

void smew_named_styles_set(SmewNamedStyles *styles, const char *name, SmewTextStyle style)
{
    if (name != NULL && (style.indent > 0 || style.is_text) && strlen(name) <= LONGEST_NAME &&
        g_hash_table_size(styles) < MAX_STYLES)
        g_hash_table_insert(styles, g_strdup(name), g_memdup2(&style, sizeof style));
}

SmewTextStyle smew_named_styles_get(const SmewNamedStyles *styles, SmewXmlBytes name)
{
    GHashTable *table = (GHashTable *)styles;
    if (table == NULL || g_hash_table_size(table) == 0 || name.length - 1 >= LONGEST_NAME)
        return (SmewTextStyle){0};
    char key[LONGEST_NAME + 1];
    *(char *)mempcpy(key, name.at, name.length) = '\0';
    const SmewTextStyle *style = g_hash_table_lookup(table, key);
    return style ? *style : (SmewTextStyle){0};
}

void smew_sheet_cursor_free(gpointer data)
{
    SmewSheetCursor *cursor = data;
    smew_xml_free(cursor->xml);
    g_hash_table_unref(cursor->styles);
    g_free(cursor);
}

SmewSheetCursor *smew_sheet_cursor_before(SmewBook *book, const char *part, const SmewSheet *sheet)
{
    SmewSheetCursor *cursor = book->state;
    if (cursor != NULL && cursor->sheets_passed < sheet->position)
        return cursor;
    g_clear_pointer(&book->state, smew_sheet_cursor_free);
    cursor = book->state = g_new(SmewSheetCursor, 1);
    *cursor = (SmewSheetCursor){smew_xml_open(book, part),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), 0};
    cursor->xml->reports_progress = TRUE;
    return cursor;
}
