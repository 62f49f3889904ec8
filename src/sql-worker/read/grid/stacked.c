/* A table ends where a row of labels heads other columns, or a block of pairs sums it up. The same
 * header again goes on with the same table. */
#include "sql-worker/read/grid/regions.h"

#include "sql-worker/read/grid/header.h"
#include "sql-worker/read/grid/labels.h"

enum { SAMPLE_ROWS = 20, MOST_HEADER_ROWS = 4, MOST_SUMMARY_ROWS = 40 };

typedef struct {
    const SmewPiece *piece;
    const SmewHead *head;
    int first; /* the current table's first row of several cells */
    int body;  /* its first row with values; or -1 */
    int rows;  /* how many rows of several cells it has so far */
    gboolean at_repeats;
} Stack;

/* Some rows of several cells, which are taken as records. */
typedef struct {
    const SmewHeadRow *rows[SAMPLE_ROWS];
    int count, fullest;
    size_t end;
} Sample;

static gboolean is_apart(const SmewHead *head, int index)
{
    return head->rows[index].after_gap || head->rows[index - 1].filled == 1;
}

/* Stops before a row of words that stands apart. */
static Sample take_sample(const SmewHead *head, int first, int end)
{
    Sample sample = {0};
    for (int i = first; i < MIN(end, first + 3 * SAMPLE_ROWS) && sample.count < SAMPLE_ROWS; i++) {
        const SmewHeadRow *row = &head->rows[i];
        if (row->filled == 1)
            continue;
        if (row->values == 0 && i > 0 && is_apart(head, i))
            if (sample.count > 0 || row->after_gap)
                break;
        sample.rows[sample.count++] = row;
        sample.fullest = MAX(sample.fullest, row->filled);
        sample.end = MAX(sample.end, row->end);
    }
    return sample;
}

typedef enum { NOTHING, WORDS, VALUES } Content;

static Content content_of(const Sample *sample, size_t column)
{
    int words = 0, values = 0;
    for (int i = 0; i < sample->count; i++) {
        SmewSense sense = smew_head_sense(sample->rows[i], column);
        words += sense == SMEW_SENSE_WORDS;
        values += sense > SMEW_SENSE_WORDS;
    }
    return values > words ? VALUES : words > 0 ? WORDS : NOTHING;
}

static Sample current_records(const Stack *stack, int end)
{
    return take_sample(stack->head, stack->body >= 0 ? stack->body : stack->first + 1, end);
}

/* How many cells of the row are words under values, or values under words. */
static int misfits(const SmewHeadRow *row, const Sample *records)
{
    int count = 0;
    for (size_t column = row->first; column < row->end; column++) {
        Content content =
            row->senses[column] > SMEW_SENSE_MISSING ? content_of(records, column) : 0;
        count += row->senses[column] == SMEW_SENSE_WORDS ? content == VALUES : content == WORDS;
    }
    return count;
}

static gboolean differ_in_shape(const Sample *a, const Sample *b)
{
    for (size_t column = 0; column < MAX(a->end, b->end); column++)
        if (content_of(a, column) != content_of(b, column))
            return TRUE;
    return FALSE;
}

static gboolean says_the_same(const SmewHeadRow *a, const SmewHeadRow *b)
{
    if (a->first != b->first || a->end != b->end || a->filled != b->filled)
        return FALSE;
    for (size_t column = a->first; column < a->end; column++) {
        SmewSpare spares[2];
        SmewSpan one = smew_span_trim(smew_cell_print(&a->cells[column], &spares[0]));
        SmewSpan other = smew_span_trim(smew_cell_print(&b->cells[column], &spares[1]));
        if (one.end - one.at != other.end - other.at ||
            (one.at < one.end && g_ascii_strncasecmp(one.at, other.at, one.end - one.at) != 0))
            return FALSE;
    }
    return TRUE;
}

static gboolean repeats_header(const Stack *stack, int index)
{
    int end = stack->body >= 0 ? stack->body : stack->first + 1;
    for (int i = MAX(stack->first, end - 2 * MOST_HEADER_ROWS); i < MIN(end, index); i++)
        if (says_the_same(&stack->head->rows[i], &stack->head->rows[index]))
            return TRUE;
    return FALSE;
}

static gboolean occurs_in(const Sample *sample, const SmewHeadRow *row)
{
    for (size_t column = row->first; column < row->end; column++)
        for (int i = 0; i < sample->count && row->senses[column] == SMEW_SENSE_WORDS; i++)
            if (smew_head_sense(sample->rows[i], column) == SMEW_SENSE_WORDS &&
                smew_cells_say_the_same(&sample->rows[i]->cells[column], &row->cells[column]))
                return TRUE;
    return FALSE;
}

static gboolean has_title(const SmewHead *head, int index)
{
    return index > 0 && head->rows[index - 1].filled == 1 &&
           (head->rows[index - 1].values == 0 || head->rows[index - 1].after_gap) &&
           !smew_label_is_footnote(smew_head_lead(&head->rows[index - 1]));
}

/* With no values under its labels, a table shows by its width or by what it stands under. */
static gboolean opens_words(const Stack *stack, int index, const Sample *above)
{
    const SmewHead *head = stack->head;
    const SmewHeadRow *row = &head->rows[index], *header = &head->rows[stack->first];
    if (!is_apart(head, index) || index + 1 == head->count || row[1].after_gap ||
        row[1].filled == 1 || row[1].end > row->end)
        return FALSE;
    if (misfits(row, above) > 0)
        return misfits(row + 1, above) > 0 || row->end != above->end;
    Sample below = take_sample(head, index + 1, head->count);
    if (occurs_in(above, row) || occurs_in(&below, row))
        return FALSE;
    if (row->end > MAX(above->end, header->end) && row[1].end == row->end)
        return TRUE;
    gboolean both_titled = has_title(head, index) && has_title(head, stack->first) &&
                           row[-1].after_gap && header[1].filled > 1;
    gboolean is_narrower = below.end < above->end && row->end < header->end;
    return both_titled ||
           (is_narrower && above->count > 1 && below.count > 1 &&
            (row->count < header->count || (stack->body < 0 && has_title(head, index))));
}

/* "Rent, 2000" names no year, unless the table above has such names too. */
static gboolean may_hold_amounts(const Stack *stack, int index)
{
    const SmewHeadRow *rows = stack->head->rows, *row = &rows[index];
    gboolean is_like_header = stack->body > stack->first && rows[stack->body - 1].values > 0;
    if (row->values == 1)
        return !is_like_header || !has_title(stack->head, index);
    return !is_like_header && memchr(row->senses, SMEW_SENSE_NUMBER, row->end) != NULL &&
           !smew_header_counts_years(row);
}

static gboolean opens_with_header(const Stack *stack, int index)
{
    const SmewHead *head = stack->head;
    const SmewHeadRow *row = &head->rows[index];
    int end = index + 1;
    while (end < MIN(head->count, index + MOST_HEADER_ROWS) &&
           (!head->rows[end].after_gap ||
            (head->rows[end].first > row->first && head->rows[end].filled > 1)) &&
           smew_header_is_labels(head, end))
        end++;
    if (repeats_header(stack, index) || smew_header_has_only_markers(head, index) ||
        (smew_header_is_remark(row) && repeats_header(stack, end - 1)))
        return FALSE;
    Sample above = current_records(stack, index), below = take_sample(head, end, head->count);
    int named = 0, contrast = 0, valued = 0;
    for (size_t column = 0; column < below.end; column++) {
        gboolean has_name = FALSE, has_values = content_of(&below, column) == VALUES;
        for (const SmewHeadRow *label = row; label < head->rows + end; label++)
            has_name |= smew_head_sense(label, column) > SMEW_SENSE_MISSING;
        named += has_name;
        valued += has_values;
        contrast += has_name && has_values;
    }
    if (contrast == 0 || (end == index + MOST_HEADER_ROWS && head->rows[end - 1].values == 0 &&
                          end < head->count && head->rows[end].values == 0))
        return opens_words(stack, index, &above);
    gboolean differs = differ_in_shape(&above, &below);
    if (!is_apart(head, index))
        return differs && row->values == 0 && misfits(row, &above) > 0 && contrast == valued &&
               row->filled == below.fullest && row->end == below.end && end == index + 1 &&
               (row->end != above.end || misfits(below.rows[0], &above) > 0);
    if (differs)
        return named * 3 >= below.fullest * 2 || contrast == valued;
    /* Over rows like the last ones, it may be a heading, or a record with words for figures. */
    return contrast == valued && named + 1 >= below.fullest && !may_hold_amounts(stack, index) &&
           (end > index + 1 || !smew_header_repeats_a_name(row)) && !occurs_in(&above, row);
}

/* Rows such as "Closing balance, 820", under records of another shape. */
static gboolean opens_summary(const Stack *stack, int index)
{
    const SmewHead *head = stack->head;
    Sample above = current_records(stack, index);
    int end = index, odd = 0, labelled = 0, totals = 0;
    for (; end < head->count && head->rows[end].filled > 1 &&
           (end == index || !head->rows[end].after_gap);
         end++) {
        const SmewHeadRow *row = &head->rows[end];
        if (row->filled > (above.fullest > 4 && row->values == 1 ? 3 : 2) ||
            row->senses[row->first] != SMEW_SENSE_WORDS || end - index == MOST_SUMMARY_ROWS)
            return FALSE;
        SmewLabel label = smew_label_of(smew_head_lead(row));
        odd += misfits(row, &above) > 0 || content_of(&above, row->end - 1) == NOTHING;
        labelled += (label != SMEW_LABEL_PLAIN && (label != SMEW_LABEL_TOTAL || end == index)) ||
                    smew_header_is_remark(row);
        totals += label != SMEW_LABEL_PLAIN && label != SMEW_LABEL_RESULT &&
                  content_of(&above, row->end - 1) == VALUES;
    }
    int rows = end - index;
    Sample rest = take_sample(head, end, head->count);
    gboolean titled = has_title(head, index);
    gboolean after_gap = head->rows[index].after_gap || head->rows[index - 1].after_gap;
    if (rows < 2 || above.count == 0 || (!after_gap && odd < rows) || (totals == rows && !titled) ||
        (rest.count > 0 && (above.fullest == 2 || !differ_in_shape(&above, &rest))))
        return FALSE;
    if (above.fullest == 2)
        return odd * 2 > rows ||
               (labelled * 2 > rows && (titled || totals < rows) &&
                smew_label_of(smew_head_lead(&head->rows[index])) != SMEW_LABEL_PLAIN);
    return odd * 2 > rows || labelled * 2 > rows || (above.fullest > 3 && !titled);
}

static gboolean opens_table(const Stack *stack, int index)
{
    const SmewPiece *piece = stack->piece;
    const SmewHeadRow *row = &stack->head->rows[index];
    const SmewDeclaredTable *own = smew_piece_declared_at(piece, row);
    const SmewDeclaredTable *last = smew_piece_declared_at(piece, &stack->head->rows[stack->first]);
    for (guint i = 0; i < piece->declared->len; i++) {
        const SmewDeclaredTable *table = piece->declared->pdata[i];
        if (table->first_row <= row[-1].number && row->number <= table->last_row)
            return FALSE;
    }
    if (own != NULL)
        return TRUE;
    if (last != NULL && (row->after_gap || last->total_rows > 0) &&
        smew_label_of(smew_head_lead(row)) < SMEW_LABEL_PHRASE && row->values < row->filled)
        return TRUE;
    if (stack->at_repeats)
        return stack->rows > 1 && has_title(stack->head, index) &&
               (row->after_gap || row[-1].after_gap || row[-2].after_gap) &&
               repeats_header(stack, index);
    if (stack->rows < 2 || (row->values > 0 && !is_apart(stack->head, index)))
        return FALSE;
    /* Pairs under "Notes". */
    if (row->filled == 2 && row->values == 0 && row[-1].filled == 1 && row[-1].after_gap &&
        stack->head->rows[stack->first].filled > 2 &&
        smew_label_is_footnote(smew_head_lead(row - 1)) &&
        take_sample(stack->head, index, stack->head->count).fullest == 2)
        return TRUE;
    /* Among names and their values, a lone word is a name that has none. */
    if (stack->body < 0 && row->filled == 2 && stack->head->rows[stack->first].filled == 2 &&
        !row->after_gap && !row[-1].after_gap)
        return FALSE;
    /* So far there may be only a header. */
    if (stack->body < 0 && stack->rows < 3 && !is_apart(stack->head, index))
        return FALSE;
    return smew_header_is_labels(stack->head, index)
               ? opens_with_header(stack, index) ||
                     (is_apart(stack->head, index) && smew_header_is_remark(row) &&
                      opens_summary(stack, index))
               : opens_summary(stack, index);
}

/* Lone rows between two tables belong to the lower one, but for those that hang on the upper one
 * and those that are marked as footnotes. */
static int first_title(const Stack *stack, int index)
{
    const SmewHeadRow *rows = stack->head->rows;
    int first = index;
    while (first - 1 > stack->first && rows[first - 1].filled == 1 &&
           smew_piece_declared_at(stack->piece, &rows[first - 1]) == NULL)
        first--;
    for (int i = first; i <= index; i++) {
        if (rows[i].after_gap) {
            first = i;
            break;
        }
    }
    while (first < index && smew_label_is_footnote(smew_head_lead(&rows[first])) &&
           (first + 1 < index || rows[index].after_gap || !rows[first].after_gap))
        first++;
    return first;
}

GArray *smew_piece_find_stacked(const SmewPiece *piece, gboolean at_repeats)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(int));
    Stack stack = {piece, &piece->head, .first = -1, .body = -1};
    for (int i = 0; i < piece->head.count; i++) {
        const SmewHeadRow *row = &piece->head.rows[i];
        if (row->filled == 1 && smew_piece_declared_at(piece, row) == NULL)
            continue;
        if (stack.first >= 0 && opens_table(&stack, i)) {
            int start = first_title(&stack, i);
            g_array_append_val(starts, start);
            stack.first = -1;
        }
        if (stack.first < 0)
            stack = (Stack){piece, &piece->head, .first = i, .body = -1, .at_repeats = at_repeats};
        stack.rows++;
        if (stack.body < 0 && !smew_header_is_labels(&piece->head, i))
            stack.body = i;
    }
    return starts;
}
