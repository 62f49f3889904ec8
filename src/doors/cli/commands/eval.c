#include "base/text.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "host/ask/ask.h"

enum { SHOWN_BYTES = 200 };

typedef struct {
    gint64 asked, right, failed, steps, input_tokens, output_tokens;
} Tally;

static void show_rows(const char *label, json_object *rows)
{
    g_autofree char *shown =
        smew_text_shorten(rows ? smew_json_print(rows) : "no whole result", SHOWN_BYTES);
    smew_print_format(stdout, SMEW_STYLE_DIM, "        %-9s%s\n", label, shown);
}

static void explain(json_object *question, json_object *turn)
{
    const char *sql = NULL;
    SMEW_JSON_EACH (part, smew_json_get(turn, "parts"))
        if (smew_json_get(part, "result") != NULL)
            sql = smew_json_text(part, "sql");
    show_rows("expected", smew_json_get(question, "rows"));
    show_rows("got", smew_exam_rows(turn));
    g_autofree char *line = sql ? g_strdelimit(g_strdup(sql), "\r\n", ' ') : NULL;
    if (line != NULL)
        smew_print_format(stdout, SMEW_STYLE_DIM, "        %-9s%s\n", "from", line);
}

static void mark(Tally *tally, json_object *question, json_object *turn)
{
    json_object *failure = smew_json_get(turn, "error"), *usage = smew_json_get(turn, "usage");
    gboolean is_right = smew_exam_is_right(question, turn);
    gint64 steps = smew_json_int(turn, "steps", 0);
    gint64 in = smew_json_int(usage, "input_tokens", 0);
    gint64 out = smew_json_int(usage, "output_tokens", 0);
    *tally = (Tally){tally->asked + 1,     tally->right + is_right,  tally->failed + !!failure,
                     tally->steps + steps, tally->input_tokens + in, tally->output_tokens + out};

    const char *verdict = is_right ? "right" : failure ? "failed" : "wrong";
    smew_print_format(stdout, is_right ? SMEW_STYLE_PLAIN : SMEW_STYLE_BOLD,
                      "%-8s%s (%ld step%s, %ld tokens)\n", verdict,
                      smew_json_text(question, "question"), steps, steps == 1 ? "" : "s", in + out);
    if (failure != NULL)
        smew_print_format(stdout, SMEW_STYLE_DIM, "        %s\n",
                          smew_json_text(failure, "message"));
    else if (!is_right)
        explain(question, turn);
}

static void show_score(const Tally *tally)
{
    smew_print_format(stdout, SMEW_STYLE_BOLD, "\nRight:  %ld of %ld (%ld%%)\n", tally->right,
                      tally->asked, 100 * tally->right / tally->asked);
    gint64 tenths = (10 * tally->steps + tally->asked / 2) / tally->asked;
    smew_print_format(stdout, SMEW_STYLE_PLAIN,
                      "Steps:  %ld (%ld.%ld a question)\nTokens: %ld in, %ld out\n", tally->steps,
                      tenths / 10, tenths % 10, tally->input_tokens, tally->output_tokens);
}

static gboolean run_eval(SmewRun *run, GError **error)
{
    if (!smew_ask_is_ready(run->call->access.settings, error))
        return FALSE;
    g_autoptr(json_object) exam = smew_exam_load(run->call, run->operands[0], error);
    if (exam == NULL)
        return FALSE;

    Tally tally = {0};
    SMEW_JSON_EACH (question, exam) {
        SmewQuestion asked = {.question = smew_json_text(question, "question")};
        g_autoptr(json_object) turn = smew_ask(run->call, &asked);
        if (!smew_task_check(run->call->access.task, error))
            return FALSE;
        /* A model that never took a step is set up wrongly, and has no score to give. */
        json_object *failure = smew_json_get(turn, "error");
        if (failure != NULL && tally.steps + smew_json_int(turn, "steps", 0) == 0)
            return smew_error_from_json(failure, error);
        mark(&tally, question, turn);
    }
    if (tally.asked > 0)
        show_score(&tally);
    return tally.failed == 0 ||
           smew_fail(error, SMEW_ERROR_MODEL,
                     "%ld of the questions ended in a failure, and count as not right.",
                     tally.failed);
}

const SmewCommand smew_command_eval = {
    .name = "eval",
    .operands = {"FILE"},
    .summary = "Ask questions with known answers, and print the share right, steps and tokens.",
    .details = "FILE is a JSON list of {question, sql} or {question, answer}. A question is right "
               "when the model's last result has the same rows, in any order unless it sets "
               "\"ordered\": true.",
    .example = "smew eval examples/shop.eval.json examples/shop",
    .sources = SMEW_SOURCES_HERE,
    .run = run_eval,
};
