#include "host/cache/cache.h"

#include "os/files.h"
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIGEST_CHARS = 32, ABANDONED_AFTER_S = 600, BLOCK_BYTES = 4096, MEMO_SHARE = 32 };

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
        g_autofree char *folder = g_build_filename(cache_dir, *folders, NULL);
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
            unlink(entry->path);
        else
            kept = bytes;
    }
    return kept;
}

void smew_cache_evict(const char *cache_dir, gint64 max_bytes)
{
    gint64 room = max_bytes - trim(cache_dir, SMEW_CACHE_SNAPSHOTS, max_bytes);
    /* Every new query leaves a memo, so a busy server's would soon be too many to list. */
    trim(cache_dir, SMEW_CACHE_MEMOS, MIN(room, max_bytes / MEMO_SHARE));
    remove_abandoned(cache_dir, max_bytes == 0 ? -1 : ABANDONED_AFTER_S);
}

void smew_cache_forget(const char *cache_dir, const char *prefix, const char *kept)
{
    g_autoptr(GArray) entries =
        list_entries(cache_dir, (const char *[]){SMEW_CACHE_SNAPSHOTS, NULL});
    for (guint i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, Entry, i).path, *name = strrchr(path, '/') + 1;
        if (g_str_has_prefix(name, prefix) && g_strcmp0(name, kept) != 0)
            unlink(path);
    }
}
