#include "base/number_format.h"

#include <string.h>

#define DIGITS "0123456789"

enum { MAX_EXPONENT = 400 };

gboolean smew_number_format_parse(const char *pattern, SmewNumberFormat *format, GError **error)
{
    enum { PLUS = 1, PREFIX, GROUPS, NEEDED, OPTIONAL, PERCENT, SUFFIX, PARTS };
    const char *text = pattern != NULL && g_utf8_validate(pattern, -1, NULL) ? pattern : "";
    g_auto(GStrv) parts = g_regex_split_simple("^(\\+?)([^#0\"\\\\[:cntrl:]]*)(#,##|)0(?:\\.(0{1,"
                                               "12})(#{0,12}))?(%?)([^#0\"\\\\[:cntrl:]]*)$",
                                               text, G_REGEX_DOLLAR_ENDONLY, 0);
    if (parts == NULL || g_strv_length(parts) < PARTS ||
        MAX(strlen(parts[PREFIX]), strlen(parts[SUFFIX])) >= SMEW_AFFIX_BYTES)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "\"%s\" is no number format. Write one like \"#,##0\", \"$#,##0.00\", "
                         "\"+0.0%%\" or \"0.0 kg\", in quotes.",
                         text);
    *format = (SmewNumberFormat){
        .least_decimals = (int)strlen(parts[NEEDED]),
        .most_decimals = (int)(strlen(parts[NEEDED]) + strlen(parts[OPTIONAL])),
        .is_grouped = *parts[GROUPS] != '\0',
        .is_percent = *parts[PERCENT] != '\0',
        .shows_plus = *parts[PLUS] != '\0',
    };
    g_strlcpy(format->prefix, parts[PREFIX], sizeof format->prefix);
    g_strlcpy(format->suffix, parts[SUFFIX], sizeof format->suffix);
    return TRUE;
}

/* The digits of `number` times ten to the `shift`, rounded to a whole number; NULL for no number.
 */
static GString *scaled_digits(const char *number, int shift)
{
    size_t whole = strspn(number, DIGITS);
    const char *fraction = number + whole + (number[whole] == '.');
    size_t decimals = strspn(fraction, DIGITS);
    char *end = (char *)fraction + decimals;
    gint64 exponent = *end == 'e' || *end == 'E' ? g_ascii_strtoll(end + 1, &end, 10) : 0;
    if (whole == 0 || *end != '\0' || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return NULL;
    GString *digits = g_string_new("0"); /* room for a carry */
    g_string_append_len(g_string_append_len(digits, number, (gssize)whole), fraction,
                        (gssize)decimals);
    gint64 kept = 1 + (gint64)whole + exponent + shift;
    while ((gint64)digits->len <= kept)
        g_string_append_c(digits, '0');
    gboolean carries = kept >= 1 && digits->str[kept] >= '5';
    g_string_truncate(digits, MAX(kept, 1));
    for (size_t i = digits->len; carries && i-- > 0;) {
        carries = digits->str[i] == '9';
        digits->str[i] = (char)(carries ? '0' : digits->str[i] + 1);
    }
    return g_string_erase(digits, 0, (gssize)strspn(digits->str, "0"));
}

void smew_number_format_append(const SmewNumberFormat *format, const char *number, GString *out)
{
    gboolean is_negative = *number == '-';
    g_autoptr(GString) digits =
        scaled_digits(number + is_negative, format->most_decimals + (format->is_percent ? 2 : 0));
    if (digits == NULL) {
        g_string_append(out, number);
        return;
    }
    if (digits->len > 0 && (is_negative || format->shows_plus))
        g_string_append_c(out, is_negative ? '-' : '+');
    while (digits->len <= (size_t)format->most_decimals)
        g_string_prepend_c(digits, '0');
    size_t whole = digits->len - format->most_decimals;
    while (digits->len > whole + format->least_decimals && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    g_string_append(out, format->prefix);
    for (size_t i = 0; i < digits->len; i++) {
        if (i == whole)
            g_string_append_c(out, '.');
        else if (format->is_grouped && i > 0 && i < whole && (whole - i) % 3 == 0)
            g_string_append_c(out, ',');
        g_string_append_c(out, digits->str[i]);
    }
    g_string_append(out, format->is_percent ? "%" : "");
    g_string_append(out, format->suffix);
}

char *smew_number_format_for_sheet(const SmewNumberFormat *format)
{
    g_autoptr(GString) code = g_string_new(NULL);
    if (*format->prefix != '\0')
        g_string_append_printf(code, "\"%s\"", format->prefix);
    g_string_append(code, format->is_grouped ? "#,##0" : "0");
    g_string_append(code, format->most_decimals > 0 ? "." : "");
    for (int i = 0; i < format->most_decimals; i++)
        g_string_append_c(code, i < format->least_decimals ? '0' : '#');
    g_string_append(code, format->is_percent ? "%" : "");
    if (*format->suffix != '\0')
        g_string_append_printf(code, "\"%s\"", format->suffix);
    return format->shows_plus ? g_strdup_printf("+%s;-%s;%s", code->str, code->str, code->str)
                              : g_strdup(code->str);
}
