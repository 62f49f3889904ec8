#include "host/query/script.h"

#include "base/text.h"
#include "base/words.h"

enum { MAX_STATEMENTS = 200, MAX_NAME_BYTES = 128 };

/* CREATE [OR REPLACE] [TEMP] TABLE|VIEW [IF NOT EXISTS] name [(columns)] AS query, or
 * DROP TABLE|VIEW [IF EXISTS] name */
typedef struct {
    enum { QUERY, CREATE, DROP } verb;
    gboolean replaces, is_conditional;
    const SmewWord *name, *rest;
} Statement;

static gboolean take(const SmewWord **word, const char *choices)
{
    return smew_word_is(*word, choices) && ++*word;
}

/* Anything else is a QUERY, for the gate to refuse. */
static Statement classify(const SmewWord *word)
{
    Statement statement = {.verb = take(&word, " create ") ? CREATE
                                   : take(&word, " drop ") ? DROP
                                                           : QUERY};
    if (statement.verb == CREATE) {
        statement.replaces = take(&word, " or ") && take(&word, " replace ");
        take(&word, " temp temporary ");
    }
    if (statement.verb == QUERY || !take(&word, " table view "))
        return (Statement){.verb = QUERY};
    statement.is_conditional = take(&word, " if ");
    while (statement.is_conditional && take(&word, " not exists "))
        continue;
    if (smew_word_is(word, " temp main ") && smew_word_is(word + 1, " . "))
        word += 2;
    statement.name = word;
    statement.rest = word->depth < 0 ? word : word + 1;
    return statement;
}

/* Each statement's text, without its semicolon. */
static GPtrArray *split(const char *text)
{
    GPtrArray *statements = g_ptr_array_new_with_free_func(g_free);
    while (*text != '\0' && statements->len <= MAX_STATEMENTS) {
        SmewStatementScan scan = smew_statement_scan(text);
        size_t length = scan.end ? (size_t)(scan.end - text) - 1 : strlen(text);
        if (!scan.is_blank)
            g_ptr_array_add(statements, g_strchug(g_strndup(text, length)));
        text += length + (scan.end != NULL);
    }
    return statements;
}

guint smew_script_count_queries(const char *text)
{
    g_autoptr(GPtrArray) statements = split(text);
    guint count = 0;
    for (guint i = 0; i < statements->len; i++) {
        g_autoptr(GArray) words = smew_words_cut(statements->pdata[i]);
        count += classify((SmewWord *)words->data).verb == QUERY;
    }
    return count;
}

static const SmewTable *step_named(SmewTables *tables, const char *name)
{
    const SmewTable *table = smew_tables_find(tables, name, NULL);
    return table != NULL && table->origin == SMEW_ORIGIN_STEP ? table : NULL;
}

/* The text to keep, owned. One that reads the step which it replaces takes that step's query in. */
static char *gate_step(SmewCall *call, SmewTables *tables, const char *name, const char *sql,
                       GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    SmewStatement kind = SMEW_STATEMENT_SELECT;
    g_autofree char *bound = smew_gate_bind(&call->access, sql, call->params, error);
    g_autofree char *passed =
        bound ? smew_gate_statement(tables, bound, SMEW_POLICY_READ, &kind, wanted, error) : NULL;
    const SmewTable *earlier = step_named(tables, name);
    if (passed == NULL || earlier == NULL || !g_ptr_array_find(wanted, earlier, NULL))
        return g_steal_pointer(&passed);
    g_autofree char *quoted = smew_sql_name(name);
    return g_strdup_printf("WITH %s AS (%s\n) SELECT * FROM (%s\n) AS step", quoted,
                           earlier->view_sql, passed);
}

/* A mistake shows now, and not when some later query reads the step. */
static gboolean try_step(SmewCall *call, const char *name, const char *sql, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return FALSE;
    smew_tables_add_view(tables, name, sql);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, smew_tables_find(tables, name, NULL));
    g_autoptr(SmewSession) session = smew_query_outline(tables, wanted, error);
    return session != NULL;
}

gboolean smew_step_keep(SmewCall *call, const char *name, const char *sql, SmewSpan span,
                        GError **error)
{
    if (*name == '\0' || strlen(name) > MAX_NAME_BYTES)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A step's name has 1 to %d bytes.",
                         MAX_NAME_BYTES);
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autofree char *passed = tables ? gate_step(call, tables, name, sql, error) : NULL;
    /* The catalog refuses a source's name, which is the better message. */
    gboolean is_taken = passed && smew_tables_find(tables, name, NULL) && !step_named(tables, name);
    return passed != NULL && (is_taken || try_step(call, name, passed, error)) &&
           smew_catalog_keep_step(call->catalog, tables, name, passed, span, error);
}

/* The query after AS, under any list of column names. Owned. */
static char *query_of(const Statement *statement, GError **error)
{
    const SmewWord *columns = statement->rest, *word = columns;
    if (smew_word_is(columns, " ( ") && (word = smew_word_closer(columns))->depth >= 0)
        word++;
    if (!smew_word_is(word, " as "))
        return smew_fail_null(error, SMEW_ERROR_QUERY_REFUSED,
                              "A step is CREATE TABLE name AS query. For rows of your own, the "
                              "query may be FROM (VALUES (1, 'a'), (2, 'b')) AS t(id, label).");
    if (word == columns)
        return g_strdup(word[1].start);
    return g_strdup_printf("SELECT * FROM (%s\n) AS step%.*s", word[1].start,
                           (int)(word[-1].end - columns->start), columns->start);
}

static void note_kept(json_object *kept, const char *name, gboolean is_kept)
{
    for (size_t i = smew_json_length(kept); i-- > 0;)
        if (g_ascii_strcasecmp(smew_json_text_at(kept, i), name) == 0)
            json_object_array_del_idx(kept, i, 1);
    if (kept != NULL && is_kept)
        smew_json_push_text(kept, name);
}

static gboolean create(SmewCall *call, SmewTables *tables, const Statement *statement,
                       const char *name, const SmewScript *script, GError **error)
{
    g_autofree char *sql = query_of(statement, error);
    if (sql == NULL)
        return FALSE;
    /* Steps outlast a run, so a script that is run again meets its own. */
    const SmewTable *earlier = step_named(tables, name);
    if (earlier != NULL && statement->is_conditional)
        return TRUE;
    if (earlier != NULL && !statement->replaces && script->span == SMEW_FOR_GOOD &&
        !g_str_equal(earlier->view_sql, sql))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "There is a step %s already. Use CREATE OR REPLACE, or another name.",
                         name);
    return smew_step_keep(call, name, sql, script->span, error);
}

static gboolean drop(SmewCall *call, SmewTables *tables, const Statement *statement,
                     const char *name, SmewSpan span, GError **error)
{
    if (statement->rest->depth >= 0)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "DROP takes one step's name, and no more.");
    const SmewTable *step = step_named(tables, name);
    if (step != NULL)
        return smew_catalog_forget_step(call->catalog, step->title, span, error);
    if (smew_tables_find(tables, name, NULL) != NULL)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "%s is no step, and only a step can be dropped.", name);
    return statement->is_conditional ||
           smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "There is no step %s to drop.", name);
}

/* `tables` is made when it is NULL, and dropped once the steps have changed. */
static gboolean run_statement(SmewCall *call, const char *sql, const SmewScript *script,
                              SmewTables **tables, GError **error)
{
    if (*tables == NULL && !(*tables = smew_catalog_tables(call->catalog, &call->access, error)))
        return FALSE;
    g_autoptr(GArray) words = smew_words_cut(sql);
    const Statement statement = classify((SmewWord *)words->data);
    if (statement.verb == QUERY)
        return script->on_query(*tables, sql, script->data, error);
    g_autoptr(SmewTables) before = g_steal_pointer(tables);
    g_autofree char *name = smew_word_name(statement.name);
    if (name == NULL)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A step's name follows TABLE or VIEW.");
    if (!(statement.verb == CREATE ? create(call, before, &statement, name, script, error)
                                   : drop(call, before, &statement, name, script->span, error)))
        return FALSE;
    note_kept(script->kept, name, statement.verb == CREATE);
    return TRUE;
}

gboolean smew_script_run(SmewCall *call, const char *text, const SmewScript *script, GError **error)
{
    g_autoptr(GPtrArray) statements = split(text);
    g_autoptr(SmewTables) tables = NULL;
    if (statements->len == 0 || statements->len > MAX_STATEMENTS)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A script has 1 to %d statements.",
                         MAX_STATEMENTS);
    for (guint i = 0; i < statements->len; i++) {
        if (run_statement(call, statements->pdata[i], script, &tables, error))
            continue;
        if (statements->len > 1)
            g_prefix_error(error, "Statement %u of %u: ", i + 1, statements->len);
        return FALSE;
    }
    return TRUE;
}
