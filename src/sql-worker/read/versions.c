#include "sql-worker/read/versions.h"

#include "base/text.h"

enum { SAMPLED_ROWS = 200000 };

static char *quoted_column(json_object *columns, size_t index)
{
    return smew_sql_name(smew_json_text(smew_json_at(columns, index), "name"));
}

/* For each file: its rows, and then for each column 'none', 'many' or the hash of its one value. */
static json_object *outline(SmewDb db, const char *table, json_object *columns, const char *file,
                            GError **error)
{
    g_autoptr(GString) list = g_string_new("count(*)");
    for (size_t i = 0; i + 1 < smew_json_length(columns); i++) {
        g_autofree char *name = quoted_column(columns, i);
        g_string_append_printf(list,
                               ", CASE WHEN count(%s) = 0 THEN 'none' WHEN min(hash(%s)) <> "
                               "max(hash(%s)) THEN 'many' ELSE min(hash(%s))::VARCHAR END",
                               name, name, name, name);
    }
    return smew_db_select(db, error, "SELECT %s FROM %s GROUP BY %s", list->str, table, file);
}

json_object *smew_versions_compare(SmewDb db, const char *table, const char *older_label,
                                   GError **error)
{
    g_autoptr(json_object) columns = smew_db_columns(db, table, error);
    if (columns == NULL)
        return NULL;
    size_t width = smew_json_length(columns) - 1;
    g_autofree char *file = quoted_column(columns, width), *older = smew_sql_text(older_label);
    g_autoptr(json_object) files = outline(db, table, columns, file, error);
    if (files == NULL)
        return NULL;

    g_autoptr(json_object) found = json_object_new_object();
    g_autoptr(GString) compared = g_string_new(NULL);
    for (size_t i = 0; i < width && smew_json_length(files) == 2; i++) {
        const char *both[] = {smew_json_text_at(smew_json_at(files, 0), i + 1),
                              smew_json_text_at(smew_json_at(files, 1), i + 1), NULL};
        g_autofree char *name = quoted_column(columns, i);
        if (g_strv_contains(both, "none"))
            continue;
        if (g_strv_contains(both, "many") || g_str_equal(both[0], both[1]))
            g_string_append_printf(compared, "%s%s", compared->len ? ", " : "", name);
        else
            smew_json_set_text(found, "stamp", smew_json_text(smew_json_at(columns, i), "name"));
    }
    if (compared->len == 0)
        return g_steal_pointer(&found);

    /* Rows are sampled by their hash, so that equal rows are sampled together. */
    gint64 rows = json_object_get_int64(smew_json_at(smew_json_at(files, 0), 0));
    g_autoptr(json_object) counts = smew_db_select(
        db, error,
        "SELECT sum(older)::BIGINT, count(*), count(*) FILTER (older < both_files) FROM ("
        " SELECT count(*) FILTER (file = %s) AS older, count(*) AS both_files"
        " FROM (SELECT hash(%s), %s::VARCHAR FROM %s) AS hashed(h, file)"
        " WHERE h %% %" G_GINT64_FORMAT " = 0 GROUP BY h) WHERE older > 0",
        older, compared->str, file, table, rows / SAMPLED_ROWS + 1);
    static const char *const members[] = {"rows", "different", "repeated"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        smew_json_set_int(found, members[i],
                          json_object_get_int64(smew_json_at(smew_json_at(counts, 0), i)));
    return counts ? g_steal_pointer(&found) : NULL;
}
