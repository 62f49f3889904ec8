/* main.c: smew-snapshot, which may outlive the host that started it. It is a small host itself:
 * a sandboxed worker reads the files, and it moves the result into the cache. */
#include "host/cache/cache.h"
#include "host/session/order.h"
#include "host/workers/engine.h"
#include "host/workers/loan.h"
#include "os/files.h"
#include "protocol/wire.h"
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 15, BASE_S = 120, BYTES_A_SECOND = 1 << 18, LOOK_EVERY_US = 20000 };

typedef struct {
    SmewOrder order;
    char *cache_dir;
    GArray *files; /* of int, borrowed */
    int lock;
    SmewTask *task;
    _Atomic gboolean is_over;
} Build;

static gboolean is_unchanged(const Build *build)
{
    g_autofree char *stamp = smew_loan_stamp_now(build->files, build->order.named);
    return build->order.version != NULL && g_str_equal(stamp, build->order.stamp);
}

/* Its table may have been disconnected, or the cache cleared. */
static gboolean is_wanted(const Build *build)
{
    return smew_cache_era(build->cache_dir) == build->order.era;
}

static gpointer stop_when_unwanted(gpointer data)
{
    Build *build = data;
    while (!build->is_over && is_wanted(build))
        g_usleep(LOOK_EVERY_US);
    smew_task_cancel(build->task);
    return NULL;
}

static gboolean run(Build *build, SmewWorker *worker, SmewFacts *reply)
{
    g_autoptr(SmewTask) task = build->task = smew_task_new(NULL, NULL);
    gint64 seconds = BASE_S + build->order.bytes / BYTES_A_SECOND;
    const SmewSnapshotJob job = {build->order.reading, build->order.may_grow};
    const SmewRequest request = {.job = smew_job_snapshot(&job, reply),
                                 .deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND,
                                 .task = task};
    GThread *watcher = g_thread_new("watcher", stop_when_unwanted, build);
    gboolean done = smew_worker_ask(worker, &request, NULL);
    build->is_over = TRUE;
    g_thread_join(watcher);
    return done;
}

static gboolean move_into_cache(const Build *build, const char *scratch, const char *name)
{
    g_autofree char *made = g_build_filename(scratch, SMEW_SNAPSHOT_FILE, NULL);
    g_autofree char *path = smew_cache_snapshot_path(build->cache_dir, name, ".duckdb");
    struct stat status;
    if (lstat(made, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > build->order.cache_mb << 20 || rename(made, path) != 0)
        return FALSE;
    if (!is_wanted(build))
        unlink(path);
    smew_cache_supersede(build->cache_dir, name);
    smew_cache_evict(build->cache_dir, build->order.cache_mb << 20);
    return TRUE;
}

/* FALSE for a failure that another try would meet again. */
static gboolean make(Build *build, SmewPool *pool)
{
    const SmewOrder *order = &build->order;
    g_autofree char *scratch = g_build_filename(build->cache_dir, SMEW_CACHE_SCRATCH, NULL);
    const SmewGrants grants = {build->files,   NULL,         scratch,         order->memory_mb,
                               order->threads, order->named, order->timezone, .port = 0};
    g_autoptr(SmewWorker) worker = smew_pool_spawn(pool, &grants, NULL);
    g_auto(SmewFacts) reply = {0};
    if (worker == NULL || smew_worker_scratch(worker) == NULL || !run(build, worker, &reply))
        return !is_wanted(build);
    if (is_unchanged(build))
        return move_into_cache(build, smew_worker_scratch(worker), order->version);
    g_autofree char *name = g_strconcat(order->lineage, "-" SMEW_GROWING, NULL);
    return smew_json_get(reply.facts, "checksum") == NULL ||
           move_into_cache(build, smew_worker_scratch(worker), name);
}

static gboolean exists(const Build *build)
{
    g_autofree char *path =
        smew_cache_snapshot_path(build->cache_dir, build->order.version, ".duckdb");
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void carry_out(SmewPool *pool, const SmewPacket *packet)
{
    g_auto(SmewOrder) order = {0};
    if (!smew_message_unpack(&SmewOrder_layout, packet->json, NULL, &order, NULL))
        return;
    g_autofree char *cache_dir = g_uri_unescape_string(order.cache_dir, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(files, packet->fds->data, packet->fds->len - 2);
    Build build = {order, cache_dir, files, .lock = g_array_index(packet->fds, int, files->len)};
    if (!is_wanted(&build) || (is_unchanged(&build) ? exists(&build) : !order.may_grow) ||
        make(&build, pool)) {
        /* Only its holder may remove a lock. */
        g_autofree char *lock = smew_cache_snapshot_path(cache_dir, order.lineage, ".lock");
        unlink(lock);
        return;
    }
    const char *failed = is_unchanged(&build) ? order.version : order.may_grow ? SMEW_GROWING : "";
    if (ftruncate(build.lock, 0) == 0)
        smew_fd_write(build.lock, failed, strlen(failed));
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setpriority(PRIO_PROCESS, 0, NICENESS);
    umask(077);
    /* Every order is taken first, so that the host never waits for a build. */
    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(SmewPacket));
    g_array_set_clear_func(orders, (GDestroyNotify)smew_packet_clear);
    const SmewWire host = {.socket = SMEW_WIRE_TEMPLATE_FD};
    for (SmewPacket order = {0}; smew_wire_receive(&host, G_MAXUINT, &order);
         order = (SmewPacket){0})
        g_array_append_val(orders, order);
    SmewPool *pool = smew_pool_new(SMEW_SQL_PROGRAM);
    for (guint i = 0; i < orders->len; i++)
        carry_out(pool, &g_array_index(orders, SmewPacket, i));
    smew_pool_free(pool);
    return 0;
}
