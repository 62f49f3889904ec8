/* tokens.h: the smallest parts of JSON text. The text ends with a NUL, after which 16 more bytes
 * can be read. Each function that takes a token gives the byte after it, or NULL with a fault. */
#pragma once
#include "sql-worker/read/text/window.h"
#include "sql-worker/read/values/value.h"

typedef struct {
    const char *at;      /* where the text is at fault */
    const char *problem; /* a clause; NULL when the text is only not what was learnt */
    gboolean is_limit;
} SmewJsonFault;

static inline char *smew_token_fail(SmewJsonFault *fault, const char *at, const char *problem)
{
    *fault = (SmewJsonFault){at, problem, FALSE};
    return NULL;
}

static inline gboolean smew_token_is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline char *smew_token_skip_space(char *at)
{
    while ((guchar)*at <= ' ' && smew_token_is_space(*at))
        at++;
    return at;
}

/* The first quote, backslash or control character. */
static inline char *smew_token_find_stop(char *at)
{
#ifdef __SSE2__
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        int found = _mm_movemask_epi8(
            _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')) |
            _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1F)), bytes));
        if (found != 0)
            return at + __builtin_ctz(found);
    }
#else
    while ((guchar)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
#endif
}

/* The rest of a string, from its first escape. Half a surrogate pair is rewritten as \ufffd. */
char *smew_token_escaped(char *at, SmewJsonFault *fault);

/* `at` is the opening quote. */
static inline char *smew_token_string(char *at, gboolean *has_escapes, SmewJsonFault *fault)
{
    at = smew_token_find_stop(at + 1);
    *has_escapes = *at != '"';
    return G_LIKELY(*at == '"') ? at + 1 : smew_token_escaped(at, fault);
}

/* Undoes the escapes inside a string that was taken, in place, and gives its new end. */
char *smew_token_unescape(char *at, const char *end);

static inline char *smew_token_digits(char *at)
{
#ifdef __SSE2__
    /* A loop would guess each number's length, and mostly wrongly. */
    for (;; at += 16) {
        __m128i values = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8('0'));
        int digits =
            _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values));
        if (digits != 0xFFFF)
            return at + __builtin_ctz(~digits);
    }
#else
    while (smew_is_digit(*at))
        at++;
    return at;
#endif
}

/* `at` is a digit, or a minus before one. */
static inline char *smew_token_number(char *at, SmewJsonFault *fault)
{
    char *first = at + (*at == '-'), *end = smew_token_digits(first + 1);
    if (G_UNLIKELY(*first == '0' && end > first + 1))
        return smew_token_fail(fault, at, "a number starts with a zero, and needs quotes");
    if (*end == '.' && smew_is_digit(end[1]))
        end = smew_token_digits(end + 2);
    if (G_UNLIKELY((*end | 0x20) == 'e')) {
        char *power = end + 1 + (end[1] == '-' || end[1] == '+');
        end = smew_is_digit(*power) ? smew_token_digits(power) : end;
    }
    return end;
}

static inline gboolean smew_token_starts_number(const char *at)
{
    return smew_is_digit(at[*at == '-']);
}

/* true, false, null, or the NaN and Infinity that Python writes. */
char *smew_token_word(char *at, SmewCell *cell, SmewJsonFault *fault);
