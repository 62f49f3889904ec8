#include "sql-worker/read/grid/quote.h"

#include "base/text.h"

enum { QUOTED_BYTES = 60, TEXT_BYTES = 600 };

char *smew_rows_phrase(gint64 first, gint64 last)
{
    return first == last
               ? g_strdup_printf("row %" G_GINT64_FORMAT, first)
               : g_strdup_printf("rows %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, first, last);
}

char *smew_column_letters(size_t column)
{
    GString *letters = g_string_new(NULL);
    for (column++; column > 0; column = (column - 1) / 26)
        g_string_prepend_c(letters, (char)('A' + (column - 1) % 26));
    return g_string_free(letters, FALSE);
}

guint32 smew_cell_cut(const SmewCell *cell, guint32 bytes)
{
    if (cell->length <= bytes)
        return cell->length;
    while (bytes > 0 && (cell->text[bytes] & 0xC0) == 0x80)
        bytes--;
    return bytes;
}

char *smew_row_text(const SmewCell *cells, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count && text->len <= TEXT_BYTES; i++) {
        SmewSpare spare;
        SmewSpan words = smew_span_trim(smew_cell_print(&cells[i], &spare));
        if (words.at == words.end)
            continue;
        SmewCell cell = {SMEW_CELL_TEXT, words.end - words.at, .text = words.at};
        if (text->len > 0)
            g_string_append(text, text->str[text->len - 1] == ':' ? " " : ", ");
        g_string_append_len(text, words.at, smew_cell_cut(&cell, TEXT_BYTES));
    }
    return g_strdelimit(g_string_free(text, FALSE), "\r\n\t", ' ');
}

char *smew_text_quote(const char *text)
{
    g_autofree char *cut = smew_text_shorten(text, QUOTED_BYTES);
    return g_strdup_printf("\"%s\"", cut);
}

char *smew_row_quote(const SmewCell *cells, size_t count)
{
    g_autofree char *text = smew_row_text(cells, count);
    return smew_text_quote(text);
}
