#include "sandbox/landlock.h"

#include "base/halves.h"
#include "os/files.h"
#include "sandbox/confine.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* Debian 12's kernel headers stop at ABI 2, so the later rights are spelled out. */
#define FS_TRUNCATE (1ULL << 14)
#define NET_ALL 3ULL
#define NET_CONNECT 2ULL
#define RULE_NET_PORT 2
#define SCOPE_ALL 3ULL

#define FILE_READ LANDLOCK_ACCESS_FS_READ_FILE
#define FILE_WRITE (FILE_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | FS_TRUNCATE)
#define FOLDER_READ (FILE_READ | LANDLOCK_ACCESS_FS_READ_DIR)
#define FOLDER_WRITE                                                                               \
    (FOLDER_READ | FILE_WRITE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |        \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR)

enum { DNS_PORT = 53 };

typedef struct {
    guint64 files, network, scopes;
} Handled;

int smew_confine_landlock_abi(void)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi < 0 ? 0 : (int)abi;
}

/* A right that is not handled stays allowed, so handle all that this kernel knows. */
static Handled handled_by(int abi)
{
    int file_rights = abi >= 5 ? 16 : abi >= 3 ? 15 : abi == 2 ? 14 : 13;
    return (Handled){(1ULL << file_rights) - 1, abi >= 4 ? NET_ALL : 0, abi >= 6 ? SCOPE_ALL : 0};
}

static gboolean add_rule(int ruleset, const Handled *handled, int fd, guint64 rights)
{
    struct landlock_path_beneath_attr rule = {.parent_fd = fd,
                                              .allowed_access = rights & handled->files};
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static gboolean allow(int ruleset, const Handled *handled, int fd, gboolean writable)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return FALSE;
    guint64 folder_rights = writable ? FOLDER_WRITE : FOLDER_READ;
    guint64 file_rights = writable ? FILE_WRITE : FILE_READ;
    return add_rule(ruleset, handled, fd, S_ISDIR(status.st_mode) ? folder_rights : file_rights);
}

static gboolean allow_path(int ruleset, const Handled *handled, const char *path, gboolean writable)
{
    g_auto(SmewFd) fd = open(path, O_PATH | O_CLOEXEC);
    return fd < 0 || allow(ruleset, handled, fd, writable);
}

typedef struct {
    int ruleset;
    const Handled *handled;
    const SmewNamedFile *files;
    _Atomic int failure; /* an errno */
} Naming;

/* The rule is bound to the file that the host admitted. Another that has taken its path gets none.
 */
static void allow_named(guint index, gpointer data)
{
    Naming *naming = data;
    g_auto(SmewFd) fd = smew_named_open(&naming->files[index], O_PATH);
    if (fd >= 0 && !add_rule(naming->ruleset, naming->handled, fd, FILE_READ))
        naming->failure = errno;
}

/* Landlock will bind only this thread, and the second has ended by then. */
static gboolean allow_all_named(int ruleset, const Handled *handled, const SmewGranted *granted)
{
    Naming naming = {ruleset, handled, granted->named, 0};
    smew_halves_run(granted->named_count, allow_named, &naming);
    errno = naming.failure;
    return naming.failure == 0;
}

static gboolean allow_port(int ruleset, guint64 port)
{
    const struct {
        guint64 allowed_access, port;
    } rule = {NET_CONNECT, port};
    return syscall(SYS_landlock_add_rule, ruleset, RULE_NET_PORT, &rule, 0) == 0;
}

gboolean smew_landlock_apply(const SmewGranted *granted, const char *const *system_paths,
                             GError **error)
{
    int abi = smew_confine_landlock_abi();
    if (abi == 0)
        return TRUE;
    Handled handled = handled_by(abi);
    g_auto(SmewFd) ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    gboolean holds = ruleset >= 0;
    for (size_t i = 0; holds && i < granted->readable_count; i++)
        holds = allow(ruleset, &handled, granted->readable[i], FALSE);
    holds = holds && allow_all_named(ruleset, &handled, granted);
    for (size_t i = 0; holds && i < granted->writable_count; i++)
        holds = allow(ruleset, &handled, granted->writable[i], TRUE);
    for (; holds && system_paths && *system_paths; system_paths++)
        holds = allow_path(ruleset, &handled, *system_paths, FALSE);
    if (holds && granted->port > 0 && handled.network != 0)
        holds = allow_port(ruleset, granted->port) && allow_port(ruleset, DNS_PORT);
    if (holds && granted->scratch_dir != NULL)
        holds = allow_path(ruleset, &handled, granted->scratch_dir, TRUE);
    return (holds && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0) ||
           smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "The sandbox did not start: Landlock: %s.",
                     g_strerror(errno));
}
