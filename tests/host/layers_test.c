/* The sandbox alone, and the engine's lockdown above it: SQL goes straight to a real worker, with
 * no gate, and the lock job is left out where the sandbox is on trial. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "host/workers/engine.h"
#include "host/workers/loan.h"
#include "os/files.h"
#include "protocol/answer.h"
#include "protocol/read.h"
#include <arpa/inet.h>
#include <cmocka.h>
#include <fcntl.h>
#include <poll.h>

#define SOURCE "n\n1\n"

typedef struct {
    char *folder, *source;
    GArray *readable;
    SmewPool *pool;
    SmewWorker *worker;
} Trial;

static int set_up(void **state)
{
    Trial *trial = *state = g_new0(Trial, 1);
    trial->folder = g_dir_make_tmp("smew-layers-XXXXXX", NULL);
    trial->source = g_build_filename(trial->folder, "source.csv", NULL);
    g_autofree char *outside = g_build_filename(trial->folder, "outside.csv", NULL);
    g_file_set_contents(trial->source, SOURCE, -1, NULL);
    g_file_set_contents(outside, "secret\n1\n", -1, NULL);
    trial->readable = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(trial->readable, &(int){open(trial->source, O_RDONLY | O_CLOEXEC)}, 1);
    trial->pool = smew_pool_new(SMEW_SQL_PROGRAM);
    const SmewGrants grants = {trial->readable, NULL, trial->folder, 256, 1};
    trial->worker = smew_pool_spawn(trial->pool, &grants, NULL);
    return trial->worker == NULL;
}

static int tear_down(void **state)
{
    Trial *trial = *state;
    smew_worker_free(trial->worker);
    smew_pool_free(trial->pool);
    smew_fd_close(g_array_index(trial->readable, int, 0));
    g_array_unref(trial->readable);
    smew_files_remove(trial->folder);
    g_free(trial->source);
    g_free(trial->folder);
    g_free(trial);
    return 0;
}

/* The job's error, or "" when it ran. "@" in the SQL is the trial's folder. */
static char *outcome_of(const Trial *trial, const char *sql)
{
    g_autoptr(GString) text = g_string_new(sql);
    g_string_replace(text, "@", trial->folder, 0);
    g_autoptr(GError) error = NULL;
    const SmewRowsJob job = {.sql = text->str};
    smew_worker_ask(trial->worker, &(SmewRequest){.job = smew_job_rows(&job, NULL)}, &error);
    return g_strdup(error ? error->message : "");
}

static void assert_outcome(const Trial *trial, const char *sql, const char *pattern)
{
    g_autofree char *outcome = outcome_of(trial, sql);
    if (!g_pattern_match_simple(pattern, outcome))
        fail_msg("%s gave \"%s\", not \"%s\"", sql, outcome, pattern);
}

static void the_sandbox_stops_a_read_outside_the_fence(void **state)
{
    assert_outcome(*state, "FROM read_csv('@/source.csv')", "");
    assert_outcome(*state, "FROM read_csv('@/outside.csv')", "*Permission denied*");
    assert_outcome(*state, "FROM read_blob('/etc/passwd')", "*Permission denied*");
    g_autofree char *host = g_strdup_printf("FROM read_blob('/proc/%d/environ')", getpid());
    assert_outcome(*state, host, "*Permission denied*");
}

static void the_sandbox_stops_a_write(void **state)
{
    const Trial *trial = *state;
    g_autofree char *own =
        g_strdup_printf("COPY (SELECT 1) TO '%s/own.csv'", smew_worker_scratch(trial->worker));
    assert_outcome(trial, own, "");
    assert_outcome(trial, "COPY (SELECT 2) TO '@/source.csv' (USE_TMP_FILE false)",
                   "*Permission denied*");
    assert_outcome(trial, "COPY (SELECT 2) TO '@/new.csv'", "*Permission denied*");
    assert_outcome(trial, "ATTACH '@/new.duckdb'", "*Permission denied*");
    g_autofree char *content = NULL;
    g_file_get_contents(trial->source, &content, NULL, NULL);
    assert_string_equal(content, SOURCE);
}

static void the_sandbox_stops_a_socket(void **state)
{
    const Trial *trial = *state;
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    g_auto(SmewFd) listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, &address, sizeof address) || listen(listener, 1) ||
                         getsockname(listener, &address, &(socklen_t){sizeof address}),
                     0);
    /* INSTALL is the engine's one HTTP client, and it needs a folder to get as far as a socket. */
    g_autofree char *folder =
        g_strdup_printf("SET GLOBAL home_directory = '%s'", smew_worker_scratch(trial->worker));
    g_autofree char *install =
        g_strdup_printf("INSTALL probe FROM 'http://127.0.0.1:%d'", ntohs(address.sin_port));
    assert_outcome(trial, folder, "");
    assert_outcome(trial, install, "*Failed to download*onnection*");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
}

static void the_lockdown_stops_them_before_the_sandbox_does(void **state)
{
    const SmewRequest lock = {.job = smew_job_lock(&(SmewLockJob){0}, NULL)};
    assert_true(smew_worker_ask(((Trial *)*state)->worker, &lock, NULL));
    assert_outcome(*state, "FROM read_csv('@/outside.csv')", "*disabled by configuration*");
    assert_outcome(*state, "COPY (SELECT 2) TO '@/new.csv'", "*disabled by configuration*");
    assert_outcome(*state, "INSTALL probe FROM '@'", "*disabled by configuration*");
    assert_outcome(*state, "SET enable_external_access = true", "*configuration has been locked*");
}

static void a_lent_copy_is_read_but_not_written_and_opens_no_other_file(void **state)
{
    const Trial *trial = *state;
    g_auto(SmewFd) copy =
        smew_fd_sealed_copy(g_array_index(trial->readable, int, 0), strlen(SOURCE));
    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    const SmewRequest lock = {.job = smew_job_lock(&(SmewLockJob){.may_borrow = TRUE}, NULL)};
    const SmewRequest lend = {smew_job_lend(NULL, NULL), .fds = g_array_append_val(fds, copy)};
    assert_true(smew_worker_ask(trial->worker, &lock, NULL));
    for (int i = 0; i < SMEW_SPARE_DESCRIPTORS; i++)
        assert_true(smew_worker_ask(trial->worker, &lend, NULL));
    assert_false(smew_worker_ask(trial->worker, &lend, NULL));
    assert_false(smew_fd_write(copy, "x", 1));
    assert_int_not_equal(ftruncate(copy, 0), 0);
    assert_outcome(trial, "FROM read_csv('@/outside.csv')", "*disabled by configuration*");
}

static void a_file_granted_by_name_is_that_file_alone(void **state)
{
    Trial *trial = *state;
    struct stat status;
    assert_int_equal(stat(trial->source, &status), 0);
    g_autofree char *outside = g_build_filename(trial->folder, "outside.csv", NULL);
    g_autoptr(SmewLoan) loan = smew_loan_new();
    smew_loan_name(loan, trial->source, &status);
    smew_loan_name(loan, outside, &status); /* as if it had taken the path of the one admitted */
    const SmewGrants grants = {NULL, NULL, trial->folder, 256, 1, .named = loan->named->str};
    smew_worker_free(trial->worker);
    trial->worker = smew_pool_spawn(trial->pool, &grants, NULL);
    assert_outcome(trial, "FROM read_csv('@/source.csv')", "");
    assert_outcome(trial, "FROM read_csv('@/outside.csv')", "*Permission denied*");
    assert_int_equal(rename(outside, trial->source), 0);
    assert_outcome(trial, "FROM read_csv('@/source.csv')", "*Permission denied*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_sandbox_stops_a_read_outside_the_fence, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_sandbox_stops_a_write, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_sandbox_stops_a_socket, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_lockdown_stops_them_before_the_sandbox_does, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_lent_copy_is_read_but_not_written_and_opens_no_other_file,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_granted_by_name_is_that_file_alone, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
