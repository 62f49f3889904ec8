#include "sql-worker/read/values/span.h"

gunichar smew_span_take(SmewSpan *span)
{
    if ((guchar)*span->at < 0x80)
        return (guchar)*span->at++;
    gunichar letter = g_utf8_get_char_validated(span->at, span->end - span->at);
    gboolean valid = letter <= 0x10FFFF;
    span->at = valid ? g_utf8_next_char(span->at) : span->at + 1;
    return valid ? letter : 0;
}

SmewSpan smew_span_trim(SmewSpan span)
{
    for (SmewSpan rest = span; rest.at < rest.end && smew_is_space(smew_span_take(&rest));)
        span = rest;
    while (span.at < span.end) {
        const char *start = span.end - 1;
        while (start > span.at && (*start & 0xC0) == 0x80)
            start--;
        SmewSpan last = {start, span.end};
        if (!smew_is_space(smew_span_take(&last)))
            break;
        span.end = start;
    }
    return span;
}

static gboolean same_letters(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (a[i] != b[i] && ((a[i] ^ b[i]) != 0x20 || !g_ascii_isalpha(a[i])))
            return FALSE;
    return TRUE;
}

gboolean smew_span_is(SmewSpan span, const char *word)
{
    size_t length = span.end - span.at;
    return strlen(word) == length && same_letters(span.at, word, length);
}

/* Moves `word`, which starts as {NULL, list}, to the list's next one. */
static gboolean next_word(SmewSpan *word)
{
    if (*word->end == '\0')
        return FALSE;
    word->at = word->end + (word->at != NULL);
    word->end = strchrnul(word->at, '|');
    return TRUE;
}

int smew_span_find(SmewSpan span, const char *words)
{
    int index = 0;
    for (SmewSpan word = {NULL, words}; next_word(&word); index++)
        if (word.end - word.at == span.end - span.at &&
            same_letters(span.at, word.at, word.end - word.at))
            return index;
    return -1;
}

gboolean smew_span_among(SmewSpan span, const char *words)
{
    return smew_span_find(span, words) >= 0;
}

/* Whether a word goes on across the gap before `at`. */
static gboolean is_inside_word(SmewSpan span, const char *at)
{
    return at > span.at && at < span.end && g_ascii_isalnum(at[-1]) &&
           (g_ascii_isalnum(*at) || *at == '_');
}

gboolean smew_span_starts(SmewSpan span, const char *words)
{
    for (SmewSpan word = {NULL, words}; next_word(&word);) {
        ptrdiff_t length = word.end - word.at;
        if (length <= span.end - span.at && same_letters(span.at, word.at, length) &&
            !is_inside_word(span, span.at + length))
            return TRUE;
    }
    return FALSE;
}

gboolean smew_span_ends(SmewSpan span, const char *words)
{
    for (SmewSpan word = {NULL, words}; next_word(&word);) {
        ptrdiff_t length = word.end - word.at;
        if (length <= span.end - span.at && same_letters(span.end - length, word.at, length) &&
            !is_inside_word(span, span.end - length))
            return TRUE;
    }
    return FALSE;
}
