#include "host/cache/memo.h"

#include "host/cache/cache.h"
#include "os/files.h"

enum { MEMORY_BYTES = 2 << 20, ENTRY_BYTES = 128, MAX_DEPTH = 300 };

static GMutex lock;
static GHashTable *texts; /* by digest */
static size_t held_bytes;

/* Takes `text`. */
static void hold(const char *digest, char *text)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (texts == NULL)
        texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (held_bytes > MEMORY_BYTES) {
        g_hash_table_remove_all(texts);
        held_bytes = 0;
    }
    held_bytes += ENTRY_BYTES + strlen(text);
    g_hash_table_insert(texts, g_strdup(digest), text);
}

static char *held(const char *digest)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return texts ? g_strdup(g_hash_table_lookup(texts, digest)) : NULL;
}

json_object *smew_memo_get(const SmewSettings *settings, const char *key)
{
    g_autofree char *digest = smew_cache_digest(key);
    g_autofree char *text = held(digest);
    if (text == NULL && settings->cache_mb > 0) {
        g_autofree char *path =
            g_build_filename(settings->cache_dir, SMEW_CACHE_MEMOS, digest, NULL);
        if (g_file_get_contents(path, &text, NULL, NULL))
            hold(digest, g_strdup(text));
    }
    return text ? smew_json_parse(text, -1, MAX_DEPTH, NULL) : NULL;
}

void smew_memo_put(const SmewSettings *settings, const char *key, json_object *value)
{
    g_autofree char *digest = smew_cache_digest(key);
    const char *text = smew_json_print(value);
    hold(digest, g_strdup(text));
    if (settings->cache_mb == 0)
        return;
    g_autofree char *folder = g_build_filename(settings->cache_dir, SMEW_CACHE_MEMOS, NULL);
    g_autofree char *path = g_build_filename(folder, digest, NULL);
    /* Half a file does not parse, and so reads as none. */
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    if (g_str_has_prefix(digest, "00")) /* one time in 256 */
        smew_cache_evict(settings->cache_dir, settings->cache_mb << 20);
}

void smew_memo_forget(const SmewSettings *settings)
{
    g_autofree char *folder = g_build_filename(settings->cache_dir, SMEW_CACHE_MEMOS, NULL);
    smew_files_remove(folder);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_clear_pointer(&texts, g_hash_table_unref);
    held_bytes = 0;
}
