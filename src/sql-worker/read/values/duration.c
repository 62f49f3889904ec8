#include "sql-worker/read/values/duration.h"

enum { MAX_DIGITS = 6, MICRO_DIGITS = 6 };

/* FALSE where it is finer than a microsecond. */
static gboolean take_fraction(SmewSpan *text, gint64 *micros)
{
    if (!smew_span_skip(text, '.') && !smew_span_skip(text, ','))
        return TRUE;
    int fraction = 0, digits = smew_span_number(text, MICRO_DIGITS, &fraction);
    for (int i = digits; i < MICRO_DIGITS; i++)
        fraction *= 10;
    *micros += fraction;
    while (smew_span_skip(text, '0'))
        continue;
    return digits > 0;
}

static gboolean take_sixtieths(SmewSpan *text, int *number)
{
    return smew_span_skip(text, ':') && smew_span_number(text, 2, number) == 2 && *number < 60;
}

/* Of two parts, the first is minutes if the second has a fraction, and else in doubt. */
static gboolean take_clock(SmewSpan *text, SmewMoment *moment)
{
    int first = 0, second = 0, third = 0;
    if (smew_span_number(text, MAX_DIGITS, &first) == 0 || !take_sixtieths(text, &second))
        return FALSE;
    moment->short_clock = text->at == text->end;
    gint64 seconds = (gint64)first * 60 + second;
    if (moment->short_clock || *text->at == ':') {
        if (!moment->short_clock && !take_sixtieths(text, &third))
            return FALSE;
        seconds = seconds * 60 + third;
    }
    moment->micros += seconds * G_USEC_PER_SEC;
    return take_fraction(text, &moment->micros);
}

/* Python's "2 days, 3:00:00", .NET's 2.03:00:00, Slurm's 2-03:00:00, and "2d 03:00:00". */
static gint64 take_days(SmewSpan *text)
{
    SmewSpan rest = *text;
    int days = 0;
    if (smew_span_number(&rest, MAX_DIGITS, &days) == 0)
        return -1;
    if (smew_span_starts(rest, " day| days|d| d")) {
        smew_span_skip(&rest, ' ');
        while (rest.at < rest.end && g_ascii_isalpha(*rest.at))
            rest.at++;
        smew_span_skip(&rest, ',');
        smew_span_skip(&rest, ' ');
        smew_span_skip(&rest, '+');
    } else if ((!smew_span_skip(&rest, '.') && !smew_span_skip(&rest, '-')) ||
               rest.end - rest.at < 8 || rest.at[5] != ':') {
        return -1;
    }
    *text = rest;
    return days;
}

/* ISO 8601's, without years and months, whose length varies. P1D alone could be any code. */
static gboolean take_period(SmewSpan *text, gint64 *micros)
{
    static const int seconds[] = {3600, 60, 1};
    int count = 0, parts = 0;
    if (smew_span_number(text, MAX_DIGITS, &count) > 0 && !smew_span_skip(text, 'D'))
        return FALSE;
    *micros = count * SMEW_DAY_MICROS;
    if (!smew_span_skip(text, 'T'))
        return FALSE;
    for (int i = 0; i < 3; i++) {
        SmewSpan rest = *text;
        gint64 fraction = 0;
        if (smew_span_number(&rest, MAX_DIGITS, &count) > 0 &&
            (i < 2 || take_fraction(&rest, &fraction)) && smew_span_skip(&rest, "HMS"[i])) {
            *micros += (gint64)count * seconds[i] * G_USEC_PER_SEC + fraction;
            *text = rest;
            parts++;
        }
    }
    return parts > 0;
}

/* "1h 20m" and "2 days 3 hours". One part alone could be metres, or a decade. */
static gboolean take_units(SmewSpan *text, gint64 *micros)
{
    static const struct {
        const char *words;
        int seconds;
    } units[] = {{"d|day|days", 86400},
                 {"h|hr|hrs|hour|hours|std", 3600},
                 {"m|min|mins|minute|minutes", 60},
                 {"s|sec|secs|sek|second|seconds", 1}};
    int parts = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        SmewSpan rest = *text;
        int count = 0;
        if (smew_span_number(&rest, MAX_DIGITS, &count) == 0)
            break;
        smew_span_skip(&rest, ' ');
        SmewSpan word = {rest.at, rest.at};
        while (rest.at < rest.end && g_ascii_isalpha(*rest.at))
            word.end = ++rest.at;
        if (word.at == word.end || !smew_span_among(word, units[i].words))
            continue;
        smew_span_skip(&rest, ',');
        smew_span_skip(&rest, ' ');
        *micros += (gint64)count * units[i].seconds * G_USEC_PER_SEC;
        *text = rest;
        parts++;
    }
    return parts > 1 && text->at == text->end;
}

gboolean smew_duration_read(SmewSpan text, SmewMoment *moment)
{
    *moment = (SmewMoment){.ways = SMEW_WAYS_OF_DATES, .dressed = TRUE};
    gboolean negative = smew_span_skip(&text, '-');
    /* +0:30 is overtime, but +01:00 is a zone. */
    if (!negative && text.end - text.at > 2 && text.at[2] == ':')
        smew_span_skip(&text, '+');
    if (smew_span_skip(&text, 'P'))
        return !negative && take_period(&text, &moment->micros) && text.at == text.end;
    SmewSpan parts = text;
    gint64 micros = 0;
    if (take_units(&parts, &micros)) {
        moment->micros = negative ? -micros : micros;
        return TRUE;
    }
    const char *start = text.at;
    gint64 days = take_days(&text);
    gboolean in_words = days >= 0 && memchr(start, ' ', text.at - start) != NULL;
    if (!take_clock(&text, moment) || text.at < text.end)
        return FALSE;
    if (days >= 0) {
        moment->short_clock = FALSE;
        /* In "-1 day, 23:00:00" the minus is of the days alone. */
        moment->micros += (negative && in_words ? -days : days) * SMEW_DAY_MICROS;
    }
    moment->micros *= negative && !in_words ? -1 : 1;
    return TRUE;
}
