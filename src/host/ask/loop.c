#include "host/ask/loop.h"
#include "base/text.h"
#include "host/ask/excerpt.h"
#include "host/ask/figures.h"
#include "host/ask/messages.h"
#include "host/ask/model/model.h"
#include "host/ask/search.h"
#include "host/ask/steps.h"
#include "os/zone.h"

SMEW_EMBEDDED(smew_ask_rules);
SMEW_EMBEDDED(smew_ask_working_rules);
SMEW_EMBEDDED(smew_ask_blind_rules);
SMEW_EMBEDDED(smew_ask_tools);

enum { MAX_STEPS = 8, MAX_CALLS_PER_STEP = 5, QUOTED_BYTES = 300 };

typedef struct {
    const SmewLoop *loop;
    json_object *parts;
    GString *words;      /* of this step, so far */
    gboolean is_waiting; /* for the answer to a call that was left open */
} Run;

static json_object *new_event(const char *type, const char *key, const char *text)
{
    json_object *event = json_object_new_object();
    smew_json_set_text(event, "type", type);
    smew_json_set_text(event, key, text);
    return event;
}

static void tell(const Run *run, const char *type, const char *key, const char *text)
{
    g_autoptr(json_object) event = new_event(type, key, text);
    if (run->loop->listener != NULL)
        run->loop->listener(event, run->loop->data);
}

static void on_words(const char *text, gpointer data)
{
    Run *run = data;
    g_string_append(run->words, text);
    tell(run, "text", "text", text);
}

static void on_waiting(const char *message, gpointer run)
{
    tell(run, "waiting", "message", message);
}

static void answer_with_error(const Run *run, json_object *call, const GError *error)
{
    g_autoptr(json_object) answer = json_object_new_object();
    smew_json_set(answer, "error", smew_error_to_json(error));
    g_autofree char *excerpt = smew_excerpt(answer);
    smew_messages_answer(run->loop->messages, call, excerpt, TRUE);
}

static char *keep_step(const Run *run, const char *name, const char *sql)
{
    g_autoptr(GError) why = NULL;
    return smew_ask_steps_keep(run->loop->desk, name, sql, &why)
               ? g_strdup_printf("\nLater queries can read all of it as %s.", name)
               : g_strdup_printf("\nIt was not kept. %s", why->message);
}

static void run_query(const Run *run, json_object *call, const char *given, const char *keep_as)
{
    g_autofree char *sql = smew_ask_steps_expand(run->loop->desk, given);
    tell(run, "query", "sql", sql);
    g_autoptr(GError) why = NULL;
    json_object *answer = smew_desk_query(run->loop->desk, sql, &why);
    if (answer == NULL) {
        answer = new_event("answer", "sql", sql);
        smew_json_set(answer, "error", smew_error_to_json(why));
    }
    smew_json_set_text(smew_json_push(run->parts, answer), "type", "answer");
    if (run->loop->listener != NULL)
        run->loop->listener(answer, run->loop->data);
    g_autofree char *told = smew_desk_tell(run->loop->desk, answer);
    g_autofree char *kept =
        why == NULL && keep_as && *keep_as ? keep_step(run, keep_as, given) : NULL;
    g_autofree char *text = g_strconcat(told, kept, NULL);
    smew_messages_answer(run->loop->messages, call, text, why != NULL);
}

static gboolean run_search(const Run *run, json_object *call, const char *text, GError **error)
{
    if (text == NULL || *text == '\0')
        return smew_fail(error, SMEW_ERROR_INPUT, "search takes {\"text\": \"a word or value\"}.");
    g_autofree char *shown = smew_text_shorten(text, QUOTED_BYTES);
    g_autofree char *message = g_strdup_printf("Searching for \"%s\"", shown);
    tell(run, "waiting", "message", message);
    g_autofree char *hits = smew_ask_search(run->loop->desk, text, error);
    if (hits != NULL)
        smew_json_set_bool(smew_messages_answer(run->loop->messages, call, hits, FALSE), "unseen",
                           TRUE);
    return hits != NULL;
}

static gboolean hand_over(Run *run, json_object *call, json_object *arguments, GError **error)
{
    const SmewOwnTools *extra = run->loop->extra;
    const char *name = smew_json_text(call, "name");
    SMEW_JSON_EACH (tool, extra ? extra->tools : NULL) {
        if (!smew_json_is(tool, "name", name))
            continue;
        g_autofree char *text = extra->take(name, arguments, run->loop->data, error);
        if (text != NULL)
            smew_messages_answer(run->loop->messages, call, text, FALSE);
        run->is_waiting |= text == NULL && *error == NULL;
        return *error == NULL;
    }
    return smew_fail(error, SMEW_ERROR_INPUT, "There is no tool \"%.80s\". Use query.", name);
}

static gboolean take_call(Run *run, json_object *call, size_t position, GError **error)
{
    if (position >= MAX_CALLS_PER_STEP)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "Only %d calls run in one step. Send this one again if you still need it.",
                         MAX_CALLS_PER_STEP);
    g_autoptr(json_object) arguments =
        smew_json_parse(smew_json_text(call, "arguments"), -1, 32, NULL);
    if (arguments == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "The arguments are not a JSON object.");
    if (smew_json_is(call, "name", "search"))
        return run_search(run, call, smew_json_text(arguments, "text"), error);
    if (!smew_json_is(call, "name", "query"))
        return hand_over(run, call, arguments, error);
    if (smew_json_text(arguments, "sql") == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "query takes {\"sql\": \"SELECT …\"}.");
    run_query(run, call, smew_json_text(arguments, "sql"), smew_json_text(arguments, "keep_as"));
    return TRUE;
}

static gboolean take_calls(Run *run, json_object *calls, GError **error)
{
    SMEW_JSON_EACH (call, calls) {
        g_autoptr(GError) why = NULL;
        if (!take_call(run, call, call_index, &why))
            answer_with_error(run, call, why);
        if (!smew_task_check(run->loop->desk->call->access.task, error))
            return FALSE;
    }
    return TRUE;
}

/* Not every server obeys `tool_choice`, so the last answer says it in words too. */
static void announce_last_step(json_object *messages)
{
    json_object *last = smew_json_at(messages, smew_json_length(messages) - 1);
    const char *text = smew_json_text(last, "text");
    g_autofree char *longer = g_strconcat(
        text ? text : "", "\nNo more queries can run. Answer now, with what you have.", NULL);
    smew_json_set_text(last, "text", longer);
}

/* The model's next message, borrowed from the conversation. */
static json_object *step(Run *run, SmewModel *model, const SmewPrompt *prompt, GError **error)
{
    const SmewModelListener listener = {on_words, on_waiting, run};
    json_object *message = smew_model_step(model, prompt, &listener, error);
    if (run->words->len > 0)
        smew_json_push(run->parts, new_event("text", "text", run->words->str));
    g_string_truncate(run->words, 0);
    return message ? smew_json_push(prompt->messages, message) : NULL;
}

/* A model may end with no word, but only just after calls that gave the reader rows. */
static gboolean check_ending(json_object *messages, GError **error)
{
    size_t last = smew_json_length(messages) - 1;
    if (*smew_json_text(smew_json_at(messages, last), "text") != '\0')
        return TRUE;
    gboolean has_rows = FALSE;
    for (size_t i = last; i-- > 0 && smew_json_is(smew_json_at(messages, i), "role", "tool");) {
        json_object *answer = smew_json_at(messages, i);
        has_rows |= !smew_json_bool(answer, "unseen");
        if (!smew_json_bool(answer, "failed"))
            continue;
        g_autofree char *why = smew_text_shorten(smew_json_text(answer, "text"), QUOTED_BYTES);
        return smew_fail(error, SMEW_ERROR_MODEL,
                         "The model gave an empty answer after its call failed. %s",
                         g_strchomp(why));
    }
    return has_rows || smew_fail(error, SMEW_ERROR_MODEL, "The model gave an empty answer.");
}

static gboolean take_steps(Run *run, SmewModel *model, SmewPrompt *prompt, GError **error)
{
    while (!run->is_waiting) {
        int taken = smew_messages_steps(prompt->messages);
        prompt->words_only = taken + 1 >= MAX_STEPS;
        if (prompt->words_only)
            announce_last_step(prompt->messages);
        json_object *message = step(run, model, prompt, error);
        if (message == NULL)
            return FALSE;
        json_object *calls = smew_json_get(message, "calls");
        if (smew_json_length(calls) == 0)
            return check_ending(prompt->messages, error);
        if (prompt->words_only)
            return smew_fail(error, SMEW_ERROR_MODEL,
                             "The model had no answer after %d steps. Ask something narrower.",
                             MAX_STEPS);
        if (!take_calls(run, calls, error))
            return FALSE;
    }
    return TRUE;
}

static json_object *tools_of(const SmewLoop *loop)
{
    json_object *tools = smew_json_parse(smew_ask_tools, -1, 32, NULL);
    SMEW_JSON_EACH (tool, loop->extra ? loop->extra->tools : NULL)
        smew_json_push(tools, json_object_get(tool));
    return tools;
}

/* What changes least comes first, as providers cache by prefix. */
char *smew_loop_instructions(const SmewDesk *desk, gboolean has_tools, const char *tables)
{
    GString *out = g_string_new(smew_ask_rules);
    if (has_tools)
        g_string_append_printf(out, "\n%s", smew_ask_working_rules);
    if (desk->is_blind)
        g_string_append_printf(out, "\n%s", smew_ask_blind_rules);
    g_autofree char *today = smew_zone_today(desk->call->access.settings->timezone);
    g_string_append_printf(out, "\n%s\nToday is %s.\n", tables, today);
    return g_string_free(out, FALSE);
}

/* A figure may also come from a question, the schema, or a condition in the model's SQL. Its own
 * earlier words vouch for nothing. */
static void check_figures(json_object *turn, const char *tables, json_object *messages)
{
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(tables);
    SMEW_JSON_EACH (part, smew_json_get(turn, "parts"))
        if (smew_json_is(part, "type", "text"))
            g_string_append_printf(words, "%s\n", smew_json_text(part, "text"));
    SMEW_JSON_EACH (message, messages) {
        if (!smew_json_is(message, "role", "assistant"))
            g_string_append_printf(shown, "\n%s", smew_json_text(message, "text"));
        SMEW_JSON_EACH (call, smew_json_get(message, "calls"))
            g_string_append_printf(shown, "\n%s", smew_json_text(call, "arguments"));
    }
    smew_figures_check(words->str, shown->str, smew_notes_of(turn));
}

json_object *smew_loop_new_turn(const char *question)
{
    json_object *turn = json_object_new_object();
    smew_json_set_text(turn, "question", question);
    smew_json_set(turn, "parts", json_object_new_array());
    smew_json_set(turn, "notes", json_object_new_array());
    smew_json_set_int(turn, "steps", 0);
    smew_json_set(turn, "usage", smew_model_usage(NULL));
    return turn;
}

gboolean smew_loop_run(const SmewLoop *loop, json_object *turn, GError **error)
{
    const SmewAccess *access = &loop->desk->call->access;
    g_autoptr(SmewModel) model = smew_model_open(access->settings, access->task, error);
    if (model == NULL)
        return FALSE;
    /* Notes on the sources as a whole are given once, when the question begins. */
    g_autoptr(json_object) notes = smew_messages_steps(loop->messages) == 0
                                       ? json_object_get(smew_notes_of(turn))
                                       : json_object_new_array();
    g_autofree char *described = smew_desk_describe(loop->desk, notes, error);
    if (described == NULL)
        return FALSE;
    g_autofree char *tables =
        g_strconcat(described, loop->extra ? loop->extra->instructions : NULL, NULL);
    g_autofree char *instructions = smew_loop_instructions(loop->desk, TRUE, tables);
    smew_json_set_text(turn, "model_sees", loop->desk->is_blind ? "schema" : "rows");

    g_autoptr(json_object) tools = tools_of(loop);
    g_autoptr(GString) words = g_string_new(NULL);
    Run run = {.loop = loop, .parts = smew_json_get(turn, "parts"), .words = words};
    SmewPrompt prompt = {.instructions = instructions, .messages = loop->messages, .tools = tools};
    gboolean done = take_steps(&run, model, &prompt, error);
    if (done)
        check_figures(turn, strstr(instructions, tables), loop->messages);
    smew_json_set_int(turn, "steps", smew_messages_steps(loop->messages));
    smew_json_set(turn, "usage", smew_model_usage(model));
    return done;
}
