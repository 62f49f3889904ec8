#include "base/error.h"
#include "base/text.h"
#include "doors/cli/answer.h"
#include "doors/cli/parse.h"
#include "doors/cli/print.h"
#include "doors/cli/shell/editor.h"
#include "doors/cli/shell/statement.h"
#include "doors/cli/signals.h"

#include <unistd.h>

static const char help[] =
    "End a query with a semicolon. Tab completes a name, and Ctrl-C stops a query.\n"
    "  .tables           List the tables and their joins.\n"
    "  .schema [TABLE]   Show columns and types.\n"
    "  .profile [TABLE]  Show each column's nulls, range and top values.\n"
    "  .format NAME      Print rows as table, csv, json, jsonl or markdown.\n"
    "  .help             Show this.\n"
    "  .quit             Leave, as Ctrl-D does.\n";

typedef struct {
    SmewRun *run;
    SmewEditor *editor; /* NULL when standard input is a script */
    GString *pending;   /* the statement so far */
    const char *format;
    gboolean has_ended, has_failed;
} Shell;

/* Runs another command of the program, as if given `--table TABLE`. */
static gboolean run_other(SmewRun *run, const char *name, const char *table, GError **error)
{
    g_autoptr(json_object) flags = json_object_new_object();
    if (*table != '\0')
        smew_json_push_text(smew_json_set(flags, "table", json_object_new_array()), table);
    SmewRun other = {smew_command_find(name, error), .flags = flags, run->app, run->call};
    return other.command != NULL && other.command->run(&other, error);
}

static gboolean set_format(Shell *shell, const char *name, GError **error)
{
    if (!g_strv_contains(smew_answer_formats, name))
        return smew_fail_usage(error, ".format takes table, csv, json, jsonl or markdown.");
    shell->format = g_intern_string(name);
    return TRUE;
}

static gboolean run_dot_command(Shell *shell, const char *line, GError **error)
{
    g_autofree char *name = g_strndup(line + 1, strcspn(line + 1, " \t\r\n;"));
    g_autofree char *rest = g_strdup(line + 1 + strlen(name));
    g_strstrip(g_strdelimit(rest, ";\"", ' '));
    if (g_str_equal(name, "tables"))
        return run_other(shell->run, "sources", "", error);
    if (g_str_equal(name, "schema") || g_str_equal(name, "profile"))
        return run_other(shell->run, name, rest, error);
    if (g_str_equal(name, "format"))
        return set_format(shell, rest, error);
    if (g_str_equal(name, "help"))
        smew_print_text(stdout, SMEW_STYLE_PLAIN, help);
    else if (g_str_equal(name, "quit") || g_str_equal(name, "exit"))
        shell->has_ended = TRUE;
    else
        return smew_fail_usage(error, "There is no .%s. See .help.", name);
    return TRUE;
}

typedef struct {
    Shell *shell;
    const char *text;
} Entry;

static gboolean run_entry(SmewRun *run, gconstpointer data, GError **error)
{
    const Entry *entry = data;
    if (!g_utf8_validate(entry->text, -1, NULL))
        return smew_fail(error, SMEW_ERROR_INPUT, "The SQL is not UTF-8 text.");
    return *entry->text == '.' ? run_dot_command(entry->shell, entry->text, error)
                               : smew_answer_query(run, entry->text, entry->shell->format, error);
}

/* A failure drops the rest of the line, and ends a script. */
static void execute(Shell *shell, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!smew_run_watched(shell->run, run_entry, &(Entry){shell, text}, &error)) {
        if (error != NULL && smew_print_failure() == 0)
            smew_print_error(error);
        g_string_truncate(shell->pending, 0);
        shell->has_failed = shell->editor == NULL && smew_print_failure() == 0;
    }
    if (shell->editor != NULL)
        smew_signals_forget(SIGINT);
    shell->has_ended |= shell->has_failed || smew_signals_pending() || smew_print_failure();
}

static void take_line(Shell *shell, const char *line)
{
    GString *pending = shell->pending;
    const char *start = line + strspn(line, " \t");
    gboolean is_dot_command = pending->len == 0 && *start == '.';
    g_string_append(pending, is_dot_command ? "" : line);
    if (pending->len > strlen(line) && strchr(line, ';') == NULL)
        return;
    SmewStatementScan scan = smew_statement_scan(pending->str);
    if (shell->editor != NULL && (is_dot_command || scan.end != NULL))
        smew_editor_remember(shell->editor, is_dot_command ? line : pending->str);
    if (is_dot_command)
        execute(shell, start);

    for (; scan.end != NULL && !shell->has_ended; scan = smew_statement_scan(pending->str)) {
        g_autofree char *sql = g_strchug(g_strndup(pending->str, scan.end - pending->str));
        g_string_erase(pending, 0, scan.end - pending->str);
        if (!scan.is_blank)
            execute(shell, sql);
    }
    if (scan.is_blank && scan.open == NULL)
        g_string_truncate(pending, 0);
}

static void converse(Shell *shell)
{
    g_autoptr(SmewEditor) editor = shell->editor = smew_editor_new(shell->run->app);
    smew_print_text(stderr, SMEW_STYLE_DIM,
                    "smew " SMEW_VERSION
                    ". End a query with a semicolon; .tables and .help say more.\n");
    while (!shell->has_ended) {
        const char *line = smew_editor_read(editor, shell->pending->str);
        gboolean was_interrupted = smew_signals_forget(SIGINT);
        if (line != NULL)
            take_line(shell, line);
        else if (was_interrupted)
            g_string_truncate(shell->pending, 0);
        else
            break;
    }
}

static void run_script(Shell *shell)
{
    g_autofree char *line = NULL;
    size_t size = 0;
    while (!shell->has_ended && getline(&line, &size, stdin) >= 0)
        take_line(shell, line + (shell->pending->len == 0 ? smew_text_mark(line) : 0));
    if (shell->has_ended || smew_signals_pending())
        return;
    g_autofree char *last = g_strdup(shell->pending->str);
    if (!smew_statement_scan(last).is_blank)
        execute(shell, last);
}

static gboolean run_shell(SmewRun *run, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    Shell shell = {.run = run, .pending = pending, .format = smew_run_flag(run, "format")};
    smew_signals_cancel(NULL);
    if (isatty(STDIN_FILENO))
        converse(&shell);
    else
        run_script(&shell);
    return !shell.has_failed;
}

const SmewCommand smew_command_shell = {
    .name = "shell",
    .summary = "Run queries one after another, with history and completion.",
    .details = "A semicolon ends a query, Tab completes table and column names, Ctrl-C stops a "
               "query and Ctrl-D leaves; .help lists more. When standard input is not a terminal, "
               "it is run as a script, up to the first failure.",
    .example = "smew shell ~/exports",
    .flags = (const SmewFlag[]){SMEW_FORMAT_FLAG, {0}},
    .long_lived = TRUE,
    .run = run_shell,
};
