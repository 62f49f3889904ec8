/* tables.c: gathers the files of a call's sources. */
#include "base/notes.h"
#include "host/catalog/inspect.h"
#include "host/catalog/plan/walk.h"
#include "host/catalog/reading.h"
#include "host/catalog/servers/servers.h"
#include "host/catalog/set.h"
#include "os/files.h"
#include <sys/stat.h>
#include <unistd.h>

SmewTables *smew_tables_new(const SmewAccess *access)
{
    SmewTables *tables = g_new(SmewTables, 1);
    *tables = (SmewTables){
        .notes = json_object_new_array(),
        .steps = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free),
        .watched = g_ptr_array_new_with_free_func(g_free),
        .listed = g_ptr_array_new(),
        .connections = g_ptr_array_new_with_free_func((GDestroyNotify)smew_connection_free),
    };
    smew_shelf_init(&tables->shelf, access);
    return tables;
}

void smew_tables_free(SmewTables *tables)
{
    if (tables == NULL || smew_spare_keep(tables->spare, tables))
        return;
    smew_shelf_clear(&tables->shelf);
    g_clear_pointer(&tables->by_place, g_hash_table_unref);
    g_ptr_array_unref(tables->listed);
    g_ptr_array_unref(tables->connections);
    g_ptr_array_unref(tables->steps);
    g_ptr_array_unref(tables->watched);
    g_free(tables->description);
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

json_object *smew_tables_notes(SmewTables *tables)
{
    return tables->notes;
}

const char *smew_tables_definitions(SmewTables *tables)
{
    return smew_knowledge_definitions(tables->shelf.knowledge, tables->shelf.skipped);
}

static gboolean is_sqlite(int fd)
{
    static const char mark[] = "SQLite format 3";
    char head[sizeof mark];
    return pread(fd, head, sizeof head, 0) == sizeof head && memcmp(head, mark, sizeof mark) == 0;
}

char *smew_tables_locate(SmewTables *tables, const char *path, const char *assumed,
                         SmewFound **file, GError **error)
{
    g_autofree char *real = NULL;
    g_auto(SmewFd) fd = smew_fence_open(tables->shelf.access.fence, path, &real, error);
    if (fd < 0)
        return NULL;
    smew_knowledge_visit(tables->shelf.knowledge, real);
    if (!smew_knowledge_admit(tables->shelf.knowledge, real, error))
        return NULL;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode))
        return g_steal_pointer(&real);
    assumed = assumed == NULL && is_sqlite(fd) ? ".sqlite" : assumed;
    /* A link gives its own name, if that is a data file's. */
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *label = g_path_get_basename(smew_format_of(path, NULL) ? path : real);
    g_autofree char *place =
        g_strconcat(folder, "/", label, smew_format_of(label, NULL) ? NULL : assumed, NULL);
    if (smew_format_of(place, NULL) != NULL) {
        *file = smew_found_new(place, real, label);
        return g_steal_pointer(&real);
    }
    g_autofree char *extensions = smew_format_extensions();
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                          "%s is not a kind of file that smew reads: %s, or text with .gz or .zst "
                          "after that.",
                          path, extensions);
}

/* Sources without a name share their files, and a named one adds tables of its own. */
static SmewFound *find_shared(SmewTables *tables, const SmewFound *found)
{
    const SmewShelf *shelf = &tables->shelf;
    if (shelf->sources->len < 2 || found->named.source->name != NULL)
        return NULL;
    if (tables->by_place == NULL) {
        tables->by_place = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < shelf->found->len; i++) {
            SmewFound *known = shelf->found->pdata[i];
            if (known->named.source->name == NULL)
                g_hash_table_insert(tables->by_place, known->place, known);
        }
    }
    SmewFound *known = g_hash_table_lookup(tables->by_place, found->place);
    if (known == NULL)
        g_hash_table_insert(tables->by_place, found->place, (gpointer)found);
    return known;
}

/* Moves `found`. */
static void take_file(SmewTables *tables, SmewFound *found, SmewSource *source)
{
    SmewShelf *shelf = &tables->shelf;
    g_autoptr(SmewFound) owned = found;
    g_autoptr(GError) error = NULL;
    found->named.source = source;
    if (!g_str_equal(found->place, found->path))
        smew_shelf_visit(shelf, found->path);
    if (!smew_knowledge_admit(shelf->knowledge, found->path, &error) ||
        !smew_knowledge_admit(shelf->knowledge, found->place, &error)) {
        smew_skipped_add(shelf->skipped, found->place, error->message);
        found->why_stray = g_strdup(error->message);
        found->format = NULL;
        g_ptr_array_add(shelf->strays, g_steal_pointer(&owned));
        return;
    }
    source->file_count++;
    SmewFound *known = find_shared(tables, found);
    if (known == NULL) {
        g_ptr_array_add(shelf->found, g_steal_pointer(&owned));
        return;
    }
    known->is_page &= found->is_page;
    known->is_walked |= found->is_walked;
    /* The wider source shows the folders that a series may span. */
    if (strlen(found->label) > strlen(known->label)) {
        g_free(known->label);
        known->label = g_steal_pointer(&found->label);
    }
}

static void take_walk(SmewTables *tables, SmewWalk *walk, SmewSource *source);

static void take_archives(SmewTables *tables, const GPtrArray *archives, SmewSource *source)
{
    g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    for (guint i = 0; i < archives->len; i++) {
        const SmewFound *archive = archives->pdata[i];
        SmewTableFile file = smew_found_file(archive);
        SmewTable *whole = smew_table_new(archive->key, file.kind);
        g_ptr_array_add(tables->watched, g_strdup(archive->path));
        whole->path = g_strdup(archive->path);
        smew_table_add_file(whole, &file);
        g_ptr_array_add(wholes, whole);
    }
    g_autoptr(json_object) outcomes =
        wholes->len ? smew_inspect(&tables->shelf.access, wholes, FALSE) : NULL;
    SMEW_JSON_EACH (outcome, outcomes) {
        g_auto(SmewWalk) walk = smew_walk_archive(archives->pdata[outcome_index], outcome);
        take_walk(tables, &walk, source);
    }
}

static gboolean holds_any(const char *folder, const GPtrArray *found)
{
    for (guint i = 0; i < found->len; i++)
        if (smew_files_within(((const SmewFound *)found->pdata[i])->place, folder))
            return TRUE;
    return FALSE;
}

/* Moves the files out of `walk`. */
static void take_walk(SmewTables *tables, SmewWalk *walk, SmewSource *source)
{
    SmewShelf *shelf = &tables->shelf;
    for (guint i = 0; i < walk->ruled->len; i++)
        if (holds_any(walk->ruled->pdata[i], walk->found) ||
            holds_any(walk->ruled->pdata[i], walk->strays))
            smew_shelf_visit(shelf, walk->ruled->pdata[i]);
    SMEW_JSON_EACH (entry, walk->skipped)
        smew_json_push(shelf->skipped, json_object_get(entry));
    for (guint i = 0; i < walk->strays->len; i++)
        g_ptr_array_add(shelf->strays, g_steal_pointer(&walk->strays->pdata[i]));
    for (guint i = 0; i < walk->watched->len; i++)
        g_ptr_array_add(tables->watched, g_steal_pointer(&walk->watched->pdata[i]));
    if (walk->cut != NULL)
        smew_notes_add(tables->notes, "walk_cut", "%s: %s", source->path, walk->cut);
    g_autoptr(GPtrArray) archives = g_ptr_array_new();
    for (guint i = 0; i < walk->found->len; i++) {
        if (((SmewFound *)walk->found->pdata[i])->format->is_archive)
            g_ptr_array_add(archives, walk->found->pdata[i]);
        else
            take_file(tables, g_steal_pointer(&walk->found->pdata[i]), source);
    }
    take_archives(tables, archives, source);
}

static int widest_first(gconstpointer a, gconstpointer b)
{
    const SmewSource *left = *(SmewSource *const *)a, *right = *(SmewSource *const *)b;
    int longer = (int)strlen(left->path) - (int)strlen(right->path);
    return longer ? longer : (left->part != NULL) - (right->part != NULL);
}

gboolean smew_tables_add_record(SmewTables *tables, json_object *record, GError **error)
{
    SmewShelf *shelf = &tables->shelf;
    g_autoptr(SmewFound) file = NULL;
    char *real = smew_tables_locate(tables, smew_json_text(record, "path"), NULL, &file, error);
    if (real == NULL)
        return FALSE;
    SmewSource *source = g_new(SmewSource, 1);
    *source = (SmewSource){.path = real,
                           .name = g_strdup(smew_json_text(record, "name")),
                           .part = g_strdup(smew_json_text(record, "part")),
                           .options = json_object_get(smew_json_get(record, "options")),
                           .without = json_object_get(smew_json_get(record, "without")),
                           .rank = smew_json_bool(record, "given") ? 0 : shelf->sources->len + 1,
                           .is_folder = file == NULL};
    g_ptr_array_add(shelf->sources, source);
    smew_shelf_visit(shelf, real);
    if (file == NULL) {
        g_auto(SmewWalk) walk = smew_walk(shelf->access.fence, real);
        take_walk(tables, &walk, source);
    } else if (file->format->is_archive) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, file);
        take_archives(tables, one, source);
    } else {
        take_file(tables, g_steal_pointer(&file), source);
    }
    return TRUE;
}

void smew_tables_set_defaults(SmewTables *tables, json_object *keys)
{
    json_object_put(tables->shelf.defaults);
    tables->shelf.defaults = json_object_get(keys);
}

void smew_tables_add_source(SmewTables *tables, json_object *record)
{
    g_autoptr(GError) why = NULL;
    if (smew_tables_add_record(tables, record, &why))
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

static int by_path(gconstpointer a, gconstpointer b)
{
    const char *left = (*(SmewTable *const *)a)->path, *right = (*(SmewTable *const *)b)->path;
    int deeper = (int)(strrchr(left, '/') - left) - (int)(strrchr(right, '/') - right);
    return deeper ? deeper : strverscmp(left, right);
}

static void shelve_views(SmewShelf *shelf)
{
    g_autoptr(GPtrArray) views = smew_knowledge_views(shelf->knowledge, shelf->skipped);
    g_ptr_array_sort(views, by_path);
    for (guint i = 0; i < views->len; i++) {
        SmewTable *view = g_steal_pointer(&views->pdata[i]);
        if (!smew_shelf_claim(shelf, view, view->title))
            smew_notes_add(view->notes, "name_clash",
                           "The name %s was taken, so %s is the table %s.", view->title, view->path,
                           view->name);
        smew_shelf_put(shelf, view);
    }
}

void smew_tables_plan(SmewTables *tables)
{
    SmewShelf *shelf = &tables->shelf;
    if (tables->has_queries)
        return;
    tables->has_queries = TRUE;
    g_ptr_array_sort(shelf->sources, widest_first);
    shelf->plan = shelf->plan ? shelf->plan : smew_plan_new(shelf->found);
    if (shelf->sources->len > 0)
        shelve_views(shelf);
    for (guint i = 0; i < tables->steps->len; i++) {
        SmewTable *step = g_steal_pointer(&tables->steps->pdata[i]);
        if (!smew_shelf_claim(shelf, step, step->title))
            smew_notes_add(tables->notes, "step_renamed",
                           "%s is now the name of a source, which queries and other steps then "
                           "read. The step of that name is %s, until it is dropped.",
                           step->title, step->name);
        smew_shelf_put(shelf, step);
    }
}
