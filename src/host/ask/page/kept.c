#include "host/ask/page/kept.h"
#include "base/notes.h"
#include "base/text.h"

char *smew_kept_name(const char *sql)
{
    glong count = 0;
    g_autofree gunichar2 *units = g_utf8_to_utf16(sql, -1, NULL, &count, NULL);
    guint32 hash = 5381;
    for (glong i = 0; units != NULL && i < count; i++)
        hash = hash * 33 + units[i];
    GString *name = g_string_new(NULL);
    do
        g_string_prepend_c(name, "0123456789abcdefghijklmnopqrstuvwxyz"[hash % 36]);
    while ((hash /= 36) > 0);
    return g_string_free(g_string_prepend(name, "client_sql_"), FALSE);
}

/* The types whose values DuckDB reads back from their JSON, and lists of them. */
static gboolean reads_back(const char *type)
{
    return g_regex_match_simple(
        "^(BOOLEAN|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(\\d\\d?,\\d\\d?\\)|"
        "VARCHAR|UUID|DATE|TIME|TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE)?)(\\[\\]){0,4}\\z",
        type, 0, 0);
}

static const char *type_of_text(const char *text)
{
    size_t day = strlen("2024-01-31");
    if (strspn(text, "0123456789-") != day || text[4] != '-' || text[7] != '-')
        return "VARCHAR";
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *moment = g_strconcat(text, text[day] ? "" : "T00:00:00", NULL);
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(moment, utc);
    if (parsed == NULL || moment[day + strlen("T00")] != ':')
        return "VARCHAR";
    /* A time in another zone than UTC would lose its offset as a TIMESTAMP. */
    return text[day] == '\0'           ? "DATE"
           : strpbrk(text + day, "+-") ? "TIMESTAMP WITH TIME ZONE"
                                       : "TIMESTAMP";
}

static const char *type_of_value(json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_boolean:
        return "BOOLEAN";
    case json_type_int:
        return json_object_get_uint64(value) > G_MAXINT64 ? "DOUBLE" : "BIGINT";
    case json_type_double:
        return "DOUBLE";
    case json_type_string:
        return type_of_text(json_object_get_string(value));
    default:
        return "JSON";
    }
}

static const char *type_of_both(const char *one, const char *other)
{
    static const char *const widenings[][2] = {{"BIGINT", "DOUBLE"}, {"DATE", "TIMESTAMP"}};
    if (one == NULL || g_str_equal(one, other))
        return other;
    for (size_t i = 0; i < G_N_ELEMENTS(widenings); i++) {
        const char *narrow = widenings[i][0], *wide = widenings[i][1];
        if ((g_str_equal(one, narrow) && g_str_equal(other, wide)) ||
            (g_str_equal(one, wide) && g_str_equal(other, narrow)))
            return wide;
    }
    return "VARCHAR";
}

const char *smew_kept_type(const char *declared, json_object *rows, size_t index)
{
    if (declared != NULL && reads_back(declared))
        return declared;
    const char *type = NULL;
    SMEW_JSON_EACH (row, rows)
        if (smew_json_at(row, index) != NULL)
            type = type_of_both(type, type_of_value(smew_json_at(row, index)));
    return type ? type : "VARCHAR";
}

/* A column is one literal of JSON, so the gate reads a small tree however many rows there are. */
static void add_column(GString *sql, json_object *table, size_t index)
{
    json_object *column = smew_json_at(smew_json_get(table, "schema"), index);
    g_autoptr(json_object) values = json_object_new_array();
    SMEW_JSON_EACH (row, smew_json_get(table, "rows"))
        smew_json_push(values, json_object_get(smew_json_at(row, index)));
    const char *given = smew_json_text(column, "name");
    g_autofree char *literal = smew_sql_text(smew_json_print(values));
    g_autofree char *name = smew_sql_name(*given ? given : "unnamed");
    g_string_append_printf(sql, "%sunnest(from_json_strict(%s, '[\"%s\"]')) AS %s",
                           index ? ", " : "SELECT ", literal, smew_json_text(column, "type"), name);
}

/* A page's SQL can name columns after cells, as a PIVOT does. Those that the SQL itself spells
 * came from the model. */
static json_object *safe_columns(json_object *answer)
{
    const char *sql = smew_json_text(answer, "sql");
    json_object *columns = json_object_new_array();
    SMEW_JSON_EACH (column, smew_json_get(smew_json_get(answer, "result"), "schema"))
        if (sql == NULL || (smew_json_bool(answer, "sql_is_blind") &&
                            strstr(sql, smew_json_text(column, "name")) != NULL))
            smew_json_push(columns, json_object_get(column));
    return columns;
}

void smew_kept_add(SmewDesk *desk, const char *name, json_object *answer)
{
    json_object *table = smew_json_get(answer, "result");
    g_autoptr(GString) sql = g_string_new(NULL);
    for (size_t i = 0; i < smew_json_length(smew_json_get(table, "schema")); i++)
        add_column(sql, table, i);
    g_autoptr(json_object) columns = safe_columns(answer);
    SmewTable *view = smew_desk_add_view(desk, name, sql->str, columns);
    SMEW_JSON_EACH (note, smew_notes_of(answer))
        smew_notes_add(view->notes, smew_json_text(note, "code"), "%s: %s", name,
                       smew_json_text(note, "message"));
}
