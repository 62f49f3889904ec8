/* A first row of words is a header, unless its cells are like those under them. Each column gives
 * points for a record or against it. */
#include "sql-worker/read/grid/header.h"

#include "base/months.h"
#include "sql-worker/read/grid/labels.h"
#include "sql-worker/read/values/marks.h"
#include <math.h>

enum { HINT = 1, LIKELY = 2, SURE = 4 };
enum {
    SAMPLE_ROWS = 60,
    MOST_COLUMNS = 64,
    FEWEST_LISTED = 3,
    FEWEST_SORTED = 4,
    FEWEST_GROUPED = 10
};
enum { MANY_DIGITS = 3, LONG_NUMBER = 7, PROSE_SPACES = 4, LONGEST_ACRONYM = 4, RARE_SHARE = 20 };
enum { FIRST_USUAL_YEAR = 1990, ROUND_AMOUNT = 50, FEW_STEPS = 3, SMALL_COUNT = 100 };

/* The first row's cell in one column, and the cells under it. */
typedef struct {
    const SmewHeadRow *top, *rows[SAMPLE_ROWS];
    size_t index;
    int count, values;
} Column;

static SmewSpan words_in(const Column *column, int row)
{
    return smew_cell_words(&(row < 0 ? column->top : column->rows[row])->cells[column->index]);
}

/* Files that were joined have the header again, and blocks may each put a name in its first cell.
 */
static gboolean is_top_again(const SmewHeadRow *top, const SmewHeadRow *row)
{
    if (top->filled < 2 || row->filled != top->filled || row->end != top->end)
        return FALSE;
    for (size_t i = top->first + (top->filled > 2 || row->after_gap); i < top->end; i++)
        if (top->senses[i] != row->senses[i] ||
            (top->senses[i] == SMEW_SENSE_WORDS &&
             !smew_cells_say_the_same(&top->cells[i], &row->cells[i])))
            return FALSE;
    return top->values == 0;
}

static Column column_at(const SmewHead *head, int top, size_t index)
{
    Column column = {.top = &head->rows[top], .index = index};
    for (int i = top + 1; i < MIN(head->count, top + 1 + SAMPLE_ROWS); i++) {
        const SmewHeadRow *row = &head->rows[i];
        if (smew_head_sense(row, index) <= SMEW_SENSE_MISSING || is_top_again(column.top, row))
            continue;
        column.rows[column.count++] = row;
        column.values += row->senses[index] > SMEW_SENSE_WORDS;
    }
    return column;
}

typedef struct {
    guint marks; /* a bit for each of MARKS that it has, then the two below */
    int digits, spaces, capitals, length;
    gboolean is_address, starts_small;
} Spelling;

static const char MARKS[] = "-./:#+\\";
enum { HAS_DIGIT = 1 << sizeof MARKS, STARTS_WITH_DIGIT = HAS_DIGIT << 1 };

static Spelling spelling_of(SmewSpan words)
{
    Spelling spelling = {.length = (int)(words.end - words.at)};
    for (const char *at = words.at; at < words.end; at++) {
        const char *mark = g_ascii_ispunct(*at) ? strchr(MARKS, *at) : NULL;
        spelling.marks |= mark ? 1U << (mark - MARKS) : 0;
        spelling.digits += smew_is_digit(*at);
        spelling.spaces += *at == ' ';
        spelling.capitals += g_ascii_isupper(*at);
        spelling.is_address |= at > words.at && at + 1 < words.end &&
                               (*at == '@' || (*at == '/' && (at[1] == '/' || *words.at == '/')));
    }
    if (words.at == words.end)
        return spelling;
    spelling.marks |= (spelling.digits > 0 ? HAS_DIGIT : 0) |
                      (smew_is_digit(*words.at) && spelling.spaces > 0 ? STARTS_WITH_DIGIT : 0);
    spelling.starts_small = g_ascii_islower(*words.at);
    return spelling;
}

/* How it is spelled, in the one respect that says most. */
typedef enum { PLAIN, ADDRESS, CODE, PROSE, MONTH, DOTTED, ACRONYM, STYLE_COUNT } Style;

static Style style_of(SmewSpan words, Spelling spelling)
{
    if (spelling.is_address)
        return ADDRESS;
    if (spelling.spaces >= PROSE_SPACES)
        return PROSE;
    if (spelling.digits > 0)
        return CODE;
    if (spelling.length > 2 && smew_month_of(words.at, spelling.length) != 0)
        return MONTH;
    if (spelling.spaces == 0 && spelling.length > 2 && memchr(words.at, '.', spelling.length - 1))
        return DOTTED;
    return spelling.capitals == spelling.length && spelling.length <= LONGEST_ACRONYM ? ACRONYM
                                                                                      : PLAIN;
}

static int weigh_spelling(const Column *column)
{
    SmewSpan words = words_in(column, -1);
    Spelling own = spelling_of(words);
    Style style = style_of(words, own);
    int alike = 0, small = 0, counts[STYLE_COUNT] = {0};
    for (int i = 0; i < column->count; i++) {
        Spelling other = spelling_of(words_in(column, i));
        Style its = style_of(words_in(column, i), other);
        counts[its]++;
        small += other.starts_small;
        alike += its == style &&
                 (style != CODE || other.marks == own.marks ||
                  MIN(own.digits, other.digits) >= LONG_NUMBER) &&
                 (style != ACRONYM || other.length == own.length);
    }
    if (style == PLAIN || alike * 2 <= column->count) {
        for (Style other = ADDRESS; other < STYLE_COUNT; other++)
            if (other != style && counts[other] == column->count && column->count > 1)
                return other == PROSE ? -LIKELY : -SURE;
        return small == (own.starts_small ? 0 : column->count) ? -HINT : 0;
    }
    if (style == CODE)
        return own.digits >= MANY_DIGITS || own.marks != HAS_DIGIT ? SURE
               : own.digits > 1 || own.spaces > 0                  ? LIKELY
                                                                   : 0;
    /* A survey's questions stand over its answers. */
    if (style == PROSE)
        return smew_span_ends(words, "?|？|:|*|)|]") ? 0
               : smew_span_ends(words, ".|!")        ? LIKELY
                                                     : HINT;
    return style == ACRONYM ? HINT : style == DOTTED ? LIKELY : SURE;
}

static gboolean holds(SmewSpan words, SmewSpan part)
{
    for (ptrdiff_t length = part.end - part.at; words.end - words.at >= length; words.at++)
        if (g_ascii_strncasecmp(words.at, part.at, length) == 0)
            return TRUE;
    return FALSE;
}

static int count_equal(const Column *column, const SmewHeadRow *row)
{
    int count = 0;
    for (int i = 0; i < column->count; i++)
        count += column->rows[i] != row &&
                 smew_cells_say_the_same(&column->rows[i]->cells[column->index],
                                         &row->cells[column->index]);
    return count;
}

/* A column of ticks has its name or nothing, and "Paid" stands over "Paid" and "Unpaid". */
static int weigh_repeats(const Column *column, int rows)
{
    int equal = count_equal(column, column->top), related = 0;
    if (equal == 0 || (equal == column->count && equal < rows))
        return 0;
    for (int i = 0; i < column->count; i++)
        related += holds(words_in(column, i), words_in(column, -1));
    if (related == column->count && related > equal)
        return HINT;
    return equal > 1 && equal * RARE_SHARE >= column->count ? SURE : LIKELY;
}

/* Where every value comes again, one that does not is a name. */
static gboolean is_lone_among_groups(const Column *column)
{
    if (column->count < FEWEST_GROUPED || count_equal(column, column->top) > 0)
        return FALSE;
    for (int i = 0; i < column->count; i++)
        if (count_equal(column, column->rows[i]) == 0)
            return FALSE;
    return TRUE;
}

static int compare_words(SmewSpan a, SmewSpan b)
{
    ptrdiff_t first = a.end - a.at, second = b.end - b.at;
    int order = first && second ? g_ascii_strncasecmp(a.at, b.at, MIN(first, second)) : 0;
    return order ? order : (first > second) - (first < second);
}

static int weigh_order(const Column *column)
{
    int rises = 0;
    for (int i = 1; i < column->count; i++) {
        int order = compare_words(words_in(column, i - 1), words_in(column, i));
        if (order > 0)
            return 0;
        rises += order < 0;
    }
    SmewSpan own = words_in(column, -1), next = words_in(column, 0);
    if (rises + 1 < FEWEST_SORTED || own.at == own.end || next.at == next.end)
        return 0;
    if (compare_words(own, next) > 0)
        return -LIKELY;
    return g_ascii_isalpha(*own.at) && *own.at == *next.at ? HINT : 0;
}

static double number_in(const SmewHeadRow *row, size_t column)
{
    SmewValue value;
    smew_value_read(&row->cells[column], SMEW_SENSE_BLANK, &value);
    return value.sense == SMEW_SENSE_NUMBER ? smew_value_real(&value, SMEW_WAY_POINT) : NAN;
}

/* A number that passed for a name: a year, one of 1, 2, 3, or an id beside a word for a value. */
static int weigh_number(const Column *column, gboolean is_series)
{
    double own = number_in(column->top, column->index), highest = 0;
    for (int i = 0; i < column->count; i++) {
        double other = number_in(column->rows[i], column->index);
        highest = MAX(highest, other == floor(other) ? fabs(other) : INFINITY);
    }
    if (!is_series)
        return own > 0 && number_in(column->rows[0], column->index) == own + 1 ? SURE + LIKELY : 0;
    if (column->top->values == 1)
        return own > SMALL_COUNT && (own < FIRST_USUAL_YEAR || fmod(own, ROUND_AMOUNT) == 0)
                   ? LIKELY
                   : 0;
    return column->top->values <= FEW_STEPS && own > 1 && own <= FEW_STEPS && highest < SMALL_COUNT;
}

static int weigh_among_values(const Column *column, gboolean is_series)
{
    SmewSense sense = smew_head_sense(column->top, column->index);
    /* A header leaves out its first name, or all but that. */
    if (sense == SMEW_SENSE_BLANK)
        return column->index > column->top->first && column->top->filled > 1 && !is_series ? LIKELY
                                                                                           : 0;
    if (sense > SMEW_SENSE_WORDS)
        return sense == SMEW_SENSE_NUMBER ? weigh_number(column, is_series) : 0;
    SmewSpan words = words_in(column, -1);
    Spelling own = spelling_of(words);
    if (sense == SMEW_SENSE_MISSING)
        return own.marks != 0 && column->index > column->top->first ? SURE : 0;
    /* "<0.5" or "unknown"; but "x" and "(kg)" are names too. */
    if (column->index > column->top->first &&
        ((own.digits > 0 && smew_span_starts(words, "<|>")) ||
         (own.length > LONGEST_ACRONYM && smew_marker_is_evident(words))))
        return LIKELY;
    return count_equal(column, column->top) > 0 ? LIKELY : -LIKELY;
}

static int count_contrasts(const SmewHead *head, int top)
{
    const SmewHeadRow *row = &head->rows[top];
    int count = 0;
    for (size_t i = row->first; i < row->end && top + 1 < head->count; i++)
        count +=
            row->senses[i] == SMEW_SENSE_WORDS && smew_head_sense(row + 1, i) > SMEW_SENSE_WORDS;
    return count;
}

static gboolean tops_a_list(const SmewHead *head, int top)
{
    size_t index = head->rows[top].first;
    for (int i = top; i < MIN(head->count, top + 1 + SAMPLE_ROWS); i++)
        if (head->rows[i].filled > 1)
            return FALSE;
    Column column = column_at(head, top, index);
    return column.count >= FEWEST_LISTED && column.values == 0 && !is_lone_among_groups(&column);
}

SmewLikeness smew_header_likeness(const SmewHead *head, int top)
{
    const SmewHeadRow *row = &head->rows[top];
    if (top + 1 == head->count || count_contrasts(head, top) > 1)
        return SMEW_LIKE_HEADER;
    gboolean is_series = row->values > 0 && smew_header_is_labels(head, top);
    int points = 0, blanks = 0, rows = MIN(head->count - top - 1, SAMPLE_ROWS);
    size_t end = MIN(MAX(row->end, MIN(row->count, row[1].end)), row->first + MOST_COLUMNS);
    for (size_t i = row->first; i < end; i++) {
        Column column = column_at(head, top, i);
        gboolean is_blank = smew_head_sense(row, i) == SMEW_SENSE_BLANK;
        if (column.values * 2 > column.count)
            *(is_blank ? &blanks : &points) += weigh_among_values(&column, is_series);
        else if (column.count > 0 && smew_head_sense(row, i) == SMEW_SENSE_WORDS)
            points += weigh_spelling(&column) + weigh_repeats(&column, rows) + weigh_order(&column);
    }
    /* Names that are missing raise a doubt, and no more. */
    points = points < LIKELY ? MIN(points + MIN(blanks, LIKELY), SURE - 1) : points;
    for (size_t i = row->first; i < row->end && i < end && points >= LIKELY; i++) {
        Column column = column_at(head, top, i);
        if (row->senses[i] == SMEW_SENSE_WORDS && column.values == 0 &&
            is_lone_among_groups(&column))
            points -= SURE;
    }
    if (points >= 0 && points < LIKELY && tops_a_list(head, top))
        return SMEW_LIKE_ANY_WORD;
    return points >= SURE     ? SMEW_LIKE_RECORD
           : points >= LIKELY ? SMEW_LIKE_EITHER
                              : SMEW_LIKE_HEADER;
}
