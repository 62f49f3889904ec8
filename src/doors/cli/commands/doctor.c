#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "host/app/direct.h"
#include "host/ask/ask.h"
#include "os/process.h"

#include <sqlite3.h>

static void print_heading(const char *text)
{
    smew_print_format(stdout, SMEW_STYLE_BOLD, "\n%s\n", text);
}

static void print_row(const char *name, const char *value)
{
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "  %-16s %s\n", name, *value ? value : "(none)");
}

static gboolean print_engine(SmewCall *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) about = smew_direct_about(call, &error);
    smew_print_text(stdout, SMEW_STYLE_BOLD, "Versions\n");
    print_row("smew", SMEW_VERSION);
    print_row("SQLite", sqlite3_libversion());
    print_row("DuckDB", error ? error->message : smew_json_text(about, "duckdb"));
    if (error != NULL)
        return FALSE;

    gint64 abi = smew_json_int(about, "landlock", 0);
    g_autofree char *landlock = g_strdup_printf("on, ABI %ld", abi);
    print_heading("Sandbox");
    print_row("statement gate", "on");
    print_row("engine lockdown", "on");
    print_row("Landlock", abi > 0 ? landlock
                                  : "MISSING from this kernel: only the gate and the lockdown keep "
                                    "SQL from other files");
    print_row("seccomp", smew_json_bool(about, "seccomp")
                             ? "on"
                             : "MISSING from this kernel: only the gate and the lockdown keep SQL "
                               "from the network");
    return TRUE;
}

static void print_settings(const SmewSettings *settings)
{
    print_heading("Settings");
    for (const SmewSetting *setting = smew_settings_table; setting->key != NULL; setting++) {
        g_autofree char *value = smew_settings_print(settings, setting);
        print_row(setting->key, value);
    }
    print_heading("Files");
    print_row("settings", settings->config_file);
    print_row("state", settings->state_file);
    print_row("workspace", settings->workspace_dir);
    print_row("cache", settings->cache_dir);
}

/* By its full path, since a host has a PATH of its own. */
static void print_mcp_settings(void)
{
    g_autofree char *program = smew_process_own_program();
    const char *command = program ? program : "smew";
    g_autoptr(GString) line = g_string_new("{\"mcpServers\": {\"smew\": {\"command\": ");
    smew_json_append_string(line, command, strlen(command));
    g_string_append(line, ", \"args\": [\"mcp\", \"/path/to/your/data\"]}}}");
    print_heading("For an MCP host's settings, with your folder as the last argument");
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "  %s\n", line->str);
}

static gboolean print_connections(SmewCall *call)
{
    g_autoptr(json_object) tried = smew_direct_connections(call);
    gboolean all_work = TRUE;
    SMEW_JSON_EACH (one, tried) {
        if (one_index == 0)
            print_heading("Connections");
        smew_print_format(stdout, SMEW_STYLE_PLAIN, "  %s\n", smew_json_text(one, "line"));
        all_work &= smew_json_bool(one, "works");
    }
    return all_work;
}

static gboolean print_model(const SmewAccess *access)
{
    g_autoptr(GError) error = NULL;
    print_heading("Model");
    g_autofree char *line = smew_ask_reach(access->settings, access->task, &error);
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "  %s\n", line ? line : error->message);
    return line != NULL || access->settings->model_provider == NULL;
}

static gboolean run_doctor(SmewRun *run, G_GNUC_UNUSED GError **error)
{
    gboolean engine_works = print_engine(run->call);
    print_settings(run->call->access.settings);
    print_mcp_settings();
    gboolean servers_work = print_connections(run->call);
    return print_model(&run->call->access) && engine_works && servers_work;
}

const SmewCommand smew_command_doctor = {
    .name = "doctor",
    .summary =
        "Show versions, settings, sandbox layers and whether the model and each connection answer.",
    .details =
        "It also prints the settings for an MCP host, ready to paste. "
        "The exit status is 1 when the engine does not start, or when a connection or a model "
        "provider cannot be reached. The provider is sent none of your data.",
    .sources = SMEW_SOURCES_REMEMBERED,
    .run = run_doctor,
};
