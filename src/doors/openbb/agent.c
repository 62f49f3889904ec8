/* The ask loop as an agent for OpenBB's protocol.
 *
 *   POST question -> model -> `query` runs here; execute_client_sql ends the response as one event
 *   POST results  -> tables client_sql_…, and the same steps go on -> … -> words */
#include "base/text.h"
#include "doors/openbb/events.h"
#include "doors/openbb/history.h"
#include "doors/openbb/kept.h"
#include "doors/openbb/widgets.h"
#include "host/ask/loop.h"

SMEW_EMBEDDED(smew_openbb_agents);

/* Every request repeats the conversation's results. */
enum { MAX_REQUEST_BYTES = 16 * 1024 * 1024 };

typedef struct {
    SmewExchange *exchange;
    json_object *widgets;
    json_object *queries; /* for the page, from all the calls of the last step */
    gboolean has_spoken, has_paused;
} Agent;

static void on_event(json_object *event, gpointer data)
{
    Agent *agent = data;
    gboolean is_text = smew_json_is(event, "type", "text");
    if (is_text && agent->has_spoken && agent->has_paused)
        smew_events_words(agent->exchange, "\n\n");
    agent->has_spoken |= is_text;
    agent->has_paused = !is_text;
    if (is_text)
        smew_events_words(agent->exchange, smew_json_text(event, "text"));
    else if (smew_json_is(event, "type", "query"))
        smew_events_status(agent->exchange, "INFO", "Querying the local tables",
                           smew_json_text(event, "sql"));
    else if (smew_json_is(event, "type", "answer"))
        smew_events_answer(agent->exchange, event);
    else
        smew_events_status(agent->exchange, "INFO", smew_json_text(event, "message"), NULL);
}

static char *leave_to_page(G_GNUC_UNUSED const char *name, json_object *arguments, gpointer data,
                           GError **error)
{
    const Agent *agent = data;
    smew_widgets_take(agent->widgets, arguments, agent->queries, error);
    return NULL;
}

static SmewDesk *open_desk(const Agent *agent, json_object *kept, GError **error)
{
    SmewCall *call = smew_http_call(agent->exchange);
    if (!smew_ask_is_ready(call->access.settings, error))
        return NULL;
    g_autoptr(SmewDesk) desk = smew_desk_open(call, NULL, error);
    if (desk == NULL)
        return NULL;
    json_object_object_foreach (kept, name, answer)
        smew_kept_add(desk, name, answer);
    gboolean has_widgets = json_object_object_length(agent->widgets) > 0;
    return has_widgets || smew_desk_check(desk, error) ? g_steal_pointer(&desk) : NULL;
}

static gboolean take_steps(Agent *agent, const SmewHistory *history, GError **error)
{
    g_autoptr(SmewDesk) desk = open_desk(agent, history->kept, error);
    if (desk == NULL)
        return FALSE;
    g_autoptr(json_object) tools = smew_widgets_tools();
    g_autofree char *section =
        smew_widgets_section(agent->widgets, desk->call->access.settings->reply_bytes);
    const SmewOwnTools extra = {.tools = tools, .instructions = section, .take = leave_to_page};
    const SmewLoop loop = {.desk = desk,
                           .messages = history->messages,
                           .extra = json_object_object_length(agent->widgets) ? &extra : NULL,
                           .listener = on_event,
                           .data = agent};
    g_autoptr(json_object) turn = smew_loop_new_turn(NULL);
    gboolean done = smew_loop_run(&loop, turn, error);
    /* Notes about the sources as a whole are the same in each response of a turn. */
    if (smew_json_length(history->fresh) == 0)
        smew_events_notes(agent->exchange, smew_json_get(turn, "notes"));
    return done;
}

static void refuse(SmewExchange *exchange, const GError *error)
{
    g_autoptr(json_object) body = json_object_new_object();
    smew_json_set_text(body, "error", error->message);
    smew_json_set(body, "details", smew_error_to_json(error));
    smew_http_send_json(exchange, 400, body);
}

static void post_query(SmewExchange *exchange)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) request = smew_http_json(exchange, &error);
    g_auto(SmewHistory) history = {0};
    if (!request || !smew_history_read(&history, smew_json_get(request, "messages"), &error)) {
        refuse(exchange, error);
        return;
    }
    SMEW_JSON_EACH (answer, history.fresh)
        smew_events_answer(exchange, answer);

    g_autoptr(json_object) widgets = smew_widgets_queryable(request);
    g_autoptr(json_object) queries = json_object_new_array();
    Agent agent = {.exchange = exchange, .widgets = widgets, .queries = queries};
    size_t first = smew_json_length(history.messages);
    if (!take_steps(&agent, &history, &error)) {
        smew_events_status(exchange, "ERROR", error->message, NULL);
    } else if (smew_json_length(queries) > 0) {
        g_autoptr(json_object) state = smew_history_state(history.messages, first);
        smew_events_call(exchange, queries, state);
    } else if (!smew_http_has_answered(exchange)) {
        smew_events_status(exchange, "WARNING", "The model had nothing to add.", NULL);
    }
}

static void get_agents(SmewExchange *exchange)
{
    smew_http_send(exchange, 200, "application/json", smew_openbb_agents, smew_openbb_agents_size);
}

const SmewRoute smew_openbb_routes[] = {
    {"GET", "/agents.json", get_agents, .is_public = TRUE, .cross_origin = TRUE},
    {"POST", "/v1/query", post_query, .cross_origin = TRUE, .max_body = MAX_REQUEST_BYTES},
    {0},
};
