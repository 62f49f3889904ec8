#include "sql-worker/read/grid/tally.h"

#include <math.h>

enum { NANOSECOND_RANGE_DAYS = 106750, DOUBLE_SCALE = 20, MONTHS = 12 };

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

static void add_currency(SmewTally *tally, SmewUnit currency)
{
    if (currency != 0 && tally->currency != 0 && currency != tally->currency)
        tally->saw |= SMEW_SAW_CURRENCIES;
    tally->currency = currency != 0 ? currency : tally->currency;
}

/* Whether any of its last `count` digits is not 0. */
static gboolean has_digits_in_last(const SmewNumber *number, int count)
{
    __int128 scaled = 0;
    if (number->digits <= G_MAXUINT64 && (guint64)number->digits % 10 != 0)
        return count > 0;
    SmewNumber part = {.digits = number->digits, .exponent = -MAX(count, 0)};
    return !smew_number_scale(&part, 0, SMEW_NUMBER_MAX_DIGITS, &scaled);
}

static guint spelling_of(const SmewTally *tally, const SmewNumber *number)
{
    guint spelled = 0;
    int decimals = -number->exponent;
    if (number->scientific != SMEW_EXPONENT_NONE)
        return SMEW_SPELLED_FLOATING |
               (number->scientific == SMEW_EXPONENT_SURE      ? SMEW_SPELLED_MEASURE
                : number->scientific == SMEW_EXPONENT_OR_CODE ? SMEW_SPELLED_CODE_EXPONENT
                                                              : 0);
    if (number->fraction || number->grouped || number->currency != 0)
        spelled |= SMEW_SPELLED_MEASURE;
    if (decimals <= 0 || number->whole_if == SMEW_WAY_POINT)
        return spelled;
    if (!has_digits_in_last(number, 1))
        spelled |= number->whole_if != 0 ? SMEW_SPELLED_OPEN_PADDED
                   : decimals == 1       ? SMEW_SPELLED_POINT_ZERO
                                         : SMEW_SPELLED_PADDED;
    if (!(tally->spelled & SMEW_SPELLED_PART) && number->whole_if == 0 &&
        has_digits_in_last(number, decimals - number->tag.power))
        spelled |= SMEW_SPELLED_PART;
    return spelled;
}

static guint size_of(const SmewNumber *number)
{
    enum { GROUP = 3, TWO_HUNDRED = 200, NO_READING = 999 };
    if (number->whole_if == SMEW_WAY_COMMA)
        return (number->length > GROUP + 1 ? SMEW_SAW_OPEN_TENS : 0) |
               (number->length > GROUP + 2 ? SMEW_SAW_OPEN_HUNDREDS : 0) |
               ((guint64)number->digits % 10 != 0 ? SMEW_SAW_OPEN_UNROUND : 0);
    if (number->fraction || number->grouped)
        return 0;
    if (number->length > GROUP)
        return SMEW_SAW_UNGROUPED;
    return number->digits >= TWO_HUNDRED && number->digits != NO_READING && !number->negative
               ? SMEW_SAW_HUNDREDS
               : 0;
}

static void add_number(SmewTally *tally, const SmewNumber *number)
{
    tally->ruled_out |= SMEW_WAYS_OF_NUMBERS & ~number->ways;
    tally->saw |= number->percent ? SMEW_SAW_PERCENT | SMEW_SAW_FRACTION : 0;
    if (number->whole_if != 0)
        tally->saw |=
            number->whole_if == SMEW_WAY_COMMA ? SMEW_SAW_OPEN_POINT : SMEW_SAW_OPEN_COMMA;
    else if (number->address && number->currency == 0)
        tally->saw |= SMEW_SAW_ADDRESS;
    else
        tally->saw |= number->fraction ? SMEW_SAW_FRACTION : SMEW_SAW_BARE_WHOLE;
    tally->saw |= size_of(number) | (number->digits >= SMEW_TALLY_LARGE ? SMEW_SAW_LARGE : 0);
    if (number->length > DBL_DIG && !(tally->saw & SMEW_SAW_LONG_DIGITS) &&
        !smew_number_fits_double(number))
        tally->saw |= SMEW_SAW_LONG_DIGITS;
    tally->spelled |= spelling_of(tally, number);
    /* The floor covers 1,234 either way, and the short numbers that the census only counts. */
    int whole_digits = MAX(8, number->length + number->exponent);
    if (number->tag.power != 0)
        whole_digits =
            number->length + number->exponent + (number->whole_if ? 3 : 0) + number->tag.power;
    tally->whole_digits = MAX(MAX(tally->whole_digits, 8), whole_digits);
    tally->scale = MAX(tally->scale, -number->exponent);
    if (number->whole_if != SMEW_WAY_POINT)
        tally->scales |= 1U << CLAMP(-number->exponent, 0, 31);
    add_currency(tally, number->currency);
}

static void add_real(SmewTally *tally, double real, gboolean money)
{
    SmewNumber number;
    if (!(tally->spelled & SMEW_SPELLED_FLOATING) && smew_number_of_real(real, money, &number)) {
        add_number(tally, &number);
        return;
    }
    gboolean whole = fabs(real) <= 0x1p53 && real == (double)(gint64)real;
    tally->saw |= whole ? 0 : SMEW_SAW_FRACTION;
    tally->spelled |= whole ? 0 : SMEW_SPELLED_FLOATING | SMEW_SPELLED_MEASURE;
    /* The digits that it would need as a decimal, with room to spare. */
    gboolean ordinary = fabs(real) < 1e18 && (whole || fabs(real) >= 1e-3);
    tally->whole_digits = MAX(tally->whole_digits, ordinary ? 18 : SMEW_NUMBER_MAX_DIGITS + 1);
    tally->scale = MAX(tally->scale, whole ? 0 : DOUBLE_SCALE - 1);
}

static void add_figure(SmewTally *tally, const SmewValue *value, const SmewCell *cell, gint64 row)
{
    SmewUnit unit = smew_cell_unit(cell);
    gboolean percent = unit == SMEW_UNIT_PERCENT || (!value->is_real && value->number.percent);
    gboolean zero = value->is_real ? value->real == 0 : value->number.digits == 0;
    tally->saw |= percent || zero ? 0 : SMEW_SAW_NO_PERCENT;
    tally->spelled |= cell->kind == SMEW_CELL_TEXT ? SMEW_SPELLED_TEXT : 0;
    if (unit != 0) {
        tally->spelled |= SMEW_SPELLED_MEASURE | (percent ? SMEW_SPELLED_SHOWN_PERCENT : 0);
        add_currency(tally, percent ? 0 : unit);
    }
    if (value->is_real) {
        tally->saw |= SMEW_SAW_REAL;
        add_real(tally, value->real, unit != 0 && !percent);
        return;
    }
    add_number(tally, &value->number);
    if (!value->tagged)
        return;
    tally->tagged++;
    tally->tagged_words += value->sense == SMEW_SENSE_WORDS;
    tally->tags |= value->number.tag.kind;
    tally->powers |= (1U << value->number.tag.power) & ~1U;
    keep_example(&tally->tag, cell, row);
}

/* FALSE when there are too many different ones. */
static gboolean add_marker_word(SmewTally *tally, SmewSpan word)
{
    size_t length = word.end - word.at;
    for (int i = 0; i < SMEW_TALLY_MARKER_WORDS; i++) {
        char *kept = tally->marker_words[i];
        if (*kept == '\0')
            memcpy(kept, word.at, length);
        if (kept[length] == '\0' && memcmp(kept, word.at, length) == 0)
            return TRUE;
    }
    return FALSE;
}

static void add_words(SmewTally *tally, const SmewCell *cell, gint64 row)
{
    SmewSpan words = smew_cell_words(cell);
    SmewMarker marker =
        tally->word.row == 0 && words.at < words.end && tally->wanted != SMEW_SENSE_WORDS
            ? smew_marker_of(words)
            : SMEW_MARKER_NONE;
    if (marker == SMEW_MARKER_NONE ||
        (marker == SMEW_MARKER_WORD && (tally->figureless || !add_marker_word(tally, words)))) {
        keep_example(&tally->word, cell, row);
        return;
    }
    tally->markers++;
    tally->word_markers += marker == SMEW_MARKER_WORD;
    keep_example(&tally->marker, cell, row);
}

static void add_clock(SmewTally *tally, const SmewValue *value)
{
    const SmewMoment *moment = &value->moment;
    tally->saw |= (moment->has_zone ? SMEW_SAW_ZONE : SMEW_SAW_NO_ZONE) |
                  (!moment->short_clock              ? SMEW_SAW_LONG_CLOCK
                   : value->sense == SMEW_SENSE_TIME ? 0
                                                     : SMEW_SAW_SHORT_DURATION);
    tally->zone_hints |= moment->zone_hints;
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
                  (moment->dotted ? SMEW_SAW_DOTTED : 0);
    tally->zone_hints |= moment->zone_hints;
    for (size_t i = 0; moment->parts[1] != 0 && i < G_N_ELEMENTS(moment->parts); i++)
        tally->date_parts[i] |= 1U << moment->parts[i] % 32;
    if (moment->short_year)
        tally->short_years[moment->year_digits / 64] |= (guint64)1 << moment->year_digits % 64;
    if (ABS(smew_moment_days(moment, moment->ways)) >= NANOSECOND_RANGE_DAYS)
        tally->saw |= SMEW_SAW_FAR_YEAR;
}

SmewSense smew_tally_add(SmewTally *tally, const SmewCell *cell, gint64 row)
{
    SmewValue value;
    smew_value_read(cell, tally->wanted, &value);
    tally->counts[value.sense]++;
    tally->saw |= value.dressed ? SMEW_SAW_DRESSED : 0;
    tally->saw |= smew_cell_is_wrapped(cell) ? SMEW_SAW_WRAPPED : 0;
    switch (value.tagged ? SMEW_SENSE_NUMBER : value.sense) {
    case SMEW_SENSE_MISSING:
        tally->missing_words |= (guint64)1 << (value.missing + 1);
        break;
    case SMEW_SENSE_WORDS:
        add_words(tally, cell, row);
        break;
    case SMEW_SENSE_CODE:
        keep_example(&tally->code, cell, row);
        break;
    case SMEW_SENSE_NUMBER:
        add_figure(tally, &value, cell, row);
        break;
    case SMEW_SENSE_DATE:
        add_moment(tally, &value.moment);
        if (cell->kind >= SMEW_CELL_DATE && !(tally->saw & SMEW_SAW_STORED_LATE_DAY))
            tally->saw |= duckdb_from_date((duckdb_date){value.moment.days[0]}).day > MONTHS
                              ? SMEW_SAW_STORED_LATE_DAY
                              : SMEW_SAW_STORED_EARLY_DAY;
        break;
    case SMEW_SENSE_TIME:
    case SMEW_SENSE_DURATION:
        add_clock(tally, &value);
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
    tally->spelled |= other->spelled;
    tally->scales |= other->scales;
    tally->zone_hints |= other->zone_hints;
    tally->short_years[0] |= other->short_years[0];
    tally->short_years[1] |= other->short_years[1];
    for (size_t i = 0; i < G_N_ELEMENTS(tally->date_parts); i++)
        tally->date_parts[i] |= other->date_parts[i];
    tally->tagged += other->tagged;
    tally->tagged_words += other->tagged_words;
    tally->tags |= other->tags;
    tally->powers |= other->powers;
    tally->markers += other->markers;
    tally->word_markers += other->word_markers;
    for (int i = 0; i < smew_tally_count_marker_words(other); i++) {
        const char *word = other->marker_words[i];
        if (!add_marker_word(tally, (SmewSpan){word, word + strlen(word)}))
            merge_example(&tally->word, &other->marker);
    }
    merge_example(&tally->marker, &other->marker);
    merge_example(&tally->tag, &other->tag);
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

gint64 smew_tally_figures(const SmewTally *tally, SmewSense sense)
{
    return tally->counts[sense] + (sense == SMEW_SENSE_NUMBER ? tally->tagged_words : 0);
}

gboolean smew_tally_has_figures(const SmewTally *tally)
{
    return smew_tally_figures(tally, SMEW_SENSE_NUMBER) + tally->counts[SMEW_SENSE_DATE] > 0;
}

gboolean smew_tally_may_hold(const SmewTally *tally, SmewSense sense)
{
    gint64 figures = smew_tally_figures(tally, sense);
    return figures > 0 && tally->word.row == 0 &&
           figures + tally->markers + tally->counts[SMEW_SENSE_MISSING] == smew_tally_filled(tally);
}

SmewPoints smew_tally_points(const SmewTally *tally)
{
    guint saw = tally->saw, against = SMEW_SAW_OPEN_COMMA | SMEW_SAW_UNGROUPED | SMEW_SAW_FRACTION |
                                      SMEW_SAW_REAL | SMEW_SAW_CURRENCIES;
    SmewCoinage coinage = smew_unit_coinage(tally->currency);
    if (!(saw & SMEW_SAW_OPEN_POINT) || saw & against || tally->tagged > 0 ||
        coinage == SMEW_COINS_FINER)
        return SMEW_POINTS_UNLIKELY;
    if (coinage == SMEW_COINS_NONE)
        return SMEW_POINTS_SURE;
    gboolean is_dear = coinage == SMEW_COINS_HUNDREDTHS && saw & SMEW_SAW_OPEN_TENS;
    if (!is_dear && !(saw & SMEW_SAW_HUNDREDS))
        return SMEW_POINTS_UNLIKELY;
    /* A third decimal would not always be 0, nor the one whole measure twice any other. */
    if (!(saw & SMEW_SAW_OPEN_UNROUND) ||
        (saw & SMEW_SAW_HUNDREDS && !(saw & SMEW_SAW_OPEN_HUNDREDS)))
        return SMEW_POINTS_LIKELY;
    /* What writes 850 with no decimals would not write 68.350 for a fraction. */
    return is_dear || tally->spelled & SMEW_SPELLED_OPEN_PADDED ? SMEW_POINTS_POSSIBLE
                                                                : SMEW_POINTS_UNLIKELY;
}

int smew_tally_count_marker_words(const SmewTally *tally)
{
    int count = 0;
    while (count < SMEW_TALLY_MARKER_WORDS && *tally->marker_words[count] != '\0')
        count++;
    return count;
}

gboolean smew_tally_has_short_year(const SmewTally *tally, int year)
{
    return tally->short_years[year / 64] >> year % 64 & 1;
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
