/* tally.h: what the values of one column have in common. Tallies add up in any order. */
#pragma once
#include "sql-worker/read/values/value.h"

enum {
    SMEW_SAW_DRESSED = 1 << 0,     /* see SmewValue */
    SMEW_SAW_FRACTION = 1 << 1,    /* whatever the decimal mark */
    SMEW_SAW_OPEN_POINT = 1 << 2,  /* 1.234 */
    SMEW_SAW_OPEN_COMMA = 1 << 3,  /* 1,234 */
    SMEW_SAW_BARE_WHOLE = 1 << 4,  /* 950 */
    SMEW_SAW_LONG_DIGITS = 1 << 5, /* more than a double keeps */
    SMEW_SAW_REAL = 1 << 6,        /* a double of a sheet or a database */
    SMEW_SAW_PERCENT = 1 << 7,
    SMEW_SAW_NO_PERCENT = 1 << 8,
    SMEW_SAW_CURRENCIES = 1 << 9,  /* more than one */
    SMEW_SAW_OPEN_ORDER = 1 << 10, /* 03/04/2025 */
    SMEW_SAW_CLOCK = 1 << 11,
    SMEW_SAW_ZONE = 1 << 12,
    SMEW_SAW_NO_ZONE = 1 << 13,
    SMEW_SAW_NANOS = 1 << 14,
    SMEW_SAW_FAR_YEAR = 1 << 15, /* outside the range of nanoseconds */
    SMEW_SAW_WRAPPED = 1 << 16,  /* ="007" */
    SMEW_SAW_DOTTED = 1 << 17,
    SMEW_SAW_TIME_OF_DAY = 1 << 18, /* other than midnight */
    SMEW_SAW_ADDRESS = 1 << 19,     /* 192.168.100.200 */
    SMEW_SAW_LARGE = 1 << 20,       /* not among the few small numbers that grades and floors use */
    SMEW_SAW_SHORT_DURATION = 1 << 21,   /* 59:30 */
    SMEW_SAW_LONG_CLOCK = 1 << 22,       /* 1:02:10 */
    SMEW_SAW_HUNDREDS = 1 << 23,         /* a whole number from 200 to 998 */
    SMEW_SAW_UNGROUPED = 1 << 24,        /* one of four digits or more, with no marks */
    SMEW_SAW_OPEN_TENS = 1 << 25,        /* 12.340 */
    SMEW_SAW_OPEN_HUNDREDS = 1 << 26,    /* 123.450 */
    SMEW_SAW_OPEN_UNROUND = 1 << 27,     /* 1.234, which ends in no 0 */
    SMEW_SAW_STORED_EARLY_DAY = 1 << 28, /* a sheet's own date, up to the 12th */
    SMEW_SAW_STORED_LATE_DAY = 1 << 29,
    SMEW_SAW_AMOUNT = SMEW_SAW_FRACTION | SMEW_SAW_OPEN_POINT | SMEW_SAW_OPEN_COMMA |
                      SMEW_SAW_BARE_WHOLE | SMEW_SAW_REAL,
};

/* How numbers were spelled. */
enum {
    SMEW_SPELLED_MEASURE = 1 << 0,  /* as no label is: a fraction, thousands, a currency */
    SMEW_SPELLED_PART = 1 << 1,     /* a fraction that is not 0, even with its size applied */
    SMEW_SPELLED_FLOATING = 1 << 2, /* with an exponent, or a double that is no short decimal */
    SMEW_SPELLED_CODE_EXPONENT = 1 << 3, /* 10E2 */
    SMEW_SPELLED_POINT_ZERO = 1 << 4,    /* 3.0 */
    SMEW_SPELLED_PADDED = 1 << 5,        /* 1.10 */
    SMEW_SPELLED_OPEN_PADDED = 1 << 6,   /* 1.100 */
    SMEW_SPELLED_SHOWN_PERCENT = 1 << 7, /* by a cell's format */
    SMEW_SPELLED_TEXT = 1 << 8,          /* in a text cell, not a number cell */
};

enum { SMEW_TALLY_LARGE = 30, SMEW_TALLY_MARKER_WORDS = 6 };

/* The first value of some kind, for a note to point at. */
typedef struct {
    gint64 row; /* 0 for none */
    char text[40];
} SmewExample;

typedef struct {
    SmewSense wanted;    /* see smew_value_read() */
    gboolean wordy;      /* once it has a `word`, its other words need no reading */
    gboolean figureless; /* no word of it is a marker */
    guint longest;       /* the census's: the most bytes of a number, without its minus */
    guint saw, spelled;
    guint ruled_out; /* ways */
    gint64 counts[SMEW_SENSE_COUNT];
    guint64 missing_words;   /* bit 0 for error cells, and then smew_missing_words */
    int whole_digits, scale; /* the most before and after the decimal mark */
    guint32 scales;          /* a bit for each count of decimals */
    SmewUnit currency;
    guint zone_hints;
    guint64 short_years[2]; /* a bit for each */
    guint32
        date_parts[3]; /* of dates such as 01/02/03: a bit for each number, modulo 32, by place */

    gint64 tagged, tagged_words;  /* numbers with a tag, and those of them that count as WORDS */
    guint tags, powers;           /* their kinds; a bit for each size */
    gint64 markers, word_markers; /* WORDS that may stand for a figure, and those not signs */
    char marker_words[SMEW_TALLY_MARKER_WORDS][SMEW_MARKER_MAX_BYTES + 1]; /* "" ends them */

    SmewExample word; /* that is neither */
    SmewExample code, marker, tag;
} SmewTally;

SmewSense smew_tally_add(SmewTally *tally, const SmewCell *cell, gint64 row);
void smew_tally_merge(SmewTally *tally, const SmewTally *other);

/* Of cells that are not blank. */
gint64 smew_tally_filled(const SmewTally *tally);

/* Of cells with that sense, NUMBER or DATE; 12B counts as a number. */
gint64 smew_tally_figures(const SmewTally *tally, SmewSense sense);

/* Whether any cell held a number or a date, with a flag or without. */
gboolean smew_tally_has_figures(const SmewTally *tally);

/* Whether it has figures of that sense, and nothing else but what may mark a missing one. */
gboolean smew_tally_may_hold(const SmewTally *tally, SmewSense sense);

/* Whether its 1.234 and the like, which could be fractions, are thousands. */
typedef enum {
    SMEW_POINTS_UNLIKELY,
    SMEW_POINTS_POSSIBLE,
    SMEW_POINTS_LIKELY,
    SMEW_POINTS_SURE
} SmewPoints;
SmewPoints smew_tally_points(const SmewTally *tally);

int smew_tally_count_marker_words(const SmewTally *tally);
gboolean smew_tally_has_short_year(const SmewTally *tally, int year);

/* The words that stood for missing values, without error cells. Owned. */
GPtrArray *smew_tally_missing_words(const SmewTally *tally);
