#include "host/catalog/make/files.h"

#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/catalog/make/guard.h"
#include "host/catalog/reading.h"
#include "os/files.h"
#include <sys/stat.h>

enum { RIVALS_NAMED = 4 };

static GPtrArray *new_tables(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
}

static gboolean is_about(const SmewSource *source, const SmewFound *found, const char *part)
{
    if (!smew_files_within(found->path, source->path) &&
        !smew_files_within(found->place, source->path))
        return FALSE;
    return source->part == NULL || part == NULL || g_str_equal(source->part, part) ||
           (g_str_has_prefix(part, source->part) && part[strlen(source->part)] == '/');
}

static gboolean is_without(const SmewSource *source, const SmewFound *found, const char *part)
{
    SMEW_JSON_EACH (left, source->without) {
        const char *left_part = smew_json_text(left, "part");
        if (smew_json_is(left, "path", found->path) &&
            g_strcmp0(smew_json_text(left, "member"), found->member) == 0 &&
            (left_part == NULL || g_strcmp0(left_part, part) == 0))
            return TRUE;
    }
    return FALSE;
}

/* Lays the keys of each source over `options`: the nearer over the wider, and a named one's over
 * those of the folders around it. Gives whether any of them still connects the table. */
static gboolean add_source_keys(const SmewShelf *shelf, const SmewFound *found, const char *part,
                                json_object *options)
{
    const SmewSource *own = found->named.source;
    gboolean is_named = own != NULL && own->name != NULL, is_connected = own == NULL;
    smew_reading_overlay(options, shelf->defaults);
    for (guint i = 0; i < shelf->sources->len; i++) {
        const SmewSource *source = shelf->sources->pdata[i];
        if (source->name != NULL || !is_about(source, found, part))
            continue;
        if ((!is_named || source->is_folder) && (source->part == NULL || part != NULL))
            smew_reading_overlay(options, source->options);
        is_connected |= !is_without(source, found, part);
    }
    if (!is_named)
        return is_connected;
    smew_reading_overlay(options, own->options);
    return is_about(own, found, part) && !is_without(own, found, part);
}

/* Those of its family, then its series', and then its own. */
static void add_corrections(const SmewShelf *shelf, const SmewFound *found, SmewTable *table)
{
    const SmewGroup *groups[] = {found->family, found->series};
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && shelf->corrections && !table->is_further; i++) {
        g_autofree char *identity = groups[i] ? smew_named_identity(&groups[i]->named, NULL) : NULL;
        if (identity != NULL)
            smew_reading_overlay(table->options, smew_json_get(shelf->corrections, identity));
    }
    smew_reading_overlay(table->options, smew_json_get(shelf->corrections, table->identity));
}

/* For now `hides_cells` says only that it may. `part` is what the reader calls it. */
static SmewTable *new_table(SmewShelf *shelf, const SmewFound *found, const char *part,
                            const char *sheet, const char *title)
{
    g_autoptr(SmewTable) table = smew_table_new(found->named.name, found->format->kind);
    table->ini = smew_guard_section(shelf, found, sheet, title, &table->hides_cells);
    smew_reading_overlay(table->options, table->ini);
    if (smew_sections_exclude(table->ini) || !add_source_keys(shelf, found, part, table->options))
        return NULL;
    table->path = g_strdup(found->path);
    table->part = g_strdup(part);
    table->connected_as = found->named.source ? g_strdup(found->named.source->name) : NULL;
    table->is_further = title != NULL;
    table->identity = smew_named_identity(&found->named, part);
    add_corrections(shelf, found, table);
    SmewTableFile file = smew_found_file(found);
    smew_table_add_file(table, &file);
    return g_steal_pointer(&table);
}

/* The walk looks at no file's links, since most files are not asked for. */
static gboolean check_links(const SmewShelf *shelf, const SmewFound *found, GError **error)
{
    struct stat status;
    if (found->is_folder || lstat(found->path, &status) != 0 || status.st_nlink == 1)
        return TRUE;
    g_auto(SmewFd) fd = smew_fence_open(shelf->access.fence, found->path, NULL, error);
    return fd >= 0;
}

SmewTable *smew_file_table(SmewShelf *shelf, const SmewFound *found, const char *part,
                           GError **error)
{
    g_autoptr(SmewTable) table = new_table(shelf, found, part, part, NULL);
    return table && (part || check_links(shelf, found, error)) &&
                   smew_guard_table(shelf, found, table, error)
               ? g_steal_pointer(&table)
               : NULL;
}

gboolean smew_is_visible(SmewShelf *shelf, const SmewNamed *named)
{
    for (guint i = 0; i < (named->group ? named->group->files->len : 1); i++) {
        const SmewFound *found = named->group ? named->group->files->pdata[i] : named->file;
        g_autoptr(SmewTable) table = new_table(shelf, found, NULL, NULL, NULL);
        if (table != NULL)
            return TRUE;
    }
    return FALSE;
}

static void retitle(SmewTable *table, const char *first, const char *inner)
{
    g_autofree char *key = smew_names_from(inner);
    g_autofree char *name = g_strjoin("_", first, key, NULL);
    smew_table_rename(table, name);
    g_free(table->title);
    table->title = g_steal_pointer(&name);
}

/* A database's view would show the rows of the tables that it reads. */
static gboolean reads_excluded(SmewShelf *shelf, const SmewFound *found, json_object *entry)
{
    SMEW_JSON_EACH (read, smew_json_get(entry, "reads"))
        if (smew_guard_excludes(shelf, found, json_object_get_string(read), NULL))
            return TRUE;
    return FALSE;
}

/* Fails only when none of its parts gives a table. */
static GPtrArray *tables_of_parts(SmewShelf *shelf, const SmewFound *found, json_object *outcome,
                                  GError **error)
{
    json_object *parts = smew_json_get(outcome, "parts");
    if (smew_json_get(outcome, "error") != NULL) {
        smew_error_from_json(smew_json_get(outcome, "error"), error);
        return NULL;
    }
    if (smew_json_length(parts) == 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s holds no table.",
                              found->label);
    const SmewSource *source = found->named.source;
    gboolean is_only = smew_json_length(parts) == 1 || (source && source->name && source->part);
    g_autoptr(GPtrArray) tables = new_tables();
    g_autoptr(GError) refusal = NULL;
    SMEW_JSON_EACH (entry, parts) {
        const char *part = smew_json_text(entry, "name"), *schema = smew_json_text(entry, "schema");
        SmewTable *table = part && !reads_excluded(shelf, found, entry)
                               ? smew_file_table(shelf, found, part, refusal ? NULL : &refusal)
                               : NULL;
        if (table == NULL)
            continue;
        if (!is_only)
            retitle(table, found->named.name, part);
        table->schema = schema && !g_str_equal(schema, "main") ? g_strdup(schema) : NULL;
        g_ptr_array_add(tables, table);
    }
    if (tables->len > 0 || refusal == NULL)
        return g_steal_pointer(&tables);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return NULL;
}

GPtrArray *smew_file_tables(SmewShelf *shelf, const SmewFound *found, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(SmewTable) whole = smew_file_table(shelf, found, NULL, &failure);
    g_autoptr(GPtrArray) tables = NULL;
    if (whole != NULL && found->format->has_parts) {
        g_autoptr(json_object) outcome = smew_inspect_outcome(&shelf->access, whole);
        tables = tables_of_parts(shelf, found, outcome, &failure);
    } else if (whole != NULL) {
        g_ptr_array_add(tables = new_tables(), g_steal_pointer(&whole));
    }
    if (tables != NULL && tables->len > 0)
        return g_steal_pointer(&tables);
    if (failure == NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_REFUSED,
                              "%s is excluded by _smew/tables.ini.", found->label);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static void add_further(SmewShelf *shelf, const SmewFound *found, const SmewTable *main,
                        json_object *outcome, GPtrArray *tables)
{
    SMEW_JSON_EACH (entry, smew_json_get(outcome, "parts")) {
        const char *part = smew_json_text(entry, "name"), *title = smew_json_text(entry, "title");
        gboolean is_hidden =
            main->hides_cells &&
            smew_guard_excludes_any(shelf, found, main->part, smew_json_get(entry, "titles"));
        SmewTable *table =
            part && title && !is_hidden ? new_table(shelf, found, part, main->part, title) : NULL;
        if (table == NULL)
            continue;
        /* A range of its own could reach the cells of the excluded one. */
        if (main->hides_cells) {
            json_object_put(table->options);
            table->options = smew_json_copy(main->options);
        }
        retitle(table, main->name, title);
        table->hides_cells = main->hides_cells;
        g_ptr_array_add(tables, table);
    }
}

GPtrArray *smew_file_further_tables(SmewShelf *shelf, const SmewFound *found, const GPtrArray *main)
{
    GPtrArray *tables = new_tables();
    for (guint i = 0; i < main->len && smew_may_hold_further(main->pdata[i], found); i++) {
        g_autoptr(json_object) outcome = smew_inspect_outcome(&shelf->access, main->pdata[i]);
        add_further(shelf, found, main->pdata[i], outcome, tables);
    }
    return tables;
}

static const char *place_of(const SmewNamed *named)
{
    return named->file ? named->file->place : named->folder;
}

void smew_note_rivals(SmewShelf *shelf, const SmewNamed *named, SmewTable *table)
{
    gboolean is_plain = g_str_equal(named->name, named->wanted);
    const char *ending = g_str_has_prefix(named->name, named->wanted)
                             ? named->name + strlen(named->wanted)
                             : "by its folder";
    if (strspn(ending, "_0123456789") < strlen(ending) || strlen(ending) > strlen("_999") ||
        (named->file && named->file->stem.is_partition))
        return;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (const SmewNamed *rival = g_hash_table_lookup(shelf->plan->rivals, named->wanted);
         rival != NULL && lines->len < RIVALS_NAMED; rival = rival->next_rival)
        if (rival != named && smew_is_visible(shelf, rival))
            g_ptr_array_add(lines,
                            g_strdup_printf("%s%s is %s", rival->group ? "the series in " : "",
                                            place_of(rival), rival->name));
    g_autofree char *others = smew_text_list(lines, lines->len);
    if (lines->len > 0 || !is_plain)
        smew_notes_add(table->notes, "name_clash",
                       "More than one table would be named %s: %s%s is %s%s%s.", named->wanted,
                       named->group ? "the series in " : "", place_of(named), named->name,
                       *others ? ", and " : "", others);
}

/* Moves `table` to the shelf, under its file's name or else the first free one like its own. */
static void shelve(SmewShelf *shelf, const SmewFound *found, SmewTable *table)
{
    if (!g_str_equal(table->name, found->named.name) &&
        !smew_shelf_claim(shelf, table, table->title))
        smew_notes_add(table->notes, "name_clash",
                       "The name %s was taken, so %s of %s is the table %s.", table->title,
                       table->part, table->path, table->name);
    g_clear_pointer(&table->schema, g_free);
    table->listed = found->holder == NULL && !table->hides_rows;
    smew_note_rivals(shelf, &found->named, smew_shelf_put(shelf, table));
}

/* A page's tables may be no more than its layout. */
static gboolean is_data(SmewShelf *shelf, SmewTable *table)
{
    g_autoptr(json_object) outcome = smew_inspect_outcome(&shelf->access, table);
    return smew_json_length(smew_json_get(outcome, "columns")) > 1;
}

static void shelve_parts(SmewShelf *shelf, SmewFound *found, json_object *outcome)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) tables = tables_of_parts(shelf, found, outcome, &error);
    if (tables == NULL)
        smew_shelf_fail(shelf, found, error);
    for (guint i = 0; tables != NULL && i < tables->len; i++) {
        if (found->is_page && !is_data(shelf, tables->pdata[i]))
            continue;
        SmewTable *table = g_steal_pointer(&tables->pdata[i]);
        shelve(shelf, found, table);
        g_ptr_array_add(found->tables, table);
        /* So that a query written for the long name outlives the other sheets. */
        g_autofree char *key = smew_names_from(table->part);
        g_autofree char *long_name = g_strjoin("_", found->named.name, key, NULL);
        if (g_str_equal(table->name, found->named.name) && !smew_shelf_is_taken(shelf, long_name))
            smew_shelf_alias(shelf, table, long_name);
    }
}

static int by_name_length(gconstpointer a, gconstpointer b)
{
    return (int)strlen((*(SmewFound *const *)a)->named.name) -
           (int)strlen((*(SmewFound *const *)b)->named.name);
}

/* Then a name that two files could give goes to the same one, whatever was asked first. */
static GPtrArray *in_making_order(const GPtrArray *files)
{
    GPtrArray *sorted = g_ptr_array_copy((GPtrArray *)files, NULL, NULL);
    g_ptr_array_set_free_func(sorted, NULL);
    g_ptr_array_sort(sorted, by_name_length);
    return sorted;
}

void smew_make_files(SmewShelf *shelf, const GPtrArray *files)
{
    g_autoptr(GPtrArray) sorted = in_making_order(files);
    g_autoptr(GPtrArray) books = g_ptr_array_new(), wholes = new_tables();
    for (guint i = 0; i < sorted->len; i++) {
        SmewFound *found = sorted->pdata[i];
        if (found->tables != NULL)
            continue;
        found->tables = g_ptr_array_new();
        GError *error = NULL;
        SmewTable *table = smew_file_table(shelf, found, NULL, &error);
        if (error != NULL) {
            smew_shelf_fail(shelf, found, error);
        } else if (table != NULL && found->format->has_parts) {
            g_ptr_array_add(books, found);
            g_ptr_array_add(wholes, table);
        } else if (table != NULL) {
            shelve(shelf, found, table);
            g_ptr_array_add(found->tables, table);
        }
    }
    g_autoptr(json_object) outcomes =
        wholes->len ? smew_inspect(&shelf->access, wholes, FALSE) : NULL;
    SMEW_JSON_EACH (outcome, outcomes)
        shelve_parts(shelf, books->pdata[outcome_index], outcome);
}

void smew_make_further(SmewShelf *shelf, const GPtrArray *files)
{
    smew_make_files(shelf, files);
    g_autoptr(GPtrArray) sorted = in_making_order(files);
    g_autoptr(GPtrArray) owners = g_ptr_array_new(), main = g_ptr_array_new();
    for (guint i = 0; i < sorted->len; i++) {
        SmewFound *found = sorted->pdata[i];
        for (guint j = 0; j < found->tables->len && !found->has_further; j++) {
            if (smew_may_hold_further(found->tables->pdata[j], found)) {
                g_ptr_array_add(owners, found);
                g_ptr_array_add(main, found->tables->pdata[j]);
            }
        }
        found->has_further = TRUE;
    }
    g_autoptr(json_object) outcomes = main->len ? smew_inspect(&shelf->access, main, FALSE) : NULL;
    SMEW_JSON_EACH (outcome, outcomes) {
        const SmewFound *found = owners->pdata[outcome_index];
        g_autoptr(GPtrArray) further = new_tables();
        add_further(shelf, found, main->pdata[outcome_index], outcome, further);
        for (guint i = 0; i < further->len; i++)
            shelve(shelf, found, g_steal_pointer(&further->pdata[i]));
    }
}
