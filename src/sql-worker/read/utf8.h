/* utf8.h: the check that a reader owes the grid for each text cell. */
#pragma once
#include <glib.h>

/* Unlike g_utf8_validate_len(), it takes NUL as a character. */
static inline gboolean smew_is_utf8(const char *text, size_t length)
{
    const char *end = text + length;
    /* Most cells are a few ASCII bytes, for which the call costs more than this loop. */
    while (text < end && (guchar)*text < 0x80)
        text++;
    while (text < end && !g_utf8_validate_len(text, end - text, &text))
        if (*text++ != '\0')
            return FALSE;
    return TRUE;
}
