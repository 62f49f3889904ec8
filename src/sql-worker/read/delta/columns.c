#include "sql-worker/read/delta/columns.h"

#include "base/text.h"

enum { MAX_DEPTH = 200 };

static const char *const plain_types[][2] = {
    {"string", "VARCHAR"},
    {"long", "BIGINT"},
    {"integer", "INTEGER"},
    {"short", "SMALLINT"},
    {"byte", "TINYINT"},
    {"float", "FLOAT"},
    {"double", "DOUBLE"},
    {"boolean", "BOOLEAN"},
    {"binary", "BLOB"},
    {"date", "DATE"},
    {"void", "INTEGER"},
    {"timestamp_ntz", "TIMESTAMP"},
    {"timestamp", "TIMESTAMP WITH TIME ZONE"},
};

gboolean smew_delta_refuse(const char *what, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "This Delta table uses %s, which smew does not read, so its rows could be "
                     "wrong. Save it as plain Parquet files with the program that wrote it.",
                     what);
}

static gboolean append_plain(GString *sql, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(plain_types); i++)
        if (g_str_equal(name, plain_types[i][0]))
            return g_string_append(sql, plain_types[i][1]) != NULL;
    if (g_regex_match_simple("^decimal\\([0-9]{1,2}, ?[0-9]{1,2}\\)\\z", name, G_REGEX_RAW, 0))
        return g_string_append(g_string_append(sql, "DECIMAL"), name + strlen("decimal")) != NULL;
    g_autofree char *what = g_strconcat("the type ", name, NULL);
    return smew_delta_refuse(what, error);
}

static gboolean append_type(GString *sql, json_object *type, gboolean is_mapped, GError **error)
{
    if (smew_json_is(type, "type", "array"))
        return append_type(sql, smew_json_get(type, "elementType"), is_mapped, error) &&
               g_string_append(sql, "[]");
    if (smew_json_is(type, "type", "map"))
        return append_type(g_string_append(sql, "MAP("), smew_json_get(type, "keyType"), is_mapped,
                           error) &&
               append_type(g_string_append(sql, ", "), smew_json_get(type, "valueType"), is_mapped,
                           error) &&
               g_string_append(sql, ")");
    if (!smew_json_is(type, "type", "struct"))
        return append_plain(sql, type ? json_object_get_string(type) : "null", error);
    if (is_mapped)
        return smew_delta_refuse("column mapping inside a struct", error);
    g_string_append(sql, "STRUCT(");
    SMEW_JSON_EACH (field, smew_json_get(type, "fields")) {
        g_autofree char *name =
            smew_sql_name(smew_json_text(field, "name") ? smew_json_text(field, "name") : "");
        g_string_append_printf(sql, "%s%s ", field_index ? ", " : "", name);
        if (!append_type(sql, smew_json_get(field, "type"), is_mapped, error))
            return FALSE;
    }
    return g_string_append(sql, ")") != NULL;
}

static gboolean is_among(json_object *names, const char *name)
{
    SMEW_JSON_EACH (each, names)
        if (each != NULL && g_ascii_strcasecmp(json_object_get_string(each), name) == 0)
            return TRUE;
    return FALSE;
}

json_object *smew_delta_columns(json_object *declared, GError **error)
{
    gboolean is_mapped = smew_json_is(declared, "mapping", "name");
    if (!is_mapped && !smew_json_is(declared, "mapping", "none"))
        return smew_delta_refuse("column mapping by id", error), NULL;
    const char *text = smew_json_text(declared, "schema");
    g_autoptr(json_object) schema = smew_json_parse(text ? text : "", -1, MAX_DEPTH, NULL);
    g_autoptr(json_object) columns = json_object_new_array();
    SMEW_JSON_EACH (field, smew_json_get(schema, "fields")) {
        const char *name = smew_json_text(field, "name");
        const char *stored = is_mapped ? smew_json_text(smew_json_get(field, "metadata"),
                                                        "delta.columnMapping.physicalName")
                                       : name;
        g_autoptr(GString) type = g_string_new(NULL);
        if (name == NULL || stored == NULL)
            return smew_delta_refuse("a column with no name", error), NULL;
        if (!append_type(type, smew_json_get(field, "type"), is_mapped, error))
            return NULL;
        json_object *column = smew_json_push(columns, json_object_new_object());
        smew_json_set_text(column, "name", name);
        smew_json_set_text(column, "stored", stored);
        smew_json_set_text(column, "type", type->str);
        smew_json_set_bool(column, "is_partition",
                           is_among(smew_json_get(declared, "partitions"), name));
    }
    if (smew_json_length(columns) == 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "The log of this Delta table names no columns.");
    return g_steal_pointer(&columns);
}
