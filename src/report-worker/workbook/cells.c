#include "report-worker/workbook/cells.h"

#include "base/kinds.h"

#define DIGITS "0123456789"

/* Sheets count a 29 February 1900 that never was, so their days are true from March on. */
enum { JULIAN_DAY_ZERO = 693594, FIRST_TRUE_DAY = 61, SECONDS_A_DAY = 86400, KEPT_DIGITS = 15 };

const char *smew_cell_time_code(const char *type)
{
    return smew_type_is(type, SMEW_IS_DAY)         ? "yyyy-mm-dd"
           : smew_type_is(type, SMEW_IS_TIMESTAMP) ? "yyyy-mm-dd hh:mm:ss"
           : smew_type_is(type, SMEW_IS_TIME)      ? "hh:mm:ss"
                                                   : NULL;
}

/* The format spells a character that XML lacks as _xHHHH_, so text of that shape needs it too. */
lxw_error smew_cell_write_text(lxw_worksheet *sheet, lxw_row_t row, lxw_col_t place,
                               const char *text, gssize length, lxw_format *format)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    g_autoptr(GString) out = g_string_sized_new(end - text);
    for (const char *at = text; at < end; at++) {
        if (*at == '_' && at[1] == 'x' && strspn(at + 2, DIGITS "abcdefABCDEF") == 4 &&
            at[6] == '_') {
            g_string_append(out, "_x005F_");
        } else if (*at == '\xef' && at[1] == '\xbf' && (at[2] == '\xbe' || at[2] == '\xbf')) {
            g_string_append(out, at[2] == '\xbe' ? "_xFFFE_" : "_xFFFF_");
            at += 2;
        } else if (*at == '\0') {
            g_string_append(out, "_x0000_");
        } else {
            g_string_append_c(out, *at);
        }
    }
    return worksheet_write_string(sheet, row, place, out->str, format);
}

/* From ISO 8601 with no zone, to days since 1900. FALSE for a time that a sheet cannot hold. It
 * rounds to milliseconds, which takes the last instant of a day into the next. */
static gboolean to_serial(const char *text, double *serial)
{
    gboolean has_date = strspn(text, DIGITS) != 2;
    *serial = 0;
    if (has_date) {
        if (strspn(text, DIGITS) != 4 || strlen(text) < strlen("2000-01-01") || atoi(text) < 1900 ||
            !g_date_valid_dmy(atoi(text + 8), atoi(text + 5), atoi(text)))
            return FALSE;
        GDate date = {0};
        g_date_set_dmy(&date, atoi(text + 8), atoi(text + 5), atoi(text));
        *serial = (double)g_date_get_julian(&date) - JULIAN_DAY_ZERO;
        text += MIN(strlen(text), strlen("2000-01-01T"));
    }
    double seconds =
        strlen(text) < strlen("00:00:00")
            ? 0
            : atoi(text) * 3600.0 + atoi(text + 3) * 60.0 + g_ascii_strtod(text + 6, NULL);
    *serial += seconds / SECONDS_A_DAY;
    return seconds < SECONDS_A_DAY - 0.00051 && (!has_date || *serial >= FIRST_TRUE_DAY);
}

static gboolean is_long_integer(const char *number)
{
    const char *digits = number + (*number == '-');
    size_t count = strspn(digits, DIGITS);
    return count > KEPT_DIGITS && digits[count] == '\0';
}

lxw_error smew_cell_write(lxw_worksheet *sheet, lxw_row_t row, lxw_col_t place,
                          const SmewSpooled *value, SmewSheetColumn *column)
{
    const char *text = value->text->str;
    double serial = 0;
    if (value->text->len == 0)
        return LXW_NO_ERROR;
    if (value->kind == SMEW_SPOOLED_BOOL)
        return worksheet_write_boolean(sheet, row, place, *text == 't', NULL);
    if (value->kind == SMEW_SPOOLED_NUMBER && !is_long_integer(text))
        return worksheet_write_number(sheet, row, place, g_ascii_strtod(text, NULL),
                                      column->format);
    if (value->kind == SMEW_SPOOLED_TIME && column->has_times && to_serial(text, &serial))
        return worksheet_write_number(sheet, row, place, serial,
                                      strchr(text, '.') ? column->fine_format : column->format);
    column->has_long_number |=
        value->kind == SMEW_SPOOLED_NUMBER || value->kind == SMEW_SPOOLED_EXACT;
    return smew_cell_write_text(sheet, row, place, text, (gssize)value->text->len, NULL);
}
