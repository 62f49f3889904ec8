#include "host/ask/scope.h"
#include "base/text.h"
#include "host/ask/clause.h"
#include "host/query/query.h"

enum { MAX_CLAUSES = 100, MAX_NAME_BYTES = 80 };

typedef struct {
    SmewTables *tables;
    SmewPhrase phrase;
    int clause_count;
    size_t test_start; /* where the outermost WHERE's condition begins in the SQL */
} Builder;

/* Where a semi-join's rows are wanted: their `key`, to match the outer table's `column`. */
typedef struct {
    const char *column, *key;
} Link;

static gboolean add_select(Builder *builder, json_object *source, const Link *link, GError **error);

/* [{name, type, is_remote}], owned. */
static json_object *columns_of(SmewTables *tables, SmewTable *table, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, table);
    g_autoptr(SmewSession) session = smew_query_outline(tables, wanted, error);
    if (session == NULL)
        return NULL;
    json_object *columns =
        smew_json_copy(smew_json_get(smew_session_facts(session, table), "columns"));
    SMEW_JSON_EACH (column, columns)
        smew_json_set_bool(column, "is_remote", table->connection != NULL);
    return columns;
}

static json_object *find_column(const SmewTable *table, json_object *columns, const char *name,
                                GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (column, columns) {
        const char *candidate = smew_json_text(column, "name");
        if (candidate != NULL && g_ascii_strcasecmp(candidate, name) == 0)
            return column;
        if (candidate != NULL)
            g_ptr_array_add(names, (gpointer)candidate);
    }
    g_autoptr(GPtrArray) nearest = smew_text_nearest(name, names, 5);
    g_autofree char *list = smew_text_list(nearest, nearest->len);
    g_autofree char *shown = smew_text_shorten(name, MAX_NAME_BYTES);
    return smew_fail_null(error, SMEW_ERROR_INPUT,
                          "The filter names a column \"%s\", which %s lacks. The nearest are: %s.",
                          shown, table->name, list);
}

static gboolean add_semi_join(Builder *builder, json_object *column, json_object *clause,
                              GError **error)
{
    const char *name = smew_json_text(column, "name"), *key = smew_json_text(clause, "key");
    if (key == NULL || smew_json_get(clause, "values") != NULL)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "The semi_join on %s needs either `values`, or `table` and `key`.", name);
    g_autofree char *quoted = smew_sql_name(name);
    g_string_append_printf(builder->phrase.sql, "%s IN (", quoted);
    if (!add_select(builder, clause, &(Link){name, key}, error))
        return FALSE;
    g_string_append_c(builder->phrase.sql, ')');
    return TRUE;
}

static gboolean reads_another_table(json_object *clause)
{
    return smew_json_is(clause, "kind", "semi_join") && smew_json_get(clause, "table") != NULL;
}

/* {name, type, sql}, owned; NULL for a clause on a stored column. */
static json_object *computed_column(json_object *clause)
{
    json_object *given = smew_json_get(clause, "computed");
    if (smew_json_text(given, "sql") == NULL)
        return NULL;
    json_object *column = smew_json_copy(given);
    smew_json_set_text(column, "name", smew_json_text(clause, "column"));
    return column;
}

static gboolean add_clause(Builder *builder, const SmewTable *table, json_object *columns,
                           json_object *clause, GError **error)
{
    const char *name = smew_json_text(clause, "column");
    gboolean is_range = smew_json_is(clause, "kind", "range");
    gboolean is_join = smew_json_is(clause, "kind", "semi_join");
    if (name == NULL || !(is_range || is_join || smew_json_is(clause, "kind", "pick")))
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "A filter's clause needs a `column` and a `kind`: pick, range or "
                         "semi_join.");
    if (++builder->clause_count > MAX_CLAUSES)
        return smew_fail(error, SMEW_ERROR_INPUT, "A filter has at most %d clauses.", MAX_CLAUSES);
    g_autoptr(json_object) computed = computed_column(clause);
    json_object *column = computed ? computed : find_column(table, columns, name, error);
    if (column == NULL)
        return FALSE;
    if (is_range)
        return smew_clause_range(&builder->phrase, column, smew_json_get(clause, "min"),
                                 smew_json_get(clause, "max"), error);
    if (reads_another_table(clause))
        return add_semi_join(builder, column, clause, error);
    return smew_clause_pick(&builder->phrase, column, smew_json_get(clause, "values"), error);
}

static SmewTable *table_of(SmewTables *tables, json_object *source, GError **error)
{
    const char *name = smew_json_text(source, "table");
    json_object *clauses = smew_json_get(source, "clauses");
    if (name == NULL || (clauses != NULL && !json_object_is_type(clauses, json_type_array)))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "A filter is {table, clauses}: a table's name, and a list.");
    if (g_ascii_strcasecmp(name, "scope") == 0)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "A table named scope cannot be filtered, as the filtered rows take "
                              "that name. Connect it under another.");
    return smew_tables_find(tables, name, error);
}

/* A semi-join's clauses have been said as "customers.region is …". That leaves out the join, which
 * goes without saying only where both tables give it one name. */
static void say_link(GString *words, const SmewTable *table, const Link *link, gboolean has_clauses)
{
    if (!has_clauses)
        g_string_append_printf(words, "%s is in %s.%s", link->column, table->name, link->key);
    else if (g_ascii_strcasecmp(link->column, link->key) != 0)
        g_string_append_printf(words, " (by %s)", link->column);
}

/* The rows of `source`, {table, clauses?}: whole, or only the key of a `link`. */
static gboolean add_select(Builder *builder, json_object *source, const Link *link, GError **error)
{
    const char *key = link ? link->key : NULL;
    GString *words = builder->phrase.words;
    SmewTable *table = table_of(builder->tables, source, error);
    json_object *clauses = smew_json_get(source, "clauses");
    g_autoptr(json_object) columns = table ? columns_of(builder->tables, table, error) : NULL;
    if (columns == NULL || (key != NULL && !find_column(table, columns, key, error)))
        return FALSE;

    g_autofree char *from = smew_table_sql(table);
    g_autofree char *selected = key ? smew_sql_name(key) : g_strdup("*");
    g_string_append_printf(builder->phrase.sql, "SELECT %s FROM %s", selected, from);
    if (link == NULL)
        g_string_append_printf(words, "%s where ", table->name);
    SMEW_JSON_EACH (clause, clauses) {
        g_string_append(builder->phrase.sql, clause_index ? " AND " : " WHERE ");
        if (link == NULL && clause_index == 0)
            builder->test_start = builder->phrase.sql->len;
        g_string_append(words, clause_index ? " and " : "");
        if (link != NULL && !reads_another_table(clause))
            g_string_append_printf(words, "%s.", table->name);
        if (!add_clause(builder, table, columns, clause, error))
            return FALSE;
    }
    if (link != NULL)
        say_link(words, table, link, smew_json_length(clauses) > 0);
    return TRUE;
}

/* A misspelt `clauses` would leave every row in, with no sign of it. */
static gboolean check_members(json_object *scope, GError **error)
{
    if (!json_object_is_type(scope, json_type_object))
        return TRUE;
    json_object_object_foreach (scope, member, value) {
        (void)value;
        if (!g_str_equal(member, "table") && !g_str_equal(member, "clauses"))
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "A filter is {table, clauses}, and has no `%.40s`.", member);
    }
    return TRUE;
}

static char *spell(SmewTables *tables, json_object *scope, gboolean only_test, char **words,
                   GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_autoptr(GString) said = g_string_new(NULL);
    Builder builder = {.tables = tables, .phrase = {sql, said}};
    if (!check_members(scope, error) || !add_select(&builder, scope, NULL, error))
        return NULL;
    if (words != NULL)
        *words = builder.clause_count > 0 ? g_strdup(said->str) : NULL;
    return g_strdup(!only_test           ? sql->str
                    : builder.test_start ? sql->str + builder.test_start
                                         : "TRUE");
}

char *smew_scope_sql(SmewTables *tables, json_object *scope, char **words, GError **error)
{
    return spell(tables, scope, FALSE, words, error);
}

char *smew_scope_test(SmewTables *tables, json_object *scope, char **words, GError **error)
{
    return spell(tables, scope, TRUE, words, error);
}

gboolean smew_scope_is_data(json_object *scope, GError **error)
{
    SMEW_JSON_EACH (clause, smew_json_get(scope, "clauses"))
        if (!smew_scope_is_data(clause, error))
            return FALSE;
    return smew_json_get(scope, "computed") == NULL ||
           smew_fail(error, SMEW_ERROR_INPUT, "A filter's clause has no `computed`.");
}

gboolean smew_scope_add(SmewTables *tables, json_object *scope, char **words, GError **error)
{
    if (scope == NULL)
        return TRUE;
    g_autofree char *sql = smew_scope_sql(tables, scope, words, error);
    if (sql != NULL)
        smew_tables_add_view(tables, "scope", sql);
    return sql != NULL;
}
