#include "sql-worker/duckdb/values/column.h"

#include "base/text.h"
#include "sql-worker/duckdb/amounts.h"

/* Newer than the header. */
enum { TYPE_GEOMETRY = 40 };

static const char *const plain_names[] = {
    [DUCKDB_TYPE_BOOLEAN] = "BOOLEAN",
    [DUCKDB_TYPE_TINYINT] = "TINYINT",
    [DUCKDB_TYPE_SMALLINT] = "SMALLINT",
    [DUCKDB_TYPE_INTEGER] = "INTEGER",
    [DUCKDB_TYPE_BIGINT] = "BIGINT",
    [DUCKDB_TYPE_HUGEINT] = "HUGEINT",
    [DUCKDB_TYPE_UTINYINT] = "UTINYINT",
    [DUCKDB_TYPE_USMALLINT] = "USMALLINT",
    [DUCKDB_TYPE_UINTEGER] = "UINTEGER",
    [DUCKDB_TYPE_UBIGINT] = "UBIGINT",
    [DUCKDB_TYPE_UHUGEINT] = "UHUGEINT",
    [DUCKDB_TYPE_BIGNUM] = "BIGNUM",
    [DUCKDB_TYPE_FLOAT] = "FLOAT",
    [DUCKDB_TYPE_DOUBLE] = "DOUBLE",
    [DUCKDB_TYPE_DATE] = "DATE",
    [DUCKDB_TYPE_TIME] = "TIME",
    [DUCKDB_TYPE_TIME_NS] = "TIME_NS",
    [DUCKDB_TYPE_TIME_TZ] = "TIME WITH TIME ZONE",
    [DUCKDB_TYPE_TIMESTAMP] = "TIMESTAMP",
    [DUCKDB_TYPE_TIMESTAMP_S] = "TIMESTAMP_S",
    [DUCKDB_TYPE_TIMESTAMP_MS] = "TIMESTAMP_MS",
    [DUCKDB_TYPE_TIMESTAMP_NS] = "TIMESTAMP_NS",
    [DUCKDB_TYPE_TIMESTAMP_TZ] = "TIMESTAMP WITH TIME ZONE",
    [DUCKDB_TYPE_INTERVAL] = "INTERVAL",
    [DUCKDB_TYPE_VARCHAR] = "VARCHAR",
    [DUCKDB_TYPE_BLOB] = "BLOB",
    [DUCKDB_TYPE_BIT] = "BIT",
    [DUCKDB_TYPE_UUID] = "UUID",
    [DUCKDB_TYPE_SQLNULL] = "\"NULL\"",
};

static char *take_text(char *engine_text)
{
    char *text = g_strdup(engine_text);
    duckdb_free(engine_text);
    return text;
}

static SmewColumn *add_child(SmewColumn *column, const char *name, duckdb_logical_type type)
{
    SmewColumn *child = smew_column_new(name, type);
    g_ptr_array_add(column->children, child);
    column->is_opaque |= child->is_opaque;
    return child;
}

static char *describe_enum(SmewColumn *column, duckdb_logical_type type)
{
    GString *name = g_string_new("ENUM(");
    column->stored_as = duckdb_enum_internal_type(type);
    for (guint32 i = 0; i < duckdb_enum_dictionary_size(type); i++) {
        g_ptr_array_add(column->labels, take_text(duckdb_enum_dictionary_value(type, i)));
        g_autofree char *quoted = smew_sql_text(column->labels->pdata[i]);
        g_string_append_printf(name, "%s%s", i > 0 ? ", " : "", quoted);
    }
    return g_string_free(g_string_append_c(name, ')'), FALSE);
}

/* A union is stored as a struct whose first member is the tag. */
static char *describe_members(SmewColumn *column, duckdb_logical_type type)
{
    size_t first = column->type == DUCKDB_TYPE_UNION;
    GString *name = g_string_new(first ? "UNION(" : "STRUCT(");
    for (size_t i = 0; i < duckdb_struct_type_child_count(type); i++) {
        g_autofree char *member = take_text(duckdb_struct_type_child_name(type, i));
        const SmewColumn *child = add_child(column, member, duckdb_struct_type_child_type(type, i));
        gboolean is_plain =
            member[strspn(member, G_CSET_a_2_z G_CSET_A_2_Z "_" G_CSET_DIGITS)] == 0;
        g_autofree char *shown = is_plain ? g_strdup(member) : smew_sql_name(member);
        if (i >= first)
            g_string_append_printf(name, "%s%s%s%s", i > first ? ", " : "", shown,
                                   *member ? " " : "", child->type_name);
    }
    return g_string_free(g_string_append_c(name, ')'), FALSE);
}

static char *describe(SmewColumn *column, duckdb_logical_type type)
{
    switch ((int)column->type) {
    case DUCKDB_TYPE_DECIMAL:
        column->scale = duckdb_decimal_scale(type);
        column->is_amount =
            smew_amount_has_spare_zeros((SmewDecimal){duckdb_decimal_width(type), column->scale});
        column->stored_as = duckdb_decimal_internal_type(type);
        return g_strdup_printf("DECIMAL(%d,%d)", duckdb_decimal_width(type), column->scale);
    case DUCKDB_TYPE_ENUM:
        return describe_enum(column, type);
    case DUCKDB_TYPE_STRUCT:
    case DUCKDB_TYPE_UNION:
        return describe_members(column, type);
    case DUCKDB_TYPE_LIST:
        return g_strconcat(add_child(column, "", duckdb_list_type_child_type(type))->type_name,
                           "[]", NULL);
    case DUCKDB_TYPE_ARRAY:
        column->array_size = duckdb_array_type_array_size(type);
        return g_strdup_printf("%s[%zu]",
                               add_child(column, "", duckdb_array_type_child_type(type))->type_name,
                               column->array_size);
    case DUCKDB_TYPE_MAP: {
        SmewColumn **pair = (SmewColumn **)add_child(column, "", duckdb_list_type_child_type(type))
                                ->children->pdata;
        return g_strdup_printf("MAP(%s, %s)", pair[0]->type_name, pair[1]->type_name);
    }
    default:
        if (column->type < G_N_ELEMENTS(plain_names) && plain_names[column->type] != NULL)
            return g_strdup(plain_names[column->type]);
        column->is_opaque = TRUE;
        return g_strdup((int)column->type == TYPE_GEOMETRY ? "GEOMETRY" : "VARIANT");
    }
}

SmewColumn *smew_column_new(const char *name, duckdb_logical_type type)
{
    SmewColumn *column = g_new0(SmewColumn, 1);
    column->name = g_strdup(name);
    column->type = column->stored_as = duckdb_get_type_id(type);
    column->labels = g_ptr_array_new_with_free_func(g_free);
    column->children = g_ptr_array_new_with_free_func((GDestroyNotify)smew_column_free);
    g_autofree char *description = describe(column, type);
    char *alias = take_text(duckdb_logical_type_get_alias(type));
    column->type_name = alias ? alias : g_steal_pointer(&description);
    duckdb_destroy_logical_type(&type);
    return column;
}

void smew_column_free(SmewColumn *column)
{
    g_free(column->name);
    g_free(column->type_name);
    g_ptr_array_unref(column->labels);
    g_ptr_array_unref(column->children);
    g_free(column);
}

void smew_column_bind(SmewColumn *column, duckdb_vector vector)
{
    column->data = duckdb_vector_get_data(vector);
    column->validity = duckdb_vector_get_validity(vector);
    for (guint i = 0; i < column->children->len; i++) {
        gboolean is_list = column->type == DUCKDB_TYPE_LIST || column->type == DUCKDB_TYPE_MAP;
        smew_column_bind(column->children->pdata[i],
                         is_list ? duckdb_list_vector_get_child(vector)
                         : column->type == DUCKDB_TYPE_ARRAY
                             ? duckdb_array_vector_get_child(vector)
                             : duckdb_struct_vector_get_child(vector, i));
    }
}
