/* span.h: a stretch of UTF-8 with no terminator, and the small steps that read one. */
#pragma once
#include <glib.h>
#include <string.h>

typedef struct {
    const char *at, *end;
} SmewSpan;

static inline gboolean smew_is_digit(char byte)
{
    return (guchar)(byte - '0') <= 9;
}

/* With the no-break, thin and zero-width spaces that come from web pages and spreadsheets. */
static inline gboolean smew_is_space(gunichar letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == 0xA0 ||
           (letter >= 0x2000 && letter <= 0x200B) || letter == 0x202F || letter == 0x3000 ||
           letter == 0xFEFF;
}

static inline gboolean smew_span_skip(SmewSpan *span, char byte)
{
    gboolean found = span->at < span->end && *span->at == byte;
    span->at += found;
    return found;
}

/* Takes up to `max_digits` digits, and gives their count. */
static inline int smew_span_number(SmewSpan *span, int max_digits, int *number)
{
    int count = 0;
    for (*number = 0; count < max_digits && span->at < span->end && smew_is_digit(*span->at);
         count++)
        *number = *number * 10 + (*span->at++ - '0');
    return count;
}

/* Takes one character of a span that is not empty; 0 for a byte that starts none. */
gunichar smew_span_take(SmewSpan *span);

SmewSpan smew_span_trim(SmewSpan span);

/* These ignore the case of ASCII letters. `words` is "one|two|three". */
gboolean smew_span_is(SmewSpan span, const char *word);
gboolean smew_span_among(SmewSpan span, const char *words);

/* The place of `span` in `words`, from 0; or -1. */
int smew_span_find(SmewSpan span, const char *words);

/* Whether `span` starts, or ends, with one of `words` that is not part of a longer word. */
gboolean smew_span_starts(SmewSpan span, const char *words);
gboolean smew_span_ends(SmewSpan span, const char *words);
