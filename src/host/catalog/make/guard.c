#include "host/catalog/make/guard.h"

#include "host/catalog/inspect.h"
#include "host/catalog/reading.h"

gboolean smew_may_hold_further(const SmewTable *table, const SmewFound *found)
{
    static const char *const others[] = {"jsonl", "parquet", "delta", "sqlite", "duckdb", NULL};
    return !g_strv_contains(others, table->kind) && (table->part || !found->format->has_parts);
}

static json_object *written_section(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                                    const char *title, gboolean *hides_inside)
{
    g_autofree char *sheet_key = sheet ? smew_names_from(sheet) : NULL;
    g_autofree char *title_key = title ? smew_names_from(title) : NULL;
    return smew_knowledge_section(shelf->knowledge, found, &(SmewInner){sheet_key, title_key},
                                  hides_inside);
}

/* A table of the file, or of its `sheet`, with no other keys than those of tables.ini. */
static SmewTable *plain_table(SmewShelf *shelf, const SmewFound *found, const char *sheet)
{
    SmewTable *table = smew_table_new(found->named.name, found->format->kind);
    SmewTableFile file = smew_found_file(found);
    table->ini = written_section(shelf, found, sheet, NULL, &(gboolean){FALSE});
    table->path = g_strdup(found->path);
    table->part = g_strdup(sheet);
    smew_reading_overlay(table->options, table->ini);
    smew_table_add_file(table, &file);
    return table;
}

/* What it holds, with no key that would make it all one table. */
static json_object *survey(SmewShelf *shelf, const SmewFound *found, const char *sheet)
{
    g_autoptr(SmewTable) table = plain_table(shelf, found, sheet);
    json_object_object_del(table->options, "range");
    json_object_object_del(table->options, "header_row");
    return smew_inspect_outcome(&shelf->access, table);
}

static void strike(GHashTable *endings, const char *sheet, const char *inner)
{
    g_autofree char *key = inner ? smew_names_from(inner) : NULL;
    g_autofree char *sheet_key = sheet ? smew_names_from(sheet) : NULL;
    g_autofree char *both = key && sheet ? g_strjoin("_", sheet_key, key, NULL) : NULL;
    if (key != NULL)
        g_hash_table_remove(endings, key);
    if (both != NULL)
        g_hash_table_remove(endings, both);
}

/* Takes from `endings` those that name something in the file, or in its `sheet`. */
static void strike_present(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                           GHashTable *endings)
{
    g_autoptr(json_object) outcome = survey(shelf, found, sheet);
    gboolean are_sheets = sheet == NULL && found->format->has_parts;
    SMEW_JSON_EACH (title, smew_json_get(outcome, "main_titles"))
        strike(endings, sheet, json_object_get_string(title));
    SMEW_JSON_EACH (entry, smew_json_get(outcome, "parts"))
        strike(endings, sheet, smew_json_text(entry, are_sheets ? "name" : "title"));
    SMEW_JSON_EACH (entry, are_sheets ? smew_json_get(outcome, "parts") : NULL) {
        const char *name = smew_json_text(entry, "name");
        g_autoptr(SmewTable) part = plain_table(shelf, found, name);
        if (g_hash_table_size(endings) > 0 && name != NULL && smew_may_hold_further(part, found))
            strike_present(shelf, found, name, endings);
    }
}

/* Whether `ending` is `plain` but for a count before or after it, or is only a count. */
static gboolean adds_count(const char *ending, const char *plain)
{
    size_t count = smew_sections_count_length(ending), length = strlen(plain);
    if (length == 0)
        return count > 0 && ending[count] == '\0';
    if (count > 0 && ending[count] == '_' && g_str_equal(ending + count + 1, plain))
        return TRUE;
    return g_str_has_prefix(ending, plain) && ending[length] == '_' &&
           adds_count(ending + length + 1, "");
}

/* A count names a place, and what had it moves up when something before it goes. So a heading such
 * as [club_2] that names nothing now hides all that it may have counted. Gives its ending, owned.
 */
static char *find_lost_count(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                             const char *title)
{
    g_autofree char *own = title || sheet ? smew_names_from(title ? title : sheet) : g_strdup("");
    g_autofree char *sheet_key = sheet && title ? smew_names_from(sheet) : NULL;
    g_autofree char *both = sheet_key ? g_strjoin("_", sheet_key, own, NULL) : NULL;
    g_autoptr(GHashTable) endings = smew_knowledge_inner_endings(shelf->knowledge, found);
    GHashTableIter each;
    gpointer ending = NULL;
    for (g_hash_table_iter_init(&each, endings); g_hash_table_iter_next(&each, &ending, NULL);)
        if (!adds_count(ending, own) && (both == NULL || !adds_count(ending, both)))
            g_hash_table_iter_remove(&each);
    if (g_hash_table_size(endings) > 0)
        strike_present(shelf, found, NULL, endings);
    g_hash_table_iter_init(&each, endings);
    return g_hash_table_iter_next(&each, &ending, NULL) ? g_strdup(ending) : NULL;
}

json_object *smew_guard_section(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                                const char *title, gboolean *hides_inside)
{
    json_object *section = written_section(shelf, found, sheet, title, hides_inside);
    g_autofree char *lost = *hides_inside && (sheet || title) && !smew_sections_exclude(section)
                                ? find_lost_count(shelf, found, sheet, title)
                                : NULL;
    if (lost != NULL)
        smew_json_set_text(section = section ? section : json_object_new_object(), "exclude",
                           "true");
    return section;
}

gboolean smew_guard_excludes(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                             const char *title)
{
    g_autoptr(json_object) section =
        smew_guard_section(shelf, found, sheet, title, &(gboolean){FALSE});
    return smew_sections_exclude(section);
}

gboolean smew_guard_excludes_any(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                                 json_object *titles)
{
    SMEW_JSON_EACH (title, titles)
        if (smew_guard_excludes(shelf, found, sheet, json_object_get_string(title)))
            return TRUE;
    return FALSE;
}

/* Each is [first row, last row, first column, last column], or NULL for all cells. */
static gboolean areas_meet(json_object *a, json_object *b)
{
    for (size_t i = 0; i < 4 && a != NULL && b != NULL; i += 2)
        if (json_object_get_int64(smew_json_at(a, i)) >
                json_object_get_int64(smew_json_at(b, i + 1)) ||
            json_object_get_int64(smew_json_at(b, i)) >
                json_object_get_int64(smew_json_at(a, i + 1)))
            return FALSE;
    return TRUE;
}

/* Whether an excluded table may start below the rows that were searched. */
static gboolean may_lie_unseen(SmewShelf *shelf, const SmewFound *found)
{
    g_autoptr(GHashTable) endings = smew_knowledge_inner_endings(shelf->knowledge, found);
    if (g_hash_table_size(endings) > 0)
        strike_present(shelf, found, NULL, endings);
    return g_hash_table_size(endings) > 0;
}

/* `plain` is `table` with only the keys of tables.ini. */
static void find_hidden(SmewShelf *shelf, const SmewFound *found, SmewTable *plain,
                        SmewTable *table)
{
    g_autoptr(json_object) all = survey(shelf, found, table->part);
    gboolean is_placed =
        smew_json_get(plain->options, "range") || smew_json_get(plain->options, "header_row");
    g_autoptr(json_object) read =
        is_placed ? smew_inspect_outcome(&shelf->access, plain) : json_object_get(all);
    json_object *area = smew_json_get(read, "area");
    table->hides_cells =
        smew_guard_excludes_any(shelf, found, table->part, smew_json_get(all, "main_titles"));
    table->hides_rows = table->hides_cells && areas_meet(area, smew_json_get(all, "area"));
    SMEW_JSON_EACH (entry, smew_json_get(all, "parts")) {
        if (!smew_guard_excludes(shelf, found, table->part, smew_json_text(entry, "title")) &&
            !smew_guard_excludes_any(shelf, found, table->part, smew_json_get(entry, "titles")))
            continue;
        table->hides_cells = TRUE;
        table->hides_rows |= is_placed && smew_json_get(entry, "area") != NULL &&
                             areas_meet(area, smew_json_get(entry, "area"));
    }
    table->hides_cells = table->hides_cells || smew_json_get(all, "error") != NULL ||
                         (smew_json_bool(all, "is_cut") && may_lie_unseen(shelf, found));
}

/* Keys that move a table's edges could reach the cells of an excluded one beside it, so only
 * tables.ini may set them there. */
gboolean smew_guard_table(SmewShelf *shelf, const SmewFound *found, SmewTable *table,
                          GError **error)
{
    static const char *const edges[] = {"range", "header_row", "separator", "encoding"};
    g_autofree char *lost =
        table->hides_cells && !table->part ? find_lost_count(shelf, found, NULL, NULL) : NULL;
    if (lost != NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "_smew/tables.ini excludes a table by the number %s, which none has now. "
                         "It may be in %s, so that is not read until the heading is changed.",
                         lost, found->label);
    table->hides_cells = table->hides_cells && smew_may_hold_further(table, found);
    if (!table->hides_cells)
        return TRUE;
    g_autoptr(SmewTable) plain = plain_table(shelf, found, table->part);
    find_hidden(shelf, found, plain, table);
    for (size_t i = 0; i < G_N_ELEMENTS(edges) && table->hides_cells; i++)
        if (!json_object_equal(smew_json_get(table->options, edges[i]),
                               smew_json_get(plain->options, edges[i])))
            return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                             "A table in %s is excluded by _smew/tables.ini, so `%s` can be set "
                             "only there.",
                             found->label, edges[i]);
    return TRUE;
}
