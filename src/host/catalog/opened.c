#include "host/catalog/opened.h"

#include "host/cache/cache.h"
#include "os/files.h"

#include <sys/stat.h>

/* How coarse a file system's clock may be, with and without parts of a second. */
enum { FINE_TICK_US = 25000, COARSE_TICK_US = 2000000 };
enum { BYTES_A_TIMEOUT = 10 << 20 };

/* No program can set ctime, so an edit that puts the size and mtime back still shows. */
static void append_stamp(GString *stamp, const struct stat *status)
{
    g_string_append_printf(stamp, "%lu %lu %ld %ld.%ld %ld.%ld\n", status->st_dev, status->st_ino,
                           status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                           status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

char *smew_opened_stamp(const int *fds, size_t count)
{
    GString *stamp = g_string_new(NULL);
    struct stat status;
    for (size_t i = 0; i < count; i++)
        if (fds[i] >= 0 && fstat(fds[i], &status) == 0)
            append_stamp(stamp, &status);
    return g_string_free(stamp, FALSE);
}

static gboolean has_settled(const struct stat *status)
{
    gint64 age = g_get_real_time() - status->st_ctim.tv_sec * G_USEC_PER_SEC -
                 status->st_ctim.tv_nsec / 1000;
    return ABS(age) > (status->st_ctim.tv_nsec ? FINE_TICK_US : COARSE_TICK_US);
}

char *smew_opened_identity(const SmewTable *table)
{
    const char *which = table->merged ? table->title : table->part;
    g_autofree char *text = g_strjoin("\n", table->path ? table->path : "", which, NULL);
    return smew_cache_digest(text);
}

static char *version_of(const SmewOpened *opened)
{
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(SmewReading) asked = smew_opened_reading(opened, unused);
    g_autoptr(json_object) job = smew_message_pack(&SmewReading_layout, &asked, NULL);
    g_autoptr(GString) state = g_string_new(opened->stamp);
    g_string_append(state, smew_json_print(smew_json_get(job, "files")));
    json_object_object_del(job, "files");
    /* Another build may read the same file another way. */
    g_autofree char *program = smew_files_private(SMEW_SQL_PROGRAM);
    struct stat status;
    if (stat(program, &status) == 0)
        append_stamp(state, &status);
    g_autofree char *identity = smew_opened_identity(opened->table);
    g_autofree char *reading = smew_cache_digest(smew_json_print(job));
    g_autofree char *version = smew_cache_digest(state->str);
    return g_strjoin("-", identity, reading, version, NULL);
}

static gboolean open_file(SmewOpened *opened, const SmewFence *fence, const char *path,
                          GError **error)
{
    g_autofree char *real = NULL;
    int fds[] = {smew_fence_open(fence, path, &real, error), -1};
    if (fds[0] < 0)
        return FALSE;
    if (g_str_equal(opened->table->kind, "sqlite") || g_str_equal(opened->table->kind, "duckdb")) {
        fds[1] = smew_fence_open_log(real, "-wal");
        fds[1] = fds[1] >= 0 ? fds[1] : smew_fence_open_log(real, ".wal");
    }
    g_array_append_vals(opened->fds, fds, G_N_ELEMENTS(fds));
    struct stat status;
    /* A folder would grant the worker all that is in it. */
    return (g_str_equal(real, path) && fstat(fds[0], &status) == 0 && S_ISREG(status.st_mode)) ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s has just been replaced. Ask again.",
                     path);
}

SmewOpened *smew_opened_new(const SmewFence *fence, const SmewTable *table, GError **error)
{
    g_autoptr(SmewOpened) opened = g_new0(SmewOpened, 1);
    opened->table = table;
    opened->fds = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < table->files->len; i++)
        if (!open_file(opened, fence, ((SmewTableFile *)table->files->pdata[i])->path, error))
            return NULL;

    const int *fds = (const int *)opened->fds->data;
    opened->stamp = smew_opened_stamp(fds, opened->fds->len);
    gboolean settled = TRUE;
    struct stat status;
    for (guint i = 0; i < opened->fds->len; i++) {
        if (fds[i] >= 0 && fstat(fds[i], &status) == 0) {
            opened->bytes += status.st_size;
            settled &= has_settled(&status);
        }
    }
    opened->version = settled ? version_of(opened) : NULL;
    return g_steal_pointer(&opened);
}

void smew_opened_free(SmewOpened *opened)
{
    if (opened == NULL)
        return;
    for (guint i = 0; i < opened->fds->len; i++)
        smew_fd_close(g_array_index(opened->fds, int, i));
    g_array_unref(opened->fds);
    g_free(opened->stamp);
    g_free(opened->version);
    g_free(opened);
}

static gint64 lend(int fd, GArray *readable)
{
    return fd < 0 ? -1 : (gint64)g_array_append_val(readable, fd)->len - 1;
}

SmewReading smew_opened_reading(const SmewOpened *opened, GArray *readable)
{
    const SmewTable *table = opened->table;
    SmewReading reading = {.kind = g_strdup(table->kind),
                           .name = g_strdup(table->title),
                           .part = g_strdup(table->part),
                           .merged = table->merged,
                           .options = smew_json_copy(table->options),
                           .files = g_array_new(FALSE, FALSE, sizeof(SmewGrantedFile))};
    json_object_object_del(reading.options, "merge");
    for (size_t i = 0; i < table->files->len; i++) {
        const SmewTableFile *file = table->files->pdata[i];
        SmewGrantedFile granted = {.label = g_strdup(file->label),
                                   .partition = json_object_get(file->partition)};
        granted.fd = lend(g_array_index(opened->fds, int, 2 * i), readable);
        granted.log_fd = lend(g_array_index(opened->fds, int, 2 * i + 1), readable);
        g_array_append_val(reading.files, granted);
    }
    return reading;
}

gint64 smew_opened_deadline(const SmewOpened *opened, const SmewSettings *settings)
{
    gint64 deadline = smew_engine_deadline(settings);
    gint64 more = settings->timeout_s * G_TIME_SPAN_SECOND * (opened->bytes / BYTES_A_TIMEOUT);
    return deadline ? deadline + more : 0;
}
