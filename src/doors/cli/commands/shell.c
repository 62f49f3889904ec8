#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "doors/cli/print.h"
#include "doors/cli/shell/dots.h"
#include "doors/cli/shell/editor.h"
#include "doors/cli/signals.h"
#include "os/files.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_READ_DEPTH = 8 };

typedef struct {
    SmewShellState state;
    SmewEditor *editor; /* NULL while it runs a script */
    GString *pending;   /* the statement so far */
    int read_depth;
    gboolean has_failed;
} Shell;

static void run_script(Shell *shell, FILE *stream);

typedef struct {
    Shell *shell;
    const char *text;
} Entry;

static gboolean run_entry(SmewRun *run, gconstpointer data, GError **error)
{
    const Entry *entry = data;
    if (!g_utf8_validate(entry->text, -1, NULL))
        return smew_fail(error, SMEW_ERROR_INPUT, "The SQL is not UTF-8 text.");
    SmewShellState *state = &entry->shell->state;
    if (*entry->text == '.')
        return smew_dots_run(state, entry->text, error);
    gint64 began = g_get_monotonic_time();
    gboolean answered = smew_answer_script(run, entry->text, &state->how, error);
    if (state->is_timed)
        smew_print_format(stderr, SMEW_STYLE_DIM, "%.3f s\n",
                          (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC);
    return answered;
}

/* The file runs as a script of its own, whose failure has been shown already. */
static gboolean read_file(Shell *shell, GError **error)
{
    g_autofree char *given = g_steal_pointer(&shell->state.to_read),
                    *path = smew_files_expand(given);
    if (shell->read_depth == MAX_READ_DEPTH)
        return smew_fail(error, SMEW_ERROR_INPUT, ".read is nested more than %d deep.",
                         MAX_READ_DEPTH);
    FILE *stream = fopen(path, "re");
    if (stream == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "%s cannot be read: %s.", given,
                         g_strerror(errno));
    g_autoptr(GString) pending = g_string_new(NULL);
    Shell inner = {shell->state, .pending = pending, .read_depth = shell->read_depth + 1};
    run_script(&inner, stream);
    fclose(stream);
    shell->state = inner.state;
    shell->state.has_ended = FALSE;
    return !inner.has_failed;
}

/* A failure drops the rest of the line, and ends a script. */
static void execute(Shell *shell, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!smew_run_watched(shell->state.run, run_entry, &(Entry){shell, text}, &error) ||
        (shell->state.to_read != NULL && !read_file(shell, &error))) {
        if (error != NULL && smew_print_failure() == 0)
            smew_print_error(error);
        g_string_truncate(shell->pending, 0);
        shell->has_failed = shell->editor == NULL && smew_print_failure() == 0;
    }
    if (shell->editor != NULL)
        smew_signals_forget(SIGINT);
    shell->state.has_ended |= shell->has_failed || smew_signals_pending() || smew_print_failure();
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

    for (; scan.end != NULL && !shell->state.has_ended; scan = smew_statement_scan(pending->str)) {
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
    g_autoptr(SmewEditor) editor = shell->editor = smew_editor_new(shell->state.run->app);
    smew_print_text(stderr, SMEW_STYLE_DIM,
                    "smew " SMEW_VERSION
                    ". End a query with a semicolon; .tables and .help say more.\n");
    while (!shell->state.has_ended) {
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

static void run_script(Shell *shell, FILE *stream)
{
    g_autofree char *line = NULL;
    size_t size = 0;
    while (!shell->state.has_ended && getline(&line, &size, stream) >= 0)
        take_line(shell, line + (shell->pending->len == 0 ? smew_text_mark(line) : 0));
    if (shell->state.has_ended || smew_signals_pending())
        return;
    g_autofree char *last = g_strdup(shell->pending->str);
    if (!smew_statement_scan(last).is_blank)
        execute(shell, last);
}

static gboolean run_shell(SmewRun *run, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) pending = g_string_new(NULL), last = g_string_new(NULL);
    Shell shell = {{.run = run, .how = {smew_run_flag(run, "format"), SMEW_FOR_GOOD, last}},
                   .pending = pending};
    smew_signals_cancel(NULL);
    if (isatty(STDIN_FILENO))
        converse(&shell);
    else
        run_script(&shell, stdin);
    return !shell.has_failed;
}

const SmewCommand smew_command_shell = {
    .name = "shell",
    .summary = "Run queries one after another, with history and completion.",
    .details = "A semicolon ends a query, Tab completes table and column names, Ctrl-C stops a "
               "query and Ctrl-D leaves; .help lists more. Its steps are kept with the project. "
               "When standard input is not a terminal, "
               "it is run as a script, up to the first failure.",
    .example = "smew shell ~/exports",
    .flags = (const SmewFlag[]){SMEW_FORMAT_FLAG, SMEW_PARAM_FLAG, {0}},
    .reads_input = TRUE,
    .long_lived = TRUE,
    .run = run_shell,
};
