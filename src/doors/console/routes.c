/* The console's files, which hold no data and need no token, and its operations, which do. */
#include "base/text.h"
#include "doors/http/route.h"
#include "host/board/board.h"
#include "host/pages/pages.h"

SMEW_EMBEDDED(smew_console_html);
SMEW_EMBEDDED(smew_console_js);
SMEW_EMBEDDED(smew_console_css);
SMEW_EMBEDDED(smew_console_icon);
SMEW_EMBEDDED(smew_console_board_html);
SMEW_EMBEDDED(smew_console_board_js);

/* A chart's spec with its rows may have 4 MiB, and more once it is quoted. */
#define MAX_BODY ((size_t)12 * 1024 * 1024)

static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

/* The frame's own document holds the rest of its policy. */
static const char frame_policy[] = "sandbox allow-scripts; frame-ancestors 'self'";

/* The page puts these together with the rows that it shows, so that nothing is run twice. */
static json_object *board_page(const SmewVisit *visit G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_autofree char *nonce = g_uuid_string_random();
    g_autofree char *frame = smew_chart_frame(nonce);
    json_object *pieces = json_object_new_object();
    smew_json_set_text(pieces, "page", smew_console_board_html);
    smew_json_set_text(pieces, "script", smew_console_board_js);
    smew_json_set_text(pieces, "style", smew_console_css);
    smew_json_set_text(pieces, "nonce", nonce);
    smew_json_set_text(pieces, "frame", frame);
    return pieces;
}

/* As SIGHUP does. The page asks while it has no model, once the settings' file has changed. */
static json_object *reload(const SmewVisit *visit, GError **error)
{
    return smew_app_reload(smew_http_app(visit->listener), error) ? json_object_new_object() : NULL;
}

static const struct {
    const char *name;
    SmewOperation *run;
} operations[] = {
    {"open", smew_board_open},
    {"keep-draft", smew_board_keep_draft},
    {"adopt", smew_board_adopt},
    {"keep-filter", smew_board_keep_filter},
    {"tally", smew_board_tally},
    {"catalog", smew_board_catalog},
    {"correct", smew_board_correct},
    {"run", smew_board_run},
    {"rows", smew_board_rows},
    {"download", smew_board_download},
    {"lineage", smew_board_lineage},
    {"standalone", smew_board_standalone},
    {"history", smew_board_history},
    {"clear-history", smew_board_clear_history},
    {"ask", smew_board_ask},
    {"starters", smew_board_starters},
    {"conversations", smew_board_conversations},
    {"conversation", smew_board_conversation},
    {"rename-conversation", smew_board_rename_conversation},
    {"keep-chip", smew_board_keep_chip},
    {"remove-conversation", smew_board_remove_conversation},
    {"pins", smew_board_pins},
    {"keep-pin", smew_board_keep_pin},
    {"remove-pin", smew_board_remove_pin},
    {"run-pin", smew_board_run_pin},
    {"artifacts", smew_board_artifacts},
    {"artifact", smew_board_artifact},
    {"export-artifact", smew_board_export_artifact},
    {"remove-artifact", smew_board_remove_artifact},
    {"board-page", board_page},
    {"reload", reload},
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

static void send_event(json_object *event, gpointer exchange)
{
    smew_http_send_event(exchange, NULL, event);
}

static gboolean send_bytes(const void *bytes, size_t length, gpointer exchange, GError **error)
{
    return smew_http_send_piece(exchange, "application/octet-stream", bytes, length) ||
           smew_fail(error, SMEW_ERROR_CANCELLED, "The page has gone.");
}

/* An answer that has begun ends with its reply or its failure: events with one more event, and a
 * download with a NUL and then JSON, so that the page can tell a whole file from a part. */
static void answer(SmewExchange *exchange)
{
    const char *name = smew_http_rest(exchange);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) body = smew_http_json(exchange, &error);
    const SmewVisit visit = {smew_http_call(exchange),
                             body,
                             smew_json_text(body, "id"),
                             send_event,
                             send_bytes,
                             exchange};
    visit.call->for_person = TRUE;
    g_autoptr(json_object) reply = body ? operate(&visit, name, &error) : NULL;
    g_autoptr(json_object) last = reply ? json_object_get(reply) : smew_error_to_json(error);

    if (reply == NULL && !smew_http_has_answered(exchange)) {
        smew_http_send_error(exchange, error);
    } else if (g_str_equal(name, "download")) {
        const char *text = smew_json_print(last);
        if (send_bytes("", 1, exchange, NULL))
            send_bytes(text, strlen(text), exchange, NULL);
    } else if (smew_http_has_answered(exchange)) {
        smew_http_send_event(exchange, reply ? "reply" : "failure", last);
    } else {
        smew_http_send_json(exchange, 200, reply);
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
