#include "base/params.h"

json_object *smew_param_from_text(const char *text)
{
    /* It keeps its spelling, so a long number loses no digit. */
    if (g_regex_match_simple("^-?(0|[1-9][0-9]{0,17})(\\.[0-9]{1,18})?$", text,
                             G_REGEX_DOLLAR_ENDONLY, 0))
        return json_object_new_double_s(g_ascii_strtod(text, NULL), text);
    size_t length = strlen(text);
    gboolean is_quoted = length >= 2 && strchr("'\"", *text) != NULL && text[length - 1] == *text;
    return json_object_new_string_len(text + is_quoted, (int)length - 2 * is_quoted);
}
