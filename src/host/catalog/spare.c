#include "host/catalog/spare.h"

#include "host/catalog/set.h"
#include <sys/stat.h>

/* Some file systems do not date a folder's changes, so a walk is soon made again in any case. */
enum { LEAST_FILES = 200, LIFE_US = 3 * G_USEC_PER_SEC };
/* How coarse a file system's clock may be, with and without parts of a second. */
enum { FINE_TICK_US = 25000, COARSE_TICK_US = 2000000 };

struct SmewSpare {
    GMutex lock;
    SmewTables *tables;
};

SmewSpare *smew_spare_new(void)
{
    SmewSpare *spare = g_new0(SmewSpare, 1);
    g_mutex_init(&spare->lock);
    return spare;
}

static void discard(SmewTables *tables)
{
    if (tables != NULL)
        tables->spare = NULL;
    smew_tables_free(tables);
}

void smew_spare_free(SmewSpare *spare)
{
    discard(spare->tables);
    g_mutex_clear(&spare->lock);
    g_free(spare);
}

static SmewTables *exchange(SmewSpare *spare, SmewTables *tables)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spare->lock);
    SmewTables *held = spare->tables;
    spare->tables = tables;
    return held;
}

/* What the walk depends on, besides the folders' own times. Owned. */
static char *describe(const SmewAccess *access, json_object *records)
{
    GString *text = g_string_new(smew_json_print(records));
    g_string_append_printf(text, " %u", smew_fence_serial(access->fence));
    SMEW_JSON_EACH (record, records) {
        struct stat status = {0};
        stat(smew_json_text(record, "path"), &status);
        g_string_append_printf(text, " %lu %lu %lu", status.st_dev, status.st_ino,
                               S_ISDIR(status.st_mode) ? 0 : status.st_nlink);
    }
    return g_string_free(text, FALSE);
}

static gboolean is_unchanged(const SmewTables *tables)
{
    gint64 age = g_get_real_time() - tables->walked_at;
    for (guint i = 0; i < tables->watched->len && age >= 0 && age < LIFE_US; i++) {
        struct stat status;
        if (lstat(tables->watched->pdata[i], &status) != 0 || S_ISLNK(status.st_mode))
            return FALSE;
        gint64 changed = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
        if (changed + (status.st_ctim.tv_nsec ? FINE_TICK_US : COARSE_TICK_US) > tables->walked_at)
            return FALSE;
    }
    return age >= 0 && age < LIFE_US;
}

SmewTables *smew_spare_tables(SmewSpare *spare, const SmewAccess *access, json_object *records)
{
    g_autofree char *description = describe(access, records);
    SmewTables *tables = exchange(spare, NULL);
    if (tables != NULL && g_str_equal(tables->description, description) && is_unchanged(tables) &&
        smew_shelf_reopen(&tables->shelf, access))
        return tables;
    discard(tables);
    tables = smew_tables_new(access);
    tables->description = g_steal_pointer(&description);
    tables->walked_at = g_get_real_time();
    SMEW_JSON_EACH (record, records)
        smew_tables_add_source(tables, record);
    tables->walk_skipped = smew_json_length(tables->shelf.skipped);
    if (tables->shelf.found->len >= LEAST_FILES && smew_json_length(tables->notes) == 0 &&
        smew_knowledge_is_sound(tables->shelf.knowledge))
        tables->spare = spare;
    return tables;
}

gboolean smew_spare_keep(SmewSpare *spare, SmewTables *tables)
{
    if (spare == NULL)
        return FALSE;
    smew_shelf_empty(&tables->shelf, tables->walk_skipped);
    g_ptr_array_set_size(tables->steps, 0);
    g_ptr_array_set_size(tables->listed, 0);
    json_object_put(tables->notes);
    tables->notes = json_object_new_array();
    g_ptr_array_set_size(tables->connections, 0);
    tables->has_queries = tables->has_servers = FALSE;
    discard(exchange(spare, tables));
    return TRUE;
}
