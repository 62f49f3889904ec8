#include "host/catalog/make/versions.h"

#include "base/months.h"
#include "base/notes.h"
#include "host/catalog/inspect.h"
#include <sys/stat.h>

enum { MAX_NUMBERS = 8, LEAST_ROWS = 3, PAIRS_COMPARED = 4 };

/* A large text is first judged by its head, which spares most series a second reading. */
enum { LARGE_BYTES = 8 << 20 };
#define HEAD "1:20000"

typedef struct {
    const SmewPiece *piece;
    gint64 numbers[MAX_NUMBERS]; /* of its period, the greatest unit first */
    struct stat status;
} Dated;

/* Where the year, the month and the day may stand in a name. */
static const int orders[][3] = {{0, 1, 2}, {2, 1, 0}, {2, 0, 1}, {1, 0, 2}};

/* Gives how many numbers it found. `month` gets the place of a month's name, or -1. */
static int read_numbers(const char *period, gboolean year_first, gint64 *numbers, int *month)
{
    g_auto(GStrv) words = g_strsplit(period, " ", -1);
    int count = 0;
    *month = -1;
    for (char **word = words; *word != NULL && count + 3 <= MAX_NUMBERS; word++) {
        gint64 number = g_ascii_strtoll(*word, NULL, 10);
        if (smew_month_of(*word, strlen(*word)) != 0) {
            numbers[ *month = count++] = smew_month_of(*word, strlen(*word));
        } else if (count == 0 && strlen(*word) == strlen("yyyymmdd")) {
            numbers[count++] = number / (year_first ? 10000 : 1000000);
            numbers[count++] = number / (year_first ? 100 : 10000) % 100;
            numbers[count++] = number % (year_first ? 100 : 10000);
        } else if (g_ascii_isdigit(**word)) {
            numbers[count++] = number;
        }
    }
    return count;
}

/* FALSE when its name cannot be read in that order. */
static gboolean read_date(Dated *file, const int *order)
{
    gint64 spelled[MAX_NUMBERS] = {0}, *numbers = file->numbers;
    int month = -1;
    int count = read_numbers(file->piece->found->stem.period, order[0] == 0, spelled, &month);
    memcpy(numbers, spelled, sizeof spelled);
    for (int i = 0; i < 3; i++)
        numbers[i] = spelled[order[i]];
    return order[0] < count && (order[0] != 1 || count == 2) && (month < 0 || month == order[1]) &&
           numbers[1] <= 12 && numbers[2] <= 31;
}

static int by_date(gconstpointer a, gconstpointer b)
{
    const Dated *left = a, *right = b;
    for (int i = 0; i < MAX_NUMBERS; i++)
        if (left->numbers[i] != right->numbers[i])
            return left->numbers[i] < right->numbers[i] ? -1 : 1;
    return 0;
}

static Dated *last_of(const GArray *files)
{
    return &g_array_index(files, Dated, files->len - 1);
}

/* Of Dated, oldest first. Where the names read in two ways, the files' own times choose. */
static GArray *in_order(const GPtrArray *pieces)
{
    GArray *spelled = g_array_new(FALSE, TRUE, sizeof(Dated)), *best = NULL;
    g_array_set_size(spelled, pieces->len);
    for (guint i = 0; i < pieces->len; i++) {
        Dated *file = &g_array_index(spelled, Dated, i);
        file->piece = pieces->pdata[i];
        stat(file->piece->found->path, &file->status);
        read_date(file, orders[0]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        g_autoptr(GArray) sorted = g_array_copy(spelled);
        gboolean fits = TRUE;
        for (guint j = 0; j < sorted->len && fits; j++)
            fits = read_date(&g_array_index(sorted, Dated, j), orders[i]);
        g_array_sort(sorted, by_date);
        if (fits && (!best || last_of(sorted)->status.st_mtime > last_of(best)->status.st_mtime)) {
            GArray *better = sorted;
            sorted = best;
            best = better;
        }
    }
    g_array_sort(spelled, by_date);
    if (best == NULL)
        return spelled;
    g_array_unref(spelled);
    return best;
}

static json_object *compare(SmewShelf *shelf, const Dated *older, gboolean heads_only)
{
    g_autoptr(GPtrArray) two = g_ptr_array_new(), pairs = g_ptr_array_new();
    g_ptr_array_add(two, (gpointer)older[0].piece);
    g_ptr_array_add(two, (gpointer)older[1].piece);
    g_autoptr(SmewTable) pair = smew_merge(two, "versions", older->piece->found->series);
    if (heads_only)
        smew_json_set_text(pair->options, "range", HEAD);
    g_ptr_array_add(pairs, pair);
    g_autoptr(json_object) outcomes = smew_inspect_overlap(&shelf->access, pairs);
    return json_object_get(smew_json_at(outcomes, 0));
}

/* Rows of few possible values recur by chance, which shows as repeats within a file. */
static gboolean repeats(json_object *overlap, gint64 percent)
{
    gint64 different = smew_json_int(overlap, "different", 0);
    return different >= LEAST_ROWS && 5 * different >= 4 * smew_json_int(overlap, "rows", 0) &&
           100 * smew_json_int(overlap, "repeated", 0) > percent * different;
}

/* Whether the file after `older` has most of its rows. `stamp` gets a column that was set aside. */
static gboolean is_repeated(SmewShelf *shelf, const Dated *older, char **stamp)
{
    const SmewPiece *piece = older->piece;
    if (older->status.st_size > LARGE_BYTES && piece->found->format->is_text &&
        smew_json_get(piece->table->options, "range") == NULL) {
        g_autoptr(json_object) heads = compare(shelf, older, TRUE);
        if (!repeats(heads, 0))
            return FALSE;
    }
    g_autoptr(json_object) overlap = compare(shelf, older, FALSE);
    if (*stamp == NULL)
        *stamp = g_strdup(smew_json_text(overlap, "stamp"));
    return repeats(overlap, 50);
}

static void keep_newest(SmewShelf *shelf, const GPtrArray *pieces, const SmewPiece *newest,
                        SmewTable *table)
{
    SmewTable *all = smew_table_copy(table);
    g_autofree char *wanted = g_strconcat(table->name, "_all", NULL);
    smew_shelf_claim(shelf, all, wanted);
    g_free(all->title);
    all->title = g_strdup(all->name);
    all->listed = FALSE;
    smew_merge_note(smew_shelf_put(shelf, all));

    for (guint i = pieces->len; i-- > 0;)
        if (pieces->pdata[i] != newest)
            g_ptr_array_remove_index(table->files, i);
    table->kind = newest->table->kind;
    smew_notes_add(table->notes, "files_are_versions",
                   "%s is only %s, the newest of %u files that mostly repeat each other's rows, as "
                   "full exports do. %s has them all, told apart by source_file.",
                   table->name, newest->found->label, pieces->len, all->name);
}

gboolean smew_versions_settle(SmewShelf *shelf, const GPtrArray *pieces, SmewTable *table)
{
    g_autoptr(GArray) files = in_order(pieces);
    g_autofree char *stamp = NULL;
    guint pairs = files->len - 1, compared = MIN(pairs, PAIRS_COMPARED);
    for (guint i = 0; i < compared; i++) {
        guint older = compared > 1 ? (pairs - 1) * i / (compared - 1) : 0;
        if (!is_repeated(shelf, &g_array_index(files, Dated, older), &stamp))
            return FALSE;
    }
    if (stamp == NULL)
        keep_newest(shelf, pieces, last_of(files)->piece, table);
    else
        smew_notes_add(table->notes, "files_overlap",
                       "The files of %s mostly repeat each other's rows, but for \"%s\". To count "
                       "each row once, choose one value of that column, or query %s.",
                       table->name, stamp, last_of(files)->piece->found->named.name);
    return stamp == NULL;
}
