#include "sql-worker/read/values/moment.h"

#include "base/months.h"
#include "sql-worker/read/values/zones.h"
#include <math.h>

enum { MAX_BYTES = 80, SPREADSHEET_DAYS_TO_1970 = 25569 };

static const char weekdays[] =
    "mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|monday|tuesday|"
    "wednesday|thursday|friday|saturday|sunday|mo|di|mi|do|fr|sa|so|montag|dienstag|mittwoch|"
    "donnerstag|freitag|samstag|sonntag|ma|wo|vr|za|zo|lundi|mardi|mercredi|jeudi|vendredi|samedi|"
    "dimanche|"
    "lunes|martes|miércoles|jueves|viernes|sábado|domingo";

/* A day, a month or a year. A month's name has no digits. */
typedef struct {
    int number, digits;
} Part;

static inline gboolean count_days(int year, int month, int day, gint32 *days)
{
    static const guint8 lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > lengths[month - 1] ||
        (month == 2 && day == 29 && !g_date_is_leap_year(year)))
        return FALSE;
    /* With years that start in March, the leap day comes last. */
    guint years = year - (month <= 2), since_march = month + (month <= 2 ? 9 : -3);
    *days = (gint32)(years * 365 + years / 4 - years / 100 + years / 400 +
                     (153 * since_march + 2) / 5 + day) -
            719469;
    return TRUE;
}

static void set_days(SmewMoment *moment, gint32 days)
{
    moment->days[0] = moment->days[1] = moment->days[2] = days;
    moment->ways = SMEW_WAYS_OF_DATES;
    moment->has_date = TRUE;
}

static gboolean make_date(Part year, Part month, Part day, gint32 *days)
{
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits < 1 ||
        day.digits > 2)
        return FALSE;
    int century = year.digits == 4 ? 0 : year.number < SMEW_FIRST_SHORT_YEAR ? 2000 : 1900;
    return (century != 0 || year.number >= 1000) &&
           count_days(century + year.number, month.number, day.number, days);
}

static SmewSpan take_word(SmewSpan *text)
{
    SmewSpan word = {text->at, text->at};
    while (word.end < text->end && (g_ascii_isalpha(*word.end) || (guchar)*word.end >= 0x80))
        word.end++;
    text->at = word.end;
    return word;
}

static inline gboolean skip_word(SmewSpan *text, const char *words)
{
    SmewSpan rest = *text, word = take_word(&rest);
    if (word.at == word.end || !smew_span_among(word, words))
        return FALSE;
    *text = rest;
    return TRUE;
}

static void skip_any(SmewSpan *text, const char *bytes)
{
    while (text->at < text->end && *text->at != '\0' && strchr(bytes, *text->at) != NULL)
        text->at++;
}

static gboolean take_part(SmewSpan *text, Part *part)
{
    part->digits = smew_span_number(text, 5, &part->number);
    if (part->digits > 0) {
        skip_word(text, "st|nd|rd|th|er");
        return TRUE;
    }
    SmewSpan word = take_word(text);
    part->number = smew_month_of(word.at, word.end - word.at);
    return part->number != 0;
}

static gboolean take_named_date(SmewSpan *text, SmewMoment *moment)
{
    if (skip_word(text, weekdays))
        skip_any(text, " ,.");
    Part parts[3];
    for (int i = 0; i < 3; i++) {
        if (i > 0)
            skip_any(text, " ,./-");
        if (i > 0 && skip_word(text, "of|de"))
            skip_any(text, " ");
        if (!take_part(text, &parts[i]))
            return FALSE;
    }
    int month = parts[0].digits == 0 ? 0 : 1, year = parts[0].digits == 4 ? 0 : 2;
    gint32 days = 0;
    if (parts[month].digits != 0 ||
        !make_date(parts[year], parts[month], parts[3 - year - month], &days))
        return FALSE;
    set_days(moment, days);
    moment->short_year = parts[year].digits == 2;
    moment->year_digits = (guint8)(parts[year].number % 100);
    return TRUE;
}

/* 2025年1月31日 */
static gboolean take_unit_date(SmewSpan *text, SmewMoment *moment)
{
    static const char *const units[] = {"年|년", "月|월", "日|일"};
    Part parts[3];
    for (int i = 0; i < 3; i++) {
        skip_any(text, " ");
        parts[i].digits = smew_span_number(text, 4, &parts[i].number);
        if (parts[i].digits == 0 || !skip_word(text, units[i]))
            return FALSE;
    }
    gint32 days = 0;
    if (parts[0].digits != 4 || !make_date(parts[0], parts[1], parts[2], &days))
        return FALSE;
    set_days(moment, days);
    return TRUE;
}

/* Czech and Hungarian put a space after each dot. */
static gboolean skip_mark(SmewSpan *text, char mark)
{
    if (!smew_span_skip(text, mark))
        return FALSE;
    if (mark == '.')
        smew_span_skip(text, ' ');
    return TRUE;
}

static gboolean take_numeric_date(SmewSpan *text, SmewMoment *moment)
{
    Part a, b, c;
    /* WO 2025-03-14 is a work order. */
    if (g_ascii_islower(text->at[1]) && smew_is_digit(text->end[-1]) && skip_word(text, weekdays))
        skip_any(text, " ,.");
    if ((a.digits = smew_span_number(text, 4, &a.number)) == 0 || text->at == text->end)
        return FALSE;
    char mark = *text->at;
    if ((mark != '/' && mark != '-' && mark != '.') || !skip_mark(text, mark) ||
        (b.digits = smew_span_number(text, 2, &b.number)) == 0 || !skip_mark(text, mark))
        return FALSE;
    c.digits = smew_span_number(text, 5, &c.number);
    gint32 *days = moment->days;
    if (a.digits == 4) {
        if (!make_date(a, b, c, days))
            return FALSE;
        set_days(moment, *days);
        /* Hungarian and Korean end the day with a dot too. */
        if (mark == '.')
            smew_span_skip(text, '.');
        return TRUE;
    }
    /* 1.2.10 is a version, and 3-4-12 a score or a part. */
    if (c.digits == 2 && mark != '/' && a.digits + b.digits < 4)
        return FALSE;
    moment->ways = (make_date(c, b, a, &days[0]) ? SMEW_WAY_DMY : 0) |
                   (make_date(c, a, b, &days[1]) ? SMEW_WAY_MDY : 0) |
                   (make_date(a, b, c, &days[2]) ? SMEW_WAY_YMD : 0);
    moment->short_year = c.digits == 2;
    moment->year_digits = (guint8)(c.number % 100);
    moment->parts[0] = (guint8)(a.number % 100);
    moment->parts[1] = (guint8)b.number;
    moment->parts[2] = moment->year_digits;
    moment->dotted = mark == '.';
    moment->has_date = moment->ways != 0;
    return moment->has_date;
}

static void skip_spaces(SmewSpan *text)
{
    for (SmewSpan rest = *text; rest.at < rest.end && smew_is_space(smew_span_take(&rest));)
        *text = rest;
}

static gboolean take_fraction(SmewSpan *text, SmewMoment *moment)
{
    int nanos = 0, digits = smew_span_number(text, 9, &nanos);
    for (int i = digits; i < 9; i++)
        nanos *= 10;
    moment->micros += nanos / 1000;
    moment->nanos = nanos % 1000;
    return digits > 0;
}

/* "am", or after its first `letter` "a.m." and "a. m.". */
static gboolean skip_half(SmewSpan *text, const char *plain, const char *letter)
{
    SmewSpan rest = *text;
    if (skip_word(text, plain))
        return TRUE;
    if (!skip_word(&rest, letter) || !smew_span_skip(&rest, '.'))
        return FALSE;
    skip_spaces(&rest);
    if (!skip_word(&rest, "m") || !smew_span_skip(&rest, '.'))
        return FALSE;
    *text = rest;
    return TRUE;
}

static gboolean take_clock(SmewSpan *text, SmewMoment *moment)
{
    int hour = 0, minute = 0, second = 0;
    if (smew_span_number(text, 2, &hour) == 0 || text->at == text->end)
        return FALSE;
    /* After a date, Oracle and the Nordic countries write 09.30.00. After 01.02.25, that is
     * another date. */
    gboolean may_have_dots = moment->has_date && !(moment->dotted && moment->short_year);
    char mark = may_have_dots && *text->at == '.' ? '.' : ':';
    gboolean has_minutes = smew_span_skip(text, mark);
    if (has_minutes && smew_span_number(text, 2, &minute) != 2)
        return FALSE;
    moment->short_clock = text->at == text->end;
    if (smew_span_skip(text, mark)) {
        if (smew_span_number(text, 2, &second) != 2)
            return FALSE;
        if ((smew_span_skip(text, '.') || smew_span_skip(text, ',')) &&
            !take_fraction(text, moment))
            return FALSE;
    }
    skip_spaces(text);
    gboolean morning = skip_half(text, "am", "a");
    if (morning || skip_half(text, "pm", "p")) {
        if (hour > 12)
            return FALSE;
        hour = hour % 12 + (morning ? 0 : 12);
    } else if (!skip_word(text, "Uhr|uur") && !has_minutes) {
        return FALSE;
    }
    moment->micros += (gint64)(hour * 3600 + minute * 60 + second) * G_USEC_PER_SEC;
    moment->has_clock = TRUE;
    /* A meter's last reading of the day is at 24:00. */
    if (moment->has_date && moment->micros == SMEW_DAY_MICROS && minute + second == 0 &&
        hour == 24) {
        for (size_t i = 0; i < G_N_ELEMENTS(moment->days); i++)
            moment->days[i]++;
        moment->micros = 0;
        return TRUE;
    }
    return hour < 24 && minute < 60 && second < 60;
}

static gboolean take_offset(SmewSpan *text, int least_digits, int *offset)
{
    gboolean west = smew_span_skip(text, '-');
    if (!west && !smew_span_skip(text, '+'))
        return FALSE;
    int hours = 0, minutes = 0;
    if (smew_span_number(text, 2, &hours) < least_digits)
        return FALSE;
    smew_span_skip(text, ':');
    if (smew_span_number(text, 2, &minutes) == 1 || hours > 15 || minutes > 59)
        return FALSE;
    *offset = (west ? -1 : 1) * (hours * 60 + minutes);
    return TRUE;
}

/* CET, (CET), GMT+1, +0100, or an offset and then its name. Takes nothing else. */
static void take_zone(SmewSpan *text, SmewMoment *moment)
{
    skip_spaces(text);
    SmewSpan rest = *text;
    gboolean bracketed = smew_span_skip(&rest, '(');
    const SmewZone *zone = smew_zone_find(take_word(&rest));
    if (zone == NULL)
        rest.at = text->at + bracketed;
    int offset = zone ? zone->minutes : 0;
    SmewSpan after = rest;
    gboolean counted = offset == 0 && take_offset(&after, zone ? 1 : 2, &offset);
    rest = counted ? after : rest;
    if ((zone == NULL && !counted) || (bracketed && !smew_span_skip(&rest, ')')))
        return;
    *text = rest;
    skip_spaces(&rest);
    if (counted && rest.at < rest.end &&
        ((*rest.at == '(' && rest.end[-1] == ')') || smew_zone_find(rest) != NULL))
        text->at = text->end;
    moment->micros -= (gint64)offset * 60 * G_USEC_PER_SEC;
    moment->offset = (gint16)offset;
    moment->zone_hints = zone ? zone->hints : 0;
    moment->has_zone = TRUE;
}

/* As date(1) and Java print it: Tue Mar  4 09:00:00 CET 2025. */
static gboolean read_year_last(SmewSpan text, SmewMoment *moment)
{
    Part parts[3];
    skip_word(&text, weekdays);
    for (int i = 0; i < 2; i++) {
        skip_any(&text, " ");
        if (!take_part(&text, &parts[i]))
            return FALSE;
    }
    skip_any(&text, " ");
    if (parts[0].digits != 0 || !take_clock(&text, moment))
        return FALSE;
    take_zone(&text, moment);
    skip_any(&text, " ");
    gint32 days = 0;
    if (!take_part(&text, &parts[2]) || parts[2].digits != 4 || text.at < text.end ||
        !make_date(parts[2], parts[0], parts[1], &days))
        return FALSE;
    set_days(moment, days);
    return TRUE;
}

/* Two digits, or a number too large for any part of a date. */
static inline int pair(const char *text)
{
    guint tens = (guchar)(text[0] - '0'), ones = (guchar)(text[1] - '0');
    return tens <= 9 && ones <= 9 ? (int)(tens * 10 + ones) : 10000;
}

/* Most dates in large files are spelled as the engine spells them, and take this short way. */
static gboolean read_plain(const char *text, size_t length, SmewMoment *moment)
{
    if ((length != 10 && length < 19) || text[4] != '-' || text[7] != '-')
        return FALSE;
    int year = pair(text) * 100 + pair(text + 2);
    gint32 days = 0;
    if (year > 9999 || !count_days(year, pair(text + 5), pair(text + 8), &days))
        return FALSE;
    set_days(moment, days);
    if (length == 10)
        return TRUE;
    int hour = pair(text + 11), minute = pair(text + 14), second = pair(text + 17);
    if ((text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':' || hour > 23 ||
        minute > 59 || second > 59)
        return FALSE;
    moment->micros = (gint64)(hour * 3600 + minute * 60 + second) * G_USEC_PER_SEC;
    moment->has_clock = TRUE;
    SmewSpan rest = {text + 19, text + length};
    return length == 19 ||
           (smew_span_skip(&rest, '.') && take_fraction(&rest, moment) && rest.at == rest.end);
}

gboolean smew_moment_read(const char *text, size_t length, SmewMoment *moment)
{
    *moment = (SmewMoment){0};
    if (read_plain(text, length, moment))
        return TRUE;
    if (length < 4 || length > MAX_BYTES)
        return FALSE;
    *moment = (SmewMoment){.dressed = TRUE};
    const SmewSpan whole = {text, text + length};
    SmewSpan rest = whole;
    if (text[1] == ':' || text[2] == ':') {
        moment->ways = SMEW_WAYS_OF_DATES;
        if (!take_clock(&rest, moment))
            return FALSE;
        /* 09:00-11:00 is more likely a stretch of time than an offset. */
        if (rest.at < rest.end && *rest.at != '-')
            take_zone(&rest, moment);
        return rest.at == rest.end && moment->nanos == 0;
    }
    SmewMoment other = *moment;
    if (length > 19 && text[length - 5] == ' ' && read_year_last(whole, &other)) {
        *moment = other;
        return TRUE;
    }
    if (!take_numeric_date(&rest, moment) && (rest = whole, !take_named_date(&rest, moment)) &&
        (rest = whole, !take_unit_date(&rest, moment)))
        return FALSE;
    SmewSpan after = rest;
    skip_spaces(&after);
    /* Russian for "year". */
    if (skip_word(&after, "г") && smew_span_skip(&after, '.'))
        rest = after;
    if (rest.at == rest.end)
        return TRUE;
    if (!smew_span_skip(&rest, 'T') && !smew_span_skip(&rest, ':'))
        skip_any(&rest, " ,");
    if (smew_span_starts(rest, "- "))
        skip_any(&rest, "- ");
    while (skip_word(&rest, "at|um|à|às|a|las|la|alle|om|kl|klo|в"))
        skip_any(&rest, ". ");
    if (!take_clock(&rest, moment))
        return FALSE;
    take_zone(&rest, moment);
    return rest.at == rest.end;
}

SmewMoment smew_moment_at(gint64 micros)
{
    gint64 past = micros % SMEW_DAY_MICROS;
    SmewMoment moment = {.micros = past < 0 ? past + SMEW_DAY_MICROS : past};
    set_days(&moment, (gint32)(micros / SMEW_DAY_MICROS - (past < 0)));
    return moment;
}

gboolean smew_moment_from_number(double number, SmewMoment *moment)
{
    /* Spreadsheets count a 29 February 1900, so their first 60 days are in doubt. */
    if (number > 60 && number < 1e6) {
        *moment = smew_moment_at(llround((number - SPREADSHEET_DAYS_TO_1970) * 86400e3) * 1000);
        moment->has_clock = moment->micros != 0;
        return TRUE;
    }
    gint32 days = 0;
    if (!(number >= 1e7 && number < 1e8) || number != floor(number) ||
        !count_days((int)number / 10000, (int)number / 100 % 100, (int)number % 100, &days))
        return FALSE;
    *moment = smew_moment_at(days * SMEW_DAY_MICROS);
    return TRUE;
}
