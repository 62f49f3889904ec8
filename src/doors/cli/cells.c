#include "doors/cli/cells.h"

#include <string.h>

/* Beside the controls proper: marks that reorder or break the rest of the line. */
static gboolean is_control(gunichar letter)
{
    return g_unichar_iscntrl(letter) || (letter >= 0x2028 && letter <= 0x202E) ||
           (letter >= 0x2066 && letter <= 0x2069);
}

/* Whatever JSON leaves raw gets JSON's own escape, so that safe JSON is still the same JSON. */
static void append_escape(GString *out, gunichar letter)
{
    static const char short_forms[' '] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    if (letter >= ' ')
        g_string_append_printf(out, "\\u%04x", letter);
    else if (short_forms[letter])
        g_string_append_printf(out, "\\%c", short_forms[letter]);
    else
        g_string_append_printf(out, "\\x%02x", letter);
}

void smew_cells_append_safe(GString *out, const char *text, gssize length, gboolean keep_lines)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    while (text < end) {
        gunichar letter = g_utf8_get_char_validated(text, end - text);
        if (!g_unichar_validate(letter)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        if (is_control(letter) && !(keep_lines && (letter == '\n' || letter == '\t')))
            append_escape(out, letter);
        else
            g_string_append_unichar(out, letter);
        text = g_utf8_next_char(text);
    }
}

const char *smew_cells_take(const char *safe, int room, int *width)
{
    for (*width = 0; *safe; safe = g_utf8_next_char(safe)) {
        gunichar letter = g_utf8_get_char(safe);
        int columns = letter < 0x80                   ? 1
                      : g_unichar_iszerowidth(letter) ? 0
                                                      : 1 + g_unichar_iswide(letter);
        if (columns > room - *width)
            break;
        *width += columns;
    }
    return safe;
}

int smew_cells_width(const char *safe)
{
    int width = 0;
    smew_cells_take(safe, G_MAXINT, &width);
    return width;
}

void smew_cells_append_fitted(GString *out, const char *safe, int width, gboolean to_the_right)
{
    int used = 0;
    const char *end = smew_cells_take(safe, width, &used);
    gboolean is_cut = *end != '\0' && width > 0;
    if (is_cut)
        end = smew_cells_take(safe, width - 1, &used);
    int padding = MAX(width - used - is_cut, 0);
    g_string_append_printf(out, "%*s%.*s%s%*s", to_the_right ? padding : 0, "", (int)(end - safe),
                           safe, is_cut ? "…" : "", to_the_right ? 0 : padding, "");
}

void smew_cells_append_wrapped(GString *out, const char *safe, int indent, int columns)
{
    g_auto(GStrv) words = g_strsplit(safe, " ", -1);
    int at = indent;
    for (char **word = words; *word; word++) {
        int width = smew_cells_width(*word);
        if (word != words && at + 1 + width > columns) {
            g_string_append_printf(out, "\n%*s", indent, "");
            at = indent;
        } else if (word != words) {
            g_string_append_c(out, ' ');
            at++;
        }
        g_string_append(out, *word);
        at += width;
    }
}
