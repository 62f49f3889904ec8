/* tables.c: gathers the files of the sources, and makes tables of them when a name asks. */
#include "base/notes.h"
#include "host/catalog/merge.h"
#include "host/catalog/reading.h"
#include "host/catalog/set.h"
#include "os/files.h"
#include <sys/stat.h>

SmewTables *smew_tables_new(const SmewAccess *access)
{
    SmewTables *tables = g_new(SmewTables, 1);
    *tables = (SmewTables){
        .sources = json_object_new_array(),
        .notes = json_object_new_array(),
        .found = g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
        .by_place = g_hash_table_new(g_str_hash, g_str_equal),
        .steps = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free),
        .waiting = g_ptr_array_new(),
        .series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .listed = g_ptr_array_new(),
    };
    smew_shelf_init(&tables->shelf, access);
    return tables;
}

void smew_tables_free(SmewTables *tables)
{
    if (tables == NULL)
        return;
    smew_shelf_clear(&tables->shelf);
    g_hash_table_unref(tables->by_place);
    GPtrArray *lists[] = {tables->listed, tables->series, tables->waiting, tables->found,
                          tables->steps};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    json_object_put(tables->sources);
    json_object_put(tables->notes);
    g_clear_error(&tables->unavailable);
    g_free(tables);
}

const SmewAccess *smew_tables_access(const SmewTables *tables)
{
    return &tables->shelf.access;
}

json_object *smew_tables_skipped(SmewTables *tables)
{
    return tables->shelf.skipped;
}

const GError *smew_tables_unreadable(SmewTables *tables)
{
    GHashTableIter each;
    gpointer failure = NULL;
    g_hash_table_iter_init(&each, tables->shelf.failures);
    g_hash_table_iter_next(&each, NULL, &failure);
    return failure;
}

json_object *smew_tables_notes(SmewTables *tables)
{
    return tables->notes;
}

const char *smew_tables_definitions(SmewTables *tables)
{
    return smew_knowledge_definitions(tables->shelf.knowledge, tables->shelf.skipped);
}

char *smew_tables_locate(SmewTables *tables, const char *path, const char *assumed,
                         SmewFound **file, GError **error)
{
    g_autofree char *real = NULL;
    g_auto(SmewFd) fd = smew_fence_open(tables->shelf.access.fence, path, &real, error);
    struct stat status;
    if (fd < 0 || !smew_knowledge_admit(tables->shelf.knowledge, real, error))
        return NULL;
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode))
        return g_steal_pointer(&real);
    /* A link gives its own name, if that is a data file's. */
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *label = g_path_get_basename(smew_format_of(path, NULL) ? path : real);
    g_autofree char *place =
        g_strconcat(folder, "/", label, smew_format_of(label, NULL) ? NULL : assumed, NULL);
    *file = smew_found_new(place, real, label);
    if (*file != NULL)
        return g_steal_pointer(&real);
    g_autofree char *extensions = smew_format_extensions();
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                          "%s is not a kind of file that smew reads: %s, or text with .gz or .zst "
                          "after that.",
                          path, extensions);
}

/* Moves `found`. A file that several sources hold follows the nearest, and of equals the latest. */
static void take_file(SmewTables *tables, SmewFound *found, json_object *source)
{
    g_autoptr(SmewFound) owned = found;
    g_autoptr(GError) error = NULL;
    gpointer index = NULL;
    found->source = source;
    if (!smew_knowledge_admit(tables->shelf.knowledge, found->path, &error)) {
        smew_skipped_add(tables->shelf.skipped, found->place, error->message);
    } else if (!g_hash_table_lookup_extended(tables->by_place, found->place, NULL, &index)) {
        g_hash_table_insert(tables->by_place, found->place, GUINT_TO_POINTER(tables->found->len));
        g_ptr_array_add(tables->found, g_steal_pointer(&owned));
    } else {
        SmewFound *known = tables->found->pdata[GPOINTER_TO_UINT(index)];
        if (smew_json_int(source, "nearness", 0) >= smew_json_int(known->source, "nearness", 0))
            known->source = source;
    }
}

static gboolean add_source(SmewTables *tables, json_object *record, json_object *defaults,
                           GError **error)
{
    SmewFound *file = NULL;
    g_autofree char *real =
        smew_tables_locate(tables, smew_json_text(record, "path"), NULL, &file, error);
    if (real == NULL)
        return FALSE;
    json_object *source = smew_json_push(tables->sources, smew_json_copy(record));
    json_object *options = smew_json_set(source, "options", json_object_new_object());
    smew_reading_overlay(options, defaults);
    smew_reading_overlay(options, smew_json_get(record, "options"));
    smew_json_set_int(source, "nearness", file ? G_MAXINT : (gint64)strlen(real));
    if (file != NULL) {
        smew_json_set_int(source, "file_count", 1);
        take_file(tables, file, source);
        return TRUE;
    }
    gsize count = 0;
    g_autoptr(GPtrArray) walked =
        smew_walk(tables->shelf.access.fence, real, tables->shelf.skipped, tables->notes);
    g_autofree gpointer *files = g_ptr_array_steal(walked, &count);
    smew_json_set_int(source, "file_count", (gint64)count);
    for (gsize i = 0; i < count; i++)
        take_file(tables, files[i], source);
    return TRUE;
}

gboolean smew_tables_add_path(SmewTables *tables, const char *path, const char *name,
                              json_object *options, GError **error)
{
    g_autoptr(json_object) record = json_object_new_object();
    smew_json_set(record, "path", json_object_new_string(path));
    smew_json_set_text(record, "name", name);
    return add_source(tables, record, options, error);
}

void smew_tables_add_source(SmewTables *tables, json_object *record, json_object *defaults)
{
    g_autoptr(GError) why = NULL;
    if (add_source(tables, record, defaults, &why))
        return;
    smew_notes_add(tables->notes, "source_unavailable", "A source is not available. %s",
                   why->message);
    if (tables->unavailable == NULL)
        tables->unavailable = g_steal_pointer(&why);
}

void smew_tables_add_step(SmewTables *tables, const char *name, const char *sql, gint64 made_at)
{
    SmewTable *step = smew_table_new_query(name, SMEW_ORIGIN_STEP, sql);
    step->made_at = made_at;
    g_ptr_array_add(tables->steps, step);
}

/* Adds `found` to the list under `key`, and gives that list if it is new. */
static GPtrArray *gather(GHashTable *lists, char *key, SmewFound *found)
{
    GPtrArray *list = g_hash_table_lookup(lists, key), *made = list ? NULL : g_ptr_array_new();
    if (made != NULL)
        g_hash_table_insert(lists, key, list = made);
    g_ptr_array_add(list, found);
    return made;
}

static void name_new_files(SmewTables *tables)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(GHashTable) by_series = g_hash_table_new(g_str_hash, g_str_equal);
    while (tables->named < tables->found->len)
        g_ptr_array_add(fresh, tables->found->pdata[tables->named++]);
    smew_names_assign(tables->shelf.names, fresh);
    for (guint i = 0; i < fresh->len; i++) {
        SmewFound *found = fresh->pdata[i];
        GPtrArray *series = found->series ? gather(by_series, found->series, found) : NULL;
        if (series != NULL)
            g_ptr_array_add(tables->series, series);
        if (found->partition == NULL)
            gather(tables->shelf.rivals, found->wanted_name, found);
        g_ptr_array_add(tables->waiting, found);
    }
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(SmewTable *const *)a)->name, (*(SmewTable *const *)b)->name);
}

static void shelve_views(SmewTables *tables)
{
    if (tables->has_views || smew_json_length(tables->sources) == 0)
        return;
    tables->has_views = TRUE;
    g_autoptr(GPtrArray) views =
        smew_knowledge_views(tables->shelf.knowledge, tables->shelf.skipped);
    g_ptr_array_sort(views, by_name);
    for (guint i = 0; i < views->len; i++) {
        SmewTable *view = g_steal_pointer(&views->pdata[i]);
        smew_shelf_claim(&tables->shelf, view, view->title);
        smew_shelf_put(&tables->shelf, view);
    }
}

/* Whether what is named `base` may give a table called `name`, such as base_sheet. */
static gboolean may_give(const char *base, const char *name, gboolean exactly)
{
    size_t length = strlen(base);
    return name == NULL ||
           (g_ascii_strncasecmp(base, name, length) == 0 && name[length] == (exactly ? '\0' : '_'));
}

static int by_name_length(gconstpointer a, gconstpointer b)
{
    return (int)strlen((*(SmewFound *const *)a)->name) -
           (int)strlen((*(SmewFound *const *)b)->name);
}

static void shelve_matching(SmewTables *tables, const char *name, gboolean exactly)
{
    for (guint i = 0; i < tables->series->len; i++) {
        GPtrArray *members = tables->series->pdata[i];
        if (members->len > 0 && may_give(((SmewFound *)members->pdata[0])->series, name, exactly)) {
            smew_merge_series(&tables->shelf, members);
            g_ptr_array_set_size(members, 0);
        }
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    guint kept = 0;
    for (guint i = 0; i < tables->waiting->len; i++) {
        SmewFound *found = tables->waiting->pdata[i];
        if (name ? may_give(found->name, name, exactly)
                 : !g_hash_table_contains(tables->shelf.merged, found))
            g_ptr_array_add(chosen, found);
        else
            tables->waiting->pdata[kept++] = found;
    }
    g_ptr_array_set_size(tables->waiting, (int)kept);
    /* Then a name that two files could give goes to the same one, whatever was asked first. */
    g_ptr_array_sort(chosen, by_name_length);
    smew_shelf_add_files(&tables->shelf, chosen);
}

static void shelve_steps(SmewTables *tables)
{
    while (tables->steps->len > 0) {
        SmewTable *step = g_ptr_array_steal_index(tables->steps, 0);
        g_autofree char *lower = g_ascii_strdown(step->name, -1);
        g_autofree char *name = smew_names_claim(tables->shelf.names, lower);
        if (!g_str_equal(name, lower))
            smew_table_rename(step, name);
        smew_shelf_put(&tables->shelf, step);
    }
}

void smew_tables_shelve(SmewTables *tables, const char *name)
{
    name_new_files(tables);
    shelve_views(tables);
    shelve_steps(tables);
    if (name == NULL || smew_shelf_get(&tables->shelf, NULL, NULL, name) == NULL)
        shelve_matching(tables, name, TRUE);
    if (name != NULL && smew_shelf_get(&tables->shelf, NULL, NULL, name) == NULL)
        shelve_matching(tables, name, FALSE);
}

const GPtrArray *smew_tables_list(SmewTables *tables)
{
    smew_tables_shelve(tables, NULL);
    g_autoptr(GHashTable) merged = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tables->found->len; i++)
        if (g_hash_table_contains(tables->shelf.merged, tables->found->pdata[i]))
            g_hash_table_add(merged, ((SmewFound *)tables->found->pdata[i])->name);
    g_ptr_array_set_size(tables->listed, 0);
    for (guint i = 0; i < tables->shelf.tables->len; i++) {
        SmewTable *table = tables->shelf.tables->pdata[i];
        table->listed &= table->database != NULL || !g_hash_table_contains(merged, table->name);
        if (table->listed)
            g_ptr_array_add(tables->listed, table);
    }
    g_ptr_array_sort(tables->listed, by_name);
    return tables->listed;
}
