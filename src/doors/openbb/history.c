#include "doors/openbb/history.h"
#include "base/text.h"
#include "doors/openbb/kept.h"
#include "doors/openbb/result.h"
#include "doors/openbb/widgets.h"
#include "host/ask/excerpt.h"
#include "host/ask/messages.h"

enum { MAX_KEPT = 32, MAX_STATE_MESSAGES = 400, MAX_DEPTH = 32, TYPES_BYTES = 600 };

#define STATE_KEY "smew_steps"

typedef struct {
    SmewHistory *history;
    GString *words;      /* the agent's, since the last question or result */
    size_t results_left; /* in the entries not read yet */
    gboolean can_go_on;  /* the last entry was a question or results */
} Reader;

void smew_history_clear(SmewHistory *history)
{
    json_object_put(history->messages);
    json_object_put(history->kept);
    json_object_put(history->fresh);
}

json_object *smew_history_state(json_object *messages, size_t first)
{
    json_object *state = json_object_new_object();
    json_object *steps = smew_json_set(state, STATE_KEY, json_object_new_array());
    for (size_t i = first; i < smew_json_length(messages); i++)
        smew_json_push(steps, json_object_get(smew_json_at(messages, i)));
    return state;
}

/* The queries that a tool message answers, borrowed; NULL for any other entry. */
static json_object *queries_of(json_object *entry)
{
    json_object *queries = smew_json_get(smew_json_get(entry, "input_arguments"), "queries");
    size_t count = smew_json_length(queries);
    if (!smew_json_is(entry, "role", "tool") || !smew_json_is(entry, "function", SMEW_CLIENT_SQL) ||
        count == 0 || count > SMEW_CLIENT_QUERIES)
        return NULL;
    SMEW_JSON_EACH (query, queries)
        if (smew_json_text(query, "sql") == NULL)
            return NULL;
    return queries;
}

/* A call comes back as an object, as its JSON text, or as the JSON text of that. */
static gboolean is_call(json_object *content)
{
    g_autoptr(json_object) value = json_object_get(content);
    for (int i = 0; i < 2 && json_object_is_type(value, json_type_string); i++) {
        g_autofree char *listed = g_strconcat("[", json_object_get_string(value), "]", NULL);
        g_autoptr(json_object) list = smew_json_parse(listed, -1, MAX_DEPTH, NULL);
        json_object_put(value);
        value = json_object_get(smew_json_at(list, 0));
    }
    return smew_json_text(value, "function") && smew_json_get(value, "input_arguments");
}

static size_t query_count(json_object *call)
{
    const char *text = smew_json_text(call, "arguments");
    g_autoptr(json_object) arguments = smew_json_parse(text, -1, MAX_DEPTH, NULL);
    return smew_json_length(smew_json_get(arguments, "queries"));
}

/* Follows one of the steps. `open` holds the calls that have no answer yet. */
static gboolean follow(json_object *step, GPtrArray *open)
{
    if (smew_json_text(step, "text") == NULL)
        return FALSE;
    if (smew_json_is(step, "role", "tool")) {
        for (guint i = 0; i < open->len; i++)
            if (smew_json_is(step, "id", smew_json_text(open->pdata[i], "id")))
                return g_ptr_array_remove_index(open, i) != NULL;
        return FALSE;
    }
    if (!smew_json_is(step, "role", "assistant") || open->len > 0)
        return FALSE;
    SMEW_JSON_EACH (call, smew_json_get(step, "calls")) {
        if (!smew_json_text(call, "id") || !smew_json_text(call, "name") ||
            !smew_json_text(call, "arguments") || open->len == MAX_STATE_MESSAGES)
            return FALSE;
        g_ptr_array_add(open, call);
    }
    return open->len > 0;
}

/* Whether `steps` are such as the loop takes, and leave open just the calls for `count` queries. */
static gboolean find_open_calls(json_object *steps, size_t count, GPtrArray *open)
{
    SMEW_JSON_EACH (step, steps)
        if (step_index == MAX_STATE_MESSAGES || !follow(step, open))
            return FALSE;
    size_t asked = 0;
    for (guint i = 0; i < open->len; i++) {
        size_t own = query_count(open->pdata[i]);
        if (own == 0 || !smew_json_is(open->pdata[i], "name", SMEW_CLIENT_SQL))
            return FALSE;
        asked += own;
    }
    return asked == count;
}

static void end_words(Reader *reader)
{
    if (reader->words->str[strspn(reader->words->str, " \t\r\n")] != '\0')
        smew_messages_add(reader->history->messages, "assistant", reader->words->str);
    g_string_truncate(reader->words, 0);
}

/* Adds the steps that led to a tool message, and gives its open calls. Without a sound state, one
 * call stands for them all. */
static GPtrArray *add_steps(Reader *reader, json_object *entry)
{
    json_object *messages = reader->history->messages;
    json_object *steps = smew_json_get(smew_json_get(entry, "extra_state"), STATE_KEY);
    GPtrArray *open = g_ptr_array_new();
    if (find_open_calls(steps, smew_json_length(queries_of(entry)), open)) {
        g_string_truncate(reader->words, 0); /* the steps hold them */
        SMEW_JSON_EACH (step, steps)
            smew_json_push(messages, json_object_get(step));
        return open;
    }
    end_words(reader);
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set(arguments, "queries", json_object_get(queries_of(entry)));
    g_ptr_array_set_size(open, 0);
    g_ptr_array_add(open, smew_messages_add_call(messages, SMEW_CLIENT_SQL, arguments));
    return open;
}

static void keep(SmewHistory *history, json_object *answer, GString *out)
{
    g_autofree char *name = smew_kept_name(smew_json_text(answer, "sql"));
    json_object *schema = smew_json_get(smew_json_get(answer, "result"), "schema");
    json_object_object_del(history->kept, name);
    if (smew_json_length(schema) == 0)
        return;
    smew_json_set(history->kept, name, json_object_get(answer));
    g_autoptr(GString) types = g_string_new(NULL);
    SMEW_JSON_EACH (column, schema)
        g_string_append_printf(types, "%s%s", column_index ? ", " : "",
                               smew_json_text(column, "type"));
    g_autofree char *shown = smew_text_shorten(types->str, TYPES_BYTES);
    g_string_append_printf(out, "\nThe query tool can read these rows as the table %s (%s).", name,
                           shown);
}

/* Writes what the model reads of one result. FALSE if the query failed. */
static gboolean add_result(Reader *reader, json_object *entry, size_t index, GString *out)
{
    if (reader->results_left-- > MAX_KEPT) {
        g_string_append(out, "These rows are no longer kept. Run the query again to see them.");
        return TRUE;
    }
    json_object *answer =
        smew_json_push(reader->history->fresh,
                       smew_client_result_read(smew_json_at(queries_of(entry), index),
                                               smew_json_at(smew_json_get(entry, "data"), index)));
    g_autofree char *excerpt = smew_excerpt(answer);
    g_string_append(out, g_strchomp(excerpt));
    keep(reader->history, answer, out);
    return smew_json_get(answer, "error") == NULL;
}

static void add_results(Reader *reader, json_object *entry)
{
    g_autoptr(GPtrArray) open = add_steps(reader, entry);
    size_t next = 0;
    for (guint i = 0; i < open->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        size_t count = query_count(open->pdata[i]);
        gboolean any_ran = FALSE;
        for (size_t own = 0; own < count; own++) {
            if (count > 1)
                g_string_append_printf(text, "%sQuery %zu:\n", own ? "\n\n" : "", own + 1);
            any_ran |= add_result(reader, entry, next++, text);
        }
        smew_messages_answer(reader->history->messages, open->pdata[i], text->str, !any_ran);
    }
}

static gboolean read_entry(Reader *reader, json_object *entry, GError **error)
{
    SmewHistory *history = reader->history;
    const char *text = smew_json_text(entry, "content");
    gboolean has_begun = smew_json_length(history->messages) > 0;
    json_object_put(history->fresh);
    history->fresh = json_object_new_array();
    reader->can_go_on = FALSE;
    if (smew_json_is(entry, "role", "human")) {
        if (text == NULL || text[strspn(text, " \t\r\n")] == '\0')
            return smew_fail(error, SMEW_ERROR_INPUT, "Its content must be a question, as text.");
        end_words(reader);
        smew_messages_ask(history->messages, text);
        reader->can_go_on = TRUE;
    } else if (smew_json_is(entry, "role", "ai")) {
        if (has_begun && text != NULL && !is_call(smew_json_get(entry, "content")))
            g_string_append_printf(reader->words, "%s%s", reader->words->len ? "\n\n" : "", text);
    } else if (!smew_json_is(entry, "role", "tool")) {
        return smew_fail(error, SMEW_ERROR_INPUT, "Its role must be human, ai or tool.");
    } else if (has_begun && queries_of(entry) != NULL) {
        add_results(reader, entry);
        reader->can_go_on = TRUE;
    } else {
        reader->results_left -= smew_json_length(queries_of(entry));
    }
    return TRUE;
}

gboolean smew_history_read(SmewHistory *history, json_object *entries, GError **error)
{
    history->messages = json_object_new_array();
    history->kept = json_object_new_object();
    g_autoptr(GString) words = g_string_new(NULL);
    Reader reader = {.history = history, .words = words};
    SMEW_JSON_EACH (entry, entries)
        reader.results_left += smew_json_length(queries_of(entry));
    SMEW_JSON_EACH (entry, entries) {
        if (!read_entry(&reader, entry, error)) {
            g_prefix_error(error, "messages[%zu]: ", entry_index);
            return FALSE;
        }
    }
    return reader.can_go_on ||
           smew_fail(error, SMEW_ERROR_INPUT,
                     "`messages` must be a list that ends with a human's question, or with the "
                     "results of " SMEW_CLIENT_SQL " for one.");
}
