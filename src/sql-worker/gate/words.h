/* words.h: SQL cut into words, for the statements that the engine gives no tree of. The gate only
 * uses them to choose a text for the engine to parse, so a wrong cut can refuse but never admit. */
#pragma once
#include <glib.h>

typedef struct {
    const char *start, *end;
    int depth; /* how many brackets are open around it; a bracket is outside itself */
} SmewWord;

/* Of SmewWord, without comments, pointing into `sql`. The last is the empty word, at depth -1. */
GArray *smew_words_cut(const char *sql);

/* Whether it is one of `choices`: lower case, with a space before and after each. */
gboolean smew_word_is(const SmewWord *word, const char *choices);

/* The bracket that closes `open`, or the empty word. */
const SmewWord *smew_word_closer(const SmewWord *open);
