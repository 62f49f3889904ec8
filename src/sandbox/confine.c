#include "sandbox/confine.h"

#include "protocol/remote.h"
#include "sandbox/landlock.h"
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* The engine's memory_limit misses some allocations, and address space is counted before it is
 * used, so the kernel's ceiling sits above memory_mb. */
enum { HEADROOM_MB = 256, STACK_MB_A_THREAD = 24 };

/* Every other call fails with ENOSYS. Which files these may touch is Landlock's business. */
static const char allowed_calls[] =
    "access arch_prctl brk clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 eventfd2 "
    "exit exit_group faccessat faccessat2 fadvise64 fallocate fdatasync flock fstat fstatfs fsync "
    "ftruncate futex getcpu getcwd getdents64 getegid geteuid getgid getpid getppid getrandom "
    "getrlimit getrusage gettid gettimeofday getuid landlock_add_rule landlock_create_ruleset "
    "landlock_restrict_self lseek lstat madvise membarrier memfd_create mkdir mkdirat mmap "
    "mprotect mremap msync munmap nanosleep newfstatat pipe2 poll ppoll pread64 preadv "
    "pwrite64 pwritev read readlink readlinkat readv recvmsg rename renameat renameat2 "
    "restart_syscall rmdir rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity "
    "sched_yield sendmsg set_robust_list sigaltstack stat statfs statx sysinfo time uname unlink "
    "unlinkat write writev";

gboolean smew_confine_has_seccomp(void)
{
    /* Under the filter prctl() itself is gone. */
    return prctl(PR_GET_SECCOMP) >= 0 || errno == ENOSYS;
}

/* Before ABI 3, Landlock lets O_TRUNC empty a file that is not opened for writing. */
static int allow_open(scmp_filter_ctx filter, int call, unsigned flags)
{
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1,
                            SCMP_CMP(flags, SCMP_CMP_MASKED_EQ, O_TRUNC, 0)) |
           seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1,
                            SCMP_CMP(flags, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_WRONLY)) |
           seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1,
                            SCMP_CMP(flags, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_RDWR));
}

/* It may call out, and not listen. Which TCP port is Landlock's business. */
static const char client_calls[] = " connect getpeername getsockname getsockopt pselect6 recvfrom "
                                   "select sendmmsg sendto setsockopt shutdown socketpair";

static int allow_socket(scmp_filter_ctx filter, int family)
{
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(socket), 1,
                            SCMP_A0(SCMP_CMP_EQ, family, 0));
}

static int allow_client(scmp_filter_ctx filter, gint64 port)
{
    /* The resolver asks how much a reply holds. */
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), 1,
                            SCMP_A1(SCMP_CMP_EQ, FIONREAD, 0)) |
           (port == SMEW_LOCAL_SOCKET
                ? allow_socket(filter, AF_UNIX)
                : allow_socket(filter, AF_INET) | allow_socket(filter, AF_INET6));
}

static gboolean add_rules(scmp_filter_ctx filter, gint64 port)
{
    g_autofree char *calls = g_strconcat(allowed_calls, port != 0 ? client_calls : "", NULL);
    g_auto(GStrv) names = g_strsplit(calls, " ", -1);
    int failed = port != 0 ? allow_client(filter, port) : 0;
    for (size_t i = 0; names[i] != NULL; i++)
        failed |=
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(names[i]), 0);
    failed |= allow_open(filter, SCMP_SYS(open), 1) | allow_open(filter, SCMP_SYS(openat), 2);

    /* Threads but no processes, signals only to itself, and no limit raised. */
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
                               SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                               SCMP_A0(SCMP_CMP_EQ, getpid(), 0));
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 1,
                               SCMP_A2(SCMP_CMP_EQ, 0, 0));
    /* Not F_SETOWN, which would aim SIGIO at another process. */
    static const int commands[] = {F_DUPFD,  F_DUPFD_CLOEXEC, F_GETFD,    F_SETFD,
                                   F_GETFL,  F_SETFL,         F_GETLK,    F_SETLK,
                                   F_SETLKW, F_OFD_GETLK,     F_OFD_SETLK};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1,
                                   SCMP_A1(SCMP_CMP_EQ, commands[i], 0));
    return failed == 0;
}

static gboolean filter_calls(gint64 port, GError **error)
{
    if (!smew_confine_has_seccomp())
        return TRUE;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    /* As a search tree, which the kernel takes in sooner than a list. */
    gboolean loaded = filter != NULL &&
                      seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2) == 0 &&
                      add_rules(filter, port) && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return loaded || smew_fail(error, SMEW_ERROR_QUERY_CRASHED,
                               "The sandbox did not start: the kernel refused the seccomp filter.");
}

static gboolean limit_memory(const SmewGranted *granted)
{
#ifdef __SANITIZE_ADDRESS__
    return granted != NULL; /* its shadow memory is past any ceiling */
#else
    struct rlimit limit;
    rlim_t megabytes =
        granted->memory_mb * 3 / 2 + HEADROOM_MB + granted->threads * STACK_MB_A_THREAD;
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, megabytes << 20);
    return setrlimit(RLIMIT_DATA, &limit) == 0;
#endif
}

gboolean smew_confine(const SmewGranted *granted, const char *const *system_paths, GError **error)
{
    /* A core dump would be a copy of the user's data outside the fence. */
    if (!limit_memory(granted) || setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) != 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "The sandbox did not start: %s.",
                         g_strerror(errno));
    return smew_landlock_apply(granted, system_paths, error) && filter_calls(granted->port, error);
}

gboolean smew_confine_to_nothing(GError **error)
{
    return smew_landlock_apply(&(SmewGranted){0}, NULL, error);
}
