/* render.c: the gate's second half, for a query that a server is to run.
 *
 * The tree is DuckDB's, and another parser reads the text. So the text is written anew from its
 * words, in the little that all of them spell alike, and calls are found among those words:
 * the tree renames some and makes others up. */
#include "base/text.h"
#include "base/words.h"
#include "sql-worker/remote/jobs.h"
#include "sql-worker/remote/spelled.h"

enum { MAX_NAME_BYTES = 63 }; /* PostgreSQL cuts a longer one */

typedef struct {
    SmewSpelled named;
    json_object *calls, *fields; /* sets, by their keys */
    json_object *lists;          /* how often each alias or CTE has a list of columns */
    json_object *ctes;           /* the name that the server sees for each, once it is met */
    GHashTable *places;          /* the nodes of `named`, by their first byte */
    GError **error;
} Renderer;

static void renderer_clear(Renderer *renderer)
{
    smew_spelled_clear(&renderer->named);
    json_object *sets[] = {renderer->calls, renderer->fields, renderer->lists, renderer->ctes};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        json_object_put(sets[i]);
    g_hash_table_unref(renderer->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Renderer, renderer_clear)

static gboolean refuse(const Renderer *renderer, const char *what, const char *instead)
{
    return smew_fail(renderer->error, SMEW_ERROR_QUERY_REFUSED,
                     "A server might not read %s as the gate does, so it is refused. %s", what,
                     instead);
}

static void count(json_object *counts, const char *name, gint64 step)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    smew_json_set_int(counts, key, smew_json_int(counts, key, 0) + step);
}

static gboolean look_over(Renderer *renderer, json_object *node)
{
    SMEW_JSON_EACH (item, node)
        if (!look_over(renderer, item))
            return FALSE;
    if (!json_object_is_type(node, json_type_object))
        return TRUE;
    if (smew_json_length(smew_json_get(node, "column_name_alias")) > 0 &&
        smew_json_text(node, "alias") != NULL)
        count(renderer->lists, smew_json_text(node, "alias"), 1);
    SMEW_JSON_EACH (cte, smew_json_get(smew_json_get(node, "cte_map"), "map")) {
        g_autofree char *key = g_ascii_strdown(smew_json_text(cte, "key"), -1);
        smew_json_set_text(renderer->ctes, key, "");
        count(renderer->lists, key,
              smew_json_length(smew_json_get(smew_json_get(cte, "value"), "aliases")) > 0);
        if (g_str_has_prefix(key, "pg_") || strlen(key) > MAX_NAME_BYTES)
            return refuse(renderer, "that CTE's name", "Give it another.");
    }
    if (smew_json_is(node, "schema_name", "recurring"))
        return refuse(renderer, "the schema recurring", "Name the table without it.");
    if (smew_json_is(node, "class", "TYPE")) {
        const char *type = smew_json_text(node, "type_name");
        g_autofree char *first = g_strndup(type, strcspn(type, " "));
        if (smew_json_length(smew_json_get(smew_json_get(node, "qualified_name"), "path")) > 1)
            return refuse(renderer, "a type with a schema", "Cast to a built-in type.");
        count(renderer->calls, g_str_has_suffix(type, " TIME ZONE") ? first : type, 1);
    }
    json_object_object_foreach (node, key, child)
        if (key != NULL && !look_over(renderer, child))
            return FALSE;
    return TRUE;
}

static gboolean is_plain_name(const SmewWord *word)
{
    if (g_ascii_isdigit(*word->start)) {
        const char *at = word->start + strspn(word->start, "0123456789");
        at += g_ascii_tolower(*at) == 'e' ? 1 + strspn(at + 1, "0123456789") : 0;
        return at == word->end;
    }
    for (const char *at = word->start; at < word->end; at = g_utf8_next_char(at))
        if (*at != '_' && !g_unichar_isalnum(g_utf8_get_char(at)) &&
            !g_unichar_ismark(g_utf8_get_char(at)))
            return FALSE;
    return TRUE;
}

static gboolean check_spelling(const Renderer *renderer, const SmewWord *word, const char *gap)
{
    int openings = 0;
    gboolean is_line = FALSE;
    for (; gap < word->start; gap++) {
        is_line = (is_line || (openings == 0 && g_str_has_prefix(gap, "--"))) && *gap != '\n';
        openings += is_line ? 0 : g_str_has_prefix(gap, "/*") - g_str_has_prefix(gap, "*/");
        if (openings > 1)
            return refuse(renderer, "a comment inside a comment", "Leave it out.");
    }
    if (word->depth < 0)
        return TRUE;
    gboolean is_name = smew_word_is_name_byte(*word->start);
    if (word->is_open || *word->start == '$' ||
        (is_name && (word->end[-1] == '\'' || *word->end == '\'' ||
                     (*word->end == '&' && strchr("'\"", word->end[1]) != NULL))))
        return refuse(renderer, "a dollar quote, or a letter before a quote,",
                      "Write text in plain single quotes, with a space before them.");
    if (is_name ? !is_plain_name(word) : !strchr("'\"()[],.:+-*/%^<>=!~|&@", *word->start)) {
        g_autofree char *spelled = g_strndup(word->start, word->end - word->start);
        return refuse(renderer, spelled, "Put an unusual name in double quotes.");
    }
    return TRUE;
}

/* The name as PostgreSQL takes it; owned. NULL for another kind of word. */
static char *folded_name(const SmewWord *word)
{
    g_autofree char *name = g_ascii_isdigit(*word->start) ? NULL : smew_word_name(word);
    return name == NULL || *word->start == '"' ? g_steal_pointer(&name) : g_ascii_strdown(name, -1);
}

static gboolean check_name(Renderer *renderer, const SmewWord *word, gboolean follows_dot)
{
    g_autofree char *name = folded_name(word);
    if (name == NULL)
        return TRUE;
    g_autofree char *key = g_ascii_strdown(name, -1);
    /* DuckDB takes "A" and a for one CTE, where PostgreSQL would look for a table. */
    if (smew_json_is(renderer->ctes, key, ""))
        smew_json_set_text(renderer->ctes, key, name);
    if (smew_json_get(renderer->ctes, key) != NULL && !smew_json_is(renderer->ctes, key, name))
        return refuse(renderer, "a CTE's name in two letter cases", "Spell it one way.");
    if (!smew_word_is(word + 1, " ( ")) {
        if (follows_dot)
            smew_json_set_bool(renderer->fields, name, TRUE);
    } else if (follows_dot) {
        return smew_fail(renderer->error, SMEW_ERROR_QUERY_REFUSED,
                         "On a server, only built-in functions are allowed, with no schema before "
                         "them. %s has one.",
                         name);
    } else if (smew_json_int(renderer->lists, key, 0) > 0) {
        count(renderer->lists, key, -1);
    } else {
        smew_json_set_bool(renderer->calls, name, TRUE);
    }
    return TRUE;
}

/* Writes the server's name for the table that begins at `word`, and gives its last word. */
static const SmewWord *put_table(Renderer *renderer, json_object *node, const SmewWord *word,
                                 GString *out)
{
    json_object *path = smew_json_get(smew_json_get(node, "qualified_name"), "path");
    json_object *table =
        smew_json_at(renderer->named.tables, (size_t)smew_spelled_index(&renderer->named, node));
    for (size_t i = 0; i < smew_json_length(path); i++) {
        if (i > 0 && !smew_word_is(word + 1, " . "))
            return NULL;
        word += i > 0 ? 2 : 0;
        g_autofree char *name = word->depth < 0 ? NULL : smew_word_name(word);
        if (*word->start == '`' || g_strcmp0(name, smew_json_text_at(path, i)) != 0)
            return NULL;
    }
    if (smew_json_text(table, "sql") == NULL)
        return NULL;
    g_string_append_printf(out, " %s ", smew_json_text(table, "sql"));
    g_autofree char *name = folded_name(word);
    const char *alias = smew_json_text(node, "alias");
    if ((alias == NULL || *alias == '\0') && name != NULL && !smew_json_is(table, "bare", name)) {
        g_autofree char *quoted = smew_sql_name(name);
        g_string_append_printf(out, "AS %s ", quoted);
    }
    return word;
}

static gboolean put_words(Renderer *renderer, const char *sql, GString *out)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *first = (SmewWord *)words->data;
    guint placed = 0;
    for (const SmewWord *word = first;; word++) {
        const char *gap = word > first ? word[-1].end : sql;
        json_object *node = g_hash_table_lookup(renderer->places, word->start);
        if (node == NULL && !check_spelling(renderer, word, gap))
            return FALSE;
        if (word->depth < 0)
            break;
        /* A line end is kept, so that the server's line numbers are the writer's. */
        for (const char *at = gap; at < word->start; at++)
            g_string_append(out, *at == '\n' ? "\n" : at + 1 == word->start && !node ? " " : "");
        if (node != NULL && (word = put_table(renderer, node, word, out)) == NULL)
            break;
        placed += node != NULL;
        if (node == NULL && !check_name(renderer, word, word > first && *word[-1].start == '.'))
            return FALSE;
        if (node == NULL)
            g_string_append_len(out, word->start, word->end - word->start);
    }
    return placed == renderer->named.nodes->len ||
           refuse(renderer, "this way to name a table", "Write SELECT … FROM name.");
}

static json_object *keys_of(json_object *set)
{
    json_object *keys = json_object_new_array();
    json_object_object_foreach (set, key, value)
        if (value != NULL)
            smew_json_push_text(keys, key);
    return keys;
}

gboolean smew_server_sql_job(const SmewTablesJob *job, SmewRendered *reply, GError **error)
{
    g_auto(Renderer) renderer = {.calls = json_object_new_object(),
                                 .fields = json_object_new_object(),
                                 .lists = json_object_new_object(),
                                 .ctes = json_object_new_object(),
                                 .places = g_hash_table_new(NULL, NULL),
                                 .error = error};
    if (!smew_spelled_find(job, &renderer.named, error) ||
        !look_over(&renderer, renderer.named.tree))
        return FALSE;
    gint64 length = (gint64)strlen(job->sql);
    for (guint i = 0; i < renderer.named.nodes->len; i++) {
        json_object *node = renderer.named.nodes->pdata[i];
        gint64 at = smew_json_int(node, "query_location", -1);
        if (at >= 0 && at < length)
            g_hash_table_insert(renderer.places, (char *)job->sql + at, node);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (!put_words(&renderer, job->sql, out))
        return FALSE;
    *reply = (SmewRendered){g_strdup(out->str), keys_of(renderer.calls), keys_of(renderer.fields)};
    return TRUE;
}
