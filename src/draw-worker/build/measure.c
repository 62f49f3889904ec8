/* A build step: writes the chart font's advance widths as a SmewFontWidths.
 * Usage: draw-measure REGULAR_FONT BOLD_FONT OUTPUT */
#include "draw-worker/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H

static gboolean measure(FT_Library library, const char *file, guint16 *widths)
{
    FT_Face face = NULL;
    if (FT_New_Face(library, file, 0, &face) != 0)
        return FALSE;
    for (FT_ULong letter = 0; letter < SMEW_FONT_LETTERS; letter++)
        if (FT_Get_Char_Index(face, letter) == 0 ||
            FT_Load_Char(face, letter, FT_LOAD_NO_SCALE) != 0)
            widths[letter] = SMEW_FONT_MISSING;
        else
            widths[letter] = (guint16)(face->glyph->advance.x * SMEW_FONT_EM / face->units_per_EM);
    return TRUE;
}

int main(int argc, char **argv)
{
    static SmewFontWidths widths;
    FT_Library library = NULL;
    gboolean done = argc == 4 && FT_Init_FreeType(&library) == 0 &&
                    measure(library, argv[1], widths.regular) &&
                    measure(library, argv[2], widths.bold) &&
                    g_file_set_contents(argv[3], (const char *)&widths, sizeof widths, NULL);
    if (!done)
        g_printerr("draw-measure: a font could not be read, or the widths not written\n");
    FT_Done_FreeType(library);
    return done ? 0 : 1;
}
