#include "sql-worker/read/group.h"

#include "base/text.h"

/* A list in the SQL would do the same, but the engine copies it for each file. */
#define FILE_VALUE "smew_file_value"

static GPtrArray
    *lists; /* each a GPtrArray of texts, by `file_index`; kept for the worker's life */

static void free_group(gpointer data)
{
    SmewGroup *group = data;
    g_free(group->relation);
    g_free(group->head);
    g_array_unref(group->files);
    json_object_put(group->columns);
    g_free(group);
}

GPtrArray *smew_groups_new(void)
{
    return g_ptr_array_new_with_free_func(free_group);
}

SmewGroup *smew_groups_add(GPtrArray *groups)
{
    SmewGroup *group = g_new0(SmewGroup, 1);
    group->files = g_array_new(FALSE, FALSE, sizeof(guint));
    g_ptr_array_add(groups, group);
    return group;
}

static const char *look_up(guint64 list, guint64 file)
{
    const GPtrArray *texts = list < lists->len ? lists->pdata[list] : NULL;
    return texts != NULL && file < texts->len ? texts->pdata[file] : NULL;
}

static void file_value(G_GNUC_UNUSED duckdb_function_info info, duckdb_data_chunk input,
                       duckdb_vector output)
{
    const guint64 *list = duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 0));
    const guint64 *file = duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 1));
    duckdb_string_t *cells = duckdb_vector_get_data(output);
    const char *text = NULL;
    for (idx_t row = 0, count = duckdb_data_chunk_get_size(input); row < count; row++) {
        gboolean repeats = text != NULL && list[row] == list[row - 1] && file[row] == file[row - 1];
        if (repeats) {
            cells[row] = cells[row - 1];
        } else if ((text = look_up(list[row], file[row])) != NULL) {
            duckdb_vector_assign_string_element(output, row, text);
        } else {
            duckdb_vector_ensure_validity_writable(output);
            duckdb_validity_set_row_invalid(duckdb_vector_get_validity(output), row);
        }
    }
}

static void register_file_value(SmewDb db)
{
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_logical_type number = duckdb_create_logical_type(DUCKDB_TYPE_UBIGINT);
    duckdb_logical_type text = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    duckdb_scalar_function_set_name(function, FILE_VALUE);
    duckdb_scalar_function_add_parameter(function, number);
    duckdb_scalar_function_add_parameter(function, number);
    duckdb_scalar_function_set_return_type(function, text);
    duckdb_scalar_function_set_function(function, file_value);
    duckdb_register_scalar_function(db, function);
    duckdb_destroy_logical_type(&text);
    duckdb_destroy_logical_type(&number);
    duckdb_destroy_scalar_function(&function);
}

char *smew_group_value(SmewDb db, const SmewGroup *group, json_object *texts, const char *type)
{
    if (group->files->len == 1) {
        const char *text = smew_json_text_at(texts, g_array_index(group->files, guint, 0));
        g_autofree char *quoted = text ? smew_sql_text(text) : NULL;
        return g_strdup_printf("%s::%s", quoted ? quoted : "NULL", type);
    }
    if (lists == NULL) {
        lists = g_ptr_array_new();
        register_file_value(db);
    }
    GPtrArray *list = g_ptr_array_new();
    for (guint i = 0; i < group->files->len; i++)
        g_ptr_array_add(list,
                        g_strdup(smew_json_text_at(texts, g_array_index(group->files, guint, i))));
    g_ptr_array_add(lists, list);
    return g_strdup_printf(FILE_VALUE "(%u, file_index)::%s", lists->len - 1, type);
}
