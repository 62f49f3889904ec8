/* parquet.c: Parquet is typed and columnar already, so the engine reads it where it lies. */
#include "os/files.h"
#include "sql-worker/read/engine_read.h"

static char *scan(const SmewInputFile *file)
{
    g_autofree char *path = smew_fd_path(file->fd);
    return g_strdup_printf("FROM read_parquet('%s', hive_partitioning = false)", path);
}

static json_object *inspect(const SmewInput *input, SmewDb db, GError **error)
{
    g_autofree char *query = scan(input->files);
    return smew_engine_read_inspect(db, input->files, query, error);
}

static gboolean load(SmewLoad *load, GError **error)
{
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < load->input->file_count; i++)
        g_ptr_array_add(queries, scan(&load->input->files[i]));
    smew_json_set_bool(load->facts, "reads_files", TRUE);
    return smew_engine_read_create(load, queries, load->copy, error);
}

const SmewReader smew_reader_parquet = {"parquet", inspect, load};
