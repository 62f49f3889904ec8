#include "sql-worker/read/json/tokens.h"

#include <math.h>

static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";

/* The number in \uXXXX, or -1. */
static int unit_at(const char *at)
{
    int unit = at[0] == '\\' && at[1] == 'u' ? 0 : -1;
    for (int i = 2; unit >= 0 && i < 6; i++)
        unit = g_ascii_isxdigit(at[i]) ? unit * 16 + g_ascii_xdigit_value(at[i]) : -1;
    return unit;
}

static gboolean starts_pair(const char *at)
{
    return (unit_at(at) & ~0x3FF) == 0xD800 && (unit_at(at + 6) & ~0x3FF) == 0xDC00;
}

char *smew_token_escaped(char *at, SmewJsonFault *fault)
{
    for (; *at == '\\'; at = smew_token_find_stop(at)) {
        int unit = unit_at(at);
        if (unit < 0 && (at[1] == '\0' || strchr(escapes, at[1]) == NULL))
            return smew_token_fail(fault, at + 1, "a backslash in a string must be doubled");
        gboolean is_pair = starts_pair(at);
        if (!is_pair && (unit & ~0x7FF) == 0xD800)
            memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
        at += is_pair ? 12 : unit >= 0 ? 6 : 2;
    }
    if (*at == '"')
        return at + 1;
    return smew_token_fail(fault, at,
                           *at == '\n' || *at == '\r' ? "a string is not closed on its line"
                                                      : "a string holds a tab or a control byte");
}

char *smew_token_unescape(char *at, const char *end)
{
    char *out = at;
    while (at < end) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at[1] != 'u') {
            *out++ = meanings[strchr(escapes, at[1]) - escapes];
            at += 2;
        } else {
            gboolean is_pair = starts_pair(at);
            gunichar letter = unit_at(at);
            if (is_pair)
                letter = 0x10000 + ((letter & 0x3FF) << 10) + (unit_at(at + 6) & 0x3FF);
            out += g_unichar_to_utf8(letter, out);
            at += is_pair ? 12 : 6;
        }
    }
    return out;
}

char *smew_token_word(char *at, SmewCell *cell, SmewJsonFault *fault)
{
    gboolean is_true = memcmp(at, "true", 4) == 0;
    if (is_true || memcmp(at, "false", 5) == 0) {
        *cell = (SmewCell){SMEW_CELL_BOOL, .whole = is_true};
        return at + 5 - is_true;
    }
    if (memcmp(at, "null", 4) == 0) {
        *cell = (SmewCell){.text = ""};
        return at + 4;
    }
    char *word = at + (*at == '-');
    gboolean is_nan = g_ascii_strncasecmp(word, "nan", 3) == 0;
    if (is_nan || g_ascii_strncasecmp(word, "inf", 3) == 0) {
        *cell = (SmewCell){SMEW_CELL_NUMBER,
                           .real = is_nan ? NAN : copysign(INFINITY, word > at ? -1 : 1)};
        return word + (g_ascii_strncasecmp(word, "infinity", 8) == 0 ? 8 : 3);
    }
    return smew_token_fail(fault, at,
                           *at == '\''                ? "a string needs double quotes"
                           : *at == '/' || *at == '#' ? "JSON has no comments"
                                                      : "a value is missing or misspelled");
}
