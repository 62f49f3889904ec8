#include "base/error.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "doors/cli/signals.h"
#include "doors/http/server.h"

#include <sys/random.h>

#define DEFAULT_PORT "7639"

extern const SmewRoute smew_mcp_routes[], smew_openbb_routes[], smew_dashboard_routes[],
    smew_console_routes[];

static const SmewRoute *const parts[] = {smew_mcp_routes, smew_openbb_routes, smew_dashboard_routes,
                                         smew_console_routes, NULL};

static char *token_new(void)
{
    guint8 bytes[24];
    if (getentropy(bytes, sizeof bytes) != 0)
        g_error("the system gave no random bytes");
    return g_strdelimit(g_strdelimit(g_base64_encode(bytes, sizeof bytes), "+", '-'), "/", '_');
}

static gboolean fits_in_header(const char *token)
{
    while (g_ascii_isgraph(*token))
        token++;
    return *token == '\0';
}

static gboolean run_serve(SmewRun *run, GError **error)
{
    const char *given_port = smew_run_flag(run, "port"), *given_token = g_getenv("SMEW_TOKEN");
    guint64 wanted = 0;
    if (!g_ascii_string_to_unsigned(given_port ? given_port : DEFAULT_PORT, 10, 0, G_MAXUINT16,
                                    &wanted, NULL))
        return smew_fail_usage(error, "--port is a number from 0 to 65535.");
    gboolean is_given = given_token != NULL && *given_token != '\0';
    g_autofree char *token = is_given ? g_strdup(given_token) : token_new();
    if (!fits_in_header(token))
        return smew_fail(error, SMEW_ERROR_INPUT, "SMEW_TOKEN must be ASCII with no spaces.");

    smew_signals_queue();
    int port = smew_server_start(run->app, parts, (int)wanted, token, error);
    if (port < 0)
        return FALSE;
    /* The operator's own token lasts, so it stays out of logs. */
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "http://127.0.0.1:%d/%s%s\n", port,
                      is_given ? "" : "#token=", is_given ? "" : token);
    smew_print_format(stderr, SMEW_STYLE_DIM,
                      "smew: That link opens the console%s. MCP is at /mcp. Ctrl-C stops.\n",
                      is_given ? ", with #token= and SMEW_TOKEN after it" : "");
    smew_signals_wait(run->app, -1);
    smew_server_stop();
    return TRUE;
}

static const SmewFlag flags[] = {
    {.name = "port",
     .value = "N",
     .help = "The port on 127.0.0.1; " DEFAULT_PORT " by default, and 0 for any free one."},
    {0},
};

const SmewCommand smew_command_serve = {
    .name = "serve",
    .summary = "Serve the console, MCP over HTTP and the OpenBB agent, on loopback.",
    .details = "Clients send SMEW_TOKEN as a bearer token. Without that variable, smew makes a "
               "token and prints a link that holds it. SIGHUP reloads settings and plugins.",
    .example = "smew serve ~/exports",
    .flags = flags,
    .sources = SMEW_SOURCES_REMEMBERED,
    .long_lived = TRUE,
    .run = run_serve,
};
