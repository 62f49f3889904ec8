#include "doors/cli/shell/statement.h"

#include <string.h>

/* Each skip function starts at an opening, and gives what follows its close; NULL without one. */

static const char *skip_quoted(const char *at, gboolean has_escapes)
{
    for (char quote = *at++; *at != '\0'; at++) {
        if ((has_escapes && at[0] == '\\' && at[1] != '\0') || (at[0] == quote && at[1] == quote))
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return NULL;
}

static const char *skip_comment(const char *at)
{
    if (*at == '-')
        return strchr(at, '\n');
    for (int depth = 0; *at != '\0'; at++) {
        int step = (strncmp(at, "/*", 2) == 0) - (strncmp(at, "*/", 2) == 0);
        at += step != 0;
        if ((depth += step) == 0)
            return at + 1;
    }
    return NULL;
}

gboolean smew_statement_is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static const char *skip_name(const char *at)
{
    while (smew_statement_is_name_byte(*at))
        at++;
    return at;
}

static const char *skip_token(const char *at)
{
    if (*at == '\'' || *at == '"')
        return skip_quoted(at, FALSE);
    if (g_ascii_tolower(*at) == 'e' && at[1] == '\'')
        return skip_quoted(at + 1, TRUE);
    if (*at == '$' && *skip_name(at + 1) == '$') {
        g_autofree char *tag = g_strndup(at, skip_name(at + 1) + 1 - at);
        const char *close = strstr(at + strlen(tag), tag);
        return close ? close + strlen(tag) : NULL;
    }
    return MAX(skip_name(at), at + 1);
}

SmewStatementScan smew_statement_scan(const char *text)
{
    SmewStatementScan scan = {.is_blank = TRUE};
    for (const char *at = text, *next = NULL; *at != '\0'; at = next) {
        if (*at == ';') {
            scan.end = at + 1;
            break;
        }
        gboolean is_comment = strncmp(at, "--", 2) == 0 || strncmp(at, "/*", 2) == 0;
        scan.is_blank &= is_comment || g_ascii_isspace(*at);
        next = is_comment ? skip_comment(at) : skip_token(at);
        if (next == NULL) {
            scan.open = at;
            break;
        }
    }
    return scan;
}
