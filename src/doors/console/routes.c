/* The console's files, which hold no data and need no token, and its operations, which do. */
#include "base/text.h"
#include "doors/console/console.h"
#include "host/chart/pages.h"

SMEW_EMBEDDED(smew_console_html);
SMEW_EMBEDDED(smew_console_js);
SMEW_EMBEDDED(smew_console_css);
SMEW_EMBEDDED(smew_console_icon);

/* A chart's spec with its rows may have 4 MiB, and more once it is quoted. */
#define MAX_BODY ((size_t)12 * 1024 * 1024)

static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

/* The frame's own document holds the rest of its policy. */
static const char frame_policy[] = "sandbox allow-scripts; frame-ancestors 'self'";

static const struct {
    const char *name;
    SmewOperation *run;
} operations[] = {
    {"open", smew_console_open},
    {"keep-filter", smew_console_keep_filter},
    {"run", smew_console_run},
    {"ask", smew_console_ask},
    {"starters", smew_console_starters},
    {"conversations", smew_console_conversations},
    {"conversation", smew_console_conversation},
    {"keep-chip", smew_console_keep_chip},
    {"remove-conversation", smew_console_remove_conversation},
    {"pins", smew_console_pins},
    {"keep-pin", smew_console_keep_pin},
    {"remove-pin", smew_console_remove_pin},
    {"run-pin", smew_console_run_pin},
    {"board-page", smew_console_board_page},
    {"artifacts", smew_console_artifacts},
    {"artifact", smew_console_artifact},
    {"export-artifact", smew_console_export_artifact},
};

static void send_text(SmewExchange *exchange, const char *type, const char *text)
{
    g_autofree char *content_type = g_strconcat(type, "; charset=utf-8", NULL);
    smew_http_send(exchange, 200, content_type, text, strlen(text));
}

static void send_page(SmewExchange *exchange)
{
    smew_http_add_header(exchange, "Content-Security-Policy", page_policy);
    smew_http_add_header(exchange, "Cross-Origin-Opener-Policy", "same-origin");
    send_text(exchange, "text/html", smew_console_html);
}

static void send_script(SmewExchange *exchange)
{
    send_text(exchange, "text/javascript", smew_console_js);
}

static void send_style(SmewExchange *exchange)
{
    send_text(exchange, "text/css", smew_console_css);
}

static void send_icon(SmewExchange *exchange)
{
    send_text(exchange, "image/svg+xml", smew_console_icon);
}

static void send_frame(SmewExchange *exchange)
{
    g_autofree char *frame = smew_chart_frame(NULL);
    smew_http_add_header(exchange, "Content-Security-Policy", frame_policy);
    send_text(exchange, "text/html", frame);
}

/* A name that is no operation's is a tool's. */
static json_object *operate(const SmewVisit *visit, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        if (g_str_equal(operations[i].name, name))
            return operations[i].run(visit, error);
    g_autoptr(json_object) reply = smew_call_tool(visit->call, name, visit->body);
    if (smew_json_get(reply, "error") == NULL)
        return g_steal_pointer(&reply);
    smew_error_from_json(smew_json_get(reply, "error"), error);
    return NULL;
}

static void answer(SmewExchange *exchange)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) body = smew_http_json(exchange, &error);
    SmewVisit visit = {exchange, smew_http_call(exchange), body, smew_json_text(body, "id")};
    visit.call->for_person = TRUE;
    g_autoptr(json_object) reply = body ? operate(&visit, smew_http_rest(exchange), &error) : NULL;

    if (smew_http_has_answered(exchange)) {
        g_autoptr(json_object) last = reply ? json_object_get(reply) : smew_error_to_json(error);
        smew_http_send_event(exchange, reply ? "reply" : "failure", last);
    } else if (reply != NULL) {
        smew_http_send_json(exchange, 200, reply);
    } else {
        smew_http_send_error(exchange, error);
    }
}

const SmewRoute smew_console_routes[] = {
    {.method = "GET", .path = "/", .handle = send_page, .is_public = TRUE},
    {.method = "GET", .path = "/console/console.js", .handle = send_script, .is_public = TRUE},
    {.method = "GET", .path = "/console/console.css", .handle = send_style, .is_public = TRUE},
    {.method = "GET", .path = "/console/icon.svg", .handle = send_icon, .is_public = TRUE},
    {.method = "GET", .path = "/console/frame", .handle = send_frame, .is_public = TRUE},
    {.method = "POST", .path = "/console/api/*", .handle = answer, .max_body = MAX_BODY},
    {0},
};
