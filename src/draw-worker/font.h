/* font.h: how wide text is in the chart font. The widths are taken during the build, so drawing
 * an SVG opens no font. */
#pragma once
#include <glib.h>

#define SMEW_FONT_EM 2048
/* Up to the arrows and mathematical signs. Later letters, CJK and emoji among them, are 1 em. */
#define SMEW_FONT_LETTERS 0x2300

typedef struct {
    guint16 regular[SMEW_FONT_LETTERS], bold[SMEW_FONT_LETTERS];
} SmewFontWidths;

/* The width of a letter that the font lacks. */
#define SMEW_FONT_MISSING (SMEW_FONT_EM * 3 / 4)

/* Whether the font is known to have every letter of `text`. */
gboolean smew_font_covers(const char *text);

/* In em. */
double smew_font_width(const char *text, gboolean bold);
