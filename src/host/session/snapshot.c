#include "host/session/snapshot.h"

#include "host/cache/cache.h"
#include "host/cache/memo.h"
#include "host/session/order.h"
#include "os/files.h"
#include "os/process.h"
#include "protocol/wire.h"
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* A smaller file is read again in about the time that a snapshot takes to attach. */
enum { WORTH_IT_BYTES = 128 << 10, RETRY_AFTER_S = 3600, BURST_S = 5 };
enum { MANY_TABLES = 8, FEW_ROWS = 1000, LONGEST_NAME = 255 };

/* A file that is still growing gets a new snapshot when this share of it is past the old one. */
enum { TAIL_SHARE = 8 };

static gboolean is_worth_it(const SmewSettings *settings, const SmewMounted *one)
{
    if (settings->cache_mb == 0)
        return FALSE;
    return one->opened ? one->opened->bytes >= WORTH_IT_BYTES && !smew_mounted_is_columnar(one)
                       : smew_mounted_is_computed(one);
}

static const SmewOpenFile *only_file(const SmewMounted *one)
{
    return one->opened && one->opened->files->len == 1 ? one->opened->files->pdata[0] : NULL;
}

static int open_snapshot(const SmewSettings *settings, const char *name, const char *extension)
{
    g_autofree char *path = smew_cache_snapshot_path(settings->cache_dir, name, extension);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0)
        futimens(fd, NULL); /* eviction goes by this */
    return fd;
}

/* The file name of any snapshot of the table, owned; or NULL. */
static char *find_any(const SmewSettings *settings, const SmewMounted *one)
{
    g_autofree char *folder = smew_cache_snapshot_path(settings->cache_dir, "", "");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;)
        if (g_str_has_prefix(name, one->lineage) && g_str_has_suffix(name, ".duckdb"))
            return g_strdup(name);
    return NULL;
}

void smew_snapshot_open(const SmewSession *session, SmewMounted *one)
{
    const SmewSettings *settings = session->access.settings;
    const SmewOpenFile *only = only_file(one);
    gboolean is_database = only != NULL && only->is_database;
    if (!is_worth_it(settings, one) || (session->reads_live && (is_database || !one->opened)))
        return;
    if (one->version != NULL)
        one->snapshot = open_snapshot(settings, one->version, ".duckdb");
    g_autofree char *earlier =
        one->snapshot < 0 && only && !is_database && !one->table->merged && !one->table->part
            ? find_any(settings, one)
            : NULL;
    if (earlier != NULL)
        one->earlier = open_snapshot(settings, earlier, "");
}

void smew_snapshot_remove(const SmewSettings *settings, const SmewMounted *one)
{
    g_autofree char *no_version = g_strconcat(one->lineage, "-", NULL);
    smew_cache_supersede(settings->cache_dir, no_version);
}

/* A copy, not a move: the worker lives on, and must have no hold on a file in the cache. */
static void copy_into_cache(const SmewSettings *settings, const char *from, const char *name)
{
    g_autofree char *folder = smew_cache_snapshot_path(settings->cache_dir, "", "");
    g_autofree char *draft = smew_cache_snapshot_path(settings->cache_dir, name, ".XXXXXX");
    g_autofree char *path = smew_cache_snapshot_path(settings->cache_dir, name, ".duckdb");
    g_auto(SmewFd) made = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (made < 0 || fstat(made, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > settings->cache_mb << 20)
        return;
    g_mkdir_with_parents(folder, 0700);
    g_auto(SmewFd) copy = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (copy < 0)
        return;
    if (!smew_fd_copy(made, copy, status.st_size) || rename(draft, path) != 0) {
        unlink(draft);
        return;
    }
    smew_cache_supersede(settings->cache_dir, name);
    smew_cache_evict(settings->cache_dir, settings->cache_mb << 20);
}

void smew_snapshot_save_steps(SmewSession *session)
{
    const SmewSettings *settings = session->access.settings;
    const char *scratch = smew_session_scratch(session);
    gint64 deadline = smew_engine_deadline(settings);
    SMEW_EACH_MOUNTED (one, session) {
        if (scratch == NULL || one->opened || !one->is_new || one->from_snapshot ||
            one->version == NULL || !is_worth_it(settings, one))
            continue;
        g_autofree char *made = g_build_filename(scratch, SMEW_SNAPSHOT_FILE, NULL);
        g_autofree char *activity = g_strconcat("Keeping ", one->table->title, NULL);
        const SmewRequest request = {.job = smew_job_save(&(SmewSql){one->target}, NULL),
                                     .deadline = deadline,
                                     .activity = activity,
                                     .task = session->access.task};
        if (!smew_worker_ask(session->worker, &request, NULL)) {
            session->options.single_use = TRUE;
            return;
        }
        copy_into_cache(settings, made, one->version);
        unlink(made);
    }
}

/* -1 when another holds it, or when a builder lately wrote in it that this version failed. */
static int take_lock(const SmewSettings *settings, const SmewMounted *one)
{
    g_auto(SmewFd) fd = smew_cache_lock(settings->cache_dir, one->lineage);
    char failed[LONGEST_NAME + 1] = "";
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || pread(fd, failed, LONGEST_NAME, 0) < 0)
        return -1;
    gboolean has_failed = g_str_equal(failed, SMEW_GROWING) || g_strcmp0(failed, one->version) == 0;
    return has_failed && time(NULL) - status.st_mtime < RETRY_AFTER_S ? -1 : g_steal_fd(&fd);
}

static gpointer wait_for_builder(gpointer pid)
{
    smew_process_wait(GPOINTER_TO_INT(pid));
    return NULL;
}

static gboolean may_grow(const SmewMounted *one)
{
    return only_file(one) != NULL && smew_json_get(one->facts, "whole_bytes") != NULL;
}

static void send_order(int socket, const SmewSession *session, const SmewMounted *one, int lock,
                       int turn)
{
    const SmewSettings *settings = session->access.settings;
    g_autoptr(SmewLoan) loan = smew_loan_new();
    g_auto(SmewOrder) order = {
        .reading = smew_opened_lend(one->opened, loan),
        .lineage = g_strdup(one->lineage),
        .may_grow = may_grow(one),
        .cache_dir = g_uri_escape_string(settings->cache_dir, "/", FALSE),
        .timezone = g_strdup(settings->timezone),
        .era = session->era,
        .bytes = one->opened->bytes,
        .cache_mb = settings->cache_mb,
        .memory_mb = settings->memory_mb,
        .threads = settings->threads,
    };
    order.named = g_strdup(loan->named->str);
    order.stamp = smew_loan_stamp_now(loan->fds, order.named);
    if (one->version != NULL && smew_opened_change(one->opened) == SMEW_UNCHANGED) {
        order.version = g_strdup(one->version);
        order.reading.facts = smew_memo_get(settings, one->version);
    }
    g_autoptr(json_object) json = smew_message_pack(&SmewOrder_layout, &order, NULL);
    g_array_append_vals(loan->fds, (int[]){lock, turn}, 2);
    smew_wire_send(&(SmewWire){.socket = socket}, json, NULL, 0, loan->fds);
}

static gboolean needs_builder(const SmewSession *session, const SmewMounted *one)
{
    if (one->opened == NULL || one->facts == NULL || one->snapshot >= 0 ||
        !is_worth_it(session->access.settings, one) || (one->version == NULL && !may_grow(one)))
        return FALSE;
    /* A builder would only slow a burst of questions about what the worker has in memory. */
    if (one->lent_at != 0 && !smew_json_bool(one->facts, "in_place") &&
        g_get_monotonic_time() - one->lent_at < BURST_S * G_TIME_SPAN_SECOND)
        return FALSE;
    /* A file's size says nothing of one sheet among its hundreds. */
    if (session->mounted->len > MANY_TABLES && one->table->part != NULL &&
        smew_json_int(one->facts, "row_count", 0) < FEW_ROWS)
        return FALSE;
    gint64 tail = one->opened->bytes - smew_json_int(one->facts, "snapshot_bytes", 0);
    return !may_grow(one) || only_file(one)->edges == NULL ||
           tail > one->opened->bytes / TAIL_SHARE;
}

void smew_snapshot_request(const SmewSession *session)
{
    const SmewSettings *settings = session->access.settings;
    g_auto(SmewFd) turn = -1;
    g_auto(SmewFd) socket = -1;
    SMEW_EACH_MOUNTED (one, session) {
        if (!needs_builder(session, one))
            continue;
        /* With every turn taken, a later query asks again. */
        turn = turn >= 0 ? turn : smew_cache_take_turn(settings->cache_dir);
        g_auto(SmewFd) lock = turn >= 0 ? take_lock(settings, one) : -1;
        GPid pid = 0;
        if (lock >= 0 && socket < 0 &&
            (socket = smew_process_start("smew-snapshot", &pid, NULL)) >= 0)
            g_thread_unref(g_thread_new("snapshot", wait_for_builder, GINT_TO_POINTER(pid)));
        if (lock >= 0 && socket >= 0)
            send_order(socket, session, one, lock, turn);
    }
}
