/* Rows under the header that only say more about the columns: a survey's questions, a row of types,
 * or the name-and-value lines above a series. */
#include "sql-worker/read/grid/header.h"

#include "base/months.h"
#include "sql-worker/read/grid/labels.h"

enum { MOST_LABEL_ROWS = 3, MOST_PAIRS = 30, FEWEST_RECORDS = 2, SHORT_LABEL_BYTES = 24 };
enum { SHORTEST_QUESTION = 4 };

/* How many rows from `first` on have the cell that `row` has in that column. */
static int count_equal(const SmewHead *head, const SmewHeadRow *row, size_t column, int first)
{
    int count = 0;
    for (const SmewHeadRow *other = head->rows + first; other < head->rows + head->count; other++)
        count += smew_head_sense(other, column) == SMEW_SENSE_WORDS &&
                 smew_cells_say_the_same(&other->cells[column], &row->cells[column]);
    return count;
}

/* A question, a caption, a tag or a type, which no record has in place of a figure. */
static gboolean is_spelled_as_label(const SmewCell *cell)
{
    SmewSpan words = smew_cell_words(cell);
    if (smew_span_among(words, "int|integer|number|numeric|float|double|decimal|date|datetime"))
        return TRUE;
    return words.end - words.at > SHORTEST_QUESTION &&
           (smew_span_ends(words, "?|？|:") || smew_span_starts(words, "{") ||
            (*words.at == '#' && g_ascii_islower(words.at[1])));
}

/* It has words over each column of values, and none of its words comes again in a record. */
static gboolean is_label_row(const SmewHead *head, const SmewHeadRow *row, int body)
{
    int contrast = 0, novel = 0, valued = 0, spelled = 0;
    for (size_t column = 0; column < MAX(row->end, head->rows[body].end); column++) {
        SmewHeadMix mix = smew_head_mix(head, column, body, head->count);
        valued += mix.values > 0 && mix.words == 0;
        if (smew_head_sense(row, column) != SMEW_SENSE_WORDS)
            continue;
        if (count_equal(head, row, column, body) > 0)
            return FALSE;
        gboolean stands_out = mix.values > 0 && mix.words == 0;
        contrast += stands_out;
        spelled += stands_out && is_spelled_as_label(&row->cells[column]);
        novel += smew_head_sense(&head->rows[body], column) == SMEW_SENSE_WORDS &&
                 count_equal(head, &head->rows[body], column, body) > 1;
    }
    return contrast * 3 > valued * 2 &&
           (spelled > 0 ||
            (!smew_header_repeats_a_name(row) && (contrast > 1 || (novel > 1 && row->filled > 3))));
}

/* With no figures to stand out from, a survey's questions show only by their spelling. */
static int count_question_rows(const SmewHead *head, int first)
{
    int end = first;
    for (int i = first; i < head->count; i++) {
        int spelled = 0;
        for (size_t column = head->rows[i].first; column < head->rows[i].end; column++)
            spelled += is_spelled_as_label(&head->rows[i].cells[column]);
        if (spelled > 1 && i == end)
            end++;
        else if (spelled > 0)
            return 0;
    }
    return end - first <= MOST_LABEL_ROWS && head->count - end > 2 ? end - first : 0;
}

static int count_label_rows(const SmewHead *head, int first)
{
    int body = first, count = 0;
    while (body < head->count && head->rows[body].values == 0 && head->rows[body].filled > 1)
        body++;
    if (body == head->count)
        return count_question_rows(head, first);
    if (body - first > MOST_LABEL_ROWS || head->count - body < 2 ||
        smew_header_has_only_markers(head, first))
        return 0;
    while (first + count < body && is_label_row(head, &head->rows[first + count], body))
        count++;
    return count;
}

static gboolean starts_with_period(const SmewHeadRow *row)
{
    SmewSpan words = smew_head_lead(row);
    return row->filled > 1 &&
           (row->senses[row->first] > SMEW_SENSE_WORDS ||
            (words.at < words.end &&
             (smew_is_digit(*words.at) || smew_month_of(words.at, words.end - words.at) != 0 ||
              (smew_is_digit(words.end[-1]) && row->values > 0))));
}

static gboolean has_number(const SmewHeadRow *row)
{
    return memchr(row->senses + row->first + 1, SMEW_SENSE_NUMBER, row->end - row->first - 1) !=
           NULL;
}

/* The first row of a series that several rows of names and values stand above; or 0. */
static int find_series(const SmewHead *head, int first)
{
    int body = first, numbers = 0;
    for (; body < head->count && !starts_with_period(&head->rows[body]); body++) {
        if (head->rows[body].senses[head->rows[body].first] != SMEW_SENSE_WORDS)
            return 0;
        numbers += has_number(&head->rows[body]);
    }
    if (body - first < 3 || body - first > MOST_PAIRS || head->count - body < FEWEST_RECORDS)
        return 0;
    /* Many numbers are records, unless they stand over dates and the last line has none. */
    const SmewHeadRow *top = &head->rows[body];
    if (numbers * 2 >= body - first &&
        (top->senses[top->first] != SMEW_SENSE_DATE || has_number(top - 1)))
        return 0;
    int records = 0;
    for (int i = body; i < head->count; i++)
        records += starts_with_period(&head->rows[i]) && has_number(&head->rows[i]);
    return records * 2 > head->count - body ? body : 0;
}

static gboolean is_short_labels(const SmewHeadRow *row, const SmewHeadRow *record)
{
    return row->values == 0 && row->filled == record->filled && !smew_header_is_remark(row) &&
           row->senses[row->end - 1] == SMEW_SENSE_WORDS &&
           row->cells[row->end - 1].length <= SHORT_LABEL_BYTES;
}

SmewHeaderRows smew_header_pass_labels(const SmewHead *head, SmewHeaderRows header)
{
    int series = find_series(head, header.first);
    if (series > header.end && head->rows[series].filled == 2) {
        gboolean is_named = is_short_labels(&head->rows[series - 1], &head->rows[series]);
        return (SmewHeaderRows){series - is_named, series, .labels = 0};
    }
    if (header.end == header.first)
        return header;
    /* A ledger's first account has a heading and an opening balance there. */
    gboolean are_lines = series > header.end + 1 && !(head->rows[header.end].filled == 1 &&
                                                      has_number(&head->rows[series - 1]));
    for (int i = header.end; i < series; i++)
        are_lines &= head->rows[i].first == head->rows[series].first &&
                     (i + 1 < series || head->rows[i].filled > 1 || series > header.end + 3);
    header.labels = are_lines ? series - header.end : count_label_rows(head, header.end);
    return header;
}
