/* moment.h: dates and times as people write them: 2025-01-31, 31/1/25 9:05 pm, Jan 31st, 2025. */
#pragma once
#include "sql-worker/read/values/number.h"

#define SMEW_DAY_MICROS G_GINT64_CONSTANT(86400000000)

/* Two-digit years start here, unless their column says otherwise. */
enum { SMEW_FIRST_SHORT_YEAR = 69 };

typedef struct {
    gint32 days[3];    /* since 1970, read as DMY, MDY and YMD */
    gint32 nanos;      /* past the microsecond */
    gint64 micros;     /* since midnight, less the zone's offset */
    gint16 offset;     /* the zone's, in minutes */
    guint8 zone_hints; /* see zones.h */
    guint8 ways;       /* the orders that it fits */
    guint8 has_date, has_clock, has_zone;
    guint8 short_clock; /* 9:05, which may be minutes and seconds */
    guint8 short_year, dotted;
    guint8 year_digits; /* of a short year that does not come first */
    guint8 parts[3];    /* the last two digits of each number of 01/02/03 or 1.2.2003; or zeros */
    guint8 dressed;     /* it is not spelled 2025-01-31 or 2025-01-31 09:05:00.25 */
} SmewMoment;

/* FALSE unless all of `text`, which is trimmed, is a date, a time of day or both. */
gboolean smew_moment_read(const char *text, size_t length, SmewMoment *moment);

/* The moment of a cell that holds microseconds since 1970. */
SmewMoment smew_moment_at(gint64 micros);

/* Reads 20250131, or a spreadsheet's count of days, as a date. */
gboolean smew_moment_from_number(double number, SmewMoment *moment);

static inline gint32 smew_moment_days(const SmewMoment *moment, guint order)
{
    return moment->days[order & SMEW_WAY_DMY ? 0 : order & SMEW_WAY_MDY ? 1 : 2];
}
