#include "sql-worker/read/grid/regions.h"

#include "base/text.h"
#include "sql-worker/read/grid/header.h"
#include "sql-worker/read/grid/labels.h"

enum { MOST_CUTS_DEEP = 40, MOST_TABLES = 1000, MOST_BLOCKS = 30, FEW_PAIRS = 20 };

static void clear_piece(SmewPiece *piece)
{
    smew_head_clear(&piece->head);
    g_clear_pointer(&piece->declared, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewPiece, clear_piece)

const SmewDeclaredTable *smew_piece_declared_at(const SmewPiece *piece, const SmewHeadRow *row)
{
    for (guint i = 0; i < piece->declared->len; i++) {
        const SmewDeclaredTable *table = piece->declared->pdata[i];
        if (table->first_row <= row->number && row->number <= table->last_row &&
            table->first_column <= row->end && row->first < table->last_column)
            return table;
    }
    return NULL;
}

static SmewPiece cut_piece(const SmewPiece *whole, int first, int end, SmewArea area)
{
    SmewPiece piece = {area,
                       smew_head_crop(&whole->head, first, end, area.first_column, area.end_column),
                       g_ptr_array_new()};
    for (guint i = 0; i < whole->declared->len; i++) {
        const SmewDeclaredTable *table = whole->declared->pdata[i];
        if (table->last_row >= area.first_row && table->first_row <= area.last_row &&
            table->first_column > area.first_column && table->first_column <= area.end_column)
            g_ptr_array_add(piece.declared, (gpointer)table);
    }
    return piece;
}

/* Of the rows that have several cells. */
typedef struct {
    int first; /* the index of the first */
    int rows, width;
    int remarks;         /* "Account:" */
    int numbers, values; /* rows that end in one */
} Makeup;

static Makeup makeup_of(const SmewPiece *piece)
{
    Makeup makeup = {.first = piece->head.count};
    for (int i = 0; i < piece->head.count; i++) {
        const SmewHeadRow *row = &piece->head.rows[i];
        if (row->filled == 1 && smew_piece_declared_at(piece, row) == NULL)
            continue;
        makeup.first = MIN(makeup.first, i);
        makeup.rows++;
        makeup.width = MAX(makeup.width, row->filled);
        makeup.remarks += smew_header_is_remark(row) || smew_label_is_footnote(smew_head_lead(row));
        makeup.numbers += row->senses[row->end - 1] == SMEW_SENSE_NUMBER;
        makeup.values += row->values > 0 ||
                         (makeup.numbers > 0 && row->senses[row->end - 1] == SMEW_SENSE_MISSING);
    }
    return makeup;
}

/* Captions with their values, such as an account's number and owner, are no table. */
static gboolean is_table(const SmewPiece *piece, Makeup makeup)
{
    if (piece->declared->len > 0 || piece->head.is_cut ||
        (makeup.rows > FEW_PAIRS &&
         (makeup.remarks * 2 <= makeup.rows || makeup.rows > 5 * FEW_PAIRS)))
        return TRUE;
    if (makeup.rows < 2)
        return FALSE;
    if (makeup.numbers > 1 && makeup.numbers * 4 >= makeup.rows * 3)
        return TRUE;
    if (makeup.remarks * 2 > makeup.rows)
        return FALSE;
    const SmewHeadRow *top = &piece->head.rows[makeup.first];
    if (makeup.width > 2)
        return TRUE;
    if (makeup.values == 0)
        return makeup.rows > 2 || makeup.first > 0;
    return smew_header_is_labels(&piece->head, makeup.first) &&
           (makeup.values - (top->values > 0)) * 2 > makeup.rows - 1 &&
           (makeup.rows > 2 || makeup.numbers > 0);
}

static void set_aside(SmewRegions *regions, const SmewHead *head, int end)
{
    for (const SmewHeadRow *row = head->rows; row < head->rows + end; row++)
        g_ptr_array_add(regions->asides, smew_head_text(row));
}

/* The titles nearest the header are its own. One in brackets only adds to another. */
static char *find_caption(const SmewPiece *piece, int header, gboolean is_topmost, int *start)
{
    const SmewHeadRow *rows = piece->head.rows, *chosen = NULL;
    *start = header;
    while (*start > 0 && (*start == header || !rows[*start].after_gap))
        --*start;
    for (const SmewHeadRow *row = rows + *start; row < rows + header; row++) {
        SmewSpan words = smew_head_lead(row);
        gboolean adds = words.at < words.end &&
                        (strchr("([", *words.at) != NULL || smew_label_is_footnote(words));
        if (chosen == NULL || (is_topmost && !adds))
            chosen = row;
    }
    if (chosen == NULL)
        return NULL;
    g_autofree char *text = smew_head_text(chosen);
    return strlen(text) > SMEW_CAPTION_BYTES ? NULL : g_steal_pointer(&text);
}

static GPtrArray *titles_of(const SmewPiece *piece)
{
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    smew_head_add_titles(&piece->head, titles);
    for (guint i = 0; i < piece->declared->len; i++) {
        const SmewDeclaredTable *table = piece->declared->pdata[i];
        if (table->name != NULL)
            g_ptr_array_add(titles, g_strdup(table->name));
    }
    return titles;
}

static SmewPiece cut_between(const SmewPiece *piece, const GArray *starts, guint index)
{
    const SmewHead *head = &piece->head;
    int first = index > 0 ? g_array_index(starts, int, index - 1) : 0;
    int end = index < starts->len ? g_array_index(starts, int, index) : head->count;
    SmewArea area = piece->area;
    area.first_row = index > 0 ? head->rows[first].number : area.first_row;
    area.last_row = index < starts->len ? head->rows[end].number - 1 : area.last_row;
    return cut_piece(piece, first, end, area);
}

/* Titled blocks under the same header are one table, unless that would count a figure twice. Each
 * is one by itself too, as a series' files are. */
static void add_blocks(SmewRegions *regions, const SmewPiece *piece)
{
    if (piece->declared->len > 0 || piece->head.is_cut)
        return;
    g_autoptr(GArray) starts = smew_piece_find_stacked(piece, TRUE);
    g_autoptr(GHashTable) captions = smew_names_new();
    guint before = regions->tables->len;
    if (starts->len == 0 || starts->len >= MOST_BLOCKS)
        return;
    gboolean are_apart =
        smew_piece_blocks_overlap(piece, starts, piece->head.rows[makeup_of(piece).first].end - 1);
    for (guint i = 0; i <= starts->len; i++) {
        g_auto(SmewPiece) block = cut_between(piece, starts, i);
        Makeup makeup = makeup_of(&block);
        int titles = 0;
        SmewRegion region = {
            block.area,          .caption = find_caption(&block, makeup.first, i == 0, &titles),
            .rows = makeup.rows, .width = makeup.width,
            .has_header = TRUE,  .is_block = !are_apart};
        region.titles = titles_of(&block);
        g_array_append_val(regions->tables, region);
        /* The pages of a printed report all have one title. */
        if (region.caption != NULL && !g_hash_table_add(captions, g_strdup(region.caption))) {
            g_array_set_size(regions->tables, before);
            return;
        }
    }
    if (are_apart)
        g_array_remove_index(regions->tables, before - 1);
}

static void add_leaf(SmewRegions *regions, const SmewPiece *piece)
{
    if (piece->head.count == 0)
        return;
    Makeup makeup = makeup_of(piece);
    gboolean is_first = regions->tables->len == 0;
    if (!is_table(piece, makeup)) {
        if (regions->first_aside_row == 0) {
            regions->first_aside_row = piece->head.rows->number;
            regions->aside_is_above = is_first;
        }
        set_aside(regions, &piece->head, piece->head.count);
        smew_head_add_titles(&piece->head, regions->aside_titles);
        return;
    }
    SmewRegion region = {piece->area, piece->declared->len > 0 ? piece->declared->pdata[0] : NULL,
                         .rows = makeup.rows, .width = makeup.width};
    region.has_header =
        makeup.first < piece->head.count && smew_header_is_labels(&piece->head, makeup.first);
    region.top_row = makeup.first < piece->head.count ? piece->head.rows[makeup.first].number : 0;
    const SmewHeadRow *last = &piece->head.rows[piece->head.count - 1];
    region.is_series = last->filled > 1 && last->senses[last->first] > SMEW_SENSE_WORDS;
    int own_titles = 0;
    region.caption = find_caption(piece, makeup.first, is_first, &own_titles);
    int shared = own_titles > 0 ? own_titles : MAX(makeup.first - 1, 0);
    if (makeup.first < piece->head.count && piece->head.rows[makeup.first].after_gap &&
        own_titles == 0)
        shared = makeup.first;
    if (is_first)
        set_aside(regions, &piece->head, shared);
    region.titles = titles_of(piece);
    g_array_append_val(regions->tables, region);
    add_blocks(regions, piece);
}

static void split(SmewRegions *regions, const SmewPiece *piece, gboolean by_rows, int depth);

static gboolean split_beside(SmewRegions *regions, const SmewPiece *piece, int depth)
{
    size_t column = smew_piece_find_beside(piece);
    for (int side = 0; side < 2 && column > 0; side++) {
        SmewArea area = piece->area;
        *(side == 0 ? &area.end_column : &area.first_column) = column;
        g_auto(SmewPiece) part = cut_piece(piece, 0, piece->head.count, area);
        split(regions, &part, TRUE, depth + 1);
    }
    return column > 0;
}

static gboolean split_stacked(SmewRegions *regions, const SmewPiece *piece, int depth)
{
    g_autoptr(GArray) starts = smew_piece_find_stacked(piece, FALSE);
    g_array_set_size(starts, MIN(starts->len, MOST_TABLES));
    for (guint i = 0; i <= starts->len && starts->len > 0; i++) {
        g_auto(SmewPiece) part = cut_between(piece, starts, i);
        split(regions, &part, FALSE, depth + 1);
    }
    return starts->len > 0;
}

static void split(SmewRegions *regions, const SmewPiece *piece, gboolean by_rows, int depth)
{
    gboolean may_cut = depth < MOST_CUTS_DEEP && regions->tables->len < MOST_TABLES;
    /* A declared table's first row must not cut through a table beside it. */
    gboolean columns_first = piece->declared->len > 0;
    if (!may_cut || !((columns_first && split_beside(regions, piece, depth)) ||
                      (by_rows && split_stacked(regions, piece, depth)) ||
                      (!columns_first && split_beside(regions, piece, depth))))
        add_leaf(regions, piece);
}

/* One that starts below the rows that were looked at ends whatever stands above it. */
static void add_unseen(SmewRegions *regions, const SmewDeclaredTable *table)
{
    SmewRegion region = {
        {table->first_row, G_MAXINT64, table->first_column - 1, table->last_column},
        table,
        .titles = g_ptr_array_new(),
        .rows = (int)MIN(table->last_row - table->first_row + 1, G_MAXINT32),
        .width = (int)(table->last_column - table->first_column + 1),
        .has_header = TRUE};
    for (guint i = 0; i < regions->tables->len; i++) {
        SmewArea *other = &g_array_index(regions->tables, SmewRegion, i).area;
        if (other->first_column >= region.area.end_column ||
            other->end_column <= region.area.first_column)
            continue;
        SmewArea *upper = other->first_row < table->first_row ? other : &region.area;
        upper->last_row = MIN(upper->last_row, MAX(other->first_row, table->first_row) - 1);
    }
    g_array_append_val(regions->tables, region);
}

static void clear_region(gpointer data)
{
    g_free(((SmewRegion *)data)->caption);
    g_ptr_array_unref(((SmewRegion *)data)->titles);
}

void smew_regions_find(SmewRegions *regions, const SmewHead *head, const GArray *declared)
{
    *regions = (SmewRegions){g_array_new(FALSE, FALSE, sizeof(SmewRegion)),
                             .asides = g_ptr_array_new_with_free_func(g_free),
                             .aside_titles = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(regions->tables, clear_region);
    gint64 seen = head->is_cut && head->count > 0 ? head->rows[head->count - 1].number : G_MAXINT64;
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    const SmewDeclaredTable *tables = (const SmewDeclaredTable *)declared->data;
    for (guint i = 0; i < declared->len; i++)
        if (tables[i].first_row <= seen)
            g_ptr_array_add(near, (gpointer)&tables[i]);
    split(regions, &(SmewPiece){{1, G_MAXINT64, 0, SMEW_GRID_MAX_COLUMNS}, *head, near}, TRUE, 0);
    for (guint i = 0; i < declared->len; i++)
        if (tables[i].first_row > seen)
            add_unseen(regions, &tables[i]);
}

void smew_regions_clear(SmewRegions *regions)
{
    g_clear_pointer(&regions->tables, g_array_unref);
    g_clear_pointer(&regions->asides, g_ptr_array_unref);
    g_clear_pointer(&regions->aside_titles, g_ptr_array_unref);
}
