/* words.h: SQL cut into words. They only choose texts for the engine to parse and the gate to
 * judge, so a wrong cut can refuse but never admit. */
#pragma once
#include <glib.h>

typedef struct {
    const char *start, *end;
    int depth;        /* how many brackets are open around it; a bracket is outside itself */
    gboolean is_open; /* a quote or comment that never closes */
} SmewWord;

/* Of SmewWord, without comments, pointing into `sql`. The last is the empty word, at depth -1. */
GArray *smew_words_cut(const char *sql);

/* Whether it is one of `choices`: lower case, with a space before and after each. */
gboolean smew_word_is(const SmewWord *word, const char *choices);

/* The bracket that closes `open`, or the empty word. */
const SmewWord *smew_word_closer(const SmewWord *open);

/* The name that it spells, without any quotes; owned. NULL for another kind of word. */
char *smew_word_name(const SmewWord *word);

/* Whether this byte may be part of a name that needs no quotes. */
gboolean smew_word_is_name_byte(char byte);

typedef struct {
    const char *end;   /* just past the first semicolon that ends a statement, or NULL */
    const char *open;  /* the start of a quote or comment that is still open, or NULL */
    gboolean is_blank; /* there is nothing but spaces and comments before either */
} SmewStatementScan;

/* Where the first statement of `text` ends. */
SmewStatementScan smew_statement_scan(const char *text);
