#include "sql-worker/read/grid/header.h"

/* Trimmed and on one line; NULL when blank. */
static char *label_at(const SmewHeadRow *row, size_t column)
{
    if (smew_head_sense(row, column) == SMEW_SENSE_BLANK)
        return NULL;
    SmewSpare spare;
    const SmewCell *cell = &row->cells[column];
    SmewSpan text = cell->kind == SMEW_CELL_TEXT ? smew_cell_words(cell)
                                                 : smew_span_trim(smew_cell_print(cell, &spare));
    GString *label = g_string_new(NULL);
    while (text.at < text.end) {
        const char *start = text.at;
        gunichar letter = smew_span_take(&text);
        if (letter >= ' ' && letter != 0xA0) {
            g_string_append_len(label, start, text.at - start);
            continue;
        }
        text = smew_span_trim(text);
        if (label->len > 0 && label->str[label->len - 1] != ' ' && text.at < text.end)
            g_string_append_c(label, ' ');
    }
    return g_string_free(label, label->len == 0);
}

/* Each label of the row → how often it occurs. */
static GHashTable *count_labels(const SmewHeadRow *row)
{
    GHashTable *counts = smew_names_new();
    for (size_t column = row->first; column < row->end; column++) {
        char *label = label_at(row, column);
        if (label != NULL)
            g_hash_table_insert(
                counts, label,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, label)) + 1));
    }
    return counts;
}

gboolean smew_header_repeats_a_name(const SmewHeadRow *row)
{
    g_autoptr(GHashTable) counts = count_labels(row);
    return (int)g_hash_table_size(counts) < row->filled;
}

static gboolean is_repeated(GHashTable *counts, const SmewHeadRow *row, size_t column)
{
    g_autofree char *label = label_at(row, column);
    return label != NULL && GPOINTER_TO_INT(g_hash_table_lookup(counts, label)) > 1;
}

/* Gives each column the column of `row` whose label covers it. */
static gboolean cover_by_merges(const SmewHeadRow *row, const GArray *merges, size_t *sources,
                                size_t width)
{
    gboolean any = FALSE;
    for (guint i = 0; i < merges->len; i++) {
        const SmewMerge *merge = &g_array_index(merges, SmewMerge, i);
        if (merge->first_row != row->number)
            continue;
        any |= merge->last_column > merge->first_column;
        for (size_t column = merge->first_column; column <= MIN(merge->last_column, width - 1);
             column++)
            sources[column] = merge->first_column;
    }
    return any;
}

static gboolean is_named_below(const SmewHeadRow *row, const SmewHeadRow *lowest, size_t column)
{
    while (lowest > row && smew_head_sense(lowest, column) == SMEW_SENSE_BLANK)
        lowest--;
    return lowest > row;
}

/* With nothing merged, a label reaches to the next one in its row or a row above, or to the end of
 * the repeated names. */
static void cover_by_gaps(const SmewHeadRow *top, const SmewHeadRow *row, const SmewHeadRow *lowest,
                          size_t *sources)
{
    g_autoptr(GHashTable) counts = count_labels(lowest);
    size_t end = 0;
    for (const SmewHeadRow *lower = row + 1; lower <= lowest; lower++)
        end = MAX(end, lower->end);
    for (size_t column = row->first + 1; column < end; column++) {
        size_t source = sources[column - 1];
        gboolean is_free = TRUE;
        for (const SmewHeadRow *upper = top; upper <= row; upper++)
            is_free &= smew_head_sense(upper, column) == SMEW_SENSE_BLANK;
        if (is_free && is_named_below(row, lowest, column) && is_named_below(row, lowest, source) &&
            (column < row->end || is_repeated(counts, lowest, column) ||
             !is_repeated(counts, lowest, source)))
            sources[column] = source;
    }
}

static void append_label(char **name, char *label)
{
    /* In a row of units, a dash stands for none. */
    if (label == NULL || g_strcmp0(*name, label) == 0 ||
        (*name != NULL && strcmp(label, "-") == 0)) {
        g_free(label);
        return;
    }
    g_autofree char *upper = *name, *lower = label;
    *name = upper ? g_strconcat(upper, " ", lower, NULL) : g_steal_pointer(&lower);
}

GPtrArray *smew_header_names(const SmewHead *head, SmewHeaderRows header, const GArray *merges)
{
    size_t width = 0;
    for (int i = header.first; i < header.end; i++)
        width = MAX(width, head->rows[i].end);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (int)width);
    g_autofree size_t *sources = g_new(size_t, width);
    for (int i = header.first; i < header.end; i++) {
        const SmewHeadRow *row = &head->rows[i];
        for (size_t column = 0; column < width; column++)
            sources[column] = column;
        if (i + 1 < header.end && !cover_by_merges(row, merges, sources, width))
            cover_by_gaps(&head->rows[header.first], row, &head->rows[header.end - 1], sources);
        for (size_t column = 0; column < width; column++)
            append_label((char **)&names->pdata[column], label_at(row, sources[column]));
    }
    return names;
}

GHashTable *smew_names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* `taken` holds each name in lower case, with the last suffix that was tried for it. */
char *smew_names_take(GHashTable *taken, const char *name)
{
    char *lower = g_ascii_strdown(name, -1);
    int suffix = GPOINTER_TO_INT(g_hash_table_lookup(taken, lower)) + 1;
    for (; suffix > 1; suffix++) {
        char *other = g_strdup_printf("%s_%d", lower, suffix);
        if (!g_hash_table_contains(taken, other)) {
            g_hash_table_insert(taken, other, GINT_TO_POINTER(1));
            break;
        }
        g_free(other);
    }
    g_hash_table_insert(taken, lower, GINT_TO_POINTER(suffix));
    return suffix > 1 ? g_strdup_printf("%s_%d", name, suffix) : g_strdup(name);
}
