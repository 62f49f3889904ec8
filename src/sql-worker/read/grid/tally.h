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
    SMEW_SAW_SHORT_YEAR = 1 << 16,
    SMEW_SAW_DOTTED = 1 << 17,
    SMEW_SAW_TIME_OF_DAY = 1 << 18, /* other than midnight */
    SMEW_SAW_ADDRESS = 1 << 19,     /* 192.168.100.200 */
    SMEW_SAW_AMOUNT = SMEW_SAW_FRACTION | SMEW_SAW_OPEN_POINT | SMEW_SAW_OPEN_COMMA |
                      SMEW_SAW_BARE_WHOLE | SMEW_SAW_REAL,
};

/* The first value of some kind, for a note to point at. */
typedef struct {
    gint64 row; /* 0 for none */
    char text[40];
} SmewExample;

typedef struct {
    SmewSense wanted; /* see smew_value_read() */
    gboolean wordy;   /* it is text whatever follows, so its values need no reading */
    guint saw;
    guint ruled_out; /* ways */
    gint64 counts[SMEW_SENSE_COUNT];
    guint64 missing_words;   /* bit 0 for error cells, and then smew_missing_words */
    int whole_digits, scale; /* the most before and after the decimal mark */
    guint32 currency;
    SmewExample word, code;
} SmewTally;

/* Gives the cell's sense, or WORDS where the tally no longer reads them. */
SmewSense smew_tally_add(SmewTally *tally, const SmewCell *cell, gint64 row);
void smew_tally_merge(SmewTally *tally, const SmewTally *other);

/* Of cells that are not blank. */
gint64 smew_tally_filled(const SmewTally *tally);

/* Whether any cell held a number or a date, with a flag or without. */
gboolean smew_tally_has_figures(const SmewTally *tally);

/* The words that stood for missing values, without error cells. Owned. */
GPtrArray *smew_tally_missing_words(const SmewTally *tally);
