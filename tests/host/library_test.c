/* The public API across threads. tests/e2e/library.test.mjs runs the example program. */
#include "os/files.h"
#include "smew/smew.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static int has_replied;

static gpointer run_for_days(gpointer smew)
{
    char *reply = smew_call(smew, "data_query",
                            "{\"sql\": \"SELECT sum(hash(range)) FROM range(100000000000000)\"}");
    g_atomic_int_set(&has_replied, TRUE);
    return reply;
}

static void assert_reply_has(char *reply, const char *text)
{
    if (strstr(reply, text) == NULL)
        fail_msg("no %s in %s", text, reply);
    free(reply);
}

static void calls_overlap_and_a_cancelled_handle_still_works(G_GNUC_UNUSED void **state)
{
    static const char quick[] = "{\"sql\": \"SELECT 6 * 7\"}";
    Smew *smew = smew_open(NULL, (const char *[]){"timeout_s=0", "threads=1", NULL}, NULL);
    GThread *slow = g_thread_new("slow", run_for_days, smew);
    assert_reply_has(smew_call(smew, "data_query", quick), "[[42]]");
    for (; !g_atomic_int_get(&has_replied); g_usleep(10000))
        smew_cancel(smew);
    assert_reply_has(g_thread_join(slow), "query/cancelled");
    assert_reply_has(smew_call(smew, "data_query", quick), "[[42]]");
    assert_reply_has(smew_call(smew, "data_query", "{\"sql\": \"\xff\"}"), "input/invalid");
    smew_close(smew);
}

static void a_bad_setting_is_named(G_GNUC_UNUSED void **state)
{
    char *message = NULL;
    assert_null(smew_open(NULL, (const char *[]){"row_cap=many", NULL}, &message));
    assert_reply_has(message, "row_cap");
    smew_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_overlap_and_a_cancelled_handle_still_works),
        cmocka_unit_test(a_bad_setting_is_named),
    };
    g_autofree char *home = g_dir_make_tmp("smew-test-XXXXXX", NULL);
    g_setenv("SMEW_HOME", home, TRUE);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    smew_files_remove(home);
    return failures;
}
