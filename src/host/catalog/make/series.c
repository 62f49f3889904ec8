/* series.c: one table of the files whose names differ by a date or a number, or that lie in
 * key=value folders; and an account of whatever near them it leaves out. */
#include "base/notes.h"
#include "host/catalog/make/files.h"
#include "host/catalog/make/merge.h"
#include "host/catalog/make/versions.h"
#include "host/catalog/plan/stem.h"
#include "host/catalog/plan/walk.h"
#include "os/files.h"

enum { NEIGHBOURS_OPENED = 16, MAX_PERIOD_WORDS = 16 };

typedef struct {
    SmewShelf *shelf;
    SmewGroup *group;
    const SmewFound *first;
    GPtrArray *pieces;
    gboolean is_dated, has_folders;
    guint table_count;
} Series;

static char *slot_of(const SmewFound *found)
{
    if (!found->stem.is_partition)
        return g_strdup(found->stem.period);
    return g_strdup_printf("%.*s/%.*s", (int)found->named.folder_length, found->place,
                           (int)found->stem.plain_length, found->key);
}

static guint count_words(const char *period)
{
    guint count = 1;
    for (; *period != '\0'; period++)
        count += *period == ' ';
    return MIN(count, MAX_PERIOD_WORDS);
}

/* sales_2024 beside twelve months is their sum, and sales_2024-03-1 beside them is a copy. So where
 * one period lies inside another, the rarer sort gives way. */
static void drop_nested_periods(GPtrArray *pieces)
{
    g_autoptr(GHashTable) by_period = g_hash_table_new(g_str_hash, g_str_equal);
    guint counts[MAX_PERIOD_WORDS + 1] = {0}, kept = 0;
    for (guint i = 0; i < pieces->len; i++) {
        SmewPiece *piece = pieces->pdata[i];
        g_hash_table_insert(by_period, piece->found->stem.period, piece);
        counts[count_words(piece->found->stem.period)]++;
    }
    for (guint i = 0; i < pieces->len; i++) {
        SmewPiece *inner = pieces->pdata[i], *outer = NULL;
        g_autofree char *period = g_strdup(inner->found->stem.period);
        for (char *gap; outer == NULL && (gap = strrchr(period, ' ')) != NULL;) {
            *gap = '\0';
            outer = g_hash_table_lookup(by_period, period);
        }
        if (outer == NULL)
            continue;
        gboolean is_finer =
            counts[count_words(inner->found->stem.period)] >= counts[count_words(period)];
        SmewPiece *loser = is_finer ? outer : inner;
        if (loser->why_out == NULL)
            loser->why_out = g_strdup_printf("Its period overlaps that of %s",
                                             (is_finer ? inner : outer)->found->label);
    }
    for (guint i = 0; i < pieces->len; i++)
        if (((SmewPiece *)pieces->pdata[i])->why_out == NULL)
            pieces->pdata[kept++] = pieces->pdata[i];
    g_ptr_array_set_size(pieces, (int)kept);
}

static gboolean lies_in_partition(const Series *series, const SmewFound *found)
{
    return smew_files_within(found->place, series->group->folder) &&
           strcspn(found->place + strlen(series->group->folder) + 1, "=") <
               strcspn(found->place + strlen(series->group->folder) + 1, "/");
}

static gboolean has_root(const Series *series, const SmewFound *found)
{
    return found->stem.root_length == series->first->stem.root_length &&
           strncmp(found->place, series->first->place, found->stem.root_length) == 0;
}

/* By its name, whether a file or folder that was passed over would have been a piece. */
static gboolean is_missed(const Series *series, SmewFound *stray, GHashTable *periods)
{
    if (strlen(stray->place) <= strlen(series->group->folder) ||
        !smew_files_within(stray->place, series->group->folder))
        return FALSE;
    if (series->first->stem.is_partition)
        return lies_in_partition(series, stray) && smew_walk_is_missed(stray);
    smew_stem_read(stray);
    if (!has_root(series, stray) || *stray->stem.period == '\0')
        return FALSE;
    if (stray->is_folder && series->has_folders)
        return *stray->stem.base == '\0' || stray->stem.is_dated;
    return g_str_equal(stray->stem.base, series->first->stem.base) &&
           !g_hash_table_contains(periods, stray->stem.period);
}

/* As earlier months are moved to archive/. */
static gboolean lies_under(const Series *series, const SmewFound *found)
{
    size_t length = series->first->stem.root_length;
    return found->stem.root_length > length && found->place[length] == '/' &&
           strncmp(found->place, series->first->place, length) == 0;
}

static gboolean comes_before(const char *period, GHashTable *periods)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, periods);
    for (gpointer other; g_hash_table_iter_next(&each, &other, NULL);)
        if (count_words(period) != count_words(other) || strverscmp(period, other) >= 0)
            return FALSE;
    return TRUE;
}

/* By its name, whether a file outside the series might be a piece that was named otherwise. */
static gboolean is_neighbour(const Series *series, const SmewFound *found, GHashTable *periods)
{
    const SmewStem *own = &series->first->stem, *stem = &found->stem;
    if (found->series == series->group || !smew_found_may_merge(found))
        return FALSE;
    if (own->is_partition)
        return found->series == NULL && !stem->is_partition &&
               (has_root(series, found) || lies_in_partition(series, found));
    if (g_hash_table_contains(periods, stem->period) || stem->within != NULL)
        return FALSE;
    if (!has_root(series, found))
        return series->is_dated && stem->is_dated && *own->base != '\0' &&
               g_str_equal(stem->base, own->base) && lies_under(series, found) &&
               comes_before(stem->period, periods);
    if (found->series == NULL && series->is_dated && stem->is_dated)
        return TRUE;
    return strstr(stem->base, own->base) != NULL && (found->series == NULL || *own->base != '\0');
}

static void add_neighbours(const Series *series, const SmewBatch *batch, GPtrArray *left_out)
{
    g_autoptr(GHashTable) periods = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < batch->pieces->len && !series->first->stem.is_partition; i++)
        g_hash_table_add(periods, ((SmewPiece *)batch->pieces->pdata[i])->found->stem.period);
    SmewShelf *shelf = series->shelf;
    for (guint i = 0; i < shelf->strays->len; i++) {
        SmewFound *stray = shelf->strays->pdata[i];
        if (is_missed(series, stray, periods))
            smew_left_out_add(left_out, stray->label, stray->why_stray);
    }

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < shelf->found->len && files->len < NEIGHBOURS_OPENED; i++) {
        SmewFound *found = shelf->found->pdata[i];
        if (is_neighbour(series, found, periods) &&
            found->named.source->name == series->first->named.source->name)
            g_ptr_array_add(files, found);
    }
    if (files->len == 0)
        return;
    g_ptr_array_insert(files, 0, ((SmewPiece *)batch->pieces->pdata[0])->found);
    g_autoptr(GPtrArray) near = smew_pieces_new(shelf, files);
    smew_pieces_inspect(shelf, near);
    GHashTable *columns = near->len ? ((SmewPiece *)near->pdata[0])->columns : NULL;
    for (guint i = 1; i < near->len && columns != NULL; i++) {
        const SmewPiece *piece = near->pdata[i];
        if (smew_piece_fits(piece, columns))
            smew_left_out_add(left_out, piece->found->label,
                              has_root(series, piece->found)
                                  ? "It has these columns, but is not named as the others are"
                                  : "It has these columns, but lies in another folder");
    }
}

static void note_left_out(const Series *series, const SmewBatch *batch, SmewTable *table)
{
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    const SmewStem *own = &((SmewPiece *)batch->pieces->pdata[0])->found->stem;
    for (guint i = 0; i < series->pieces->len; i++) {
        const SmewPiece *piece = series->pieces->pdata[i];
        /* Each partition may hold files of several tables. */
        gboolean is_other_table =
            piece->columns && !g_str_equal(piece->found->stem.base, own->base);
        if (piece->found->holder != table && (piece->why_out != NULL || !is_other_table))
            smew_left_out_add_piece(left_out, piece, batch);
    }
    guint unseen = series->group->files->len - series->pieces->len;
    if (unseen > 0)
        g_ptr_array_add(left_out,
                        g_strdup_printf("%u file%s (excluded, disconnected, or with merge=off)",
                                        unseen, unseen > 1 ? "s" : ""));
    add_neighbours(series, batch, left_out);
    smew_left_out_note(table, left_out);
}

static void name_table(const Series *series, const SmewBatch *batch, SmewTable *table)
{
    const SmewStem *stem = &((SmewPiece *)batch->pieces->pdata[0])->found->stem;
    g_autofree char *wanted = stem->is_partition && *stem->base
                                  ? g_strjoin("_", table->name, stem->base, NULL)
                                  : g_strdup_printf("%s_%u", table->name, series->table_count + 1);
    if (series->group->has_table)
        smew_shelf_claim(series->shelf, table, wanted);
    else
        smew_note_rivals(series->shelf, &series->group->named, table);
    g_free(table->title);
    table->title = g_strdup(table->name);
}

static void add_table(Series *series, const SmewBatch *batch)
{
    SmewTable *table = smew_merge(batch->pieces, series->group->named.name, series->group);
    name_table(series, batch, table);
    smew_shelf_put(series->shelf, table);
    series->group->has_table = TRUE;
    series->table_count++;
    for (guint i = 0; i < batch->pieces->len; i++)
        ((SmewPiece *)batch->pieces->pdata[i])->found->holder = table;
    note_left_out(series, batch, table);
    gboolean may_be_versions = series->is_dated && !series->first->stem.is_partition &&
                               !smew_piece_is_forced(batch->pieces->pdata[0]);
    if (!may_be_versions || !smew_versions_settle(series->shelf, batch->pieces, table))
        smew_merge_note(table);
}

/* Parquet partitions that are named and read alike are taken on trust, as a query may need just one
 * of thousands. Their reader compares those that it opens. */
static gboolean add_unopened(Series *series)
{
    g_autoptr(GPtrArray) readable = g_ptr_array_new();
    for (guint i = 0; i < series->pieces->len; i++) {
        SmewPiece *piece = series->pieces->pdata[i];
        const SmewPiece *first = readable->len ? readable->pdata[0] : piece;
        if (piece->table == NULL)
            continue;
        if (!piece->found->stem.is_partition || !g_str_equal(piece->table->kind, "parquet") ||
            !g_str_equal(piece->found->stem.base, first->found->stem.base) ||
            !json_object_equal(piece->table->options, first->table->options))
            return FALSE;
        g_ptr_array_add(readable, piece);
    }
    smew_pieces_choose(readable, slot_of);
    if (readable->len > 0)
        add_table(series, &(SmewBatch){readable, NULL});
    return TRUE;
}

void smew_make_series(SmewShelf *shelf, SmewGroup *group)
{
    if (group->is_made)
        return;
    group->is_made = TRUE;
    g_autoptr(GPtrArray) pieces = smew_pieces_new(shelf, group->files);
    Series series = {shelf, group, group->files->pdata[0], pieces, .is_dated = TRUE};
    for (guint i = 0; i < group->files->len; i++) {
        const SmewFound *found = group->files->pdata[i];
        series.is_dated &= found->stem.is_dated;
        series.has_folders |= found->named.folder_length > found->stem.root_length;
    }
    if (add_unopened(&series))
        return;
    smew_pieces_inspect(shelf, pieces);
    gboolean is_partitioned = series.first->stem.is_partition;
    g_autoptr(GPtrArray) batches = smew_batches_new(pieces, series.is_dated || is_partitioned);
    for (guint i = 0; i < batches->len; i++) {
        const SmewBatch *batch = batches->pdata[i];
        smew_pieces_choose(batch->pieces, slot_of);
        if (!is_partitioned)
            drop_nested_periods(batch->pieces);
        if (batch->pieces->len > 1 || is_partitioned)
            add_table(&series, batch);
    }
}
