#include "doors/cli/shell/editor.h"

#include "base/text.h"
#include "doors/cli/cells.h"
#include "doors/cli/print.h"
#include "doors/cli/shell/complete.h"
#include "doors/cli/signals.h"

#include <histedit.h>
#include <locale.h>
#include <unistd.h>

enum { HISTORY_SIZE = 1000, MAX_CHOICES_SHOWN = 100 };

struct SmewEditor {
    SmewApp *app;
    EditLine *line;
    History *history;
    char *history_file;
    const char *pending;
    FILE *screen;
};

static SmewEditor *editor_of(EditLine *line)
{
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt(EditLine *line)
{
    return *editor_of(line)->pending ? "  ... " : "smew> ";
}

/* What all the choices start with, in any letter case, owned by the caller. */
static char *shared_start(const GPtrArray *choices)
{
    char *start = g_strdup(choices->pdata[0]);
    for (guint i = 1; i < choices->len; i++) {
        char *at = start;
        for (const char *other = choices->pdata[i];
             *at &&
             g_unichar_tolower(g_utf8_get_char(at)) == g_unichar_tolower(g_utf8_get_char(other));
             other = g_utf8_next_char(other))
            at = g_utf8_next_char(at);
        *at = '\0';
    }
    return start;
}

static void show_choices(SmewEditor *editor, const GPtrArray *choices)
{
    g_autofree char *list = smew_text_list(choices, MAX_CHOICES_SHOWN);
    g_autoptr(GString) safe = g_string_new(NULL);
    g_autoptr(GString) wrapped = g_string_new(NULL);
    smew_cells_append_safe(safe, list, -1, FALSE);
    smew_cells_append_wrapped(wrapped, safe->str, 0, smew_print_window(STDIN_FILENO));
    smew_print_format(editor->screen, SMEW_STYLE_PLAIN, "\n%s\n", wrapped->str);
}

static GPtrArray *find_choices(SmewEditor *editor, const char *before, const char *word,
                               const char *after)
{
    g_autoptr(SmewTask) task = smew_task_new(NULL, NULL);
    g_autoptr(SmewCall) call = smew_app_begin(editor->app, task);
    smew_signals_cancel(task);
    GPtrArray *choices = smew_complete(call, before, word, after);
    smew_signals_cancel(NULL);
    smew_signals_forget(SIGINT);
    return choices;
}

static unsigned char complete(EditLine *line, G_GNUC_UNUSED int key)
{
    SmewEditor *editor = editor_of(line);
    const LineInfo *info = el_line(line);
    g_autofree char *typed = g_strndup(info->buffer, info->cursor - info->buffer);
    g_autofree char *after = g_strndup(info->cursor, info->lastchar - info->cursor);
    g_autofree char *before = g_strconcat(editor->pending, typed, NULL);
    const char *word = smew_complete_word(before);
    /* As when pasted SQL is indented with tabs, or has one in a string. */
    if (word == NULL || strspn(typed, " \t") == strlen(typed) || strlen(word) > strlen(typed))
        return el_insertstr(line, "\t") == 0 ? CC_REFRESH : CC_ERROR;

    g_autoptr(GPtrArray) choices = find_choices(editor, before, word, after);
    if (choices->len == 0)
        return CC_ERROR;
    g_autofree char *start = shared_start(choices);
    if (choices->len > 1 && strlen(start) <= strlen(word)) {
        show_choices(editor, choices);
        return CC_REDISPLAY;
    }
    el_deletestr(line, (int)g_utf8_strlen(word, -1));
    el_insertstr(line, start);
    return CC_REFRESH;
}

static void bind_keys(EditLine *line)
{
    static const char *const bindings[][2] = {
        {"^I", "smew-complete"},       {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"}, {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},  {"\\e[4~", "ed-move-to-end"},
        {"\\e[1;5D", "ed-prev-word"},  {"\\e[1;5C", "em-next-word"},
    };
    el_set(line, EL_EDITOR, "emacs");
    /* The narrow form leaks its copies of both texts. */
    el_wset(line, EL_ADDFN, L"smew-complete", L"Complete a name", complete);
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    el_source(line, NULL);
}

SmewEditor *smew_editor_new(SmewApp *app)
{
    /* smew reads and prints UTF-8 in any locale, and libedit follows this one. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_autoptr(SmewCall) call = smew_app_begin(app, NULL);
    g_autofree char *folder = g_path_get_dirname(call->access.settings->state_file);
    g_mkdir_with_parents(folder, 0700);

    SmewEditor *editor = g_new(SmewEditor, 1);
    FILE *screen = smew_print_is_terminal() ? stdout : stderr;
    *editor = (SmewEditor){.app = app,
                           .line = el_init("smew", stdin, screen, stderr),
                           .history = history_init(),
                           .history_file = g_build_filename(folder, "shell-history", NULL),
                           .pending = "",
                           .screen = screen};
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_SIZE);
    history(editor->history, &event, H_SETUNIQUE, 1);
    history(editor->history, &event, H_LOAD, editor->history_file);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_PROMPT, prompt);
    el_set(editor->line, EL_SIGNAL, 1);
    bind_keys(editor->line);
    return editor;
}

void smew_editor_free(SmewEditor *editor)
{
    el_end(editor->line);
    history_end(editor->history);
    g_free(editor->history_file);
    g_free(editor);
}

const char *smew_editor_read(SmewEditor *editor, const char *pending)
{
    int length = 0;
    editor->pending = pending;
    el_resize(editor->line);
    const char *text = el_gets(editor->line, &length);
    if (text == NULL)
        smew_print_text(editor->screen, SMEW_STYLE_PLAIN, "\n");
    return text;
}

void smew_editor_remember(SmewEditor *editor, const char *text)
{
    g_autofree char *entry = g_strstrip(g_strdup(text));
    HistEvent event;
    /* From the file again, to keep what another shell has added meanwhile. */
    if (access(editor->history_file, W_OK) == 0) {
        history(editor->history, &event, H_CLEAR);
        history(editor->history, &event, H_LOAD, editor->history_file);
    }
    history(editor->history, &event, H_ENTER, entry);
    history(editor->history, &event, H_SAVE, editor->history_file);
}
