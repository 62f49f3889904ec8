#include "host/session/snapshot.h"

#include "host/cache/cache.h"
#include "host/cache/memo.h"
#include "os/files.h"
#include "os/process.h"
#include "protocol/wire.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A smaller file is read again in about the time that a snapshot takes to attach. */
enum { WORTH_IT_BYTES = 128 << 10, BUILDERS = 2, RETRY_AFTER_S = 3600 };
enum { MANY_TABLES = 8, FEW_ROWS = 1000 };

static gboolean is_worth_it(const SmewSettings *settings, const SmewOpened *opened)
{
    const char *kind = opened->table->kind;
    return settings->cache_mb > 0 && opened->version != NULL && opened->bytes >= WORTH_IT_BYTES &&
           !g_str_equal(kind, "parquet") && !g_str_equal(kind, "duckdb");
}

static char *path_of(const SmewSettings *settings, const char *name, const char *extension)
{
    return g_strdup_printf("%s/" SMEW_CACHE_SNAPSHOTS "/%s%s", settings->cache_dir, name,
                           extension);
}

int smew_snapshot_open(const SmewSettings *settings, const SmewOpened *opened)
{
    if (!is_worth_it(settings, opened))
        return -1;
    g_autofree char *path = path_of(settings, opened->version, ".duckdb");
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0)
        futimens(fd, NULL); /* eviction goes by this */
    return fd;
}

void smew_snapshot_discard(const SmewSettings *settings, const SmewOpened *opened)
{
    g_autofree char *path = path_of(settings, opened->version, ".duckdb");
    unlink(path);
}

/* -1 when another holds it, or when a builder lately wrote in it that it failed. */
static int take_lock(const SmewSettings *settings, const char *name)
{
    g_autofree char *path = path_of(settings, name, ".lock");
    g_auto(SmewFd) fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    struct stat status;
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &status) != 0 ||
        (status.st_size > 0 && time(NULL) - status.st_mtime < RETRY_AFTER_S))
        return -1;
    return g_steal_fd(&fd);
}

/* With all of these taken, a later query asks again. */
static int take_turn(const SmewSettings *settings)
{
    g_autofree char *folder = path_of(settings, "", "");
    g_mkdir_with_parents(folder, 0700);
    int fd = -1;
    for (int turn = 0; fd < 0 && turn < BUILDERS; turn++) {
        g_autofree char *name = g_strdup_printf("builder-%d", turn);
        fd = take_lock(settings, name);
    }
    return fd;
}

static gpointer wait_for_builder(gpointer pid)
{
    smew_process_wait(GPOINTER_TO_INT(pid));
    return NULL;
}

/* The message is host/session/builder/main.c's to describe. */
static void send_order(int socket, const SmewSettings *settings, const SmewOpened *opened, int lock,
                       int turn)
{
    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(json_object) order = json_object_new_object();
    g_auto(SmewReading) reading = smew_opened_reading(opened, fds);
    reading.facts = smew_memo_get(settings, opened->version);
    smew_json_set(order, "job", smew_message_pack(&SmewReading_layout, &reading, NULL));
    smew_json_set_text(order, "name", opened->version);
    smew_json_set_text(order, "stamp", opened->stamp);
    smew_json_set(order, "cache_dir", json_object_new_string(settings->cache_dir));
    smew_json_set_int(order, "bytes", opened->bytes);
    smew_json_set_int(order, "cache_mb", settings->cache_mb);
    smew_json_set_int(order, "memory_mb", settings->memory_mb);
    smew_json_set_int(order, "threads", settings->threads);
    g_array_append_vals(fds, (int[]){lock, turn}, 2);
    smew_wire_send(&(SmewWire){.socket = socket}, order, NULL, 0, fds);
}

/* A file's size says nothing of one sheet among its hundreds. */
static gboolean is_one_of_many_small(const GPtrArray *opened, json_object *facts, guint index)
{
    return opened->len > MANY_TABLES && ((SmewOpened *)opened->pdata[index])->table->part != NULL &&
           smew_json_int(smew_json_at(facts, index), "row_count", 0) < FEW_ROWS;
}

void smew_snapshot_request(const SmewSettings *settings, const GPtrArray *opened,
                           json_object *facts)
{
    g_auto(SmewFd) turn = -1;
    g_auto(SmewFd) socket = -1;
    for (guint i = 0; i < opened->len; i++) {
        const SmewOpened *one = opened->pdata[i];
        g_auto(SmewFd) snapshot = smew_snapshot_open(settings, one);
        if (snapshot >= 0 || !is_worth_it(settings, one) || is_one_of_many_small(opened, facts, i))
            continue;
        turn = turn >= 0 ? turn : take_turn(settings);
        g_auto(SmewFd) lock = turn >= 0 ? take_lock(settings, one->version) : -1;
        GPid pid = 0;
        if (lock >= 0 && socket < 0 &&
            (socket = smew_process_start("smew-snapshot", &pid, NULL)) >= 0)
            g_thread_unref(g_thread_new("snapshot", wait_for_builder, GINT_TO_POINTER(pid)));
        if (lock >= 0 && socket >= 0)
            send_order(socket, settings, one, lock, turn);
    }
}
