#include "host/ask/page/history.h"
#include "base/text.h"
#include "host/ask/excerpt.h"
#include "host/ask/messages.h"
#include "host/ask/page/kept.h"
#include "host/ask/page/result.h"
#include "host/ask/page/widgets.h"

enum {
    MAX_KEPT = 32,
    MAX_STATE_MESSAGES = 400,
    MAX_DEPTH = 32,
    TYPES_BYTES = 600,
    COLUMNS_BYTES = 3000,
    ID_CHARACTERS = 30
};

#define STATE_KEY "smew_steps"
#define BLIND_KEY "smew_blind" /* the model saw no cell when it took those steps */

typedef struct {
    SmewHistory *history;
    GString *words;      /* the agent's, since the last question or result */
    size_t results_left; /* in the entries not read yet */
    size_t widgets_read;
    gboolean can_go_on; /* the last entry was a question or results */
} Reader;

void smew_history_clear(SmewHistory *history)
{
    json_object_put(history->messages);
    json_object_put(history->kept);
    json_object_put(history->fresh);
}

json_object *smew_history_state(const SmewHistory *history, size_t first)
{
    json_object *messages = history->messages;
    json_object *state = json_object_new_object();
    json_object *steps = smew_json_set(state, STATE_KEY, json_object_new_array());
    for (size_t i = first; i < smew_json_length(messages); i++)
        smew_json_push(steps, json_object_get(smew_json_at(messages, i)));
    smew_json_set_bool(state, BLIND_KEY, history->is_blind);
    return state;
}

static gboolean is_fetch(json_object *entry)
{
    return smew_json_is(entry, "function", SMEW_WIDGET_DATA);
}

static gboolean was_blind(json_object *entry)
{
    return smew_json_bool(smew_json_get(entry, "extra_state"), BLIND_KEY);
}

/* The queries or data sources that a tool message answers, borrowed; NULL for any other entry. */
static json_object *queries_of(json_object *entry)
{
    gboolean fetches = is_fetch(entry);
    json_object *queries = smew_json_get(smew_json_get(entry, "input_arguments"),
                                         fetches ? "data_sources" : "queries");
    size_t count = smew_json_length(queries);
    if (!smew_json_is(entry, "role", "tool") ||
        !(fetches || smew_json_is(entry, "function", SMEW_CLIENT_SQL)) || count == 0 ||
        count > SMEW_CLIENT_QUERIES)
        return NULL;
    SMEW_JSON_EACH (query, queries)
        if (smew_json_text(query, fetches ? "id" : "sql") == NULL)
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
    return smew_json_length(smew_json_get(
        arguments, smew_json_is(call, "name", SMEW_WIDGET_DATA) ? "widget_uuids" : "queries"));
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

/* Whether `steps` are such as the loop takes, and leave open just the calls that `entry` answers.
 */
static gboolean find_open_calls(json_object *steps, json_object *entry, GPtrArray *open)
{
    SMEW_JSON_EACH (step, steps)
        if (step_index == MAX_STATE_MESSAGES || !follow(step, open))
            return FALSE;
    size_t asked = 0;
    for (guint i = 0; i < open->len; i++) {
        size_t own = query_count(open->pdata[i]);
        if (own == 0 || !smew_json_is(open->pdata[i], "name", smew_json_text(entry, "function")))
            return FALSE;
        asked += own;
    }
    return asked == smew_json_length(queries_of(entry));
}

static void end_words(Reader *reader)
{
    if (reader->words->str[strspn(reader->words->str, " \t\r\n")] != '\0')
        smew_messages_add(reader->history->messages, "assistant", reader->words->str);
    g_string_truncate(reader->words, 0);
}

/* The arguments of a call that asks for all that `entry` answers. Owned. */
static json_object *arguments_for(json_object *entry, gboolean hides_sql)
{
    json_object *arguments = json_object_new_object();
    json_object *list = smew_json_set(arguments, is_fetch(entry) ? "widget_uuids" : "queries",
                                      json_object_new_array());
    SMEW_JSON_EACH (query, queries_of(entry)) {
        const char *uuid = smew_json_text(query, "widget_uuid");
        if (is_fetch(entry))
            smew_json_push_text(list, uuid ? uuid : smew_json_text(query, "id"));
        else if (hides_sql)
            smew_json_set_text(smew_json_push(list, json_object_new_object()), "sql", "(withheld)");
        else
            smew_json_push(list, json_object_get(query));
    }
    return arguments;
}

/* Adds the steps that led to a tool message, and gives its open calls. Without a sound state, one
 * call stands for them all. */
static GPtrArray *add_steps(Reader *reader, json_object *entry)
{
    json_object *messages = reader->history->messages;
    json_object *steps = smew_json_get(smew_json_get(entry, "extra_state"), STATE_KEY);
    GPtrArray *open = g_ptr_array_new();
    gboolean may_hold_cells = reader->history->is_blind && !was_blind(entry);
    if (!may_hold_cells && find_open_calls(steps, entry, open)) {
        g_string_truncate(reader->words, 0); /* the steps hold them */
        SMEW_JSON_EACH (step, steps)
            smew_json_push(messages, json_object_get(step));
        return open;
    }
    end_words(reader);
    g_autoptr(json_object) arguments = arguments_for(entry, may_hold_cells);
    g_ptr_array_set_size(open, 0);
    g_ptr_array_add(open,
                    smew_messages_add_call(messages, smew_json_text(entry, "function"), arguments));
    return open;
}

static char *widget_table_name(json_object *source, size_t number)
{
    g_autofree char *id = smew_text_identifier(smew_json_text(source, "id"));
    g_autofree char *start = g_utf8_substring(id, 0, MIN(g_utf8_strlen(id, -1), ID_CHARACTERS));
    return g_strdup_printf("widget_%s_%zu", start, number);
}

static void keep(SmewHistory *history, const char *name, json_object *answer, GString *out)
{
    json_object *schema = smew_json_get(smew_json_get(answer, "result"), "schema");
    json_object_object_del(history->kept, name);
    if (smew_json_length(schema) == 0)
        return;
    smew_json_set(history->kept, name, json_object_get(answer));
    /* The model knows the columns of its own SQL, but not those of a widget. */
    gboolean is_widget = smew_json_text(answer, "sql") == NULL;
    g_autoptr(GString) types = g_string_new(NULL);
    SMEW_JSON_EACH (column, schema) {
        g_autofree char *quoted = smew_sql_name(smew_json_text(column, "name"));
        g_string_append_printf(types, "%s%s%s%s", column_index ? ", " : "", is_widget ? quoted : "",
                               is_widget ? " " : "", smew_json_text(column, "type"));
    }
    g_autofree char *shown = smew_text_shorten(types->str, is_widget ? COLUMNS_BYTES : TYPES_BYTES);
    g_string_append_printf(out, "\nThe query tool can read these rows as the table %s (%s).", name,
                           shown);
}

static void add_source_params(json_object *source, GString *out)
{
    json_object *params = smew_json_get(source, "input_args");
    if (!json_object_is_type(params, json_type_object) || json_object_object_length(params) == 0)
        return;
    g_autofree char *shown = smew_text_shorten(smew_json_print(params), TYPES_BYTES);
    g_string_append_printf(out, "Params: %s\n", shown);
}

/* Writes what the model reads of one result. FALSE if the query failed. */
static gboolean add_result(Reader *reader, json_object *entry, size_t index, GString *out)
{
    SmewHistory *history = reader->history;
    reader->widgets_read += is_fetch(entry);
    if (reader->results_left-- > MAX_KEPT) {
        g_string_append(out, "These rows are no longer kept. Run the query again to see them.");
        return TRUE;
    }
    json_object *query = smew_json_at(queries_of(entry), index);
    json_object *data = smew_json_at(smew_json_get(entry, "data"), index);
    json_object *answer =
        smew_json_push(history->fresh, is_fetch(entry) ? smew_widget_result_read(data)
                                                       : smew_client_result_read(query, data));
    smew_json_set_bool(answer, "sql_is_blind", was_blind(entry));
    if (!history->is_blind)
        add_source_params(query, out);
    g_autofree char *excerpt =
        history->is_blind ? smew_excerpt_blind(answer) : smew_excerpt(answer);
    g_string_append(out, g_strchomp(excerpt));
    g_autofree char *name = is_fetch(entry) ? widget_table_name(query, reader->widgets_read)
                                            : smew_kept_name(smew_json_text(query, "sql"));
    keep(history, name, answer, out);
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
                g_string_append_printf(text, "%s%s %zu:\n", own ? "\n\n" : "",
                                       is_fetch(entry) ? "Widget" : "Query", own + 1);
            any_ran |= add_result(reader, entry, next++, text);
        }
        smew_messages_answer(reader->history->messages, open->pdata[i], text->str, !any_ran);
    }
}

/* Workspace marks where it drew an artifact, and a model would copy the marks. */
static void add_words(Reader *reader, const char *text)
{
    g_autoptr(GRegex) marks = g_regex_new(
        "<\\|start_(artifact|citation)_id\\|>[^<]*<\\|end_\\1_id\\|>", G_REGEX_RAW, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(marks, text, -1, 0, "", 0, NULL);
    if (words != NULL && *words != '\0')
        g_string_append_printf(reader->words, "%s%s", reader->words->len ? "\n\n" : "", words);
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
        /* Nothing tells whether the model that said them could see cells. */
        if (has_begun && text != NULL && !history->is_blind &&
            !is_call(smew_json_get(entry, "content")))
            add_words(reader, text);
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
                     "results of " SMEW_CLIENT_SQL " or " SMEW_WIDGET_DATA " for one.");
}
