/* A build step: compiles a script to QuickJS bytecode, which loads several times faster.
 * Usage: draw-compile SCRIPT OUTPUT */
#include <glib.h>
#include <quickjs.h>

static gboolean compile(JSContext *context, const char *script, const char *output)
{
    g_autofree char *source = NULL;
    gsize length = 0;
    if (!g_file_get_contents(script, &source, &length, NULL))
        return FALSE;
    /* In a plain script, making each function searches every top-level name, and loading takes
     * three times as long. */
    JSValue program = JS_Eval(context, source, length, "draw.js",
                              JS_EVAL_FLAG_COMPILE_ONLY | JS_EVAL_TYPE_MODULE);
    if (JS_IsException(program))
        return FALSE;
    size_t size = 0;
    uint8_t *bytecode = JS_WriteObject(context, &size, program, JS_WRITE_OBJ_BYTECODE);
    gboolean written = g_file_set_contents(output, (const char *)bytecode, (gssize)size, NULL);
    js_free(context, bytecode);
    JS_FreeValue(context, program);
    return written;
}

int main(int argc, char **argv)
{
    JSRuntime *runtime = JS_NewRuntime();
    JS_SetStripInfo(runtime, JS_STRIP_DEBUG);
    JSContext *context = JS_NewContext(runtime);
    gboolean done = argc == 3 && compile(context, argv[1], argv[2]);
    if (!done)
        g_printerr("draw-compile: the script could not be read, compiled or written\n");
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
    return done ? 0 : 1;
}
