/* The ask loop as an agent for OpenBB's protocol. */
#include "base/text.h"
#include "doors/openbb/events.h"
#include "host/ask/ask.h"

SMEW_EMBEDDED(smew_openbb_agents);

/* Every request repeats the conversation's results. */
enum { MAX_REQUEST_BYTES = 16 * 1024 * 1024 };

typedef struct {
    SmewExchange *exchange;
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
    Agent agent = {.exchange = exchange};
    g_autoptr(json_object) turn =
        request ? smew_ask_page(smew_http_call(exchange), request, on_event, &agent, &error) : NULL;
    if (turn == NULL) {
        refuse(exchange, error);
        return;
    }
    if (smew_json_get(turn, "chart") != NULL)
        smew_events_chart(exchange, smew_json_get(turn, "chart"));
    smew_events_notes(exchange, smew_json_get(turn, "notes"));
    json_object *failure = smew_json_get(turn, "error"), *call = smew_json_get(turn, "call");
    if (failure != NULL)
        smew_events_status(exchange, "ERROR", smew_json_text(failure, "message"), NULL);
    else if (call != NULL) /* the page answers it with a request, so it must come last */
        smew_http_send_event(exchange, "copilotFunctionCall", call);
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
