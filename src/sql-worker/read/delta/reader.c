/* reader.c: a Delta Lake table takes two jobs. To inspect it is to replay the files of its log. To
 * load it is to read the Parquet files that were found live, under the columns that were declared
 * (see host/session/delta.h). */
#include "base/kinds.h"
#include "base/text.h"
#include "sql-worker/read/delta/columns.h"
#include "sql-worker/read/delta/log.h"
#include "sql-worker/read/engine_read.h"
#include "sql-worker/read/parquet/files.h"

static json_object *inspect(const SmewInput *input, SmewDb db, GError **error)
{
    g_autoptr(SmewDeltaLog) log = smew_delta_log_new();
    return smew_delta_log_add_files(log, input, db, error) ? smew_delta_log_state(log, error)
                                                           : NULL;
}

/* A time with no zone in a file or a partition is in UTC, if the column is an instant. */
static char *in_utc(const char *timestamp)
{
    return g_strdup_printf("timezone('UTC', %s::TIMESTAMP)", timestamp);
}

static char *partition_value(const SmewLoad *load, const SmewGroup *group, json_object *column)
{
    g_autoptr(json_object) texts = json_object_new_array();
    for (size_t i = 0; i < load->input->file_count; i++) {
        const char *text =
            smew_json_text(load->input->files[i].partition, smew_json_text(column, "stored"));
        smew_json_push(texts, text && *text ? json_object_new_string(text) : NULL);
    }
    const char *type = smew_json_text(column, "type");
    gboolean is_instant = smew_type_is(type, SMEW_IS_INSTANT);
    gboolean is_blob = smew_type_is(type, SMEW_IS_BLOB);
    g_autofree char *value =
        smew_group_value(load->db, group, texts, is_instant || is_blob ? "VARCHAR" : type);
    return is_instant ? in_utc(value)
           : is_blob  ? g_strdup_printf("encode(%s)", value)
                      : g_steal_pointer(&value);
}

static char *value_of(const SmewLoad *load, const SmewGroup *group, json_object *column)
{
    if (smew_json_bool(column, "is_partition") && group->files->len > 0)
        return partition_value(load, group, column);
    const char *type = smew_json_text(column, "type");
    SMEW_JSON_EACH (its, group->columns) {
        if (g_ascii_strcasecmp(smew_json_text(its, "name"), smew_json_text(column, "stored")) != 0)
            continue;
        g_autofree char *name = smew_sql_name(smew_json_text(its, "name"));
        const char *its_type = smew_json_text(its, "type");
        if (smew_type_is(type, SMEW_IS_INSTANT) && smew_type_is(its_type, SMEW_IS_TIMESTAMP))
            return in_utc(name);
        /* A cast would take such a time inside a struct to be local. */
        gboolean may_shift = strstr(type, "TIME ZONE") && !strstr(its_type, "TIME ZONE") &&
                             strstr(its_type, "TIMESTAMP");
        return may_shift ? g_steal_pointer(&name) : g_strdup_printf("%s::%s", name, type);
    }
    return g_strdup_printf("NULL::%s", type);
}

/* Makes the group one of the declared columns. */
static gboolean declare(const SmewLoad *load, SmewGroup *group, json_object *columns,
                        GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *value = value_of(load, group, column);
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        g_string_append_printf(sql, "%s%s AS %s", column_index ? ", " : "(SELECT ", value, name);
    }
    g_autofree char *head = group->head;
    group->head = head ? g_strdup_printf("%s FROM %s)", sql->str, head) : NULL;
    g_string_append_printf(sql, " FROM %s)", group->relation);
    g_free(group->relation);
    json_object_put(group->columns);
    group->relation = g_strdup(sql->str);
    group->columns = smew_db_columns(load->db, group->relation, error);
    return group->columns != NULL;
}

static gboolean load(SmewLoad *load, GError **error)
{
    g_autoptr(json_object) columns =
        smew_delta_columns(smew_json_get(load->input->options, "declared"), error);
    g_autoptr(json_object) keys = smew_json_copy(load->input->options);
    g_auto(SmewParquetFiles) files = {0};
    if (columns == NULL || !smew_parquet_files_read(load, &files, error))
        return FALSE;
    if (files.groups->len == 0)
        smew_groups_add(files.groups)->relation = g_strdup("range(0)");
    for (guint i = 0; i < files.groups->len; i++)
        if (!declare(load, files.groups->pdata[i], columns, error))
            return FALSE;
    json_object_object_del(keys, "declared");
    SmewInput input = *load->input;
    input.options = keys;
    SmewLoad declared = *load;
    declared.input = &input;
    smew_json_set_int(load->facts, "row_count", files.rows);
    return smew_engine_read_groups(&declared, files.groups, error);
}

const SmewReader smew_reader_delta = {"delta", inspect, load};
