#include "host/query/guess.h"

#include "base/words.h"

/* The name after the only FROM of a plain query, if no other table stands beside it. */
static char *only_source(const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *source = NULL;
    if (!smew_word_is((SmewWord *)words->data, " select from with "))
        return NULL;
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
        if (smew_word_is(word, " join ") || (source != NULL && smew_word_is(word, " from ")))
            return NULL;
        source = smew_word_is(word, " from ") ? word + 1 : source;
    }
    return source != NULL && source->depth >= 0 && !smew_word_is(source + 1, " , . ( ")
               ? smew_word_name(source)
               : NULL;
}

void smew_guess_open(gpointer data)
{
    SmewGuess *guess = data;
    /* Where there are connections, a name that is not found is looked for on their servers. */
    if (guess->table != NULL || !smew_tables_foresee(guess->tables, guess->sql) ||
        smew_tables_connections(guess->tables)->len > 0 ||
        (guess->options != NULL && guess->options->copies))
        return;
    g_autofree char *name = only_source(guess->sql);
    SmewTable *table = name ? smew_tables_peek(guess->tables, NULL, NULL, name) : NULL;
    if (table == NULL || !table->merged || !g_str_equal(table->kind, "parquet"))
        return;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, table);
    guess->table = table;
    guess->session = smew_session_open(guess->tables, wanted, guess->options, &guess->failure);
}

gboolean smew_guess_is_right(const SmewGuess *guess, const GPtrArray *wanted)
{
    return wanted->len == 1 && wanted->pdata[0] == guess->table;
}

SmewSession *smew_guess_take(SmewGuess *guess, GError **error)
{
    if (guess->failure != NULL)
        g_propagate_error(error, g_steal_pointer(&guess->failure));
    else
        smew_session_start_clock(guess->session);
    return g_steal_pointer(&guess->session);
}

void smew_guess_clear(SmewGuess *guess)
{
    g_clear_pointer(&guess->session, smew_session_free);
    g_clear_error(&guess->failure);
}
