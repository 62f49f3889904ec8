#include "host/ask/ask.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"

typedef struct {
    gboolean has_printed, is_mid_line, is_mid_text;
} Screen;

static void end_text(Screen *screen)
{
    if (screen->is_mid_line)
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "\n");
    screen->is_mid_line = screen->is_mid_text = FALSE;
}

static void begin_block(Screen *screen)
{
    end_text(screen);
    if (screen->has_printed)
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "\n");
    screen->has_printed = TRUE;
}

static void show_text(Screen *screen, const char *text)
{
    if (!screen->is_mid_text)
        begin_block(screen);
    smew_print_text(stdout, SMEW_STYLE_PLAIN, text);
    screen->is_mid_text = TRUE;
    screen->is_mid_line = !g_str_has_suffix(text, "\n");
}

/* A query that failed is only a step on the way, so it goes to standard error. */
static void show_answer(Screen *screen, json_object *answer)
{
    json_object *failure = smew_json_get(answer, "error");
    const char *sql = smew_json_text(answer, "sql");
    if (failure != NULL) {
        smew_print_format(stderr, SMEW_STYLE_DIM, "%s\n%s: %s\n", sql,
                          smew_json_text(failure, "code"), smew_json_text(failure, "message"));
        return;
    }
    begin_block(screen);
    smew_print_format(stdout, SMEW_STYLE_DIM, "%s\n\n", sql);
    smew_print_table(smew_json_get(answer, "result"));
    smew_print_notes(smew_json_get(answer, "notes"));
}

static void show(json_object *event, gpointer screen)
{
    if (smew_json_is(event, "type", "text")) {
        show_text(screen, smew_json_text(event, "text"));
        return;
    }
    end_text(screen);
    if (smew_json_is(event, "type", "answer"))
        show_answer(screen, event);
    else if (smew_json_is(event, "type", "waiting"))
        smew_print_format(stderr, SMEW_STYLE_DIM, "%s\n", smew_json_text(event, "message"));
}

static gboolean run_ask(SmewRun *run, GError **error)
{
    Screen screen = {0};
    SmewQuestion question = {.question = run->operands[0], .listener = show, .data = &screen};
    g_autoptr(json_object) turn = smew_ask(run->call, &question);
    end_text(&screen);
    smew_print_notes(smew_json_get(turn, "notes"));
    json_object *failure = smew_json_get(turn, "error");
    return failure == NULL || smew_error_from_json(failure, error);
}

const SmewCommand smew_command_ask = {
    .name = "ask",
    .operands = {"QUESTION"},
    .summary = "Have a model write the SQL; print it, the rows and a sentence about them.",
    .details = "Needs the settings model_provider and model. The provider is sent the question, a "
               "description of the tables, and the first 30 rows of each result. With "
               "model_sees=schema it is sent no cell value.",
    .example = "smew ask 'Which region sold most last year?' sales/",
    .sources = SMEW_SOURCES_HERE,
    .run = run_ask,
};
