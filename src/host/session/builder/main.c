/* snapshot.c: smew-snapshot, which may outlive the host that started it. It is a small host itself:
 * a sandboxed worker reads the files, and it moves the result into the cache.
 *
 * An order is {job, name, stamp, bytes, cache_dir, cache_mb, memory_mb, threads}. Its descriptors
 * are the job's files, the lock on this snapshot, and the lock on this builder's turn. */
#include "host/cache/cache.h"
#include "host/catalog/opened.h"
#include "os/files.h"
#include "protocol/wire.h"
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NICENESS = 15, BASE_S = 120, BYTES_A_SECOND = 1 << 18 };

static gboolean is_unchanged(json_object *order, const GArray *files)
{
    g_autofree char *stamp = smew_opened_stamp((const int *)files->data, files->len);
    return smew_json_is(order, "stamp", stamp);
}

static gboolean build(SmewPool *pool, json_object *order, const GArray *files, const char *target)
{
    g_autofree char *scratch =
        g_build_filename(smew_json_text(order, "cache_dir"), SMEW_CACHE_SCRATCH, NULL);
    const SmewGrants grants = {files, NULL, scratch, smew_json_int(order, "memory_mb", 0),
                               smew_json_int(order, "threads", 1)};
    gint64 seconds = BASE_S + smew_json_int(order, "bytes", 0) / BYTES_A_SECOND;
    g_auto(SmewReading) reading = {0};
    if (!smew_message_unpack(&SmewReading_layout, smew_json_get(order, "job"), NULL, &reading,
                             NULL))
        return FALSE;
    const SmewRequest request = {.job = smew_job_snapshot(&reading, NULL),
                                 .deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND};
    g_autoptr(SmewWorker) worker = smew_pool_spawn(pool, &grants, NULL);
    if (worker == NULL || !smew_worker_ask(worker, &request, NULL) ||
        smew_worker_scratch(worker) == NULL || !is_unchanged(order, files))
        return FALSE;
    g_autofree char *made = g_build_filename(smew_worker_scratch(worker), "snapshot.duckdb", NULL);
    struct stat status;
    return lstat(made, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= smew_json_int(order, "cache_mb", 0) << 20 && rename(made, target) == 0;
}

static void carry_out(SmewPool *pool, const SmewPacket *message)
{
    json_object *order = message->json;
    const char *cache_dir = smew_json_text(order, "cache_dir"),
               *name = smew_json_text(order, "name");
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(files, message->fds->data, message->fds->len - 2);
    int lock = g_array_index(message->fds, int, files->len);
    g_autofree char *file = g_strconcat(name, ".duckdb", NULL);
    g_autofree char *target = g_build_filename(cache_dir, SMEW_CACHE_SNAPSHOTS, file, NULL);
    g_autofree char *every_version = g_strndup(name, strrchr(name, '-') - name);
    if (!is_unchanged(order, files))
        return;
    if (!g_file_test(target, G_FILE_TEST_EXISTS) && !build(pool, order, files, target)) {
        smew_fd_write(lock, "failed\n", strlen("failed\n"));
        return;
    }
    /* Without its lock, it was disconnected or the cache was cleared meanwhile. */
    struct stat status;
    gboolean is_wanted = fstat(lock, &status) == 0 && status.st_nlink > 0;
    smew_cache_forget(cache_dir, is_wanted ? every_version : file, is_wanted ? file : NULL);
    smew_cache_evict(cache_dir, smew_json_int(order, "cache_mb", 0) << 20);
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
