#include "sql-worker/read/grid/tally.h"

#include <math.h>

enum { NANOSECOND_RANGE_DAYS = 106750, DOUBLE_SCALE = 20 };

static void keep_example(SmewExample *example, const SmewCell *cell, gint64 row)
{
    if (example->row != 0 && example->row <= row)
        return;
    SmewSpare spare;
    SmewSpan text = smew_cell_print(cell, &spare);
    const char *end = NULL;
    g_utf8_validate_len(text.at, MIN(text.end - text.at, (int)sizeof example->text - 4), &end);
    g_snprintf(example->text, sizeof example->text, "%.*s%s", (int)(end - text.at), text.at,
               end < text.end ? "…" : "");
    g_strdelimit(example->text, "\r\n\t", ' ');
    example->row = row;
}

static void add_currency(SmewTally *tally, guint32 currency)
{
    if (currency != 0 && tally->currency != 0 && currency != tally->currency)
        tally->saw |= SMEW_SAW_CURRENCIES;
    tally->currency = currency != 0 ? currency : tally->currency;
}

static void add_number(SmewTally *tally, const SmewNumber *number)
{
    tally->ruled_out |= SMEW_WAYS_OF_NUMBERS & ~number->ways;
    tally->saw |= number->percent ? SMEW_SAW_PERCENT | SMEW_SAW_FRACTION : SMEW_SAW_NO_PERCENT;
    if (number->whole_if != 0)
        tally->saw |=
            number->whole_if == SMEW_WAY_COMMA ? SMEW_SAW_OPEN_POINT : SMEW_SAW_OPEN_COMMA;
    else if (number->address && number->currency == 0)
        tally->saw |= SMEW_SAW_ADDRESS;
    else
        tally->saw |= number->fraction ? SMEW_SAW_FRACTION : SMEW_SAW_BARE_WHOLE;
    if (number->length > DBL_DIG && !(tally->saw & SMEW_SAW_LONG_DIGITS) &&
        !smew_number_fits_double(number))
        tally->saw |= SMEW_SAW_LONG_DIGITS;
    /* The floor covers 1,234 either way, and the short numbers that the census only counts. */
    tally->whole_digits = MAX(MAX(tally->whole_digits, 8), number->length + number->exponent);
    tally->scale = MAX(tally->scale, -number->exponent);
    add_currency(tally, number->currency);
}

static void add_real(SmewTally *tally, double real)
{
    gboolean whole = fabs(real) <= 0x1p53 && real == (double)(gint64)real;
    tally->saw |= SMEW_SAW_REAL | (whole ? 0 : SMEW_SAW_FRACTION);
    /* The digits that it would need as a decimal, with room to spare. */
    gboolean ordinary = fabs(real) < 1e18 && (whole || fabs(real) >= 1e-3);
    tally->whole_digits = MAX(tally->whole_digits, ordinary ? 18 : SMEW_NUMBER_MAX_DIGITS + 1);
    tally->scale = MAX(tally->scale, whole ? 0 : DOUBLE_SCALE - 1);
}

static void add_moment(SmewTally *tally, const SmewMoment *moment)
{
    tally->ruled_out |= SMEW_WAYS_OF_DATES & ~moment->ways;
    gboolean one_day =
        moment->ways == SMEW_WAYS_OF_DATES
            ? moment->days[0] == moment->days[1] && moment->days[0] == moment->days[2]
            : smew_moment_days(moment, moment->ways) ==
                  smew_moment_days(moment, moment->ways & (moment->ways - 1) ?: moment->ways);
    tally->saw |= (one_day ? 0 : SMEW_SAW_OPEN_ORDER) | (moment->has_clock ? SMEW_SAW_CLOCK : 0) |
                  (moment->has_zone ? SMEW_SAW_ZONE : SMEW_SAW_NO_ZONE) |
                  (moment->nanos ? SMEW_SAW_NANOS : 0) |
                  (moment->micros || moment->nanos ? SMEW_SAW_TIME_OF_DAY : 0) |
                  (moment->short_year ? SMEW_SAW_SHORT_YEAR : 0) |
                  (moment->dotted ? SMEW_SAW_DOTTED : 0);
    if (ABS(smew_moment_days(moment, moment->ways)) >= NANOSECOND_RANGE_DAYS)
        tally->saw |= SMEW_SAW_FAR_YEAR;
}

SmewSense smew_tally_add(SmewTally *tally, const SmewCell *cell, gint64 row)
{
    SmewValue value;
    smew_value_read(cell, tally->wanted, &value);
    tally->counts[value.sense]++;
    tally->saw |= value.dressed ? SMEW_SAW_DRESSED : 0;
    switch (value.sense) {
    case SMEW_SENSE_MISSING:
        tally->missing_words |= (guint64)1 << (value.missing + 1);
        break;
    case SMEW_SENSE_WORDS:
        keep_example(&tally->word, cell, row);
        break;
    case SMEW_SENSE_CODE:
        keep_example(&tally->code, cell, row);
        break;
    case SMEW_SENSE_NUMBER:
        if (value.is_real)
            add_real(tally, value.real);
        else
            add_number(tally, &value.number);
        break;
    case SMEW_SENSE_DATE:
        add_moment(tally, &value.moment);
        break;
    default:
        break;
    }
    return value.sense;
}

static void merge_example(SmewExample *example, const SmewExample *other)
{
    if (other->row != 0 && (example->row == 0 || other->row < example->row))
        *example = *other;
}

void smew_tally_merge(SmewTally *tally, const SmewTally *other)
{
    for (int sense = 0; sense < SMEW_SENSE_COUNT; sense++)
        tally->counts[sense] += other->counts[sense];
    tally->wordy |= other->wordy;
    tally->saw |= other->saw;
    tally->ruled_out |= other->ruled_out;
    tally->missing_words |= other->missing_words;
    tally->whole_digits = MAX(tally->whole_digits, other->whole_digits);
    tally->scale = MAX(tally->scale, other->scale);
    add_currency(tally, other->currency);
    merge_example(&tally->word, &other->word);
    merge_example(&tally->code, &other->code);
}

gint64 smew_tally_filled(const SmewTally *tally)
{
    gint64 filled = 0;
    for (int sense = SMEW_SENSE_MISSING; sense < SMEW_SENSE_COUNT; sense++)
        filled += tally->counts[sense];
    return filled;
}

gboolean smew_tally_has_figures(const SmewTally *tally)
{
    return tally->counts[SMEW_SENSE_NUMBER] + tally->counts[SMEW_SENSE_DATE] > 0;
}

GPtrArray *smew_tally_missing_words(const SmewTally *tally)
{
    GPtrArray *seen = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_strsplit(smew_missing_words, "|", -1);
    for (int i = 0; words[i] != NULL; i++)
        if (tally->missing_words >> (i + 1) & 1)
            g_ptr_array_add(seen, g_strdup(words[i]));
    return seen;
}
