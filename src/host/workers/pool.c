/* pool.c: the host's end of sandbox/template.c. */
#include "host/workers/pool.h"

#include "host/workers/worker.h"
#include "os/files.h"
#include "os/process.h"
#include "protocol/wire.h"
#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

struct SmewPool {
    char *program;
    GMutex lock;
    int template; /* its socket; -1 while none runs */
    GPid pid;
    gboolean has_forked;
};

SmewPool *smew_pool_new(const char *program)
{
    SmewPool *pool = g_new0(SmewPool, 1);
    pool->program = g_strdup(program);
    pool->template = -1;
    return pool;
}

static void stop_template(SmewPool *pool)
{
    if (pool->template <0)
        return;
    /* With no worker to clear up after, it need not finish starting. */
    if (!pool->has_forked)
        kill(pool->pid, SIGKILL);
    close(g_steal_fd(&pool->template));
    smew_process_wait(pool->pid);
}

static gboolean start_template(SmewPool *pool, GError **error)
{
    if (pool->template <0)
        pool->template = smew_process_start(pool->program, &pool->pid, error);
    return pool->template >= 0;
}

void smew_pool_free(SmewPool *pool)
{
    if (pool == NULL)
        return;
    stop_template(pool);
    g_free(pool->program);
    g_free(pool);
}

void smew_pool_hang_up(SmewPool *pool)
{
    if (pool->template >= 0)
        shutdown(pool->template, SHUT_RDWR);
}

void smew_pool_warm(SmewPool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    start_template(pool, NULL);
}

/* The name starts with this process's id, by which the cache tells what was left behind. */
static char *make_scratch(const char *parent)
{
    g_mkdir_with_parents(parent, 0700);
    g_autofree char *path = g_strdup_printf("%s/%d-XXXXXX", parent, getpid());
    if (g_mkdtemp(path) != NULL)
        return g_steal_pointer(&path);
    return g_dir_make_tmp("smew-XXXXXX", NULL); /* the home is read-only or full */
}

static gboolean ask_template(SmewPool *pool, json_object *grants, const char *named,
                             const GArray *fds, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    /* The second try replaces a template that was killed. */
    for (int try = 0; try < 2; try++) {
        if (!start_template(pool, error))
            return FALSE;
        pool->has_forked = TRUE;
        if (smew_wire_send(&(SmewWire){.socket = pool->template}, grants, named, strlen(named),
                           fds))
            return TRUE;
        stop_template(pool);
    }
    return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "%s ended at once. Run smew doctor.",
                     pool->program);
}

static guint append_fds(GArray *fds, const GArray *more)
{
    if (more == NULL)
        return 0;
    g_array_append_vals(fds, more->data, more->len);
    return more->len;
}

SmewWorker *smew_pool_spawn(SmewPool *pool, const SmewGrants *grants, GError **error)
{
    int line[2] = {-1, -1}, lifeline[2] = {-1, -1};
    gboolean paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) == 0 &&
                      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) == 0;
    if (!paired)
        smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "No worker could start: %s.", g_strerror(errno));
    g_auto(SmewFd) their_line = line[1];
    g_auto(SmewFd) their_lifeline = lifeline[1];
    char *scratch_dir = paired && grants->scratch_in ? make_scratch(grants->scratch_in) : NULL;
    g_autoptr(SmewWorker) worker =
        smew_worker_new(line[0], lifeline[0], scratch_dir, grants->memory_mb);

    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(fds, (int[]){their_line, their_lifeline}, 2);
    g_autoptr(json_object) json = json_object_new_object();
    smew_json_set_int(json, "readable", append_fds(fds, grants->readable));
    smew_json_set_int(json, "writable", append_fds(fds, grants->writable));
    smew_json_set_text(json, "scratch_dir", scratch_dir);
    smew_json_set_text(json, "timezone", grants->timezone);
    smew_json_set_int(json, "memory_mb", grants->memory_mb);
    smew_json_set_int(json, "port", grants->port);
    smew_json_set_int(json, "threads", grants->threads);
    if (paired && ask_template(pool, json, grants->named ? grants->named : "", fds, error))
        return g_steal_pointer(&worker);
    if (scratch_dir != NULL)
        rmdir(scratch_dir);
    return NULL;
}
