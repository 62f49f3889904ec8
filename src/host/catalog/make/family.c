/* family.c: one table of the files that fill a folder and have the same columns. A series in the
 * folder counts as one member. */
#include "host/catalog/make/files.h"
#include "host/catalog/make/merge.h"
#include "host/catalog/plan/walk.h"

/* The share of a folder's data files, in fifths, that must be members. */
enum { FILLED_FIFTHS = 4 };
enum { STRAYS_OPENED = 16 };

static char *slot_of(const SmewFound *found)
{
    return g_strjoin(" ", found->stem.base, found->stem.period, NULL);
}

static gconstpointer member_of(const SmewFound *found)
{
    return found->holder ? (gconstpointer)found->holder : found;
}

/* Its series took all of its files from this folder, and reads them all. */
static gboolean is_whole_series(const SmewTable *series, const SmewGroup *family)
{
    return g_str_equal(series->path, family->folder) && series->files->len == series->members->len;
}

/* The files that could be members. `others` gets the number of those that could not. */
static GPtrArray *gather(SmewShelf *shelf, const SmewGroup *family, guint *others)
{
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < family->files->len; i++) {
        SmewFound *found = family->files->pdata[i];
        if (found->series != NULL)
            smew_make_series(shelf, found->series);
        if (found->family == family &&
            (found->holder ? is_whole_series(found->holder, family)
                           : found->series == NULL || !found->series->has_table))
            g_ptr_array_add(files, found);
        else
            ++*others;
    }
    return files;
}

/* The name of each file or series, once. */
static GPtrArray *name_members(const GPtrArray *pieces)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pieces->len; i++) {
        const SmewFound *found = ((const SmewPiece *)pieces->pdata[i])->found;
        if (g_hash_table_add(seen, (gpointer)member_of(found)))
            g_ptr_array_add(names,
                            g_strdup(found->holder ? found->holder->name : found->named.name));
    }
    return names;
}

static gboolean is_enough(const GPtrArray *pieces)
{
    g_autoptr(GPtrArray) members = name_members(pieces);
    return members->len >= SMEW_FAMILY_SIZE ||
           (members->len > 1 && smew_piece_is_forced(pieces->pdata[0]));
}

/* A text may be a member or a read-me, and its columns tell which. */
static gboolean may_fit(SmewShelf *shelf, const SmewFound *stray, const SmewBatch *batch,
                        guint *opened)
{
    g_autoptr(SmewFound) text = smew_found_new(stray->place, stray->path, stray->label);
    if (text->format == NULL || !text->format->only_when_named)
        return TRUE;
    if (++*opened > STRAYS_OPENED)
        return FALSE;
    text->named.name = g_strdup(text->key);
    text->member = g_strdup(stray->member);
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, text);
    g_autoptr(GPtrArray) pieces = smew_pieces_new(shelf, one);
    smew_pieces_inspect(shelf, pieces);
    return pieces->len > 0 && smew_piece_fits(pieces->pdata[0], batch->columns);
}

static void note_left_out(SmewShelf *shelf, const SmewGroup *family, const GPtrArray *pieces,
                          const SmewBatch *batch, SmewTable *table)
{
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pieces->len; i++) {
        const SmewPiece *piece = pieces->pdata[i];
        if (piece->found->holder != table &&
            (piece->columns == NULL || smew_piece_shared(piece, batch->columns) > 0 ||
             g_hash_table_size(piece->columns) == g_hash_table_size(batch->columns)))
            smew_left_out_add_piece(left_out, piece, batch);
    }
    for (guint i = 0; i < family->files->len; i++) {
        const SmewFound *found = family->files->pdata[i];
        if (found->holder != table && found->series != NULL && found->series->has_table &&
            smew_is_visible(shelf, &found->named))
            smew_left_out_add(left_out, found->label, "Its series is not read whole");
    }
    for (guint i = 0, opened = 0; i < shelf->strays->len; i++) {
        const SmewFound *stray = shelf->strays->pdata[i];
        if (stray->named.folder_length == strlen(family->folder) && !stray->is_folder &&
            g_str_has_prefix(stray->place, family->folder) && smew_walk_is_missed(stray) &&
            may_fit(shelf, stray, batch, &opened))
            smew_left_out_add(left_out, stray->label, stray->why_stray);
    }
    smew_left_out_note(table, left_out);
}

static void add_table(SmewShelf *shelf, SmewGroup *family, const GPtrArray *pieces,
                      const SmewBatch *batch)
{
    const char *name = family->named.name;
    g_autofree char *wanted =
        g_strjoin("_", name, smew_shelf_is_taken(shelf, name) ? "all" : NULL, NULL);
    SmewTable *table = smew_merge(batch->pieces, wanted, family);
    g_ptr_array_unref(table->members);
    table->members = name_members(batch->pieces);
    for (guint i = 0; i < table->files->len; i++) {
        SmewTableFile *file = table->files->pdata[i];
        g_autofree char *label = file->label;
        file->label = g_path_get_basename(label);
    }
    smew_shelf_claim(shelf, table, wanted);
    smew_merge_note(smew_shelf_put(shelf, table));
    for (guint i = 0; i < batch->pieces->len; i++) {
        SmewFound *found = ((SmewPiece *)batch->pieces->pdata[i])->found;
        if (found->holder != NULL)
            found->holder->listed = FALSE;
        found->holder = table;
    }
    family->has_table = TRUE;
    note_left_out(shelf, family, pieces, batch, table);
}

/* With `merge` on, a batch takes in any columns; a family still needs most of them shared. */
static void drop_unrelated(const SmewBatch *batch)
{
    GHashTable *columns = ((SmewPiece *)batch->pieces->pdata[batch->pieces->len / 2])->columns;
    for (guint i = batch->pieces->len; i-- > 0;) {
        const SmewPiece *piece = batch->pieces->pdata[i];
        if (smew_piece_is_forced(piece) &&
            2 * smew_piece_shared(piece, columns) <= g_hash_table_size(columns))
            g_ptr_array_remove_index(batch->pieces, i);
    }
}

void smew_make_family(SmewShelf *shelf, SmewGroup *family)
{
    if (family->is_made)
        return;
    family->is_made = TRUE;
    guint others = 0;
    g_autoptr(GPtrArray) files = gather(shelf, family, &others);
    g_autoptr(GPtrArray) pieces = smew_pieces_new(shelf, files);
    if (!is_enough(pieces))
        return;
    smew_pieces_inspect(shelf, pieces);
    g_autoptr(GPtrArray) batches = smew_batches_new(pieces, FALSE);
    const SmewBatch *batch = batches->len ? batches->pdata[0] : NULL;
    if (batch == NULL)
        return;
    drop_unrelated(batch);
    gboolean fills = 5 * batch->pieces->len >= FILLED_FIFTHS * (pieces->len + others);
    smew_pieces_choose(batch->pieces, slot_of);
    if (fills && is_enough(batch->pieces))
        add_table(shelf, family, pieces, batch);
}
