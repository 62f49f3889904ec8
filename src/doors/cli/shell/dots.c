#include "doors/cli/shell/dots.h"

#include "doors/cli/parse.h"
#include "doors/cli/print.h"

typedef struct Dot Dot;
struct Dot {
    const char *name, *takes, *help;
    gboolean (*run)(SmewShellState *shell, const Dot *dot, const char *rest, GError **error);
    const char *command, *flag; /* of the program, for those that stand for one */
};

static gboolean run_command(SmewShellState *shell, const Dot *dot, const char *operand,
                            const char *flag_value, GError **error)
{
    g_autoptr(json_object) flags = json_object_new_object();
    if (dot->flag != NULL && *flag_value != '\0')
        smew_json_push_text(smew_json_set(flags, dot->flag, json_object_new_array()), flag_value);
    SmewRun other = {smew_command_find(dot->command, error),
                     {operand},
                     flags,
                     shell->run->app,
                     shell->run->call};
    return other.command != NULL && other.command->run(&other, error);
}

static gboolean look(SmewShellState *shell, const Dot *dot, const char *rest, GError **error)
{
    return run_command(shell, dot, rest, rest, error);
}

static gboolean save(SmewShellState *shell, const Dot *dot, const char *file, GError **error)
{
    if (shell->how.last->len == 0)
        return smew_fail_usage(error, ".%s takes the last result, so run a query first.",
                               dot->name);
    return run_command(shell, dot, shell->how.last->str, file, error);
}

static gboolean set_format(SmewShellState *shell, G_GNUC_UNUSED const Dot *dot, const char *name,
                           GError **error)
{
    if (!g_strv_contains(smew_answer_formats, name))
        return smew_fail_usage(error, ".format takes table, csv, json, jsonl or markdown.");
    shell->how.format = g_intern_string(name);
    return TRUE;
}

static gboolean set_timer(SmewShellState *shell, G_GNUC_UNUSED const Dot *dot, const char *value,
                          GError **error)
{
    shell->is_timed = g_str_equal(value, "on");
    return shell->is_timed || g_str_equal(value, "off") ||
           smew_fail_usage(error, ".timer takes on or off.");
}

static gboolean read_file(SmewShellState *shell, G_GNUC_UNUSED const Dot *dot, const char *file,
                          G_GNUC_UNUSED GError **error)
{
    shell->to_read = g_strdup(file);
    return TRUE;
}

static gboolean quit(SmewShellState *shell, G_GNUC_UNUSED const Dot *dot,
                     G_GNUC_UNUSED const char *rest, G_GNUC_UNUSED GError **error)
{
    return shell->has_ended = TRUE;
}

static gboolean help(SmewShellState *shell, const Dot *unused, const char *rest, GError **error);

static const Dot dots[] = {
    {"tables", "", "List the tables, the steps and their joins.", look, "sources", NULL},
    {"schema", "[TABLE]", "Show columns and types.", look, "schema", "table"},
    {"profile", "[TABLE]", "Show each column's nulls, range and top values.", look, "profile",
     "table"},
    {"search", "TEXT", "Find a word or value in any table.", look, "search", NULL},
    {"peek", "TABLE", "Show its file's cells as they were saved.", look, "peek", NULL},
    {"export", "FILE", "Write the last result: .csv, .parquet, .jsonl or .xlsx.", save, "export",
     "output"},
    {"chart", "FILE", "Draw the last result: .svg, .png, .html or .json.", save, "chart", "output"},
    {"read", "FILE", "Run the statements in a file.", .run = read_file},
    {"format", "NAME", "Print rows as table, csv, json, jsonl or markdown.", .run = set_format},
    {"timer", "on|off", "Say how long each statement took.", .run = set_timer},
    {"help", "", "Show this.", .run = help},
    {"quit", "", "Leave, as Ctrl-D does.", .run = quit},
    {"exit", "", NULL, .run = quit},
};

static gboolean help(G_GNUC_UNUSED SmewShellState *shell, G_GNUC_UNUSED const Dot *unused,
                     G_GNUC_UNUSED const char *rest, G_GNUC_UNUSED GError **error)
{
    smew_print_text(
        stdout, SMEW_STYLE_PLAIN,
        "End a query with a semicolon. Tab completes a name, and Ctrl-C stops a query.\n"
        "The last result is the table _. CREATE TABLE name AS query keeps a step.\n");
    for (const Dot *dot = dots; dot->help != NULL; dot++)
        smew_print_format(stdout, SMEW_STYLE_PLAIN, "  .%s %-*s%s\n", dot->name,
                          16 - (int)strlen(dot->name), dot->takes, dot->help);
    return TRUE;
}

gboolean smew_dots_run(SmewShellState *shell, const char *line, GError **error)
{
    g_autofree char *name = g_strndup(line + 1, strcspn(line + 1, " \t\r\n;"));
    g_autofree char *rest = g_strdup(line + 1 + strlen(name));
    g_strstrip(g_strdelimit(rest, ";\"", ' '));
    for (const Dot *dot = dots; dot < dots + G_N_ELEMENTS(dots); dot++) {
        if (!g_str_equal(dot->name, name))
            continue;
        if (*rest == '\0' && g_ascii_isupper(*dot->takes))
            return smew_fail_usage(error, ".%s takes a %s.", name, dot->takes);
        return dot->run(shell, dot, rest, error);
    }
    return smew_fail_usage(error, "There is no .%s. See .help.", name);
}
