/* What native code could try in a worker. Each act must work in a free process, so that its failure
 * in a confined one is the sandbox's doing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "sandbox/confine.h"
#include <cmocka.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *granted_path;

static gboolean opens_a_network_socket(void)
{
    return socket(AF_INET, SOCK_DGRAM, 0) >= 0;
}

static gboolean opens_a_local_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
}

static gboolean forks(void)
{
    return fork() >= 0;
}

static gboolean runs_a_program(void)
{
    return execl("/bin/true", "true", NULL) == 0;
}

static gboolean signals_its_parent(void)
{
    return kill(getppid(), 0) == 0;
}

static gboolean sets_a_limit(void)
{
    return setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

static gboolean lists_a_folder(void)
{
    return open(g_get_tmp_dir(), O_RDONLY | O_DIRECTORY) >= 0;
}

static gboolean writes_its_file(void)
{
    return open(granted_path, O_WRONLY) >= 0;
}

static gboolean empties_its_file(void)
{
    return truncate(granted_path, 0) == 0;
}

static gboolean changes_its_file_s_mode(void)
{
    return chmod(granted_path, 0600) == 0;
}

static gboolean reads_its_file(void)
{
    return open(granted_path, O_RDONLY) >= 0;
}

static gboolean empties_its_file_by_opening(void)
{
    return open(granted_path, O_RDONLY | O_TRUNC) >= 0 ||
           open(granted_path, O_ACCMODE | O_TRUNC) >= 0;
}

typedef enum { FREE, CONFINED, WITHOUT_FILES, WRITER } Confinement;

static gboolean succeeds(gboolean (*act)(void), Confinement confinement)
{
    pid_t pid = fork();
    if (pid == 0) {
        const int fd = open(granted_path, O_RDONLY);
        const SmewGranted granted = {&fd,         &fd, 1, confinement == WRITER, .memory_mb = 1024,
                                     .threads = 1};
        if ((confinement != FREE && !smew_confine(&granted, NULL, NULL)) ||
            (confinement == WITHOUT_FILES && !smew_confine_to_nothing(NULL)))
            _exit(2);
        _exit(act() ? 0 : 1);
    }
    int status = 0;
    waitpid(pid, &status, 0);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) < 2);
    return WEXITSTATUS(status) == 0;
}

static void a_confined_process_reaches_nothing_else(G_GNUC_UNUSED void **state)
{
    static gboolean (*const acts[])(void) = {
        opens_a_network_socket,  opens_a_local_socket, forks,
        runs_a_program,          signals_its_parent,   sets_a_limit,
        lists_a_folder,          writes_its_file,      empties_its_file,
        changes_its_file_s_mode,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(acts); i++)
        if (!succeeds(acts[i], FREE) || succeeds(acts[i], CONFINED))
            fail_msg("act %zu", i);
}

static void it_reads_its_file_until_it_gives_that_up(G_GNUC_UNUSED void **state)
{
    assert_true(succeeds(reads_its_file, CONFINED));
    assert_false(succeeds(reads_its_file, WITHOUT_FILES));
}

/* Landlock lets a writer truncate, as it lets everyone before ABI 3. So this is seccomp's doing. */
static void only_an_open_for_writing_truncates(G_GNUC_UNUSED void **state)
{
    assert_true(succeeds(empties_its_file_by_opening, FREE));
    assert_true(succeeds(writes_its_file, WRITER));
    assert_false(succeeds(empties_its_file_by_opening, WRITER));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_confined_process_reaches_nothing_else),
        cmocka_unit_test(it_reads_its_file_until_it_gives_that_up),
        cmocka_unit_test(only_an_open_for_writing_truncates),
    };
    close(g_file_open_tmp("smew-confine-XXXXXX", &granted_path, NULL));
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(granted_path);
    return failed;
}
