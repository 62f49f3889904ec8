/* SQL's words lie in order within it, and a script is cut only at a semicolon that is a word. */
/* Links: smew_base */
#include "base/words.h"
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *sql = g_strndup((const char *)data, size);
    g_autoptr(GArray) words = smew_words_cut(sql);
    const char *reached = sql, *first_end = NULL;
    const SmewWord *word = (SmewWord *)words->data;
    for (; word->depth >= 0; word++) {
        g_assert(word->start >= reached && word->end > word->start);
        g_assert(smew_word_closer(word) > word);
        g_free(smew_word_name(word));
        if (first_end == NULL && smew_word_is(word, " ; "))
            first_end = word->end;
        reached = word->end;
    }
    g_assert(word->start == sql + strlen(sql));
    g_assert(smew_statement_scan(sql).end == first_end);
    return 0;
}
