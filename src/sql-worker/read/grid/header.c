/* The first row is the header until a later row of labels shows that it was only a title. The
 * best evidence is contrast: a word that stands over a column of numbers or dates. */
#include "sql-worker/read/grid/header.h"

#include "sql-worker/read/values/marks.h"
#include <math.h>

enum {
    LOOK_AHEAD = 30,
    MAX_HEADER_ROWS = 4,
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
    ROUND_AMOUNT = 50
};

static gboolean is_over_values(const SmewHead *head, int index, int end, size_t column)
{
    SmewHeadMix mix = smew_head_mix(head, column, index + 1, end);
    return mix.values > mix.words;
}

/* Where the rows that follow rows[index] give way to a gap and other labels. */
static int end_of_run(const SmewHead *head, int index)
{
    int end = index + 1;
    while (end < MIN(head->count, index + LOOK_AHEAD) &&
           !(head->rows[end].after_gap && head->rows[end].values == 0))
        end++;
    return end;
}

static int contrast(const SmewHead *head, int index)
{
    const SmewHeadRow *row = &head->rows[index];
    int count = 0, end = end_of_run(head, index);
    for (size_t column = row->first; column < row->end; column++)
        count +=
            row->senses[column] == SMEW_SENSE_WORDS && is_over_values(head, index, end, column);
    return count;
}

static double number_at(const SmewHeadRow *row, size_t column)
{
    if (smew_head_sense(row, column) != SMEW_SENSE_NUMBER)
        return -1;
    SmewValue value;
    smew_value_read(&row->cells[column], SMEW_SENSE_BLANK, &value);
    return smew_value_real(&value, SMEW_WAY_POINT);
}

static gboolean is_year(double number)
{
    return number >= FIRST_YEAR && number <= LAST_YEAR && number == (int)number;
}

/* Whether its values are names: years, dates or times over other things, or 1, 2, 3. */
static gboolean is_series(const SmewHead *head, int index)
{
    const SmewHeadRow *row = &head->rows[index];
    int periods = 0, years = 0, steps = 0, end = MIN(head->count, index + 4);
    for (size_t column = row->first; column < row->end; column++) {
        SmewSense sense = row->senses[column];
        double number = number_at(row, column);
        gboolean period = is_year(number) || sense == SMEW_SENSE_DATE || sense == SMEW_SENSE_TIME;
        gboolean steps_on = column > 0 && number >= 1 && number_at(row, column - 1) == number - 1;
        years += steps_on && is_year(number);
        for (const SmewHeadRow *below = row + 1; below < head->rows + end; below++) {
            SmewSense under = smew_head_sense(below, column);
            period &= sense == SMEW_SENSE_NUMBER ? !is_year(number_at(below, column))
                                                 : under != sense && (sense != SMEW_SENSE_TIME ||
                                                                      under != SMEW_SENSE_DURATION);
            steps_on &= number_at(below, column) != number_at(below, column - 1) + 1;
        }
        periods += period;
        steps += steps_on;
    }
    int needed = MAX(row->values - 1, 2);
    return end > index + 1 && (periods == row->values || years >= needed || steps >= needed);
}

gboolean smew_header_is_labels(const SmewHead *head, int index)
{
    return head->rows[index].values == 0 || is_series(head, index);
}

gboolean smew_header_has_only_markers(const SmewHead *head, int index)
{
    const SmewHeadRow *row = &head->rows[index];
    int markers = 0, end = end_of_run(head, index);
    if (index == 0 || row->values > 0 || is_over_values(head, index, end, row->first) ||
        smew_header_repeats_a_name(row - 1))
        return FALSE;
    for (size_t column = row->first; column < row->end; column++) {
        if (row->senses[column] != SMEW_SENSE_WORDS || !is_over_values(head, index, end, column))
            continue;
        if (smew_head_sense(row - 1, column) == SMEW_SENSE_BLANK ||
            !smew_marker_is_evident(smew_cell_words(&row->cells[column])))
            return FALSE;
        markers++;
    }
    return markers > 0 && row[-1].filled > 1 && !row->after_gap;
}

gboolean smew_header_counts_years(const SmewHeadRow *row)
{
    for (size_t column = row->first + 1; column < row->end; column++)
        if (is_year(number_at(row, column)) &&
            fabs(number_at(row, column) - number_at(row, column - 1)) == 1)
            return TRUE;
    return FALSE;
}

/* "Period: Q1". A survey's questions may look the same, so this is weaker than
 * smew_header_is_remark(). */
static gboolean is_caption_with_text(const SmewHeadRow *row)
{
    SmewSpan words = smew_cell_words(&row->cells[row->first]);
    return memmem(words.at, words.end - words.at, ": ", 2) != NULL;
}

gboolean smew_header_is_remark(const SmewHeadRow *row)
{
    SmewSpan words = smew_cell_words(&row->cells[row->first]);
    return words.end - words.at > 1 && (*words.at == '#' || words.end[-1] == ':');
}

/* Whether it is a sentence that a comma cut in two, above rows that have no such spaces. */
static gboolean is_prose(const SmewHeadRow *row, const SmewHeadRow *later)
{
    const SmewCell *cell = &row->cells[row->end > later->end ? row->end - 1 : MIN(1, row->end - 1)];
    return cell > row->cells && row->senses[cell - row->cells] != SMEW_SENSE_BLANK &&
           cell->kind == SMEW_CELL_TEXT && cell->text[0] == ' ' &&
           later->cells[later->end - 1].kind == SMEW_CELL_TEXT &&
           later->cells[later->end - 1].text[0] != ' ';
}

/* How many of the next rows have more than `filled` cells, less how many do not. */
static int fuller_rows(const SmewHead *head, int index, int filled)
{
    int balance = 0;
    for (int i = index + 1; i < MIN(head->count, index + LOOK_AHEAD); i++)
        balance += head->rows[i].filled > filled ? 1 : -1;
    return balance;
}

/* Whether rows[upper] has records of its own before rows[lower]. */
static gboolean heads_a_table(const SmewHead *head, int upper, int lower)
{
    const SmewHeadRow *row = &head->rows[upper];
    if (row->filled < 2 || lower - upper < 2 || smew_header_is_remark(row) ||
        !smew_header_is_labels(head, upper))
        return FALSE;
    for (size_t column = row->first; column < row->end; column++) {
        SmewHeadMix mix = smew_head_mix(head, column, upper + 1, lower);
        if (row->senses[column] != SMEW_SENSE_BLANK && mix.values > mix.words * 2)
            return TRUE;
    }
    return FALSE;
}

/* Whether rows[lower], which is labels, shows that all from rows[upper] to it is a preamble. */
static gboolean displaces(const SmewHead *head, int upper, int lower)
{
    const SmewHeadRow *old = &head->rows[upper], *row = &head->rows[lower];
    int widest = 0, above = lower - upper - 1, below = head->count - lower - 1;
    gboolean gap = FALSE, remarks = TRUE;
    for (const SmewHeadRow *between = old; between < row; between++) {
        gboolean is_cut_up = is_prose(between, row) && between->end > row->end && below > 0 &&
                             row[1].end <= row->end;
        widest = MAX(widest, smew_header_is_remark(between) || is_cut_up ? 1 : between->filled);
        remarks &= smew_header_is_remark(between) || is_prose(between, row);
        gap |= between[1].after_gap;
    }
    if (row->filled < widest || below == 0 || smew_header_has_only_markers(head, lower))
        return FALSE;
    /* Under names, "Rent, 2000" is more likely a record than a header with a year. */
    if (row->values == 1 && row->filled == old->filled && old->values == 0 &&
        fmod(number_at(row, row->end - 1), ROUND_AMOUNT) == 0)
        return FALSE;
    /* In one column, a word after a gap may be just one more of mixed values. */
    if (row->filled == 1 && smew_head_mix(head, row->first, upper + 1, lower).values > 0 &&
        smew_head_mix(head, row->first, lower + 1, end_of_run(head, lower)).words > 0)
        return FALSE;
    gboolean wider = row->filled > widest,
             stands_out = row->values > 0 || contrast(head, lower) > 0;
    if (heads_a_table(head, upper, lower))
        return stands_out &&
               (wider ? (gap || widest * 2 <= row->filled) && (above < 3 || below > above)
                      : gap && above < 2 && below > 2 && !smew_header_is_labels(head, lower - 1) &&
                            row->filled == 2 && contrast(head, lower) > 0);
    if (stands_out && wider)
        return widest == 1 || gap || above < 2 || fuller_rows(head, lower, widest) > 0;
    if (stands_out)
        return remarks || (above == 0 && is_caption_with_text(old) && contrast(head, lower) > 1) ||
               (row->after_gap && (above < 8 || row->filled <= 2));
    if (!wider)
        return remarks && (row->after_gap || row->filled == 1);
    if (old->filled > 1 && old->count >= row->count && !gap && !remarks &&
        (widest * 2 > row->filled || row->filled == 2))
        return FALSE;
    return (gap || remarks || widest * 2 <= row->filled) && fuller_rows(head, lower, widest) >= 0;
}

/* Titles can stand over records that have no header. */
static int pass_titles(const SmewHead *head, int index)
{
    int next = index;
    while (next < head->count &&
           (head->rows[next].filled == 1 || smew_header_is_remark(&head->rows[next])) &&
           head->rows[next].first == head->rows[index].first)
        next++;
    if (next == index || next + 1 >= head->count || head->rows[index].filled > 1)
        return index;
    const SmewHeadRow *title = &head->rows[index], *row = &head->rows[next];
    gboolean narrow = row->filled > 2 || title->count < row->count || row->after_gap;
    /* A statement of one period names only its figures. */
    if (row->filled == 1 && row->first > title->first &&
        smew_head_mix(head, title->first, next + 1, head->count).words > 0 &&
        is_over_values(head, next, head->count, row->first))
        return next;
    gboolean is_header = row->filled > 2 && row->values == 0 && row[1].filled > 1;
    return narrow && title->values == 0 && (is_header || fuller_rows(head, next, 1) > 0) ? next
                                                                                         : index;
}

/* Whether some label of the row is merged across a part of `lower`, but not all of it. */
static gboolean has_merged_group(const SmewHeadRow *row, const SmewHeadRow *lower,
                                 const GArray *merges)
{
    for (guint i = 0; i < merges->len; i++) {
        const SmewMerge *merge = &g_array_index(merges, SmewMerge, i);
        if (merge->first_row == row->number && merge->last_column > merge->first_column &&
            smew_head_sense(row, merge->first_column) != SMEW_SENSE_BLANK &&
            (merge->first_column > lower->first || row->filled > 1))
            return TRUE;
    }
    return FALSE;
}

/* Whether most labels of the row stand, unmerged, over a name of `lower`, as stray notes do. */
static gboolean is_scattered(const SmewHeadRow *row, const SmewHeadRow *lower, const GArray *merges)
{
    int loose = row->filled;
    for (guint i = 0; i < merges->len; i++) {
        const SmewMerge *merge = &g_array_index(merges, SmewMerge, i);
        loose -= merge->first_row == row->number &&
                 smew_head_sense(row, merge->first_column) != SMEW_SENSE_BLANK;
    }
    return loose * 2 > row->filled && row->first <= lower->first &&
           lower->filled == (int)(lower->end - lower->first) && !smew_header_repeats_a_name(lower);
}

/* Whether `row` names groups of the columns that the rows from the next to `lowest` name. */
static gboolean names_groups(const SmewHead *head, const SmewHeadRow *row,
                             const SmewHeadRow *lowest, const GArray *merges)
{
    const SmewHeadRow *lower = row + 1;
    /* The names of the first columns, which the rows below it lack. */
    gboolean names_keys =
        row->first < MIN(lower->first, lowest->first) && row->filled > 2 && row->values == 0 &&
        lowest + 1 < head->rows + head->count && lowest[1].first == row->first &&
        row->end >= lower->end - 1 && !smew_header_is_remark(row) &&
        (!lower->after_gap || smew_head_sense(row, lower->first - 1) != SMEW_SENSE_BLANK);
    if (names_keys && lower->first > row->first + 1)
        return TRUE;
    if (lower->after_gap || smew_header_is_remark(row) || is_prose(row, lower) ||
        (row->filled == 1 && row->first <= MIN(lower->first, lowest->first)) ||
        row->end > MAX(MAX(lower->end, lowest->end) + 1,
                       smew_header_repeats_a_name(lowest) ? lowest->count : 0))
        return FALSE;
    if (has_merged_group(row, lower, merges))
        return !is_scattered(row, lower, merges);
    size_t leftmost =
        lowest + 1 < head->rows + head->count ? MIN(lower->first, lowest[1].first) : lower->first;
    int completes = 0, spreads = 0;
    for (size_t column = row->first; column < row->end; column++) {
        if (row->senses[column] == SMEW_SENSE_BLANK)
            continue;
        completes += smew_head_sense(lower, column) == SMEW_SENSE_BLANK;
        spreads += smew_head_sense(row, column + 1) == SMEW_SENSE_BLANK && column + 1 < lower->end;
    }
    if (row->count < lower->count && row->end <= 2)
        return FALSE;
    /* A title that commas cut up reaches past the columns. */
    if (row->end > lower->end && row->filled == (int)(row->end - row->first) &&
        row->first <= lower->first && lower == lowest)
        return FALSE;
    if (smew_header_repeats_a_name(lower))
        return spreads > 0 || smew_header_repeats_a_name(row);
    return row->filled > 1 && (completes > 0 || smew_header_repeats_a_name(row) ||
                               (row->first > leftmost && spreads == row->filled));
}

/* Whether rows[index] goes on with the header above it, with units or the names in each group. */
static gboolean continues(const SmewHead *head, int top, int index, const GArray *merges)
{
    const SmewHeadRow *row = &head->rows[index], *upper = row - 1;
    if (index + 1 >= head->count || smew_header_has_only_markers(head, index))
        return FALSE;
    size_t key = head->rows[top].first;
    const SmewHeadRow *record = row + 1;
    if (record->values == 0 && record->first > key && index + 2 < head->count)
        record++;
    if ((row->after_gap && (row->filled == 1 || row->first <= key + 1 || record->first != key)) ||
        !smew_header_is_labels(head, index))
        return FALSE;
    /* One number among a record's words is an amount, though it could be a year. */
    if (row->values == 1 && row->filled > 1 + contrast(head, index) && upper->filled > row->filled)
        return FALSE;
    if (has_merged_group(upper, row, merges))
        return row->values > 0 || contrast(head, index) > 0 || row->first > upper->first;
    int stands_out = row->values + contrast(head, index) +
                     (record > row + 1 && record[-1].after_gap && row->filled == 1 &&
                      contrast(head, index + 1) > 0),
        bracketed = 0, dashes = 0;
    for (size_t column = row->first; column < row->end; column++) {
        SmewSpan words = smew_cell_words(&row->cells[column]);
        bracketed += words.at < words.end && (*words.at == '(' || *words.at == '[');
        dashes += smew_span_is(words, "-");
    }
    if (smew_span_starts(smew_head_lead(row), "{"))
        return FALSE;
    gboolean grouped = smew_header_repeats_a_name(upper) || upper->end < row->end ||
                       upper->filled < (int)(upper->end - upper->first);
    gboolean has_no_key = row->first > key && smew_head_sense(record, key) != SMEW_SENSE_BLANK;
    gboolean all_units =
        stands_out == row->filled && stands_out > 1 && !smew_header_repeats_a_name(row);
    if (dashes == row->filled)
        return has_no_key;
    return stands_out > 0 &&
           (bracketed >= stands_out || has_no_key || all_units || (grouped && stands_out > 1));
}

SmewHeaderRows smew_header_find(const SmewHead *head, const GArray *merges)
{
    if (head->count == 0)
        return (SmewHeaderRows){0};
    int best = 0;
    for (int i = 1; i < head->count; i++)
        if (smew_header_is_labels(head, i) && displaces(head, best, i))
            best = i;
    best = pass_titles(head, best);
    if (!smew_header_is_labels(head, best) &&
        contrast(head, best) < MIN(head->rows[best].values, 2))
        return (SmewHeaderRows){best, best, .labels = 0};

    SmewHeaderRows header = {best, best + 1, .labels = 0};
    while (header.end - header.first < MAX_HEADER_ROWS && header.end < head->count &&
           continues(head, header.first, header.end, merges))
        header.end++;
    while (header.end - header.first < MAX_HEADER_ROWS && header.first > 0 &&
           names_groups(head, &head->rows[header.first - 1], &head->rows[header.end - 1], merges))
        header.first--;
    return header;
}
