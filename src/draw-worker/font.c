#include "draw-worker/font.h"

#include "base/text.h"

SMEW_EMBEDDED(smew_draw_widths);

static guint16 width_of(gunichar letter, gboolean bold)
{
    const char *widths = smew_draw_widths + (bold ? offsetof(SmewFontWidths, bold) : 0);
    guint16 width = SMEW_FONT_EM;
    /* Copied, as an embedded file has no alignment. */
    if (letter < SMEW_FONT_LETTERS)
        memcpy(&width, widths + letter * sizeof width, sizeof width);
    return width;
}

gboolean smew_font_covers(const char *text)
{
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter >= SMEW_FONT_LETTERS ||
            (letter > '~' && width_of(letter, FALSE) == SMEW_FONT_MISSING))
            return FALSE;
    }
    return TRUE;
}

double smew_font_width(const char *text, gboolean bold)
{
    double total = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
        total += width_of(g_utf8_get_char(at), bold);
    return total / SMEW_FONT_EM;
}
