/* reader.c: Parquet is typed and columnar already, so the engine reads it where it lies. */
#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/engine_read.h"
#include "sql-worker/read/overlap.h"
#include "sql-worker/read/parquet/files.h"

/* Up to this many partitions are searched whole for rows that repeat. */
enum { FEW_PARTITIONS = 24, FEW_ROWS = 200000 };
enum { SUSPECTS = 8, ROWS_A_SUSPECT = 2048 };

static json_object *inspect(const SmewInput *input, SmewDb db, GError **error)
{
    g_autofree char *relation = smew_parquet_relation(input->files);
    return smew_reader_inspection(smew_engine_read_columns(db, input->files, relation, error));
}

static void add_suspect(GArray *suspects, guint file)
{
    for (guint i = 0; i < suspects->len; i++)
        if (g_array_index(suspects, guint, i) == file)
            return;
    if (suspects->len < SUSPECTS)
        g_array_append_val(suspects, file);
}

/* Partitions overlap when each is a full export, which shows in the newest two, or when a file was
 * written twice, which shows in its footer. */
static GArray *list_suspects(const SmewParquetFiles *files)
{
    const GArray *newest = ((SmewGroup *)files->groups->pdata[files->groups->len - 1])->files;
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = newest->len - MIN(newest->len, 2); i < newest->len; i++)
        add_suspect(suspects, g_array_index(newest, guint, i));
    for (guint i = 0; i < files->twins->len; i++)
        add_suspect(suspects, g_array_index(files->twins, guint, i));
    return suspects;
}

/* Their first rows, as a hash and a label each. A query for one day must not pay for every other.
 */
static char *sample_suspects(const SmewInput *input, const SmewParquetFiles *files)
{
    g_autoptr(GArray) suspects = list_suspects(files);
    GString *rows = g_string_new("(");
    for (guint i = 0; i < suspects->len; i++) {
        const SmewInputFile *file = &input->files[g_array_index(suspects, guint, i)];
        g_autofree char *relation = smew_parquet_relation(file),
                        *label = smew_sql_text(file->label);
        g_string_append_printf(
            rows, "%s(SELECT hash(*COLUMNS(*)) AS own, %s AS label FROM %s" SMEW_FIRST_ROWS ")",
            i ? " UNION ALL " : "", label, relation, ROWS_A_SUSPECT);
    }
    return g_string_free(g_string_append_c(rows, ')'), FALSE);
}

/* Gives `sample` if two of its rows are alike and from different files, or else NULL. This takes a
 * tenth of the time that the engine needs to plan the full search. A damaged page is for the query
 * that reads it to report. */
static gpointer find_shared_row(gpointer sample)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewRows) found = smew_rows_open_few(db, sample, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) hash = g_string_new(NULL), label = g_string_new(NULL);
    while (found != NULL && smew_rows_next(found, NULL)) {
        smew_rows_text(found, 0, g_string_truncate(hash, 0));
        smew_rows_text(found, 1, g_string_truncate(label, 0));
        const char *earlier = g_hash_table_lookup(labels, hash->str);
        if (earlier != NULL && !g_str_equal(earlier, label->str))
            return sample;
        g_hash_table_insert(labels, g_strdup(hash->str), (gpointer)g_intern_string(label->str));
    }
    return NULL;
}

/* Makes the table, while another thread compares the suspects. */
static gboolean load_sampled(SmewLoad *load, const SmewParquetFiles *files, GError **error)
{
    g_autofree char *sample = sample_suspects(load->input, files);
    GThread *search = g_thread_new(NULL, find_shared_row, sample);
    gboolean loaded = smew_engine_read_groups(load, files->groups, error);
    SmewLoad overlapping = *load;
    overlapping.target = g_thread_join(search);
    smew_json_set_bool(load->facts, "plan", TRUE);
    if (loaded && overlapping.target != NULL)
        smew_overlap_note(&overlapping, "own", "label", 0, NULL);
    return loaded;
}

static gboolean load(SmewLoad *load, GError **error)
{
    const SmewInput *input = load->input;
    g_auto(SmewParquetFiles) files = {0};
    if (!smew_parquet_files_read(load, &files, error))
        return FALSE;
    smew_json_set_int(load->facts, "row_count", files.rows);
    if (!input->merged || smew_json_get(load->facts, "plan") != NULL)
        return smew_engine_read_groups(load, files.groups, error);
    if (input->files->partition != NULL &&
        (input->file_count > FEW_PARTITIONS || files.rows > FEW_ROWS))
        return load_sampled(load, &files, error);
    return smew_engine_read_groups(load, files.groups, error) &&
           smew_engine_read_survey(load, files.groups, error);
}

const SmewReader smew_reader_parquet = {"parquet", inspect, load};
