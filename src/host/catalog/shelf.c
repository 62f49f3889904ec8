#include "host/catalog/shelf.h"

#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/catalog/reading.h"

enum { RIVALS_NAMED = 4 };

void smew_shelf_init(SmewShelf *shelf, const SmewAccess *access)
{
    *shelf = (SmewShelf){
        .access = *access,
        .knowledge = smew_knowledge_new(access->fence),
        .names = smew_names_new(),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .failures =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_error_free),
        .rivals =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .merged = g_hash_table_new(NULL, NULL),
        .skipped = json_object_new_array(),
    };
}

void smew_shelf_clear(SmewShelf *shelf)
{
    GHashTable *maps[] = {shelf->names, shelf->by_name, shelf->failures, shelf->rivals,
                          shelf->merged};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        g_hash_table_unref(maps[i]);
    g_ptr_array_unref(shelf->tables);
    smew_knowledge_free(shelf->knowledge);
    json_object_put(shelf->skipped);
}

/* The engine, too, folds only ASCII letters. */
static char *key_of(const char *database, const char *schema, const char *name)
{
    g_autofree char *sql = smew_table_sql(
        &(SmewTable){.database = (char *)database, .schema = (char *)schema, .name = (char *)name});
    return g_ascii_strdown(sql, -1);
}

SmewTable *smew_shelf_get(const SmewShelf *shelf, const char *database, const char *schema,
                          const char *name)
{
    g_autofree char *key = key_of(database, schema, name);
    return g_hash_table_lookup(shelf->by_name, key);
}

SmewTable *smew_shelf_put(SmewShelf *shelf, SmewTable *table)
{
    SmewTable *hidden = smew_shelf_get(shelf, table->database, table->schema, table->name);
    if (hidden != NULL)
        hidden->listed = FALSE;
    g_ptr_array_add(shelf->tables, table);
    g_hash_table_insert(shelf->by_name, key_of(table->database, table->schema, table->name), table);
    return table;
}

static gboolean is_disconnected(const SmewFound *found, const char *part)
{
    SMEW_JSON_EACH (left, smew_json_get(found->source, "without")) {
        const char *left_part = smew_json_text(left, "part");
        if (smew_json_is(left, "path", found->path) &&
            (!left_part || g_strcmp0(left_part, part) == 0))
            return TRUE;
    }
    return FALSE;
}

SmewTable *smew_shelf_table_of(SmewShelf *shelf, const SmewFound *found, const char *part,
                               const char *name)
{
    g_autoptr(SmewTable) table = smew_table_new(name, found->format->kind);
    table->ini = smew_knowledge_section(shelf->knowledge, found->path, part, name);
    if (smew_knowledge_excludes(table->ini) || is_disconnected(found, part))
        return NULL;
    table->path = g_strdup(found->path);
    table->part = g_strdup(part);
    smew_table_add_file(table, &(SmewTableFile){found->path, found->label, .kind = table->kind});
    smew_reading_overlay(table->options, table->ini);
    smew_reading_overlay(table->options, smew_json_get(found->source, "options"));
    return g_steal_pointer(&table);
}

void smew_shelf_claim(SmewShelf *shelf, SmewTable *table, const char *wanted)
{
    g_autofree char *name = smew_names_claim(shelf->names, wanted);
    smew_table_rename(table, name);
    if (!g_str_equal(name, wanted))
        smew_notes_add(
            table->notes, "name_clash", "The name %s was taken, so %s%s%s is the table %s.", wanted,
            table->part ? table->part : "", table->part ? " of " : "", table->path, name);
}

static void note_rivals(SmewShelf *shelf, const SmewFound *found, SmewTable *table)
{
    const GPtrArray *rivals = g_hash_table_lookup(shelf->rivals, found->wanted_name);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; rivals != NULL && i < rivals->len && lines->len <= RIVALS_NAMED; i++) {
        const SmewFound *rival = rivals->pdata[i];
        g_autoptr(SmewTable) other =
            rival == found ? NULL : smew_shelf_table_of(shelf, rival, NULL, rival->name);
        if (other != NULL)
            g_ptr_array_add(lines, g_strdup_printf("%s is %s", rival->place, rival->name));
    }
    g_autofree char *others = smew_text_list(lines, lines->len);
    if (lines->len > 0 || !g_str_equal(found->name, found->wanted_name))
        smew_notes_add(table->notes, "name_clash",
                       "More than one file would be named %s: %s is %s%s%s.", found->wanted_name,
                       found->place, found->name, *others ? ", and " : "", others);
}

static void add_parts(SmewShelf *shelf, const SmewFound *found, json_object *outcome)
{
    json_object *parts = smew_json_get(outcome, "parts");
    if (smew_json_length(parts) == 0) {
        GError *error = NULL;
        if (smew_json_get(outcome, "error") != NULL)
            smew_error_from_json(smew_json_get(outcome, "error"), &error);
        else
            smew_fail(&error, SMEW_ERROR_SOURCE_UNREADABLE, "%s holds no table.", found->label);
        smew_skipped_add(shelf->skipped, found->place, error->message);
        g_hash_table_insert(shelf->failures, found->name, error);
    }
    SMEW_JSON_EACH (entry, parts) {
        const char *part = smew_json_text(entry, "name");
        gboolean is_only = smew_json_length(parts) == 1;
        g_autofree char *inner = smew_names_from(part ? part : "");
        g_autofree char *long_name = g_strconcat(found->name, "_", inner, NULL);
        SmewTable *table =
            smew_shelf_table_of(shelf, found, part, is_only ? found->name : long_name);
        if (table == NULL)
            continue;
        if (!is_only)
            smew_shelf_claim(shelf, table, long_name);
        note_rivals(shelf, found, smew_shelf_put(shelf, table));
        /* So that a query written for the long name outlives the other sheets. */
        if (is_only && !g_hash_table_contains(shelf->names, long_name)) {
            SmewTable *alias = smew_table_copy(table);
            smew_shelf_claim(shelf, alias, long_name);
            smew_shelf_put(shelf, alias)->listed = FALSE;
        }
    }
}

void smew_shelf_add_files(SmewShelf *shelf, const GPtrArray *files)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    for (guint i = 0; i < files->len; i++) {
        SmewFound *found = files->pdata[i];
        SmewTable *table = smew_shelf_table_of(shelf, found, NULL, found->name);
        if (table != NULL && found->format->has_parts) {
            g_ptr_array_add(books, found);
            g_ptr_array_add(wholes, table);
        } else if (table != NULL) {
            note_rivals(shelf, found, smew_shelf_put(shelf, table));
        }
    }
    g_autoptr(json_object) outcomes = smew_inspect(&shelf->access, wholes, FALSE);
    SMEW_JSON_EACH (outcome, outcomes)
        add_parts(shelf, books->pdata[outcome_index], outcome);
}
