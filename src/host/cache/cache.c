#include "host/cache/cache.h"

#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIGEST_CHARS = 32, ABANDONED_AFTER_S = 600, BLOCK_BYTES = 4096, MEMO_SHARE = 32 };
enum { PLACE_CHARS = 96, BUILDERS = 2, BUILDER_STOP_S = 5, LOOK_EVERY_US = 5000 };

typedef struct {
    char *path;
    struct stat status;
} Entry;

char *smew_cache_digest(const char *text)
{
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[DIGEST_CHARS] = '\0';
    return digest;
}

static void clear_entry(gpointer data)
{
    g_free(((Entry *)data)->path);
}

/* What is in the named folders of the cache; the list ends with NULL. */
static GArray *list_entries(const char *cache_dir, const char *const *folders)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    for (; *folders; folders++) {
        g_autofree char *folder = g_strjoin("/", cache_dir, *folders, NULL);
        g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
        for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
            Entry entry = {.path = g_build_filename(folder, name, NULL)};
            lstat(entry.path, &entry.status);
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

SmewCacheSize smew_cache_measure(const char *cache_dir)
{
    g_autoptr(GArray) entries =
        list_entries(cache_dir, (const char *[]){SMEW_CACHE_SNAPSHOTS, SMEW_CACHE_MEMOS, NULL});
    SmewCacheSize size = {0};
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        size.bytes += entry->status.st_size;
        size.snapshots += g_str_has_suffix(entry->path, ".duckdb");
    }
    return size;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    struct timespec left = ((const Entry *)a)->status.st_mtim;
    struct timespec right = ((const Entry *)b)->status.st_mtim;
    if (left.tv_sec != right.tv_sec)
        return left.tv_sec < right.tv_sec ? 1 : -1;
    return (int)(right.tv_nsec - left.tv_nsec);
}

/* Workers' folders outlive them only when the machine stops, or all of smew is killed at once. */
static void remove_abandoned(const char *cache_dir, gint64 age_s)
{
    g_autoptr(GArray) entries = list_entries(cache_dir, (const char *[]){SMEW_CACHE_SCRATCH, NULL});
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        pid_t owner = (pid_t)g_ascii_strtoll(strrchr(entry->path, '/') + 1, NULL, 10);
        if (owner > 0 && kill(owner, 0) != 0 && errno == ESRCH &&
            time(NULL) - entry->status.st_mtime >= age_s)
            smew_files_remove(entry->path);
    }
}

/* A lock counts only while its file is in the folder. */
static int lock_file(const char *path, int flags)
{
    g_auto(SmewFd) fd = open(path, flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600);
    struct stat status;
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &status) != 0)
        return -1;
    return status.st_nlink > 0 ? g_steal_fd(&fd) : -1;
}

/* A lock that is held stays, or a second builder could take another of its name. */
static void remove_entry(const char *path)
{
    gboolean is_lock = g_str_has_suffix(path, ".lock");
    g_auto(SmewFd) lock = is_lock ? lock_file(path, 0) : -1;
    if (!is_lock || lock >= 0)
        unlink(path);
}

/* Removes all but the newest of a folder, and gives the bytes that are left. */
static gint64 trim(const char *cache_dir, const char *folder, gint64 max_bytes)
{
    g_autoptr(GArray) entries = list_entries(cache_dir, (const char *[]){folder, NULL});
    g_array_sort(entries, newest_first);
    gint64 bytes = 0, kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        bytes += (entry->status.st_size + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
        if (bytes > max_bytes || max_bytes == 0)
            remove_entry(entry->path);
        else
            kept = bytes;
    }
    return kept;
}

char *smew_cache_place(const char *path)
{
    GString *place = g_string_new("p");
    g_auto(GStrv) names = g_strsplit(path ? path : "", "/", -1);
    for (char **name = names; *name != NULL && place->len < PLACE_CHARS; name++)
        if (**name != '\0')
            g_string_append_printf(place, "%04x", g_str_hash(*name) & 0xFFFF);
    return g_string_free(place, FALSE);
}

char *smew_cache_snapshot_path(const char *cache_dir, const char *name, const char *extension)
{
    return g_strdup_printf("%s/" SMEW_CACHE_SNAPSHOTS "/%s%s", cache_dir, name, extension);
}

void smew_cache_supersede(const char *cache_dir, const char *name)
{
    g_autofree char *kept = smew_cache_snapshot_path(cache_dir, name, ".duckdb");
    size_t shared = strrchr(kept, '-') + 1 - kept;
    g_autoptr(GArray) entries =
        list_entries(cache_dir, (const char *[]){SMEW_CACHE_SNAPSHOTS, NULL});
    for (guint i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, Entry, i).path;
        if (strncmp(path, kept, shared) == 0 && !g_str_equal(path, kept))
            remove_entry(path);
    }
}

int smew_cache_lock(const char *cache_dir, const char *name)
{
    g_autofree char *folder = smew_cache_snapshot_path(cache_dir, "", "");
    g_autofree char *path = smew_cache_snapshot_path(cache_dir, name, ".lock");
    g_mkdir_with_parents(folder, 0700);
    return lock_file(path, O_CREAT);
}

static int lock_turn(const char *cache_dir, int turn)
{
    g_autofree char *name = g_strdup_printf("builder-%d", turn);
    return smew_cache_lock(cache_dir, name);
}

int smew_cache_take_turn(const char *cache_dir)
{
    int fd = -1;
    for (int turn = 0; fd < 0 && turn < BUILDERS; turn++)
        fd = lock_turn(cache_dir, turn);
    return fd;
}

/* The era is the length of this file, so that one `stat` reads it and no lock is needed. */
static char *era_path(const char *cache_dir)
{
    return g_build_filename(cache_dir, "era", NULL);
}

gint64 smew_cache_era(const char *cache_dir)
{
    g_autofree char *path = era_path(cache_dir);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* A builder that sees the new era stops, and removes what it has made. */
static void begin_era(const char *cache_dir)
{
    g_autofree char *path = era_path(cache_dir);
    g_mkdir_with_parents(cache_dir, 0700);
    g_auto(SmewFd) fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0 || !smew_fd_write(fd, ".", 1))
        return;
    gint64 until = g_get_monotonic_time() + BUILDER_STOP_S * G_TIME_SPAN_SECOND;
    for (int turn = 0; turn < BUILDERS && g_get_monotonic_time() < until;) {
        g_auto(SmewFd) lock = lock_turn(cache_dir, turn);
        if (lock < 0 && errno == EWOULDBLOCK)
            g_usleep(LOOK_EVERY_US);
        else
            turn++;
    }
}

void smew_cache_evict(const char *cache_dir, gint64 max_bytes)
{
    if (max_bytes == 0)
        begin_era(cache_dir);
    gint64 room = max_bytes - trim(cache_dir, SMEW_CACHE_SNAPSHOTS, max_bytes);
    /* Every new query leaves a memo, so a busy server's would soon be too many to list. */
    trim(cache_dir, SMEW_CACHE_MEMOS, MIN(room, max_bytes / MEMO_SHARE));
    remove_abandoned(cache_dir, max_bytes == 0 ? -1 : ABANDONED_AFTER_S);
}

void smew_cache_purge(const char *cache_dir, const char *path)
{
    begin_era(cache_dir);
    g_autofree char *place = smew_cache_place(path);
    g_autoptr(GArray) entries =
        list_entries(cache_dir, (const char *[]){SMEW_CACHE_SNAPSHOTS, NULL});
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = g_array_index(entries, Entry, i).path, *name = strrchr(entry, '/') + 1;
        /* A name that tells no place may be from anywhere. */
        if (*name != *place || strncmp(name, place, MIN(strcspn(name, "-"), strlen(place))) == 0)
            remove_entry(entry);
    }
    remove_abandoned(cache_dir, -1);
}
