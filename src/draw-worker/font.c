#include "draw-worker/font.h"

#include "base/text.h"

SMEW_EMBEDDED(smew_draw_widths);

double smew_font_width(const char *text, gboolean bold)
{
    const char *widths = smew_draw_widths + (bold ? offsetof(SmewFontWidths, bold) : 0);
    double total = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        guint16 width = SMEW_FONT_EM;
        /* Copied, as an embedded file has no alignment. */
        if (letter < SMEW_FONT_LETTERS)
            memcpy(&width, widths + letter * sizeof width, sizeof width);
        total += width;
    }
    return total / SMEW_FONT_EM;
}
