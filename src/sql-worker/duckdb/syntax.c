#include "sql-worker/duckdb/syntax.h"

#include "base/text.h"
#include "sql-worker/duckdb/db.h"

enum { MAX_TREE_DEPTH = 4000, CHARACTERS_AROUND = 60 };
enum { WORTH_A_THREAD_BYTES = 256, REMEMBERED_BYTES = 16 << 10 };

static struct {
    GThread *asker; /* only it may take the tree */
    char *sql;
    json_object *tree;
} ahead;

static duckdb_prepared_statement whole, outline;

/* A leak checker cannot see into the engine's allocator, so what a plan points to would look lost.
 */
static void free_serializers(void)
{
    duckdb_destroy_prepare(&whole);
    duckdb_destroy_prepare(&outline);
}

/* Preparing takes longer than parsing most queries. A fork has its template's statements. */
static duckdb_prepared_statement serializer(gboolean is_outline)
{
    static SmewDb db;
    duckdb_prepared_statement *statement = is_outline ? &outline : &whole;
    if (db == NULL && (db = smew_db_connect()) != NULL)
        atexit(free_serializers);
    if (*statement == NULL)
        duckdb_prepare(db,
                       is_outline ? "SELECT json_serialize_sql($1::VARCHAR, skip_default := true)"
                                  : "SELECT json_serialize_sql($1::VARCHAR)",
                       statement);
    return *statement;
}

static char *serialize(const char *sql, gboolean is_outline, GError **error)
{
    duckdb_prepared_statement statement = serializer(is_outline);
    duckdb_result result = {0};
    char *tree = NULL;
    if (duckdb_bind_varchar(statement, 1, sql) != DuckDBSuccess) {
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "The query is not valid UTF-8 text.");
    } else if (duckdb_execute_prepared(statement, &result) != DuckDBSuccess) {
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "%s", duckdb_result_error(&result));
    } else {
        duckdb_data_chunk chunk = duckdb_fetch_chunk(result);
        duckdb_string_t *text = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 0));
        tree = g_strndup(duckdb_string_t_data(text), duckdb_string_t_length(*text));
        duckdb_destroy_data_chunk(&chunk);
    }
    duckdb_destroy_result(&result);
    return tree;
}

/* The checks and their scout each make a tree of the same query. */
static char *serialize_once(const char *sql, gboolean is_outline, GError **error)
{
    static GMutex lock;
    static char *last_sql, *last_text;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (is_outline || strlen(sql) > REMEMBERED_BYTES)
        return serialize(sql, is_outline, error);
    if (last_text == NULL || !g_str_equal(sql, last_sql)) {
        g_free(last_sql);
        g_free(last_text);
        last_sql = g_strdup(sql);
        last_text = serialize(sql, FALSE, error);
    }
    return g_strdup(last_text);
}

/* Appends the line that holds `at`, and a caret under that. */
static void point_at(GString *out, const char *sql, const char *at)
{
    const char *start = at;
    glong before = 0, line = 1;
    for (; start > sql && start[-1] != '\n' && before < CHARACTERS_AROUND; before++)
        start = g_utf8_prev_char(start);
    for (const char *byte = sql; byte < at; byte++)
        line += *byte == '\n';
    g_autofree char *rest = g_strndup(start, at - start + strcspn(at, "\r\n"));
    g_autofree char *shown =
        smew_text_shorten(g_strdelimit(rest, "\t", ' '), at - start + CHARACTERS_AROUND);
    g_autofree char *label =
        g_strdup_printf("LINE %ld: %s", line, start > sql && start[-1] != '\n' ? "…" : "");
    g_string_append_printf(out, "\n%s%s\n%*s^", label, shown,
                           (int)(g_utf8_strlen(label, -1) + before), "");
}

static void fail_to_parse(const char *sql, json_object *failure, GError **error)
{
    g_autoptr(GString) message = g_string_new(smew_json_text(failure, "error_message"));
    const char *position = smew_json_text(failure, "position");
    const char *at = sql + MIN(position ? strtoul(position, NULL, 10) : G_MAXULONG, strlen(sql));
    point_at(message, sql, at);
    if (at > sql && g_ascii_isdigit(*at) && at[strspn(at, "0123456789")] == '_')
        g_string_append(message, "\nA name that starts with a digit takes double quotes.");
    smew_fail(error, SMEW_ERROR_SYNTAX, "Parser Error: %s", message->str);
}

static json_object *parse(const char *sql, gboolean is_outline, GError **error)
{
    g_autofree char *text = serialize_once(sql, is_outline, error);
    if (text == NULL)
        return NULL;
    g_autoptr(json_object) tree = smew_json_parse(text, -1, MAX_TREE_DEPTH, NULL);
    if (tree == NULL)
        return smew_fail_null(error, SMEW_ERROR_QUERY_REFUSED, "The query is nested too deeply.");
    if (smew_json_is(tree, "error_type", "parser"))
        return fail_to_parse(sql, tree, error), NULL;
    json_object *statements = smew_json_get(tree, "statements");
    if (smew_json_bool(tree, "error") || smew_json_length(statements) != 1)
        return smew_fail_null(
            error, SMEW_ERROR_NOT_A_QUERY,
            "Only one query may run here: a single SELECT, with WITH if need be. data_script runs "
            "several, and keeps CREATE TABLE name AS query as a step.");
    return json_object_get(smew_json_get(smew_json_at(statements, 0), "node"));
}

static json_object *take_ahead(const char *sql)
{
    if (g_thread_self() != g_atomic_pointer_get(&ahead.asker))
        return NULL;
    g_autofree char *its_sql = g_steal_pointer(&ahead.sql);
    g_autoptr(json_object) tree = g_steal_pointer(&ahead.tree);
    return g_strcmp0(its_sql, sql) == 0 ? g_steal_pointer(&tree) : NULL;
}

json_object *smew_syntax_tree(const char *sql, GError **error)
{
    json_object *tree = take_ahead(sql);
    return tree ? tree : parse(sql, FALSE, error);
}

json_object *smew_syntax_outline(const char *sql, GError **error)
{
    return parse(sql, TRUE, error);
}

static gpointer parse_ahead(gpointer sql)
{
    ahead.tree = parse(sql, FALSE, NULL);
    ahead.sql = g_strdup(sql);
    return NULL;
}

SmewSyntaxAhead *smew_syntax_ahead(const char *sql)
{
    /* The first parse also prepares its statement. */
    if (ahead.asker != NULL && strlen(sql) < WORTH_A_THREAD_BYTES)
        return NULL;
    g_atomic_pointer_set(&ahead.asker, g_thread_self());
    json_object_put(take_ahead(sql));
    return g_thread_new(NULL, parse_ahead, (gpointer)sql);
}
