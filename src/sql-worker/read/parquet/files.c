#include "sql-worker/read/parquet/files.h"

#include "base/halves.h"
#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/engine_read.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/parquet/footer.h"
#include "sql-worker/read/stand_ins.h"
#include <zlib.h>

/* A file ends with its footer, that footer's length, and the mark. */
enum { TRAILER_BYTES = 8, USUAL_TAIL_BYTES = 4096, LONGEST_FOOTER = 64 << 20, FILES_NAMED = 12 };

/* What is kept of a file's footer. */
typedef struct {
    GBytes *schema; /* borrowed; NULL if the footer was not understood */
    gint64 rows;    /* -1 if only the engine can tell */
    guint32 checksum;
} Summary;

typedef struct {
    SmewLoad *load;
    SmewParquetFiles *files;
    Summary *summaries;    /* of each file */
    GHashTable *by_schema; /* SmewGroup, by a Summary's schema */
    GHashTable *by_footer; /* the first file with each checksum, from 1 */
    GPtrArray *left_out;   /* labels */
    GError *cause;         /* why one of those could not be read */
} Sorting;

char *smew_parquet_relation(const SmewInputFile *file)
{
    g_autofree char *path = smew_sql_text(file->path);
    return g_strdup_printf("read_parquet(%s, hive_partitioning = false)", path);
}

static GBytes *read_tail(const SmewInputFile *file, gint64 length)
{
    g_autofree guint8 *tail = g_malloc(length);
    return smew_file_read(file, file->size - length, tail, length) == length
               ? g_bytes_new_take(g_steal_pointer(&tail), length)
               : NULL;
}

/* NULL for a file that does not end as a plain Parquet file does. */
static GBytes *read_footer(const SmewInputFile *file)
{
    gint64 size = MIN(file->size, USUAL_TAIL_BYTES);
    g_autoptr(GBytes) tail = size > TRAILER_BYTES ? read_tail(file, size) : NULL;
    const guint8 *end = tail ? (const guint8 *)g_bytes_get_data(tail, NULL) + size : NULL;
    if (end == NULL || memcmp(end - 4, "PAR1", 4) != 0)
        return NULL;
    guint32 stated = 0;
    memcpy(&stated, end - TRAILER_BYTES, sizeof stated);
    gint64 length = GUINT32_FROM_LE(stated), needed = length + TRAILER_BYTES;
    if (length > LONGEST_FOOTER || needed > file->size)
        return NULL;
    g_autoptr(GBytes) whole = needed <= size ? g_bytes_ref(tail) : read_tail(file, needed);
    return whole ? g_bytes_new_from_bytes(whole, g_bytes_get_size(whole) - needed, length) : NULL;
}

typedef struct {
    const SmewInput *input;
    Summary *summaries;
    GHashTable *schemas; /* a set of GBytes, so that each is held once */
    GMutex lock;
} Summing;

static GBytes *hold_once(Summing *summing, const guint8 *schema, size_t length)
{
    g_autoptr(GBytes) bytes = g_bytes_new(schema, length);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&summing->lock);
    GBytes *held = g_hash_table_lookup(summing->schemas, bytes);
    if (held == NULL)
        g_hash_table_add(summing->schemas, held = g_steal_pointer(&bytes));
    return held;
}

static void sum_up(guint index, gpointer data)
{
    Summing *summing = data;
    g_autoptr(GBytes) bytes = read_footer(&summing->input->files[index]);
    size_t length = 0;
    const guint8 *encoded = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    SmewFooter footer;
    summing->summaries[index] =
        encoded != NULL && smew_footer_parse(encoded, length, &footer)
            ? (Summary){hold_once(summing, encoded + footer.schema_start, footer.schema_length),
                        footer.rows, crc32(0, encoded, length)}
            : (Summary){.rows = -1};
}

static void find_twin(Sorting *sorting, guint index, guint32 checksum)
{
    gpointer sum = GUINT_TO_POINTER(checksum);
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(sorting->by_footer, sum));
    if (first == 0)
        g_hash_table_insert(sorting->by_footer, sum, GUINT_TO_POINTER(index + 1));
    else
        g_array_append_vals(sorting->files->twins, (guint[]){first - 1, index}, 2);
}

/* A column of that name would be read in place of the engine's own. */
static gboolean hides_file_index(GBytes *schema)
{
    static const char name[] = "file_index";
    size_t length = 0;
    const char *bytes = g_bytes_get_data(schema, &length);
    for (size_t i = 0; i + strlen(name) <= length; i++)
        if (g_ascii_strncasecmp(bytes + i, name, strlen(name)) == 0)
            return TRUE;
    return FALSE;
}

/* A file whose footer is not understood is a group by itself, for the engine to judge. */
static void sort_file(Sorting *sorting, guint index, GPtrArray *groups)
{
    const Summary *summary = &sorting->summaries[index];
    GBytes *schema = summary->schema;
    SmewGroup *group = schema ? g_hash_table_lookup(sorting->by_schema, schema) : NULL;
    if (group == NULL)
        group = smew_groups_add(groups);
    if (schema != NULL && group->files->len == 0 && !hides_file_index(schema))
        g_hash_table_insert(sorting->by_schema, schema, group);
    group->all_have_rows = (group->all_have_rows || group->files->len == 0) && summary->rows > 0;
    g_array_append_val(group->files, index);
    if (summary->rows > 0)
        find_twin(sorting, index, summary->checksum);
}

static const SmewInputFile *file_of(const Sorting *sorting, const SmewGroup *group, guint index)
{
    return &sorting->load->input->files[g_array_index(group->files, guint, index)];
}

/* One text parses far sooner than a list of thousands. The engine takes a file that has an option,
 * whichever that is, for one that is known to exist, and does not look for it until it reads it. */
static char *relation_of(const Sorting *sorting, const SmewGroup *group)
{
    if (group->files->len == 1)
        return smew_parquet_relation(file_of(sorting, group, 0));
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < group->files->len; i++)
        g_string_append(g_string_append(lines, i ? "\n" : ""), file_of(sorting, group, i)->path);
    g_autofree char *text = smew_sql_text(lines->str);
    return g_strdup_printf("read_parquet([{filename: f, listed: true} FOR f IN "
                           "string_split(%s, '\n')], hive_partitioning = false)",
                           text);
}

static gboolean describe(Sorting *sorting, SmewGroup *group, GError **error)
{
    const SmewInputFile *first = file_of(sorting, group, 0);
    g_autofree char *relation = smew_parquet_relation(first);
    group->columns = smew_engine_read_columns(sorting->load->db, first, relation, error);
    group->relation = relation_of(sorting, group);
    gint64 *rows = &sorting->summaries[g_array_index(group->files, guint, 0)].rows;
    if (*rows >= SMEW_STAND_IN_ROWS)
        group->head = g_strdup(relation);
    if (group->columns == NULL || *rows >= 0)
        return group->columns != NULL;
    g_autoptr(json_object) count =
        smew_db_select(sorting->load->db, error, "SELECT count(*) FROM %s", relation);
    *rows = json_object_get_int64(smew_json_at(smew_json_at(count, 0), 0));
    return count != NULL || smew_engine_read_blame(first, error);
}

static gboolean shares_a_column(const SmewGroup *group, const SmewGroup *other)
{
    SMEW_JSON_EACH (column, group->columns)
        SMEW_JSON_EACH (its, other->columns)
            if (!g_ascii_strcasecmp(smew_json_text(column, "name"), smew_json_text(its, "name")))
                return TRUE;
    return FALSE;
}

static void leave_out(Sorting *sorting, guint place)
{
    const SmewGroup *group = sorting->files->groups->pdata[place];
    for (guint i = 0; i < group->files->len; i++)
        g_ptr_array_add(sorting->left_out, (gpointer)file_of(sorting, group, i)->label);
    g_ptr_array_remove_index(sorting->files->groups, place);
}

static gboolean describe_all(Sorting *sorting, GError **error)
{
    GPtrArray *groups = sorting->files->groups;
    for (guint i = 0; i < groups->len;) {
        GError *failure = NULL;
        if (describe(sorting, groups->pdata[i], &failure)) {
            i++;
            continue;
        }
        if (!sorting->load->input->merged || groups->len == 1 ||
            failure->code != SMEW_ERROR_SOURCE_UNREADABLE)
            return g_propagate_error(error, failure), FALSE;
        g_clear_error(&sorting->cause);
        sorting->cause = failure;
        leave_out(sorting, i);
    }
    return TRUE;
}

/* The catalog has not compared the columns of partitions. */
static void leave_out_strangers(Sorting *sorting)
{
    GPtrArray *groups = sorting->files->groups;
    const SmewGroup *largest = NULL;
    for (guint i = 0; i < groups->len; i++)
        if (largest == NULL || ((SmewGroup *)groups->pdata[i])->files->len > largest->files->len)
            largest = groups->pdata[i];
    for (guint i = groups->len; i-- > 0;)
        if (file_of(sorting, groups->pdata[i], 0)->partition != NULL &&
            !shares_a_column(groups->pdata[i], largest))
            leave_out(sorting, i);
}

static gboolean sort_all(Sorting *sorting, GError **error)
{
    SmewLoad *load = sorting->load;
    g_autoptr(GHashTable) schemas =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Summing summing = {.input = load->input, .summaries = sorting->summaries, .schemas = schemas};
    smew_halves_run(load->input->file_count, sum_up, &summing);
    for (guint i = 0; i < load->input->file_count; i++)
        sort_file(sorting, i, sorting->files->groups);
    if (!describe_all(sorting, error))
        return FALSE;
    if (load->input->merged)
        leave_out_strangers(sorting);
    for (guint i = 0; i < sorting->files->groups->len; i++) {
        const GArray *files = ((SmewGroup *)sorting->files->groups->pdata[i])->files;
        for (guint j = 0; j < files->len; j++)
            sorting->files->rows += MIN(sorting->summaries[g_array_index(files, guint, j)].rows,
                                        G_MAXINT64 - sorting->files->rows);
    }
    g_autofree char *labels = smew_text_list(sorting->left_out, FILES_NAMED);
    if (sorting->left_out->len > 0)
        smew_notes_add(smew_notes_of(load->facts), "files_left_out",
                       "%s leaves out what has other columns or cannot be read: %s.%s%s",
                       load->name, labels, sorting->cause ? " " : "",
                       sorting->cause ? sorting->cause->message : "");
    return TRUE;
}

gboolean smew_parquet_files_read(SmewLoad *load, SmewParquetFiles *files, GError **error)
{
    *files = (SmewParquetFiles){smew_groups_new(), 0, g_array_new(FALSE, FALSE, sizeof(guint))};
    g_autofree Summary *summaries = g_new(Summary, load->input->file_count);
    g_autoptr(GHashTable) by_schema = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_footer = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    Sorting sorting = {load, files, summaries, by_schema, by_footer, left_out, NULL};
    gboolean sorted = sort_all(&sorting, error);
    g_clear_error(&sorting.cause);
    return sorted;
}

void smew_parquet_files_clear(SmewParquetFiles *files)
{
    g_clear_pointer(&files->groups, g_ptr_array_unref);
    g_clear_pointer(&files->twins, g_array_unref);
}
