/* params.c: the statement is first parsed with a random text in each parameter's place. A value
 * goes there only if the engine read that text as one whole constant, so no value can change the
 * tree. */
#include "sql-worker/gate/params.h"

#include "base/text.h"
#include "sql-worker/duckdb/syntax.h"
#include "sql-worker/gate/pivot.h"

/* Whether `word` is the $ of a parameter, whose name is the next word. */
static gboolean is_parameter(const SmewWord *word)
{
    return *word->start == '$' && word->end == word->start + 1 && word[1].start == word->end &&
           (g_ascii_isalpha(*word->end) || *word->end == '_');
}

/* The brackets keep a constant from being joined to its neighbour. */
static char *with_constants(const char *sql, const GArray *words, const GPtrArray *constants)
{
    GString *out = g_string_new(NULL);
    guint next = 0;
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
        if (!is_parameter(word))
            continue;
        g_string_append_len(out, sql, word->start - sql);
        g_string_append_printf(out, "(%s)", (char *)constants->pdata[next++]);
        sql = word[1].end;
    }
    return g_string_free(g_string_append(out, sql), FALSE);
}

static char *constant_for(json_object *values, const char *name, GError **error)
{
    json_object *value = NULL;
    if (!json_object_object_get_ex(values, name, &value))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "The parameter $%s has no value. Give it one, as with --param "
                              "%s=VALUE, or write the value in its place.",
                              name, name);
    if (json_object_is_type(value, json_type_string))
        return smew_sql_text(json_object_get_string(value));
    const char *plain = smew_json_print(value);
    if (!g_regex_match_simple("^(null|true|false|-?[0-9][-+.e0-9]*)$", plain, G_REGEX_CASELESS, 0))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "The parameter $%s must be text, a number, true or false.", name);
    return g_strdup(plain);
}

static json_object *tree_of(const char *sql, GError **error)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    g_auto(SmewStandIn) stand_in = smew_pivot_stand_in((SmewWord *)words->data);
    return smew_syntax_tree(stand_in.markers > 0 ? stand_in.sql : sql, error);
}

gboolean smew_params_job(const SmewParamsJob *job, SmewBoundSql *reply, GError **error)
{
    g_autoptr(GArray) words = smew_words_cut(job->sql);
    g_autoptr(GPtrArray) constants = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *random = g_uuid_string_random();
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
        if (!is_parameter(word))
            continue;
        g_autofree char *name = g_strndup(word[1].start, word[1].end - word[1].start);
        char *constant = constant_for(job->values, name, error);
        if (constant == NULL)
            return FALSE;
        g_ptr_array_add(constants, constant);
        g_ptr_array_add(markers, g_strdup_printf("'%s-%u'", random, markers->len));
    }
    g_autofree char *trial = with_constants(job->sql, words, markers);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_object) tree = markers->len > 0 ? tree_of(trial, &cause) : NULL;
    g_autoptr(json_object) plain = cause ? tree_of(job->sql, error) : NULL;
    if (cause != NULL && plain == NULL)
        return FALSE; /* the statement's own fault */
    const char *printed = smew_json_print(tree);
    for (guint i = 0; i < markers->len; i++) {
        g_autofree char *literal = g_strdup_printf("\"text\":\"%s-%u\"", random, i);
        if (strstr(printed, literal) == NULL)
            return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                             "A parameter may stand only where a value may, in a query.");
    }
    reply->sql = with_constants(job->sql, words, constants);
    return TRUE;
}
