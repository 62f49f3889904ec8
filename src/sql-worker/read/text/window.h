/* window.h: 64 bytes of text at a time, with a bit for each. */
#pragma once
#include <glib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WINDOW_BYTES = 64 };

#ifdef __SSE2__
/* Not _mm_set1_epi8, for which gcc stores one byte and loads four: a stall on every row. */
static inline __m128i sixteen_of(char byte)
{
    return _mm_set1_epi32((int)((guchar)byte * 0x01010101U));
}
#endif

/* A bit for each place in the window that holds `byte`. */
static inline guint64 places_of(const char *window, char byte)
{
    guint64 places = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < WINDOW_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(window + i));
        places |= (guint64)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, sixteen_of(byte))) << i;
    }
#else
    for (int i = 0; i < WINDOW_BYTES; i++)
        places |= (guint64)(window[i] == byte) << i;
#endif
    return places;
}

/* Sets each bit that has an odd count of set bits up to it. */
static inline guint64 running_parity(guint64 bits)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}
