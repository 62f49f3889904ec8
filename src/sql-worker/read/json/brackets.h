/* brackets.h: the brackets of JSON text that lie outside its strings, found without parsing it. */
#pragma once
#include "sql-worker/read/text/window.h"

/* What one window hands to the next. Zero at the start of a value. */
typedef struct {
    guint64 in_string, escaped;
} SmewBrackets;

static inline guint64 places_of_brackets(const char *window)
{
#ifdef __SSE2__
    guint64 places = 0;
#pragma GCC unroll 4
    for (int i = 0; i < WINDOW_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(window + i)) | _mm_set1_epi8(0x20);
        places |= (guint64)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('{')) |
                                             _mm_cmpeq_epi8(bytes, _mm_set1_epi8('}')))
                  << i;
    }
    return places;
#else
    return places_of(window, '{') | places_of(window, '}') | places_of(window, '[') |
           places_of(window, ']');
#endif
}

/* A bit for each bracket among the first `length` bytes of the window, all of which can be read. */
static inline guint64 smew_brackets_next(SmewBrackets *state, const char *window, size_t length)
{
    guint64 escaped = state->escaped, rest = places_of(window, '\\') & ~escaped;
    for (state->escaped = 0; rest != 0;) {
        guint64 first = rest & -rest;
        state->escaped = first >> 63;
        escaped |= first << 1;
        rest &= ~(first | first << 1);
    }
    guint64 inside = running_parity(places_of(window, '"') & ~escaped) ^ state->in_string;
    state->in_string = 0 - (inside >> 63);
    return places_of_brackets(window) & ~inside &
           (length >= WINDOW_BYTES ? ~0ULL : (1ULL << length) - 1);
}

static inline gboolean smew_bracket_opens(char bracket)
{
    return (bracket | 0x20) == '{';
}
