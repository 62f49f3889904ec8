#include "sql-worker/read/books/strings.h"

#include "sandbox/job.h"

enum { MAX_MB = 3072 };

SmewStrings *smew_strings_new(void)
{
    SmewStrings *strings = g_new(SmewStrings, 1);
    *strings = (SmewStrings){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(guint32))};
    return strings;
}

void smew_strings_free(SmewStrings *strings)
{
    if (strings == NULL)
        return;
    g_string_free(strings->texts, TRUE);
    g_array_unref(strings->ends);
    g_free(strings);
}

void smew_strings_end(SmewStrings *strings, SmewBook *book)
{
    guint32 end = strings->texts->len;
    g_array_append_val(strings->ends, end);
    size_t megabytes = MIN(smew_granted()->memory_mb / 2, MAX_MB);
    if (strings->texts->len + strings->ends->len * sizeof end > megabytes << 20)
        smew_book_too_large(book, "its strings take more than %zu MB, which is half of memory_mb",
                            megabytes);
}

void smew_strings_put(const SmewStrings *strings, gint64 index, SmewCells *cells, gint64 row,
                      gint64 column)
{
    if (strings == NULL) {
        smew_cells_put(cells, row, column, smew_cell_of_text(SMEW_CELL_TEXT, "?", 1));
    } else if (index < 0 || index >= strings->ends->len) {
        smew_cells_damaged(cells, row, column, "names a string that the workbook lacks");
    } else {
        const guint32 *ends = (const guint32 *)strings->ends->data;
        guint32 start = index > 0 ? ends[index - 1] : 0;
        smew_cells_put(
            cells, row, column,
            smew_cell_of_text(SMEW_CELL_TEXT, strings->texts->str + start, ends[index] - start));
    }
}
