/* missing.c: what to say of a table that is not there. */
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/make/files.h"
#include "host/catalog/plan/walk.h"
#include "host/catalog/servers/servers.h"
#include "host/catalog/set.h"

/* Past so many files, a wrong name is answered without opening them all. */
enum { NEAREST_NAMED = 8, SKIPPED_NAMED = 6, FILES_LISTED = 300 };

#define NONE_CONNECTED                                                                             \
    "No table is connected: name a data file or folder, as a PATH or with data_connect."

const GError *smew_tables_unreadable(SmewTables *tables)
{
    GHashTableIter each;
    gpointer failure = NULL;
    g_hash_table_iter_init(&each, tables->shelf.failures);
    g_hash_table_iter_next(&each, NULL, &failure);
    return failure;
}

static gboolean is_worth_naming(SmewShelf *shelf, const SmewFound *stray)
{
    g_autoptr(json_object) section =
        smew_walk_is_missed(stray)
            ? smew_knowledge_section(shelf->knowledge, stray, &(SmewInner){0}, &(gboolean){FALSE})
            : NULL;
    return smew_walk_is_missed(stray) && !smew_sections_exclude(section);
}

/* Names the first file that was passed over, of those that would be called `name` (NULL: any). */
static void append_passed_over(GString *out, SmewShelf *shelf, const char *name)
{
    for (guint i = 0; i < shelf->strays->len; i++) {
        const SmewFound *stray = shelf->strays->pdata[i];
        if (name ? g_ascii_strcasecmp(name, stray->key) == 0 : is_worth_naming(shelf, stray)) {
            g_string_append_printf(out, " %s was passed over. %s", stray->place, stray->why_stray);
            return;
        }
    }
    SMEW_JSON_EACH (entry, shelf->skipped) {
        const char *path = smew_json_text(entry, "path");
        g_autofree char *stem = NULL;
        g_autofree char *would_be = smew_format_of(path, &stem) ? smew_names_from(stem) : NULL;
        if (would_be != NULL && (name == NULL || g_ascii_strcasecmp(name, would_be) == 0)) {
            g_string_append_printf(out, " %s was passed over. %s", path,
                                   smew_json_text(entry, "reason"));
            return;
        }
    }
}

static gboolean was_disconnected(const SmewShelf *shelf, const char *name)
{
    g_autofree char *key = smew_names_from(name);
    const SmewNamed *named = g_hash_table_lookup(shelf->plan->by_name, key);
    if (named == NULL)
        return FALSE;
    const SmewFound *found = named->group ? named->group->files->pdata[0] : named->file;
    SMEW_JSON_EACH (left, named->source->without)
        if (smew_json_is(left, "path", found->path) && smew_json_text(left, "part") == NULL)
            return TRUE;
    return FALSE;
}

static void note_strays(SmewShelf *shelf, json_object *notes)
{
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < shelf->found->len && shelf->strays->len > 0; i++)
        g_hash_table_add(read, ((SmewFound *)shelf->found->pdata[i])->place);
    for (guint i = 0; i < shelf->sources->len; i++)
        if (((SmewSource *)shelf->sources->pdata[i])->file_count > 0)
            g_hash_table_add(read, ((SmewSource *)shelf->sources->pdata[i])->path);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    g_autoptr(GHashTable) labels =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < shelf->strays->len; i++) {
        const SmewFound *stray = shelf->strays->pdata[i];
        if (!g_hash_table_add(read, stray->place) || !is_worth_naming(shelf, stray))
            continue;
        if (!g_hash_table_contains(labels, stray->why_stray)) {
            g_hash_table_insert(labels, stray->why_stray, g_ptr_array_new());
            g_ptr_array_add(reasons, stray->why_stray);
        }
        g_ptr_array_add(g_hash_table_lookup(labels, stray->why_stray), stray->label);
    }
    for (guint i = 0; i < MIN(reasons->len, SKIPPED_NAMED); i++) {
        g_autofree char *list =
            smew_text_list(g_hash_table_lookup(labels, reasons->pdata[i]), SKIPPED_NAMED);
        smew_notes_add(notes, "files_skipped", "Passed over: %s. %s", list,
                       (char *)reasons->pdata[i]);
    }
    if (reasons->len > SKIPPED_NAMED)
        smew_notes_add(notes, "files_skipped", "More was passed over. data_connect lists it all.");
}

void smew_tables_note_missing(SmewTables *tables, json_object *notes)
{
    SmewShelf *shelf = &tables->shelf;
    gboolean is_empty = smew_tables_list(tables)->len == 0;
    for (guint i = 0; i < shelf->found->len; i++) {
        const char *name = ((SmewFound *)shelf->found->pdata[i])->named.name;
        const GError *failure = g_hash_table_lookup(shelf->failures, name);
        if (failure != NULL)
            smew_notes_add(notes, "source_unreadable", "%s cannot be read. %s", name,
                           failure->message);
    }
    note_strays(shelf, notes);
    if (!is_empty || smew_tables_unreadable(tables) != NULL || smew_servers_failure(tables) != NULL)
        return;
    g_autoptr(GString) message = g_string_new(NONE_CONNECTED);
    append_passed_over(message, shelf, NULL);
    smew_notes_add(notes, "no_sources", "%s", message->str);
}

/* Why the file that `name` would come from gave no table, or NULL. */
static const GError *failure_behind(const SmewShelf *shelf, const char *name)
{
    GHashTableIter each;
    gpointer base = NULL, failure = NULL;
    g_hash_table_iter_init(&each, shelf->failures);
    while (g_hash_table_iter_next(&each, &base, &failure)) {
        size_t length = strlen(base);
        if ((g_ascii_strcasecmp(name, "data") == 0 && shelf->found->len == 1) ||
            (g_ascii_strncasecmp(name, base, length) == 0 && strchr("_", name[length]) != NULL))
            return failure;
    }
    return NULL;
}

/* The folder or archive that `name` would have come from, had it been read; or NULL. */
static const SmewFound *unread_folder(const SmewShelf *shelf, const char *name)
{
    for (guint i = 0; i < shelf->strays->len; i++) {
        const SmewFound *stray = shelf->strays->pdata[i];
        if (stray->is_folder && (g_ascii_strcasecmp(name, stray->key) == 0 ||
                                 (g_ascii_strcasecmp(name, "data") == 0 && shelf->found->len == 0)))
            return stray;
    }
    return NULL;
}

static GPtrArray *known_names(SmewTables *tables)
{
    SmewShelf *shelf = &tables->shelf;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    gboolean is_large = shelf->found->len > FILES_LISTED;
    const GPtrArray *made = is_large ? shelf->tables : smew_tables_list(tables);
    for (guint i = 0; i < made->len; i++) {
        const SmewTable *table = made->pdata[i];
        if (table->listed)
            g_ptr_array_add(names,
                            !table->database ? g_strdup(table->name)
                            : table->schema
                                ? g_strjoin(".", table->database, table->schema, table->name, NULL)
                                : g_strjoin(".", table->database, table->name, NULL));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, shelf->plan->by_name);
    for (gpointer value; is_large && g_hash_table_iter_next(&each, NULL, &value);) {
        const SmewNamed *named = value;
        gboolean is_due = named->group ? !named->group->is_made
                                       : !named->file->tables && !named->file->stem.is_partition;
        if (is_due && smew_is_visible(shelf, named))
            g_ptr_array_add(names, g_strdup(named->name));
    }
    return names;
}

static SmewTable *fail_as(const GError *cause, GError **error)
{
    g_propagate_error(error, g_error_copy(cause));
    return NULL;
}

SmewTable *smew_tables_fail_unknown(SmewTables *tables, const char *name, GError **error)
{
    if (error == NULL)
        return NULL;
    smew_tables_plan(tables);
    const GError *failure = failure_behind(&tables->shelf, name);
    if (failure != NULL)
        return fail_as(failure, error);
    const SmewFound *unread = unread_folder(&tables->shelf, name);
    if (unread != NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s gives no table. %s",
                              unread->place, unread->why_stray);
    g_autoptr(GPtrArray) names = known_names(tables);
    const GError *down = smew_servers_failure(tables);
    if (down != NULL)
        return smew_fail_null(error, down->code,
                              "\"%s\" is not the full name of any table within reach. %s", name,
                              down->message);
    if (names->len == 0 && tables->unavailable != NULL)
        return fail_as(tables->unavailable, error);
    g_autoptr(GPtrArray) nearest = smew_text_nearest(name, names, NEAREST_NAMED);
    g_autofree char *list = smew_text_list(nearest, NEAREST_NAMED);
    g_autoptr(GString) advice = g_string_new(NULL);
    if (names->len == 0)
        g_string_append(advice, NONE_CONNECTED);
    else if (names->len <= NEAREST_NAMED)
        g_string_printf(advice, "The tables are: %s.", list);
    else
        g_string_printf(advice, "The nearest of the %u tables are: %s.", names->len, list);
    if (was_disconnected(&tables->shelf, name))
        g_string_append(advice, " It was disconnected, and data_connect brings it back.");
    append_passed_over(advice, &tables->shelf, names->len > 0 ? name : NULL);
    SMEW_JSON_EACH (note, tables->notes)
        g_string_append_printf(advice, " %s", smew_json_text(note, "message"));
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN, "There is no table \"%s\". %s", name,
                          advice->str);
}
