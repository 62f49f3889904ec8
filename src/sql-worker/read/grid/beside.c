/* A blank column may part two tables, or only space out the columns of one. To cut one table in two
 * would lose which cells belong together, so it takes a sign that each side stands by itself. */
#include "sql-worker/read/grid/regions.h"

#include "sql-worker/read/grid/header.h"
#include "sql-worker/read/grid/labels.h"

enum { MOST_GUTTERS = 64, DENSE_PERCENT = 70 };

typedef struct {
    SmewHead head;
    const SmewHeadRow *top, *bottom; /* its first and last rows of several cells; or NULL */
    int rows;                        /* how many of those */
    int holes;                       /* rows between them that are blank on this side only */
} Side;

static void clear_side(Side *side)
{
    smew_head_clear(&side->head);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

static Side take_side(const SmewHead *head, size_t first, size_t end)
{
    Side side = {.head = smew_head_crop(head, 0, head->count, first, end)};
    for (const SmewHeadRow *row = side.head.rows; row < side.head.rows + side.head.count; row++) {
        if (row->filled == 1)
            continue;
        side.holes += side.top != NULL && row->after_gap && row->values > 0;
        side.top = side.top ? side.top : row;
        side.bottom = row;
        side.rows++;
    }
    return side;
}

static SmewHeadMix mix_of(const Side *side, size_t column)
{
    return smew_head_mix(&side->head, column, (int)(side->top - side->head.rows) + 1,
                         (int)(side->bottom - side->head.rows) + 1);
}

/* Whether its first column names its rows, with words or dates. */
static gboolean has_key(const Side *side)
{
    size_t column = side->bottom->first;
    SmewHeadMix mix = mix_of(side, column);
    return column <= side->top->first &&
           (mix.words + mix.values) * 100 >= (side->rows - 1) * DENSE_PERCENT &&
           (mix.words > mix.values || side->bottom->senses[column] == SMEW_SENSE_DATE);
}

static gboolean has_only_figures(const Side *side)
{
    for (size_t column = side->bottom->first + 1; column < side->top->end; column++)
        if (mix_of(side, column).words >= mix_of(side, column).values)
            return FALSE;
    return TRUE;
}

static gboolean has_title(const Side *side)
{
    return side->top > side->head.rows && side->top[-1].first <= side->top->first;
}

static gboolean start_alike(const Side *left, const Side *right)
{
    SmewSpan one = smew_head_lead(left->top), other = smew_head_lead(right->top);
    return one.at < one.end && one.end - one.at == other.end - other.at &&
           memcmp(one.at, other.at, one.end - one.at) == 0 && has_key(left) == has_key(right);
}

static gboolean is_total(const SmewHeadRow *row)
{
    return smew_label_of(smew_head_lead(row)) == SMEW_LABEL_TOTAL && row->values > 0;
}

/* Whether its row of that number is a total too, or no whole record. */
static gboolean has_total(const Side *side, gint64 number)
{
    for (const SmewHeadRow *row = side->top; row <= side->bottom; row++)
        if (row->number == number)
            return smew_label_of(smew_head_lead(row)) >= SMEW_LABEL_PHRASE ||
                   row->filled < side->top->filled;
    return TRUE;
}

static gboolean stand_alone(const SmewHead *head, size_t first, size_t gutter, size_t second,
                            size_t end)
{
    g_auto(Side) left = take_side(head, first, gutter);
    g_auto(Side) right = take_side(head, second, end);
    if (left.rows < 2 || right.rows < 2)
        return FALSE;
    gint64 overhang = left.bottom->number - right.bottom->number;
    gboolean is_level = left.top->number == right.top->number;
    gboolean is_solid = right.holes <= left.holes && left.holes <= right.holes + 1;
    if (!has_key(&right)) {
        gboolean is_headed = right.top->values == 0 && right.bottom->values > 0;
        return is_solid && is_headed && right.holes == 0 &&
               (overhang < 0 || (overhang > 0 && start_alike(&left, &right)) ||
                (overhang > 1 && left.rows > right.rows + 1 &&
                 (!is_level || has_title(&right) || right.rows > 2)));
    }
    if (start_alike(&left, &right) || (has_title(&left) && has_title(&right)) ||
        (overhang >= 0 && is_total(right.bottom) && !has_total(&left, right.bottom->number)))
        return TRUE;
    /* The last record or two may only lack their values on the right. */
    if (!is_level || overhang < 0 || overhang > 2 ||
        (overhang > 0 && has_only_figures(&left) && has_only_figures(&right)))
        return is_solid;
    return second - gutter > 1 ||
           (has_key(&left) && has_only_figures(&left) && has_only_figures(&right));
}

static gboolean is_crossed(const SmewPiece *piece, size_t column)
{
    for (guint i = 0; i < piece->declared->len; i++) {
        const SmewDeclaredTable *table = piece->declared->pdata[i];
        if (table->first_column <= column && column < table->last_column)
            return TRUE;
    }
    return FALSE;
}

/* Whether a declared table starts at, or ends before, the column. */
static gboolean starts_declared(const SmewPiece *piece, size_t column)
{
    for (guint i = 0; i < piece->declared->len; i++)
        if (((SmewDeclaredTable *)piece->declared->pdata[i])->first_column == column + 1)
            return TRUE;
    return FALSE;
}

static gboolean ends_declared(const SmewPiece *piece, size_t column)
{
    for (guint i = 0; i < piece->declared->len; i++)
        if (((SmewDeclaredTable *)piece->declared->pdata[i])->last_column == column)
            return TRUE;
    return FALSE;
}

/* A lone title above the tables may lie in any column. */
static guint8 *find_used(const SmewHead *head, size_t *width)
{
    *width = 0;
    for (int i = 0; i < head->count; i++)
        *width = MAX(*width, head->rows[i].end);
    guint8 *used = g_malloc0(*width + 1);
    for (const SmewHeadRow *row = head->rows; row < head->rows + head->count; row++)
        for (size_t column = row->first; row->filled > 1 && column < row->end; column++)
            used[column] |= row->senses[column] != SMEW_SENSE_BLANK;
    return used;
}

size_t smew_piece_find_beside(const SmewPiece *piece)
{
    size_t width = 0, first = 0;
    g_autofree guint8 *used = find_used(&piece->head, &width);
    while (first < width && !used[first])
        first++;
    size_t gutter = 0;
    int tried = 0;
    for (size_t column = first + 1; column < width && tried < MOST_GUTTERS; column++) {
        gutter = !used[column] && used[column - 1] ? column : gutter;
        if (!used[column] || is_crossed(piece, column))
            continue;
        if (used[column - 1]) {
            if (starts_declared(piece, column) && ends_declared(piece, column))
                return column;
            continue;
        }
        size_t end = column;
        while (used[end])
            end++;
        tried++;
        if (starts_declared(piece, column) || ends_declared(piece, gutter) ||
            stand_alone(&piece->head, first, gutter, column, end))
            return gutter + 1;
    }
    return 0;
}
