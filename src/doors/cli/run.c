#include "doors/cli/command.h"

#include "base/params.h"
#include "base/text.h"
#include "doors/cli/progress.h"
#include "doors/cli/signals.h"

#include <errno.h>
#include <stdio.h>

enum { MAX_TEXT_BYTES = 16 << 20 };

const char *smew_run_flag(const SmewRun *run, const char *name)
{
    json_object *values = smew_json_get(run->flags, name);
    return json_object_get_string(smew_json_at(values, smew_json_length(values) - 1));
}

char *smew_run_text(const SmewRun *run, size_t operand, GError **error)
{
    const char *name = run->command->operands[operand];
    g_autoptr(GString) text = g_string_new(run->operands[operand]);
    if (g_str_equal(text->str, "-")) {
        char block[1 << 16];
        g_string_truncate(text, 0);
        while (text->len <= MAX_TEXT_BYTES && !feof(stdin) && !ferror(stdin))
            g_string_append_len(text, block, fread(block, 1, sizeof block, stdin));
        if (ferror(stdin))
            return smew_fail_null(error, SMEW_ERROR_INPUT, "Standard input cannot be read: %s.",
                                  g_strerror(errno));
    }
    if (text->len > MAX_TEXT_BYTES)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The %s is larger than 16 MiB.", name);
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The %s is not UTF-8 text.", name);
    return g_strdup(text->str + smew_text_mark(text->str));
}

static json_object *params_of(const SmewRun *run, GError **error)
{
    g_autoptr(json_object) params = json_object_new_object();
    SMEW_JSON_EACH (given, smew_json_get(run->flags, "param")) {
        g_auto(GStrv) pair = g_strsplit(json_object_get_string(given), "=", 2);
        if (pair[1] == NULL || !g_utf8_validate(json_object_get_string(given), -1, NULL))
            return smew_fail_usage(error, "--param takes NAME=VALUE, in UTF-8."), NULL;
        smew_json_set(params, pair[0], smew_param_from_text(pair[1]));
    }
    return g_steal_pointer(&params);
}

gboolean smew_run_watched(SmewRun *run, SmewRunFunc work, gconstpointer data, GError **error)
{
    g_autoptr(json_object) params = params_of(run, error);
    if (params == NULL)
        return FALSE;
    g_autoptr(SmewTask) task = smew_progress_task();
    g_autoptr(SmewCall) call = smew_app_begin(run->app, task);
    call->for_person = TRUE;
    call->params = params;
    run->call = call;
    smew_signals_cancel(task);
    gboolean answered = work(run, data, error);
    smew_signals_cancel(NULL);
    smew_progress_clear();
    run->call = NULL;
    return answered;
}

json_object *smew_run_tool(SmewRun *run, const char *name, json_object *arguments, GError **error)
{
    g_autoptr(json_object) reply = smew_call_tool(run->call, name, arguments);
    json_object *failure = smew_json_get(reply, "error");
    if (failure == NULL)
        return g_steal_pointer(&reply);
    smew_error_from_json(failure, error);
    return NULL;
}
