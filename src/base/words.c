#include "base/words.h"

#include <string.h>

enum { LONGEST_KEYWORD = 16 };

gboolean smew_word_is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static const char *past_block_comment(const char *at)
{
    for (int open = 0; *at != '\0';) {
        int step = g_str_has_prefix(at, "/*") ? 1 : g_str_has_prefix(at, "*/") ? -1 : 0;
        at += step != 0 ? 2 : 1;
        open += step;
        if (open == 0)
            return at;
    }
    return NULL;
}

/* A comment that never ends is left as words, for the parser to refuse. */
static const char *past_blanks(const char *at)
{
    for (const char *next = NULL;; at = next) {
        if (g_ascii_isspace(*at))
            next = at + 1;
        else if (at[0] == '-' && at[1] == '-')
            next = at + strcspn(at, "\r\n");
        else
            next = at[0] == '/' && at[1] == '*' ? past_block_comment(at) : NULL;
        if (next == NULL)
            return at;
    }
}

static const char *past_quotes(const char *at, gboolean has_escapes)
{
    char quote = *at++;
    for (; *at != '\0'; at++) {
        if ((has_escapes && *at == '\\' && at[1] != '\0') || (*at == quote && at[1] == quote))
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return NULL;
}

static const char *past_dollar_quotes(const char *at)
{
    const char *tag_end = at + 1;
    while (smew_word_is_name_byte(*tag_end) && !g_ascii_isdigit(at[1]))
        tag_end++;
    if (*tag_end != '$')
        return at + 1;
    g_autofree char *tag = g_strndup(at, tag_end + 1 - at);
    const char *closer = strstr(tag_end + 1, tag);
    return closer ? closer + strlen(tag) : NULL;
}

/* NULL for a quote or comment that never closes. */
static const char *past_word(const char *at)
{
    if (g_ascii_tolower(at[0]) == 'e' && at[1] == '\'')
        return past_quotes(at + 1, TRUE);
    if (*at == '\'' || *at == '"' || *at == '`')
        return past_quotes(at, FALSE);
    if (*at == '$')
        return past_dollar_quotes(at);
    if (at[0] == '/' && at[1] == '*')
        return NULL;
    if (!smew_word_is_name_byte(*at))
        return at + 1;
    while (smew_word_is_name_byte(*at) || *at == '$')
        at++;
    return at;
}

static SmewWord word_after(const SmewWord *before)
{
    SmewWord word = {.start = past_blanks(before->end), .depth = before->depth};
    if (*word.start == '\0')
        return (SmewWord){word.start, word.start, -1, FALSE};
    word.end = past_word(word.start);
    word.is_open = word.end == NULL;
    if (word.is_open)
        word.end = strchr(word.start, '\0');
    word.depth += before->start != NULL && strchr("([{", *before->start) != NULL;
    word.depth -= word.depth > 0 && strchr(")]}", *word.start) != NULL;
    return word;
}

GArray *smew_words_cut(const char *sql)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(SmewWord));
    SmewWord word = {.end = sql};
    do {
        word = word_after(&word);
        g_array_append_val(words, word);
    } while (word.depth >= 0);
    return words;
}

gboolean smew_word_is(const SmewWord *word, const char *choices)
{
    size_t length = word->end - word->start;
    if (length == 0 || length > LONGEST_KEYWORD)
        return FALSE;
    char spaced[LONGEST_KEYWORD + 3] = " ";
    for (size_t i = 0; i < length; i++)
        spaced[i + 1] = g_ascii_tolower(word->start[i]);
    spaced[length + 1] = ' ';
    return strstr(choices, spaced) != NULL;
}

const SmewWord *smew_word_closer(const SmewWord *open)
{
    const SmewWord *word = open + 1;
    while (word->depth > open->depth)
        word++;
    return word;
}

char *smew_word_name(const SmewWord *word)
{
    if ((*word->start != '"' && *word->start != '`') || word->is_open)
        return smew_word_is_name_byte(*word->start) && word->end[-1] != '\''
                   ? g_strndup(word->start, word->end - word->start)
                   : NULL;
    GString *name = g_string_new_len(word->start + 1, word->end - word->start - 2);
    g_string_replace(name, (char[]){*word->start, *word->start, 0}, (char[]){*word->start, 0}, 0);
    return g_string_free(name, FALSE);
}

SmewStatementScan smew_statement_scan(const char *text)
{
    SmewStatementScan scan = {.is_blank = TRUE};
    SmewWord word = word_after(&(SmewWord){.end = text});
    for (; word.depth >= 0 && *word.start != ';'; word = word_after(&word)) {
        scan.open = word.is_open ? word.start : NULL;
        scan.is_blank = FALSE;
    }
    scan.end = word.depth >= 0 ? word.end : NULL;
    return scan;
}
