#include "host/catalog/make/merge.h"

#include "base/ini.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/catalog/make/files.h"
#include "host/catalog/plan/stem.h"

/* Only the largest batches take others in, so that a folder of unlike files costs no more each. */
enum { FILES_NAMED = 12, REASON_BYTES = 200, TAKING_BATCHES = 16 };

static void free_piece(gpointer data)
{
    SmewPiece *piece = data;
    smew_table_free(piece->table);
    g_clear_pointer(&piece->columns, g_hash_table_unref);
    g_free(piece->why_out);
    g_free(piece);
}

static gboolean merge_key(const SmewTable *table, gboolean fallback)
{
    const char *text = table ? smew_json_text(table->options, "merge") : NULL;
    gboolean on = fallback;
    return text != NULL && smew_ini_switch(text, &on) ? on : fallback;
}

gboolean smew_piece_is_forced(const SmewPiece *piece)
{
    return merge_key(piece->table, FALSE);
}

GPtrArray *smew_pieces_new(SmewShelf *shelf, const GPtrArray *files)
{
    GPtrArray *pieces = g_ptr_array_new_full(files->len, free_piece);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(SmewTable) table = smew_file_table(shelf, files->pdata[i], NULL, &error);
        if (error == NULL && (table == NULL || table->hides_rows || !merge_key(table, TRUE)))
            continue;
        SmewPiece *piece = g_new(SmewPiece, 1);
        *piece = (SmewPiece){files->pdata[i], g_steal_pointer(&table),
                             .why_out = error ? g_strdup(error->message) : NULL};
        g_ptr_array_add(pieces, piece);
    }
    return pieces;
}

/* Gives an outcome for each of `chosen`, to which it adds the pieces of one sort that are still in
 * the running. */
static json_object *inspect(SmewShelf *shelf, const GPtrArray *pieces, gboolean whole_books,
                            GPtrArray *chosen)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (guint i = 0; i < pieces->len; i++) {
        SmewPiece *piece = pieces->pdata[i];
        if (piece->table != NULL && piece->why_out == NULL &&
            (!whole_books || piece->found->format->has_parts)) {
            g_ptr_array_add(chosen, piece);
            g_ptr_array_add(tables, piece->table);
        }
    }
    json_object *outcomes = tables->len ? smew_inspect(&shelf->access, tables, FALSE) : NULL;
    SMEW_JSON_EACH (outcome, outcomes)
        ((SmewPiece *)chosen->pdata[outcome_index])->why_out =
            g_strdup(smew_json_text(smew_json_get(outcome, "error"), "message"));
    return outcomes;
}

/* Only a workbook of one sheet has columns to compare. An excluded sheet leaves no piece at all. */
static void open_books(SmewShelf *shelf, GPtrArray *pieces)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    g_autoptr(json_object) outcomes = inspect(shelf, pieces, TRUE, books);
    SMEW_JSON_EACH (outcome, outcomes) {
        SmewPiece *piece = books->pdata[outcome_index];
        json_object *parts = smew_json_get(outcome, "parts");
        if (piece->why_out != NULL)
            continue;
        if (smew_json_length(parts) != 1) {
            piece->why_out = g_strdup_printf("It has %zu sheets", smew_json_length(parts));
            continue;
        }
        g_autoptr(GError) error = NULL;
        const char *sheet = smew_json_text(smew_json_at(parts, 0), "name");
        smew_table_free(piece->table);
        piece->table = smew_file_table(shelf, piece->found, sheet, &error);
        if (error != NULL)
            piece->why_out = g_strdup(error->message);
        else if (piece->table == NULL || piece->table->hides_rows)
            g_ptr_array_remove(pieces, piece);
    }
}

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void smew_pieces_inspect(SmewShelf *shelf, GPtrArray *pieces)
{
    open_books(shelf, pieces);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(json_object) outcomes = inspect(shelf, pieces, FALSE, chosen);
    SMEW_JSON_EACH (outcome, outcomes) {
        SmewPiece *piece = chosen->pdata[outcome_index];
        json_object *columns = smew_json_get(outcome, "columns");
        if (smew_json_length(columns) > 0)
            piece->columns = new_set();
        else if (piece->why_out == NULL)
            piece->why_out = g_strdup("It holds no table");
        SMEW_JSON_EACH (column, columns)
            g_hash_table_add(piece->columns, g_utf8_casefold(json_object_get_string(column), -1));
    }
}

guint smew_piece_shared(const SmewPiece *piece, GHashTable *columns)
{
    guint shared = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, piece->columns);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        shared += g_hash_table_contains(columns, name);
    return shared;
}

gboolean smew_piece_fits(const SmewPiece *piece, GHashTable *columns)
{
    if (piece->columns == NULL)
        return FALSE;
    guint ours = g_hash_table_size(piece->columns), theirs = g_hash_table_size(columns);
    guint shared = smew_piece_shared(piece, columns);
    return shared == MIN(ours, theirs) &&
           (2 * shared >= MAX(ours, theirs) || piece->found->stem.is_partition);
}

static void free_batch(gpointer data)
{
    SmewBatch *batch = data;
    g_ptr_array_unref(batch->pieces);
    g_hash_table_unref(batch->columns);
    g_free(batch);
}

static void add_columns(GHashTable *to, GHashTable *from)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, from);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        g_hash_table_add(to, g_strdup(name));
}

static guint hash_reading(gconstpointer piece)
{
    guint hash = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, ((const SmewPiece *)piece)->columns);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        hash += g_str_hash(name) * g_str_hash(name);
    return hash;
}

static gboolean same_keys(const SmewPiece *a, const SmewPiece *b)
{
    return json_object_equal(a->table->options, b->table->options);
}

static gboolean same_reading(gconstpointer left, gconstpointer right)
{
    const SmewPiece *a = left, *b = right;
    guint count = g_hash_table_size(a->columns);
    return count == g_hash_table_size(b->columns) && smew_piece_shared(a, b->columns) == count &&
           same_keys(a, b);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(SmewBatch *const *)b)->pieces->len - (int)(*(SmewBatch *const *)a)->pieces->len;
}

static int by_label(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(SmewPiece *const *)a)->found->label,
                      (*(SmewPiece *const *)b)->found->label);
}

static gboolean takes(const SmewBatch *batch, const SmewPiece *piece, gboolean may_drift)
{
    const SmewPiece *first = batch->pieces->pdata[0];
    if (!same_keys(first, piece))
        return FALSE;
    return smew_piece_is_forced(piece) ||
           ((may_drift || batch->pieces->len > 1) &&
            (smew_piece_fits(piece, batch->columns) || smew_piece_fits(piece, first->columns)));
}

GPtrArray *smew_batches_new(const GPtrArray *pieces, gboolean may_drift)
{
    g_autoptr(GPtrArray) exact = g_ptr_array_new();
    g_autoptr(GHashTable) by_first = g_hash_table_new(hash_reading, same_reading);
    for (guint i = 0; i < pieces->len; i++) {
        SmewPiece *piece = pieces->pdata[i];
        if (piece->columns == NULL)
            continue;
        SmewBatch *batch = g_hash_table_lookup(by_first, piece);
        if (batch == NULL) {
            batch = g_new(SmewBatch, 1);
            *batch = (SmewBatch){g_ptr_array_new(), new_set()};
            add_columns(batch->columns, piece->columns);
            g_ptr_array_add(exact, batch);
            g_hash_table_insert(by_first, piece, batch);
        }
        g_ptr_array_add(batch->pieces, piece);
    }
    g_ptr_array_sort(exact, largest_first);

    GPtrArray *batches = g_ptr_array_new_with_free_func(free_batch);
    for (guint i = 0; i < exact->len; i++) {
        SmewBatch *batch = exact->pdata[i], *taker = NULL;
        for (guint j = 0; j < MIN(batches->len, TAKING_BATCHES) && taker == NULL; j++)
            taker = takes(batches->pdata[j], batch->pieces->pdata[0], may_drift) ? batches->pdata[j]
                                                                                 : NULL;
        if (taker == NULL) {
            g_ptr_array_add(batches, batch);
            continue;
        }
        g_ptr_array_extend(taker->pieces, batch->pieces, NULL, NULL);
        add_columns(taker->columns, batch->columns);
        free_batch(batch);
    }
    g_ptr_array_sort(batches, largest_first);
    for (guint i = 0; i < batches->len; i++)
        g_ptr_array_sort(((SmewBatch *)batches->pdata[i])->pieces, by_label);
    return batches;
}

static const char *commonest_kind(const GPtrArray *pieces)
{
    const char *kind = NULL;
    for (guint i = 0, lead = 0; i < pieces->len; i++) {
        const char *own = ((const SmewPiece *)pieces->pdata[i])->found->format->kind;
        kind = lead == 0 && i + 1 < pieces->len ? own : kind;
        lead += g_strcmp0(kind, own) == 0 ? 1 : -MIN(lead, 1);
    }
    return kind;
}

static int merit(const SmewFound *found, const char *kind)
{
    return 4 * (found->holder != NULL) + 2 * (found->stem.mark == NULL) +
           (g_strcmp0(found->format->kind, kind) == 0);
}

static gboolean is_link(const SmewFound *found)
{
    return found->member == NULL && !g_str_equal(found->place, found->path);
}

void smew_pieces_choose(GPtrArray *pieces, char *(*slot_of)(const SmewFound *found))
{
    const char *kind = commonest_kind(pieces);
    g_autoptr(GHashTable) by_slot = new_set(), paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pieces->len; i++) {
        SmewPiece *piece = pieces->pdata[i];
        g_ptr_array_add(slots, slot_of(piece->found));
        const SmewPiece *rival = g_hash_table_lookup(by_slot, slots->pdata[i]);
        int lead = rival ? merit(piece->found, kind) - merit(rival->found, kind) : 1;
        /* Of several revisions, the last. */
        if (lead > 0 || (lead == 0 && piece->found->stem.mark != NULL))
            g_hash_table_insert(by_slot, g_strdup(slots->pdata[i]), piece);
        if (!is_link(piece->found))
            g_hash_table_add(paths, piece->found->path);
    }
    guint kept = 0;
    for (guint i = 0; i < slots->len; i++) {
        SmewPiece *piece = pieces->pdata[i];
        const SmewPiece *chosen = g_hash_table_lookup(by_slot, slots->pdata[i]);
        if (chosen != piece)
            piece->why_out = g_strdup_printf("%s is read in its place", chosen->found->label);
        else if (is_link(piece->found) && !g_hash_table_add(paths, piece->found->path))
            piece->why_out = g_strdup("");
        else
            pieces->pdata[kept++] = piece;
    }
    g_ptr_array_set_size(pieces, (int)kept);
}

SmewTable *smew_merge(const GPtrArray *pieces, const char *name, const SmewGroup *group)
{
    SmewTable *table = smew_table_copy(((const SmewPiece *)pieces->pdata[0])->table);
    smew_table_rename(table, name);
    g_free(table->title);
    g_free(table->path);
    table->title = g_strdup(name);
    table->path = g_strdup(group->folder);
    g_free(table->identity);
    table->identity = smew_named_identity(&group->named, NULL);
    table->merged = TRUE;
    table->members = g_ptr_array_new_with_free_func(g_free);
    g_clear_pointer(&table->part, g_free);
    g_ptr_array_set_size(table->files, 0);
    for (guint i = 0; i < pieces->len; i++) {
        const SmewPiece *piece = pieces->pdata[i];
        SmewTableFile file = smew_found_file(piece->found);
        g_autoptr(json_object) partition = file.partition = smew_stem_partition(piece->found);
        file.part = piece->table->part;
        smew_table_add_file(table, &file);
        table->hides_cells |= piece->table->hides_cells;
        g_ptr_array_add(table->members, g_strdup(piece->found->named.name));
    }
    return table;
}

void smew_merge_note(SmewTable *table)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < table->files->len; i++)
        g_ptr_array_add(labels, ((SmewTableFile *)table->files->pdata[i])->label);
    g_autofree char *list = smew_text_list(labels, labels->len > FILES_NAMED ? 2 : FILES_NAMED);
    smew_notes_add(table->notes, "files_merged",
                   "%s holds %u file%s, told apart by source_file: %s.", table->name, labels->len,
                   labels->len > 1 ? "s" : "", list);
}

void smew_left_out_add(GPtrArray *left_out, const char *label, const char *why)
{
    if (left_out->len >= FILES_NAMED) {
        g_ptr_array_add(left_out, NULL); /* it is only counted */
        return;
    }
    g_autofree char *reason = smew_text_shorten(why, REASON_BYTES);
    if (g_str_has_suffix(reason, "."))
        reason[strlen(reason) - 1] = '\0';
    g_ptr_array_add(left_out, g_strdup_printf("%s (%s)", label, reason));
}

void smew_left_out_add_piece(GPtrArray *left_out, const SmewPiece *piece, const SmewBatch *batch)
{
    const char *why = piece->why_out;
    if (why == NULL)
        why = left_out->len >= FILES_NAMED || same_keys(piece, batch->pieces->pdata[0])
                  ? "It has other columns; the reading key merge=on matches them by name"
                  : "It has other reading keys";
    /* A link to a file that is held lacks nothing. */
    if (*why != '\0')
        smew_left_out_add(left_out, piece->found->label, why);
}

void smew_left_out_note(SmewTable *table, const GPtrArray *left_out)
{
    g_autofree char *list = smew_text_list(left_out, FILES_NAMED / 2);
    if (left_out->len > 0)
        smew_notes_add(table->notes, "files_left_out", "%s leaves out %s.", table->name, list);
}
