#include "host/catalog/merge.h"

#include "base/ini.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/catalog/series.h"

enum { FILES_NAMED = 12 };

/* Files that read alike. */
typedef struct {
    SmewTable *first; /* borrowed */
    GHashTable *columns;
    GPtrArray *files; /* of SmewFound */
} Group;

static void free_group(gpointer data)
{
    Group *group = data;
    g_hash_table_unref(group->columns);
    g_ptr_array_unref(group->files);
    g_free(group);
}

static gboolean merge_key(const SmewTable *table, gboolean fallback)
{
    const char *text = smew_json_text(table->options, "merge");
    gboolean on = fallback;
    return text != NULL && smew_ini_switch(text, &on) ? on : fallback;
}

static GHashTable *set_of(json_object *columns)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SMEW_JSON_EACH (column, columns)
        if (json_object_is_type(column, json_type_string))
            g_hash_table_add(set, g_utf8_casefold(json_object_get_string(column), -1));
    return set;
}

/* The files of a Hive-style table may gain columns over time. */
static gboolean belongs(const Group *group, const SmewTable *table, GHashTable *columns,
                        gboolean is_hive)
{
    guint shared = 0, ours = g_hash_table_size(columns), theirs = g_hash_table_size(group->columns);
    GHashTableIter each;
    g_hash_table_iter_init(&each, columns);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        shared += g_hash_table_contains(group->columns, name);
    return json_object_equal(table->options, group->first->options) &&
           (merge_key(table, FALSE) || shared == (is_hive ? MIN(ours, theirs) : MAX(ours, theirs)));
}

static void join_group(GPtrArray *groups, SmewFound *found, SmewTable *table, json_object *names)
{
    g_autoptr(GHashTable) columns = set_of(names);
    guint i = 0;
    while (i < groups->len && !belongs(groups->pdata[i], table, columns, found->partition != NULL))
        i++;
    if (i == groups->len) {
        Group *group = g_new(Group, 1);
        *group = (Group){table, g_steal_pointer(&columns), g_ptr_array_new()};
        g_ptr_array_add(groups, group);
    }
    g_ptr_array_add(((Group *)groups->pdata[i])->files, found);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(Group *const *)b)->files->len - (int)(*(Group *const *)a)->files->len;
}

static char *list_labels(const GPtrArray *files, GHashTable *but)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (but == NULL || !g_hash_table_contains(but, files->pdata[i]))
            g_ptr_array_add(labels, ((SmewFound *)files->pdata[i])->label);
    return smew_text_list(labels, FILES_NAMED);
}

static void name_table(SmewShelf *shelf, SmewTable *table, const SmewFound *first, gboolean is_main)
{
    g_autofree char *base = first->partition ? smew_series_base(first) : g_strdup("");
    g_autofree char *wanted = g_strjoin("_", first->series, *base ? base : NULL, NULL);
    if (!is_main)
        smew_shelf_claim(shelf, table, wanted);
    else if (!g_str_equal(first->series, first->wanted_series))
        smew_notes_add(table->notes, "name_clash", "The name %s was taken, so these files are %s.",
                       first->wanted_series, first->series);
    g_free(table->title);
    table->title = g_strdup(table->name);
}

static void add_table(SmewShelf *shelf, const Group *group, const GPtrArray *all, gboolean is_main)
{
    const SmewFound *first = group->files->pdata[0];
    g_autoptr(SmewTable) table = smew_table_copy(group->first);
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    smew_table_rename(table, first->series);
    table->merged = TRUE;
    g_ptr_array_set_size(table->files, 0);
    for (guint i = 0; i < group->files->len; i++) {
        SmewFound *found = group->files->pdata[i];
        smew_table_add_file(table,
                            &(SmewTableFile){found->path, found->label, .kind = found->format->kind,
                                             .partition = found->partition});
        g_hash_table_add(held, found);
        g_hash_table_add(shelf->merged, found);
    }
    g_free(table->path);
    table->path = g_strdup(first->place);
    for (int up = first->partition ? json_object_object_length(first->partition) : 0; up >= 0; up--)
        *strrchr(table->path, '/') = '\0';
    name_table(shelf, table, first, is_main);

    g_autofree char *inside = list_labels(group->files, NULL), *outside = list_labels(all, held);
    smew_notes_add(table->notes, "files_merged",
                   "%s holds %u file%s, told apart by source_file: %s.", table->name,
                   group->files->len, group->files->len > 1 ? "s" : "", inside);
    if (*outside != '\0')
        smew_notes_add(
            table->notes, "files_left_out",
            "%s leaves out what has other columns or cannot be read: %s. The reading key "
            "merge=on matches differing columns by name.",
            table->name, outside);
    smew_shelf_put(shelf, g_steal_pointer(&table));
}

/* Only a workbook of one sheet has columns to compare. */
static json_object *find_columns(SmewShelf *shelf, const GPtrArray *tables, gboolean has_parts)
{
    json_object *outcomes = smew_inspect(&shelf->access, tables, FALSE);
    if (!has_parts)
        return outcomes;
    g_autoptr(GPtrArray) single = g_ptr_array_new();
    SMEW_JSON_EACH (outcome, outcomes)
        if (smew_json_length(smew_json_get(outcome, "parts")) == 1)
            g_ptr_array_add(single, tables->pdata[outcome_index]);
    g_autoptr(json_object) loaded = smew_inspect(&shelf->access, single, TRUE);
    size_t next = 0;
    SMEW_JSON_EACH (outcome, outcomes)
        if (smew_json_length(smew_json_get(outcome, "parts")) == 1)
            smew_json_set(outcome, "columns",
                          json_object_get(smew_json_get(smew_json_at(loaded, next++), "columns")));
    return outcomes;
}

void smew_merge_series(SmewShelf *shelf, const GPtrArray *members)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    for (guint i = 0; i < members->len; i++) {
        SmewFound *found = members->pdata[i];
        g_autoptr(SmewTable) table = smew_shelf_table_of(shelf, found, NULL, found->name);
        if (table != NULL && merge_key(table, TRUE)) {
            g_ptr_array_add(files, found);
            g_ptr_array_add(tables, g_steal_pointer(&table));
        }
    }
    const SmewFound *first = members->pdata[0];
    g_autoptr(json_object) outcomes = find_columns(shelf, tables, first->format->has_parts);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    SMEW_JSON_EACH (outcome, outcomes)
        if (smew_json_length(smew_json_get(outcome, "columns")) > 0)
            join_group(groups, files->pdata[outcome_index], tables->pdata[outcome_index],
                       smew_json_get(outcome, "columns"));
    g_ptr_array_sort(groups, largest_first);
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        if (group->files->len > 1 || first->partition != NULL)
            add_table(shelf, group, files, i == 0);
    }
}
