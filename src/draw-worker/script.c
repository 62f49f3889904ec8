#include "draw-worker/script.h"

#include "base/text.h"
#include "draw-worker/font.h"
#include "draw-worker/heap.h"

SMEW_EMBEDDED(smew_draw_bytecode);

#define REPLY_DEPTH 128
/* Looking for cycles walks all of Vega, so it waits for a rest, or for this much memory. */
#define BYTES_BETWEEN_COLLECTIONS ((size_t)32 * 1024 * 1024)

static JSRuntime *runtime;
static JSContext *context;

static JSValue text_width(JSContext *caller, JSValueConst self G_GNUC_UNUSED,
                          int count G_GNUC_UNUSED, JSValueConst *arguments)
{
    const char *text = JS_ToCString(caller, arguments[0]);
    if (text == NULL)
        return JS_EXCEPTION;
    double width = smew_font_width(text, JS_ToBool(caller, arguments[1]));
    JS_FreeCString(caller, text);
    return JS_NewFloat64(caller, width);
}

static JSValue is_plain(JSContext *caller, JSValueConst self G_GNUC_UNUSED, int count G_GNUC_UNUSED,
                        JSValueConst *arguments)
{
    size_t length = 0;
    const char *text = JS_ToCStringLen(caller, &length, arguments[0]);
    if (text == NULL)
        return JS_EXCEPTION;
    gboolean plain = strpbrk(text, "&<>\"") == NULL;
    for (size_t i = 0; plain && i < length; i++)
        plain = g_ascii_isprint(text[i]);
    JS_FreeCString(caller, text);
    return JS_NewBool(caller, plain);
}

/* The language without eval and Function(), so a spec cannot become code. */
static JSContext *context_new(void)
{
    JSContext *made = JS_NewContextRaw(runtime);
    JS_AddIntrinsicBaseObjects(made);
    JS_AddIntrinsicDate(made);
    JS_AddIntrinsicRegExp(made);
    JS_AddIntrinsicJSON(made);
    JS_AddIntrinsicMapSet(made);
    JS_AddIntrinsicTypedArrays(made);
    JS_AddIntrinsicPromise(made);
    JSValue global = JS_GetGlobalObject(made);
    JS_SetPropertyStr(made, global, "textWidth", JS_NewCFunction(made, text_width, "textWidth", 2));
    JS_SetPropertyStr(made, global, "isPlain", JS_NewCFunction(made, is_plain, "isPlain", 1));
    JS_FreeValue(made, global);
    return made;
}

gboolean smew_script_load(GError **error)
{
    runtime = JS_NewRuntime2(&smew_script_heap, NULL);
    JS_SetGCThreshold(runtime, BYTES_BETWEEN_COLLECTIONS);
    context = context_new();
    JSValue program = JS_ReadObject(context, (const uint8_t *)smew_draw_bytecode,
                                    smew_draw_bytecode_size, JS_READ_OBJ_BYTECODE);
    JSValue outcome = JS_IsException(program) ? program : JS_EvalFunction(context, program);
    gboolean loaded = JS_PromiseState(context, outcome) == JS_PROMISE_FULFILLED;
    JS_FreeValue(context, outcome);
    return loaded ||
           smew_fail(error, SMEW_ERROR_CHART, "The chart libraries did not load. Rebuild smew.");
}

void smew_script_collect(void)
{
    JS_RunGC(runtime);
}

/* The value of runJob(request), once it has settled; an exception if it never does. */
static JSValue run_job(const char *request)
{
    JSValue global = JS_GetGlobalObject(context);
    JSValue function = JS_GetPropertyStr(context, global, "runJob");
    JSValue argument = JS_ParseJSON(context, request, strlen(request), "request");
    JSValue promise =
        JS_IsException(argument) ? argument : JS_Call(context, function, global, 1, &argument);
    JSContext *unused = NULL;
    while (JS_ExecutePendingJob(runtime, &unused) != 0)
        continue;
    JSValue outcome = JS_PromiseState(context, promise) == JS_PROMISE_FULFILLED
                          ? JS_PromiseResult(context, promise)
                          : JS_EXCEPTION;
    JS_FreeValue(context, promise);
    JS_FreeValue(context, argument);
    JS_FreeValue(context, function);
    JS_FreeValue(context, global);
    return outcome;
}

static gboolean run_in_script(SmewJob job, GError **error)
{
    g_autoptr(json_object) request = smew_message_pack(job.kind->asks, job.asked, NULL);
    smew_json_set_text(request, "job", job.kind->name);
    /* Half, so that the script gives up before the process is ended for its size. */
    JS_SetMemoryLimit(runtime, (size_t)smew_granted()->memory_mb * 1024 * 1024 / 2);
    JS_SetGCThreshold(runtime, BYTES_BETWEEN_COLLECTIONS);
    JS_UpdateStackTop(runtime);
    JSValue outcome = run_job(smew_json_print(request));
    size_t length = 0;
    const char *text = JS_IsString(outcome) ? JS_ToCStringLen(context, &length, outcome) : NULL;
    g_autoptr(json_object) reply =
        text != NULL ? smew_json_parse(text, (gssize)length, REPLY_DEPTH, NULL) : NULL;
    JS_FreeCString(context, text);
    JS_FreeValue(context, outcome);

    const char *refusal = smew_json_text(reply, "refusal");
    if (reply == NULL || (refusal != NULL && g_str_has_suffix(refusal, "out of memory"))) {
        smew_script_collect();
        return smew_fail(error, SMEW_ERROR_QUERY_MEMORY, "The script ran out of memory.");
    }
    if (refusal != NULL)
        return smew_fail(error, SMEW_ERROR_CHART, "%s", refusal);
    return smew_message_unpack(job.kind->gives, reply, NULL, job.reply, error);
}

gboolean smew_script_bind(const SmewBindJob *job, SmewBound *reply, GError **error)
{
    return run_in_script(smew_job_bind(job, reply), error);
}

gboolean smew_script_draw(const SmewDrawJob *job, SmewDrawn *reply, GError **error)
{
    return run_in_script(smew_job_draw(job, reply), error);
}
