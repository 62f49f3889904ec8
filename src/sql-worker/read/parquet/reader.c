/* reader.c: Parquet is typed and columnar already, so the engine reads it where it lies. */
#include "base/text.h"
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

/* A query for one day must not pay for every other. Partitions overlap when each is a full export,
 * which shows in the newest two, or when a file was written twice, which shows in its footer. */
static void compare_suspects(SmewLoad *load, const SmewParquetFiles *files)
{
    const GArray *newest = ((SmewGroup *)files->groups->pdata[files->groups->len - 1])->files;
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = newest->len - MIN(newest->len, 2); i < newest->len; i++)
        add_suspect(suspects, g_array_index(newest, guint, i));
    for (guint i = 0; i < files->twins->len; i++)
        add_suspect(suspects, g_array_index(files->twins, guint, i));
    g_autoptr(GString) rows = g_string_new("(");
    for (guint i = 0; i < suspects->len; i++) {
        const SmewInputFile *file = &load->input->files[g_array_index(suspects, guint, i)];
        g_autofree char *relation = smew_parquet_relation(file),
                        *label = smew_sql_text(file->label);
        g_string_append_printf(rows,
                               "%s(SELECT hash(*COLUMNS(*)) AS own, %s AS label FROM %s LIMIT %d)",
                               i ? " UNION ALL " : "", label, relation, ROWS_A_SUSPECT);
    }
    SmewLoad sample = *load;
    sample.target = g_string_append_c(rows, ')')->str;
    smew_json_set_bool(load->facts, "plan", TRUE);
    /* A page that is damaged is for the query that reads it to report. */
    smew_overlap_note(&sample, "own", "label", 0, NULL);
}

static gboolean load(SmewLoad *load, GError **error)
{
    const SmewInput *input = load->input;
    g_auto(SmewParquetFiles) files = {0};
    if (!smew_parquet_files_read(load, &files, error) ||
        !smew_engine_read_groups(load, files.groups, error))
        return FALSE;
    smew_json_set_int(load->facts, "row_count", files.rows);
    if (!input->merged || smew_json_get(load->facts, "plan") != NULL)
        return TRUE;
    if (input->files->partition == NULL ||
        (input->file_count <= FEW_PARTITIONS && files.rows <= FEW_ROWS))
        return smew_engine_read_survey(load, files.groups, error);
    compare_suspects(load, &files);
    return TRUE;
}

const SmewReader smew_reader_parquet = {"parquet", inspect, load};
