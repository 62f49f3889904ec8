#include "sql-worker/checks/values.h"

#include "sql-worker/checks/facts.h"

enum { HEAD_ROWS = 2000, LISTED_VALUES = 400, LISTED_CHARACTERS = 100, NEAR_VALUES = 8 };

const char *smew_values_fold(SmewTree *tree, const char *text)
{
    char *folded = smew_tree_keep(tree, g_utf8_strdown(text, -1), g_free);
    /* The same characters as the engine's trim(). */
    while (g_unichar_type(g_utf8_get_char(folded)) == G_UNICODE_SPACE_SEPARATOR)
        folded = g_utf8_next_char(folded);
    char *last = folded + strlen(folded);
    while ((last = g_utf8_find_prev_char(folded, last)) &&
           g_unichar_type(g_utf8_get_char(last)) == G_UNICODE_SPACE_SEPARATOR)
        *last = '\0';
    return folded;
}

static const char *source_sql(SmewProbe *probe, const GPtrArray *origins, gboolean only_head)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (guint i = 0; i < origins->len; i++) {
        const SmewOrigin *origin = origins->pdata[i];
        g_string_append_printf(sql, "%s(SELECT %s AS v", i ? " UNION ALL " : "", origin->sql);
        if (origin->field != NULL)
            g_string_append_printf(sql, " FROM %s",
                                   only_head
                                       ? smew_facts_head(probe->tree, origin->field, HEAD_ROWS)
                                       : smew_facts_table(origin->field));
        g_string_append_c(sql, ')');
    }
    return smew_tree_printf(probe->tree, "(FROM (%s) WHERE v IS NOT NULL)", sql->str);
}

const char *smew_values_sql(SmewProbe *probe, const GPtrArray *origins)
{
    return source_sql(probe, origins, FALSE);
}

const char *smew_values_head_sql(SmewProbe *probe, const GPtrArray *origins)
{
    return source_sql(probe, origins, TRUE);
}

static json_object *parse(SmewProbe *probe, const char *sql)
{
    return smew_tree_query(probe->tree, sql, NULL);
}

static GPtrArray *read_values(SmewProbe *probe, json_object *rows)
{
    GPtrArray *values = rows ? smew_tree_array(probe->tree) : NULL;
    SMEW_JSON_EACH (row, rows) {
        SmewValue *value = smew_tree_alloc(probe->tree, SmewValue);
        const char *text = smew_json_text_at(row, 0);
        *value = (SmewValue){text, smew_values_fold(probe->tree, text), smew_probe_number(row, 1)};
        g_ptr_array_add(values, value);
    }
    return values;
}

static json_object *listing(SmewProbe *probe, const char *source)
{
    return parse(probe, smew_tree_printf(probe->tree,
                                         "SELECT left(v, %d), count(*) AS n FROM %s GROUP BY v "
                                         "ORDER BY n DESC, v LIMIT %d",
                                         LISTED_CHARACTERS, source, LISTED_VALUES));
}

static gboolean is_whole(const GPtrArray *values)
{
    for (guint i = 0; values && i < values->len; i++)
        if (strlen(((SmewValue *)values->pdata[i])->text) >= LISTED_CHARACTERS)
            return FALSE;
    return values && values->len < LISTED_VALUES;
}

GPtrArray *smew_values_head(SmewProbe *probe, const GPtrArray *origins)
{
    return read_values(
        probe, smew_probe_head(probe, listing(probe, smew_values_head_sql(probe, origins))));
}

/* The first rows show whether grouping the whole column is worth trying. */
GPtrArray *smew_values_all(SmewProbe *probe, const GPtrArray *origins)
{
    gboolean is_small = TRUE;
    for (guint i = 0; i < origins->len; i++) {
        const SmewField *field = ((SmewOrigin *)origins->pdata[i])->field;
        json_object *table = field ? field->relation->table : NULL;
        if (!probe->looks_empty && smew_json_bool(table, "is_costly"))
            return NULL;
        is_small &= !table || smew_facts_is_within(table, 10 * HEAD_ROWS);
    }
    if (!is_small && !is_whole(smew_values_head(probe, origins)))
        return NULL;
    GPtrArray *values = read_values(
        probe, smew_probe_rows(probe, listing(probe, source_sql(probe, origins, FALSE))));
    return is_whole(values) ? values : NULL;
}

GPtrArray *smew_values_like(SmewProbe *probe, const GPtrArray *origins, const GPtrArray *literals)
{
    GPtrArray *values = smew_values_all(probe, origins);
    if (values != NULL)
        return values;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < literals->len; i++)
        g_string_append_printf(list, "%slower(trim(%s))", i ? ", " : "",
                               smew_tree_text(probe->tree, literals->pdata[i]));
    const char *sql = smew_tree_printf(probe->tree,
                                       "SELECT v, count(*) AS n FROM %s WHERE lower(trim(v)) IN "
                                       "(%s) GROUP BY v ORDER BY n DESC, v",
                                       source_sql(probe, origins, FALSE), list->str);
    return read_values(probe, smew_probe_rows(probe, parse(probe, sql)));
}

GPtrArray *smew_values_near(SmewProbe *probe, const GPtrArray *origins, const char *literal)
{
    GPtrArray *values = smew_values_all(probe, origins);
    if (values != NULL)
        return values;
    const char *wanted = smew_tree_text(probe->tree, smew_values_fold(probe->tree, literal));
    const char *sql = smew_tree_printf(
        probe->tree,
        "SELECT left(v, 1000), count(*) FROM %s GROUP BY v ORDER BY jaro_winkler_similarity(lower("
        "trim(left(v, %d))), %s) + contains(lower(v), %s)::INTEGER / 4 DESC, v LIMIT %d",
        source_sql(probe, origins, FALSE), LISTED_CHARACTERS, wanted, wanted, NEAR_VALUES);
    return read_values(probe, smew_probe_rows(probe, parse(probe, sql)));
}

gboolean smew_values_vary(SmewProbe *probe, const GPtrArray *origins)
{
    const GPtrArray *values = smew_values_all(probe, origins);
    if (values == NULL) {
        const char *sql = smew_tree_printf(
            probe->tree,
            "SELECT count(*) - count(DISTINCT lower(trim(v))) FROM (SELECT DISTINCT v FROM %s)",
            source_sql(probe, origins, FALSE));
        return smew_probe_number(smew_probe_row(probe, sql, NULL), 0) > 0;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < values->len; i++)
        g_hash_table_add(seen, (gpointer)((SmewValue *)values->pdata[i])->folded);
    return g_hash_table_size(seen) < values->len;
}

json_object *smew_values_matching(SmewProbe *probe, const GPtrArray *origins, const char *pattern)
{
    const char *text = smew_tree_text(probe->tree, pattern);
    const char *exact =
        smew_tree_printf(probe->tree, "SELECT 1, 1, NULL FROM %s WHERE v LIKE %s LIMIT 1",
                         smew_values_head_sql(probe, origins), text);
    json_object *row = smew_json_at(smew_probe_head(probe, parse(probe, exact)), 0);
    const char *sql = smew_tree_printf(
        probe->tree,
        "SELECT count(*) FILTER (v LIKE %s), count(*), min(left(v, %d)) FROM %s WHERE v ILIKE %s",
        text, LISTED_CHARACTERS, source_sql(probe, origins, FALSE), text);
    return row ? row : smew_probe_row(probe, sql, NULL);
}
