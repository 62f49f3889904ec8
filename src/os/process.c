#include "os/process.h"

#include "os/files.h"
#include "os/zone.h"
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* DuckDB's allocator reads this as the library loads. See sql-worker/duckdb/allocator.h. */
#define RETURN_FREED_PAGES "DUCKDB_JE_MALLOC_CONF=dirty_decay_ms:1000,muzzy_decay_ms:0"
/* A worker frees thousands of small blocks at once, of which glibc keeps seven at hand. */
#define KEEP_SMALL_BLOCKS "GLIBC_TUNABLES=glibc.malloc.tcache_count=1024"
/* Each fork of a template would otherwise bind the same functions again. */
#define BIND_AT_START "LD_BIND_NOW=1"

static GStrv plan_environment(void)
{
    GStrv environment =
        g_strdupv((char *[]){RETURN_FREED_PAGES, KEEP_SMALL_BLOCKS, BIND_AT_START, NULL});
    g_autofree char *zones = smew_zone_folder();
    if (!g_str_equal(zones, SMEW_ZONE_FOLDER))
        environment = g_environ_setenv(environment, "TZDIR", zones, TRUE);
    if (g_getenv("TZ") != NULL)
        environment = g_environ_setenv(environment, "TZ", g_getenv("TZ"), TRUE);
    return environment;
}

static void plan_descriptors(posix_spawn_file_actions_t *actions, int socket)
{
    posix_spawn_file_actions_init(actions);
    posix_spawn_file_actions_adddup2(actions, socket, SMEW_PROCESS_SOCKET_FD);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, STDOUT_FILENO);
#ifndef __SANITIZE_ADDRESS__ /* a sanitizer's report must reach the test */
    posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, STDERR_FILENO);
#endif
    posix_spawn_file_actions_addclosefrom_np(actions, SMEW_PROCESS_SOCKET_FD + 1);
    posix_spawn_file_actions_addchdir_np(actions, "/");
}

static void plan_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    posix_spawnattr_init(attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

int smew_process_start(const char *program, GPid *pid, GError **error)
{
    g_autofree char *path = smew_files_private(program);
    g_auto(GStrv) environment = plan_environment();
    int ends[2] = {-1, -1};
    int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    g_auto(SmewFd) ours = ends[0];
    g_auto(SmewFd) theirs = ends[1];
    if (failure == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawnattr_t attributes;
        plan_descriptors(&actions, theirs);
        plan_signals(&attributes);
        failure =
            posix_spawn(pid, path, &actions, &attributes, (char *[]){path, NULL}, environment);
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }
    if (failure == 0)
        return g_steal_fd(&ours);
    smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "%s did not start: %s.", path, g_strerror(failure));
    return -1;
}

void smew_process_wait(GPid pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void smew_process_keep_niceness(void)
{
    int niceness = getpriority(PRIO_PROCESS, 0);
    g_auto(SmewFd) group = niceness > 0 ? open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC) : -1;
    if (group >= 0)
        dprintf(group, "%d", niceness);
}

char *smew_process_own_program(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

void smew_process_allow_many_files(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void smew_process_share_heaps(void)
{
    enum { HEAPS = 2 };
    mallopt(M_ARENA_MAX, HEAPS);
}
