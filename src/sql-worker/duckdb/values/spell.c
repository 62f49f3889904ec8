#include "sql-worker/duckdb/values/spell.h"

#include <math.h>
#include <time.h>

#define LARGEST_EXACT_INTEGER (1ULL << 53)
#define MICROS 1000000

enum { DIGITS_A_DOUBLE_KEEPS = 15, SECONDS_A_DAY = 86400 };

void smew_spell_digits(GString *out, guint64 value, int min_digits)
{
    char digits[40], *end = digits + sizeof digits, *first = end;
    while (value > 0 || end - first < min_digits) {
        *--first = (char)('0' + value % 10);
        value /= 10;
    }
    g_string_append_len(out, first, end - first);
}

static void spell_scaled(GString *out, unsigned __int128 unscaled, int scale)
{
    const guint64 nineteen_digits = 10000000000000000000ULL;
    if (unscaled <= G_MAXUINT64) {
        smew_spell_digits(out, (guint64)unscaled, scale + 1);
    } else {
        spell_scaled(out, unscaled / nineteen_digits, 0);
        smew_spell_digits(out, (guint64)(unscaled % nineteen_digits), 19);
    }
}

static void spell_fixed(GString *out, gboolean negative, unsigned __int128 unscaled, int scale)
{
    if (negative)
        g_string_append_c(out, '-');
    size_t start = out->len;
    spell_scaled(out, unscaled, scale);
    while (out->len - start <= (size_t)scale)
        g_string_insert_c(out, start, '0');
    if (scale > 0)
        g_string_insert_c(out, out->len - scale, '.');
}

/* Whether the number at `text`, with these digits, comes back from a double. */
static gboolean survives_double(const char *text, unsigned __int128 digits)
{
    const guint64 sixteen_digits = 1000000000000000ULL;
    while (digits >= sixteen_digits && digits % 10 == 0)
        digits /= 10;
    if (digits < sixteen_digits || digits >= 10 * sixteen_digits)
        return digits < sixteen_digits;
    char printed[32];
    g_snprintf(printed, sizeof printed, "%.15e", fabs(strtod(text, NULL)));
    printed[1] = printed[0];
    return g_ascii_strtoull(printed + 1, NULL, 10) == digits;
}

SmewValueKind smew_spell_decimal(GString *out, gboolean negative, unsigned __int128 unscaled,
                                 int scale)
{
    size_t start = out->len;
    spell_fixed(out, negative, unscaled, scale);
    gboolean kept = scale == 0 ? unscaled <= LARGEST_EXACT_INTEGER
                               : survives_double(out->str + start, unscaled);
    return kept ? SMEW_VALUE_NUMBER : SMEW_VALUE_EXACT;
}

SmewValueKind smew_spell_amount(GString *out, gboolean negative, unsigned __int128 unscaled,
                                int scale)
{
    SmewValueKind kind = smew_spell_decimal(out, negative, unscaled, scale);
    size_t length = out->len;
    for (; scale > 1 && out->str[length - 1] == '0'; scale--)
        length--;
    g_string_truncate(out, length);
    return kind;
}

/* Most values in files are short decimals, and printf is ten times slower than this. */
static gboolean spell_short(GString *out, double value)
{
    double size = fabs(value), power = 10;
    for (int scale = 1; scale <= 6 && size * power < 1e15; scale++, power *= 10) {
        double unscaled = nearbyint(size * power);
        if (unscaled / power == size) {
            spell_fixed(out, signbit(value), (guint64)unscaled, scale);
            return TRUE;
        }
    }
    return FALSE;
}

SmewValueKind smew_spell_real(GString *out, double value, gboolean is_float)
{
    if (!isfinite(value)) {
        g_string_append(out, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
        return SMEW_VALUE_EXACT;
    }
    if (!is_float && spell_short(out, value))
        return SMEW_VALUE_NUMBER;
    char text[32];
    for (int digits = is_float ? 6 : DIGITS_A_DOUBLE_KEEPS; digits <= 17; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, value);
        if (is_float ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            break;
    }
    g_string_append(out, text);
    if (strpbrk(text, ".e") == NULL)
        g_string_append(out, ".0");
    return SMEW_VALUE_NUMBER;
}

static gboolean spell_infinite(GString *out, gint64 value, gint64 largest)
{
    if (value != largest && value != -largest)
        return FALSE;
    g_string_append(out, value > 0 ? "infinity" : "-infinity");
    return TRUE;
}

static void spell_part(GString *out, char before, guint64 value)
{
    g_string_append_c(out, before);
    smew_spell_digits(out, value, 2);
}

void smew_spell_date(GString *out, gint32 days)
{
    if (spell_infinite(out, days, G_MAXINT32))
        return;
    duckdb_date_struct date = duckdb_from_date((duckdb_date){days});
    if (date.year < 0 || date.year > 9999)
        g_string_append_c(out, date.year < 0 ? '-' : '+');
    smew_spell_digits(out, abs(date.year), date.year < 0 || date.year > 9999 ? 6 : 4);
    spell_part(out, '-', date.month);
    spell_part(out, '-', date.day);
}

static void spell_fraction(GString *out, gint64 ticks, gint64 per_second)
{
    if (ticks > 0)
        g_string_append_c(out, '.');
    for (; ticks > 0; ticks = ticks * 10 % per_second)
        g_string_append_c(out, (char)('0' + ticks * 10 / per_second));
}

void smew_spell_time(GString *out, gint64 ticks, gint64 per_second)
{
    gint64 seconds = ticks / per_second;
    smew_spell_digits(out, seconds / 3600, 2);
    spell_part(out, ':', seconds / 60 % 60);
    spell_part(out, ':', seconds % 60);
    spell_fraction(out, ticks % per_second, per_second);
}

void smew_spell_timestamp(GString *out, gint64 ticks, gint64 per_second)
{
    if (spell_infinite(out, ticks, G_MAXINT64))
        return;
    gint64 per_day = per_second * SECONDS_A_DAY, rest = ticks % per_day;
    smew_spell_date(out, (gint32)(ticks / per_day - (rest < 0)));
    g_string_append_c(out, 'T');
    smew_spell_time(out, rest < 0 ? rest + per_day : rest, per_second);
}

void smew_spell_offset(GString *out, int seconds)
{
    spell_part(out, seconds < 0 ? '-' : '+', abs(seconds) / 3600);
    spell_part(out, ':', abs(seconds) / 60 % 60);
}

void smew_spell_instant(GString *out, gint64 micros)
{
    if (spell_infinite(out, micros, G_MAXINT64))
        return;
    time_t seconds = micros / MICROS - (micros % MICROS < 0);
    struct tm local = {0};
    localtime_r(&seconds, &local);
    int offset = (int)(local.tm_gmtoff / 60 * 60);
    if (__builtin_add_overflow(micros, (gint64)offset * MICROS, &(gint64){0}))
        offset = 0;
    smew_spell_timestamp(out, micros + (gint64)offset * MICROS, MICROS);
    smew_spell_offset(out, offset);
}

static void spell_unit(GString *out, gint64 count, char unit)
{
    if (count != 0)
        g_string_append_printf(out, "%" G_GINT64_FORMAT "%c", count, unit);
}

void smew_spell_interval(GString *out, duckdb_interval interval)
{
    gint64 seconds = interval.micros / MICROS, rest = interval.micros % (60 * MICROS);
    gboolean is_zero = interval.months == 0 && interval.days == 0 && interval.micros == 0;
    g_string_append_c(out, 'P');
    spell_unit(out, interval.months / 12, 'Y');
    spell_unit(out, interval.months % 12, 'M');
    spell_unit(out, interval.days, 'D');
    if (interval.micros != 0 || is_zero)
        g_string_append_c(out, 'T');
    spell_unit(out, seconds / 3600, 'H');
    spell_unit(out, seconds / 60 % 60, 'M');
    if (rest != 0 || is_zero) {
        spell_fixed(out, rest < 0, llabs(rest) / MICROS, 0);
        spell_fraction(out, llabs(rest) % MICROS, MICROS);
        g_string_append_c(out, 'S');
    }
}
