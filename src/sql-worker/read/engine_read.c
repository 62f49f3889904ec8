#include "sql-worker/read/engine_read.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/cast.h"
#include "sql-worker/read/overlap.h"

enum { LONGEST_REASON = 400 };

gboolean smew_engine_read_blame(const SmewInputFile *file, GError **error)
{
    if (error == NULL || !g_error_matches(*error, SMEW_ERROR, SMEW_ERROR_QUERY_FAILED))
        return FALSE;
    g_autoptr(GError) cause = g_steal_pointer(error);
    cause->message[strcspn(cause->message, "\n")] = '\0'; /* the rest quotes smew's own SQL */
    g_autofree char *reason = smew_text_shorten(cause->message, LONGEST_REASON);
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s cannot be read. %s", file->label,
                     reason);
}

static json_object *columns_of(SmewDb db, const SmewInputFile *file, const char *query,
                               GError **error)
{
    g_autofree char *relation = g_strdup_printf("(%s)", query);
    json_object *columns = smew_db_columns(db, relation, error);
    if (columns == NULL)
        smew_engine_read_blame(file, error);
    return columns;
}

json_object *smew_engine_read_inspect(SmewDb db, const SmewInputFile *file, const char *query,
                                      GError **error)
{
    return smew_reader_inspection(columns_of(db, file, query, error));
}

static gboolean has_column(json_object *columns, const char *name)
{
    SMEW_JSON_EACH (column, columns)
        if (g_ascii_strcasecmp(smew_json_text(column, "name"), name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_day(const char *text)
{
    SmewMoment moment;
    return smew_moment_read(text, strlen(text), &moment) && !moment.dressed && !moment.has_clock;
}

/* A partition is a number or a date when it is one in every folder, with no leading zero. */
static const char *partition_type(const SmewInput *input, const char *key)
{
    gboolean numbers = TRUE, days = TRUE;
    for (size_t i = 0; i < input->file_count; i++) {
        const char *value = smew_json_text(input->files[i].partition, key);
        numbers =
            numbers && (!value || g_regex_match_simple("^(0|-?[1-9][0-9]{0,17})$", value, 0, 0));
        days = days && (!value || is_day(value));
    }
    return numbers ? "BIGINT" : days ? "DATE" : "VARCHAR";
}

static void append_partitions(GString *sql, const SmewInput *input, const SmewInputFile *file,
                              json_object *columns, json_object *types)
{
    if (file->partition == NULL)
        return;
    json_object_object_foreach (file->partition, key, value) {
        if (has_column(columns, key))
            continue;
        if (smew_json_get(types, key) == NULL)
            smew_json_set_text(types, key, partition_type(input, key));
        g_autofree char *name = smew_sql_name(key);
        g_autofree char *text = value ? smew_sql_text(json_object_get_string(value)) : NULL;
        g_string_append_printf(sql, "%s::%s AS %s, ", text ? text : "NULL",
                               smew_json_text(types, key), name);
    }
}

static void append_columns(GString *sql, json_object *columns, const SmewKeys *keys)
{
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        const SmewTypeKey *key = keys ? smew_keys_type(keys, smew_json_text(column, "name")) : NULL;
        g_autofree char *value =
            key ? smew_cast_by_key(name, smew_json_text(column, "type"), key) : NULL;
        if (value != NULL)
            g_string_append_printf(sql, "%s AS ", value);
        g_string_append_printf(sql, "%s, ", name);
    }
}

static gboolean finish(SmewLoad *load, json_object *columns, const char *source_file,
                       GError **error)
{
    g_autoptr(json_object) rows =
        smew_db_select(load->db, error, "SELECT count(*) FROM %s", load->target);
    gint64 count = json_object_get_int64(smew_json_at(smew_json_at(rows, 0), 0));
    smew_json_set_int(load->facts, "row_count", count);
    if (rows == NULL || !load->input->merged || smew_json_get(load->facts, "plan"))
        return rows != NULL;
    /* With a plan the facts come back at the next load, this note among them. */
    smew_json_set_bool(load->facts, "plan", TRUE);
    g_autoptr(GString) list = g_string_new(NULL);
    append_columns(list, columns, NULL);
    g_string_truncate(list, list->len - strlen(", "));
    return smew_overlap_note(load, list->str, source_file, count, error);
}

static gboolean create(SmewLoad *load, const GPtrArray *queries, gboolean as_table, gboolean casts,
                       GError **error)
{
    const SmewInput *input = load->input;
    g_auto(SmewKeys) keys = {0};
    if (!smew_keys_read(input->options, &keys, error))
        return FALSE;
    g_autoptr(GString) sql = g_string_new(NULL);
    g_autoptr(json_object) first = NULL, types = json_object_new_object();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const char *source_file = "source_file";
    for (guint i = 0; i < queries->len; i++) {
        const SmewInputFile *file = &input->files[i];
        g_autoptr(json_object) columns = columns_of(load->db, file, queries->pdata[i], error);
        if (columns == NULL)
            return FALSE;
        if (i == 0 && has_column(columns, source_file))
            source_file = "source_file_2";
        first = first ? first : json_object_get(columns);
        append_columns(g_string_append(sql, i ? " UNION ALL BY NAME SELECT " : "SELECT "), columns,
                       casts ? &keys : NULL);
        SMEW_JSON_EACH (column, columns)
            g_ptr_array_add(names, g_strdup(smew_json_text(column, "name")));
        if (input->merged) {
            g_autofree char *label = smew_sql_text(file->label);
            append_partitions(sql, input, file, columns, types);
            g_string_append_printf(sql, "%s AS %s ", label, source_file);
        }
        g_string_append_printf(sql, "FROM (%s)", (const char *)queries->pdata[i]);
    }
    if (smew_json_get(load->facts, "plan") == NULL)
        smew_keys_note_unused(&keys, names, load->name, smew_notes_of(load->facts));
    return (smew_db_run(load->db, error, "CREATE %s %s AS %s", as_table ? "TABLE" : "VIEW",
                        load->target, sql->str) &&
            finish(load, first, source_file, error)) ||
           smew_engine_read_blame(input->files, error);
}

gboolean smew_engine_read_create(SmewLoad *load, const GPtrArray *queries, gboolean as_table,
                                 GError **error)
{
    return create(load, queries, as_table, TRUE, error);
}

gboolean smew_engine_read_copy_typed(SmewLoad *load, const GPtrArray *queries, GError **error)
{
    return create(load, queries, TRUE, FALSE, error);
}
