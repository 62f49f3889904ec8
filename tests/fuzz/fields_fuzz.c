/* Cutting text into blocks changes no row, and the counts of rows agree. */
#include "sql-worker/read/text/fields.h"

#include <string.h>

/* Appends the rows of the first whole ones, and gives their length. */
static size_t split(SmewDialect dialect, const uint8_t *data, size_t size, gboolean is_last,
                    GString *out)
{
    static SmewCell cells[SMEW_GRID_MAX_COLUMNS];
    g_autofree char *text = memcpy(g_malloc(size + SMEW_FIELDS_PADDING), data, size);
    SmewFields fields;
    smew_fields_start(&fields, dialect, text, size);
    SmewWholeRows whole = smew_fields_measure(&fields, is_last);
    smew_fields_start(&fields, dialect, text, whole.length);
    for (; fields.at < fields.end; whole.rows--) {
        size_t count = smew_fields_row(&fields, cells);
        for (size_t i = 0; i < MIN(count, SMEW_GRID_MAX_COLUMNS); i++)
            g_string_append_c(g_string_append_len(out, cells[i].text, cells[i].length), '\1');
        g_string_append_c(out, '\2');
    }
    g_assert(whole.rows == 0);
    return whole.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    char separator = ",\t \n"[data[0] % 4];
    SmewDialect dialect = {separator, separator == ' ' || data[0] & 4, (data[0] & 8) != 0,
                           .quote = data[0] & 16 ? '\'' : '"'};
    const uint8_t *text = data + 2;
    size_t length = size - 2;
    g_autoptr(GString) whole = g_string_new(NULL), cut = g_string_new(NULL);
    split(dialect, text, length, TRUE, whole);
    size_t first = split(dialect, text, MIN(data[1], length - 1), FALSE, cut);
    split(dialect, text + first, length - first, TRUE, cut);
    g_assert(g_string_equal(whole, cut));
    return 0;
}
