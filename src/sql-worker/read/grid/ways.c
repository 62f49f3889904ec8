/* Which decimal mark and which order of day and month. A column's own values decide; then its
 * values in the other files; then the user's key, the file's other columns, and custom. */
#include "sql-worker/read/grid/table.h"

enum { MONTHS = 12 };

static gboolean is_single(guint ways)
{
    return ways != 0 && (ways & (ways - 1)) == 0;
}

/* The ways that all of a file's columns of that sense leave open. */
static guint ways_of_file(const SmewSection *section, SmewSense sense, guint ways)
{
    for (guint i = 0; i < section->census.tallies->len; i++) {
        const SmewTally *tally = &g_array_index(section->census.tallies, SmewTally, i);
        if (smew_tally_may_hold(tally, sense))
            ways &= ~tally->ruled_out;
    }
    return ways;
}

typedef struct {
    const SmewGridTable *table;
    const SmewSection *section;
    guint file_marks, file_orders;
    SmewRemarks *remarks;
} Chooser;

/* Its numbers come as they were written, and JSON has one decimal mark. */
static gboolean is_json_fraction(const Chooser *chooser, const SmewTally *tally)
{
    const char *kind = chooser->section->file->kind;
    return kind != NULL && g_str_has_prefix(kind, "json") && tally->currency == 0 &&
           !(tally->saw & SMEW_SAW_OPEN_COMMA);
}

static guint guess_mark(const Chooser *chooser, const SmewTally *tally)
{
    if (is_single(chooser->file_marks))
        return chooser->file_marks;
    gboolean point = tally->saw & SMEW_SAW_OPEN_POINT;
    if (chooser->section->blocks->dialect.separator != ';')
        return chooser->section->layout == SMEW_GRID_LOOSE &&
                       smew_tally_points(tally) == SMEW_POINTS_LIKELY
                   ? SMEW_WAY_COMMA
                   : SMEW_WAY_POINT;
    /* Beside 950, 1.234 is more likely a count than a measure. */
    return point && !(tally->saw & SMEW_SAW_BARE_WHOLE) && tally->currency == 0 ? SMEW_WAY_POINT
                                                                                : SMEW_WAY_COMMA;
}

static gboolean is_in_doubt(const Chooser *chooser, const SmewTally *tally, guint mark)
{
    const SmewSection *section = chooser->section;
    gboolean european = section->blocks->dialect.separator == ';';
    guint thousands = mark == SMEW_WAY_POINT ? SMEW_SAW_OPEN_COMMA : SMEW_SAW_OPEN_POINT;
    /* A sheet would have stored 1.234 as a number, had the point been its decimal mark. */
    gboolean in_sheet = !section->blocks->is_text && section->layout == SMEW_GRID_LOOSE;
    if (european != (mark == SMEW_WAY_COMMA) ||
        (chooser->file_marks != mark && smew_tally_points(tally) == SMEW_POINTS_POSSIBLE &&
         !european))
        return TRUE;
    if (!(tally->saw & thousands))
        return european ? chooser->file_marks != mark : in_sheet;
    /* Counts and money do not have three decimals, and commas that separate are no decimal mark. */
    gboolean by_commas = section->blocks->is_text && section->blocks->dialect.separator == ',';
    return chooser->file_marks != mark && tally->currency == 0 &&
           (european || !(tally->saw & SMEW_SAW_BARE_WHOLE)) && !by_commas;
}

static guint choose_mark(const Chooser *chooser, SmewGridColumn *column, const SmewTally *tally)
{
    guint told = column->key && column->key->ways ? column->key->ways : SMEW_WAYS_OF_NUMBERS;
    guint own = told & ~tally->ruled_out, shared = own & ~column->tally.ruled_out;
    column->conflicts |= own == 0;
    if (own == 0 || is_single(own) || !(tally->saw & (SMEW_SAW_OPEN_POINT | SMEW_SAW_OPEN_COMMA)))
        return own == SMEW_WAY_COMMA ? own : SMEW_WAY_POINT;
    if (is_single(shared))
        return shared;
    if (smew_tally_points(tally) == SMEW_POINTS_SURE)
        return SMEW_WAY_COMMA;
    if (is_json_fraction(chooser, tally))
        return SMEW_WAY_POINT;
    guint mark = guess_mark(chooser, tally);
    if (is_in_doubt(chooser, tally, mark))
        smew_remarks_add(chooser->remarks, "decimal_mark",
                         mark == SMEW_WAY_POINT
                             ? "read 1,234 in %s as thousands and 1.234 as a fraction. If that is "
                               "wrong, set type.COLUMN=decimal_comma."
                             : "read 1.234 in %s as thousands and 1,234 as a fraction. If that is "
                               "wrong, set type.COLUMN=decimal_point.",
                         column->name);
    return mark;
}

static int count_bits(guint32 bits)
{
    return __builtin_popcount(bits);
}

static gboolean has_gaps(guint32 bits)
{
    guint32 run = bits ? bits >> __builtin_ctz(bits) : 0;
    return (run & (run + 1)) != 0;
}

/* Data does not keep to the first days of January year after year. `day` is the day's place. */
static gboolean starts_months(const SmewTally *tally, int day, int fewest_years)
{
    enum { ONLY_ONE = 1 << 1 };
    const guint32 *parts = tally->date_parts;
    return parts[day] == ONLY_ONE && parts[1 - day] & ONLY_ONE && count_bits(parts[1 - day]) > 1 &&
           !(tally->saw & SMEW_SAW_TIME_OF_DAY) &&
           (count_bits(parts[2]) >= fewest_years || count_bits(parts[1 - day]) == MONTHS);
}

/* Nor does a log of times keep to one day of the month, over scattered or very many years. */
static gboolean starts_with_year(const SmewTally *tally)
{
    enum { MANY_YEARS = 15 };
    const guint32 *parts = tally->date_parts;
    return tally->saw & SMEW_SAW_TIME_OF_DAY && count_bits(parts[0]) * 3 <= count_bits(parts[2]) &&
           (has_gaps(parts[2]) || count_bits(parts[2]) > MANY_YEARS);
}

static gboolean has_european_money(const SmewSection *section)
{
    gboolean any = FALSE;
    for (guint i = 0; i < section->census.tallies->len; i++) {
        const SmewTally *tally = &g_array_index(section->census.tallies, SmewTally, i);
        if (tally->currency == '$' || tally->saw & SMEW_SAW_CURRENCIES)
            return FALSE;
        any |= tally->currency == U'£' || tally->currency == U'€';
    }
    return any;
}

static guint guess_order(const Chooser *chooser, const SmewTally *tally, guint open)
{
    if (chooser->file_orders & open)
        open &= chooser->file_orders;
    if (open & SMEW_WAY_YMD && !(tally->saw & SMEW_SAW_DOTTED) && starts_with_year(tally))
        return SMEW_WAY_YMD;
    gboolean european = tally->saw & SMEW_SAW_DOTTED || chooser->file_marks == SMEW_WAY_COMMA ||
                        chooser->section->blocks->dialect.separator == ';' ||
                        starts_months(tally, 0, 2) ||
                        (has_european_money(chooser->section) && !starts_months(tally, 1, 1));
    if (open & SMEW_WAY_DMY && (european || !(open & SMEW_WAY_MDY)))
        return SMEW_WAY_DMY;
    return open & SMEW_WAY_MDY ? SMEW_WAY_MDY : SMEW_WAY_YMD;
}

/* A spreadsheet that expects the other order converts what it can, and leaves the rest as text. */
static gboolean is_half_converted(const SmewTally *tally)
{
    const guint32 early_days = (2U << MONTHS) - 1, *parts = tally->date_parts;
    return tally->saw & SMEW_SAW_STORED_EARLY_DAY && !(tally->saw & SMEW_SAW_STORED_LATE_DAY) &&
           parts[0] != 0 && (!(parts[0] & early_days) || !(parts[1] & early_days));
}

static guint choose_order(const Chooser *chooser, SmewGridColumn *column, const SmewTally *tally)
{
    guint told = chooser->table->keys.date_order, own = SMEW_WAYS_OF_DATES & ~tally->ruled_out;
    guint shared = own & ~column->tally.ruled_out;
    column->conflicts |= own == 0;
    if (is_half_converted(tally))
        smew_remarks_add(
            chooser->remarks, "date_order",
            "in %s, days after the 12th are text and all others are dates, so the spreadsheet has "
            "probably swapped their day and month. Import the original file again.",
            column->name);
    if (own == 0 || own & told)
        return own & told;
    if (told != 0)
        smew_remarks_add(chooser->remarks, "date_order",
                         "date_order does not fit the values of %s, so they chose the order.",
                         column->name);
    guint open = shared != 0 ? shared : own, order = guess_order(chooser, tally, open);
    if (!is_single(open) && tally->saw & SMEW_SAW_OPEN_ORDER)
        smew_remarks_add(
            chooser->remarks, "date_order",
            order == SMEW_WAY_DMY
                ? "the dates in %s are ambiguous, and were read day first. If that is "
                  "wrong, set date_order=mdy or ymd."
            : order == SMEW_WAY_YMD
                ? "the dates in %s are ambiguous, and were read year first. If that is "
                  "wrong, set date_order=dmy or mdy."
                : "the dates in %s are ambiguous, and were read month first. If that is "
                  "wrong, set date_order=dmy or ymd.",
            column->name);
    return order;
}

void smew_grid_table_choose_ways(SmewGridTable *table)
{
    smew_grid_table_find_meanings(table);
    g_autofree Chooser *choosers = g_new(Chooser, table->sections->len);
    SmewRemarks *remarks = smew_remarks_new(table);
    for (guint i = 0; i < table->sections->len; i++) {
        const SmewSection *section = table->sections->pdata[i];
        choosers[i] = (Chooser){
            table, section, ways_of_file(section, SMEW_SENSE_NUMBER, SMEW_WAYS_OF_NUMBERS),
            ways_of_file(section, SMEW_SENSE_DATE, SMEW_WAYS_OF_DATES), remarks};
    }
    for (guint i = 0; i < table->columns->len; i++) {
        SmewGridColumn *column = table->columns->pdata[i];
        for (guint j = 0; j < table->sections->len; j++) {
            const SmewTally *tally = smew_grid_table_tally(table, column, j);
            tally =
                tally == NULL && column->sources[j].constant.length > 0 ? &column->tally : tally;
            if (tally != NULL && column->sense == SMEW_SENSE_NUMBER)
                column->sources[j].mark = choose_mark(&choosers[j], column, tally);
            if (tally != NULL && column->sense == SMEW_SENSE_DATE)
                column->sources[j].order = choose_order(&choosers[j], column, tally);
        }
    }
    smew_remarks_end(remarks);
}
