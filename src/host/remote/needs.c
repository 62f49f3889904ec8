#include "host/remote/needs.h"

#include "base/kinds.h"
#include "base/text.h"
#include "base/words.h"

enum { MAX_KEYS = 10000, MAX_KEY_BYTES = 500000 };

static void free_need(gpointer data)
{
    SmewNeed *need = data;
    g_clear_pointer(&need->columns, g_hash_table_unref);
    if (need->filter != NULL)
        g_string_free(need->filter, TRUE);
    g_free(need);
}

void smew_needs_clear(SmewNeedSet *needs)
{
    g_clear_pointer(&needs->by_table, g_hash_table_unref);
    g_clear_pointer(&needs->key_versions, g_hash_table_unref);
}

static SmewNeed *need_of(const SmewNeedSet *needs, const SmewTable *table)
{
    SmewNeed *need = g_hash_table_lookup(needs->by_table, table);
    if (need == NULL) {
        need = g_new(SmewNeed, 1);
        *need = (SmewNeed){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_string_new(NULL)};
        g_hash_table_insert(needs->by_table, (gpointer)table, need);
    }
    return need;
}

/* One use of the table: of the columns that `sql` names (NULL: all), where `filter` holds. */
static void widen(SmewNeed *need, const char *sql, const char *filter)
{
    if (sql == NULL)
        g_clear_pointer(&need->columns, g_hash_table_unref);
    g_autoptr(GArray) words = smew_words_cut(need->columns ? sql : "");
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
        g_autofree char *name = smew_word_name(word);
        if (name != NULL)
            g_hash_table_add(need->columns, g_ascii_strdown(name, -1));
    }
    if (need->filter != NULL && *filter == '\0')
        g_string_free(g_steal_pointer(&need->filter), TRUE);
    if (need->filter != NULL)
        g_string_append_printf(need->filter, "%s(%s)", need->filter->len ? " OR " : "", filter);
}

static json_object *column_named(json_object *facts, const char *name)
{
    SMEW_JSON_EACH (column, smew_json_get(facts, "columns"))
        if (g_ascii_strcasecmp(smew_json_text(column, "name"), name) == 0)
            return column;
    return NULL;
}

/* "number", "day" or "text"; NULL unless both engines compare the two columns alike. */
static const char *literal_kind(json_object *remote, json_object *local)
{
    const char *there = smew_json_text(remote, "type"), *here = smew_json_text(local, "type");
    if (smew_type_is(there, SMEW_IS_INTEGER | SMEW_IS_DECIMAL) &&
        smew_type_is(here, SMEW_IS_INTEGER))
        return "number";
    if (smew_type_is(there, SMEW_IS_DAY) && smew_type_is(here, SMEW_IS_DAY))
        return "day";
    return remote != NULL && g_strcmp0(here, "VARCHAR") == 0 &&
                   smew_remote_is_text(smew_json_text(remote, "declared"))
               ? "text"
               : NULL;
}

static char *list_keys(json_object *rows, const char *kind)
{
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean is_number = g_str_equal(kind, "number"), is_day = g_str_equal(kind, "day");
    SMEW_JSON_EACH (row, rows) {
        const char *key = smew_json_text_at(row, 0);
        if (key == NULL || list->len > MAX_KEY_BYTES ||
            (is_number || is_day
                 ? key[strspn(key, "-0123456789")] != '\0' || strstr(key, "--") != NULL
                 : (int)strlen(key) != json_object_get_string_len(smew_json_at(row, 0))))
            return NULL;
        g_autofree char *literal = is_number ? g_strdup(key) : smew_sql_text(key);
        g_string_append_printf(list, "%s%s%s", row_index ? ", " : "", is_day ? "DATE " : "",
                               literal);
    }
    return smew_json_length(rows) <= MAX_KEYS ? g_strdup(list->str) : NULL;
}

/* "column IN (the file's keys)", owned; NULL when they are too many or of another kind. */
static char *among_keys(SmewTables *tables, const SmewNeedSet *needs, json_object *column,
                        SmewTable *local, const char *key)
{
    if (local == NULL || local->origin != SMEW_ORIGIN_FILES)
        return NULL;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, local);
    g_autoptr(SmewSession) session = smew_session_open(tables, one, NULL, NULL);
    const char *kind =
        session ? literal_kind(column, column_named(smew_session_facts(session, local), key))
                : NULL;
    if (kind == NULL)
        return NULL;
    g_autofree char *name = smew_sql_name(key), *from = smew_table_sql(local);
    g_autofree char *sql = g_strdup_printf(
        "SELECT DISTINCT %s FROM %s WHERE %s IS NOT NULL LIMIT %d", name, from, name, MAX_KEYS + 1);
    g_autoptr(json_object) found = smew_session_rows(session, sql, &(SmewLimits){0}, NULL, NULL);
    g_autofree char *list = found ? list_keys(smew_json_get(found, "rows"), kind) : NULL;
    if (list == NULL)
        return NULL;
    if (smew_session_table_version(session, local) != NULL)
        g_hash_table_insert(needs->key_versions, local,
                            g_strdup(smew_session_table_version(session, local)));
    g_autofree char *own = smew_sql_name(smew_json_text(column, "name"));
    return *list ? g_strdup_printf("%s IN (%s)", own, list) : g_strdup("1 = 0");
}

static void add_use(SmewTables *tables, const SmewNeedSet *needs, const SmewTable *query,
                    json_object *use)
{
    json_object *spelling = smew_json_at(query->spellings, smew_json_int(use, "table", 0));
    const SmewTable *table = spelling ? smew_remote_spelled(tables, spelling) : NULL;
    if (table == NULL)
        return;
    json_object *facts = smew_connection_facts(table);
    g_autoptr(GString) filter = g_string_new(NULL);
    SMEW_JSON_EACH (condition, smew_json_get(use, "conditions"))
        g_string_append_printf(filter, "%s%s", filter->len ? " AND " : "",
                               json_object_get_string(condition));
    /* A small table comes sooner than a list of its keys goes. */
    json_object *links = smew_json_int(facts, "row_count", G_MAXINT64) > MAX_KEYS
                             ? smew_json_get(use, "links")
                             : NULL;
    SMEW_JSON_EACH (link, links) {
        json_object *other = smew_json_at(query->spellings, smew_json_int(link, "table", 0));
        g_autofree char *among = among_keys(
            tables, needs, column_named(facts, smew_json_text(link, "column")),
            other ? smew_remote_spelled(tables, other) : NULL, smew_json_text(link, "to_column"));
        if (among != NULL)
            g_string_append_printf(filter, "%s%s", filter->len ? " AND " : "", among);
    }
    widen(need_of(needs, table), smew_json_bool(use, "every_column") ? NULL : query->view_sql,
          filter->str);
}

static gboolean add_query(SmewTables *tables, const SmewNeedSet *needs, const SmewTable *query,
                          GError **error)
{
    const SmewAccess *access = smew_tables_access(tables);
    g_autoptr(json_object) named = smew_json_copy(query->spellings);
    gboolean reads_any = FALSE;
    SMEW_JSON_EACH (spelling, named) {
        const SmewTable *table = smew_remote_spelled(tables, spelling);
        if (table->origin != SMEW_ORIGIN_CONNECTION)
            continue;
        if (!smew_connection_describe(table->connection, access, query->reads, 0, error))
            return FALSE;
        smew_json_set(spelling, "columns",
                      json_object_get(smew_json_get(smew_connection_facts(table), "columns")));
        /* Such a PIVOT has no tree to look at. */
        if (query->finds_columns)
            widen(need_of(needs, table), NULL, "");
        reads_any = TRUE;
    }
    g_auto(SmewNeeds) found = {0};
    const SmewRequest request = {smew_job_needs(&(SmewTablesJob){query->view_sql, named}, &found),
                                 smew_engine_deadline(access->settings), .task = access->task};
    if (reads_any && !query->finds_columns &&
        !smew_engine_ask(access->engine, SMEW_SQL_PROGRAM, access->settings, &request, error))
        return FALSE;
    SMEW_JSON_EACH (use, found.uses)
        add_use(tables, needs, query, use);
    return TRUE;
}

gboolean smew_needs_find(SmewTables *tables, const GPtrArray *queries, SmewNeedSet *needs,
                         GError **error)
{
    *needs = (SmewNeedSet){g_hash_table_new_full(NULL, NULL, NULL, free_need),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (guint i = 0; i < queries->len; i++)
        if (!add_query(tables, needs, queries->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean smew_needs_check(const SmewNeedSet *needs, const SmewSession *session, GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, needs->key_versions);
    for (gpointer table, version; g_hash_table_iter_next(&each, &table, &version);)
        if (g_strcmp0(smew_session_table_version(session, table), version) != 0)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "%s changed while it was being read. Ask again.",
                             ((const SmewTable *)table)->path);
    return TRUE;
}
