#include "host/query/reading_notes.h"

#include "base/text.h"
#include "base/words.h"
#include "os/zone.h"

/* The names of the columns that it may read, in lower case. NULL stands for all. */
typedef GHashTable Mentions;

static void mention(Mentions *mentions, const char *name)
{
    if (name != NULL)
        g_hash_table_add(mentions, g_ascii_strdown(name, -1));
}

/* FALSE when the text may read columns that neither it nor the result names. */
static gboolean mention_words(Mentions *mentions, const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
        if (smew_word_is(word, " columns unpivot summarize describe natural # "))
            return FALSE;
        g_autofree char *name = smew_word_name(word);
        mention(mentions, name);
    }
    return TRUE;
}

static Mentions *mentions_of(const SmewQuery *query, json_object *result)
{
    g_autoptr(GHashTable) mentions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (result == NULL || !mention_words(mentions, query->sql))
        return NULL;
    const GPtrArray *tables = smew_session_tables(query->session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        if (table->view_sql != NULL && !mention_words(mentions, table->view_sql))
            return NULL;
    }
    SMEW_JSON_EACH (column, smew_json_get(result, "schema"))
        mention(mentions, smew_json_text(column, "name"));
    return g_steal_pointer(&mentions);
}

static gboolean is_relevant(json_object *note, Mentions *mentions)
{
    json_object *about = smew_json_get(note, "about");
    for (size_t i = 0; mentions != NULL && i < smew_json_length(about); i++) {
        g_autofree char *name = g_ascii_strdown(smew_json_text_at(about, i), -1);
        if (g_hash_table_contains(mentions, name))
            return TRUE;
    }
    return about == NULL || mentions == NULL;
}

static gboolean has_zoned_column(json_object *columns, Mentions *mentions)
{
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *name = g_ascii_strdown(smew_json_text(column, "name"), -1);
        if (strstr(smew_json_text(column, "type"), "TIMESTAMP WITH TIME ZONE") != NULL &&
            (mentions == NULL || g_hash_table_contains(mentions, name)))
            return TRUE;
    }
    return FALSE;
}

static gboolean depends_on_zone(const SmewQuery *query, json_object *result, Mentions *mentions)
{
    static const char *const zoned[] = {
        "now",         "today",        "current_date",   "current_timestamp",
        "timestamptz", "to_timestamp", "localtimestamp", NULL};
    for (const char *const *word = zoned; mentions != NULL && *word != NULL; word++)
        if (g_hash_table_contains(mentions, *word))
            return TRUE;
    const GPtrArray *tables = smew_session_tables(query->session);
    for (guint i = 0; i < tables->len; i++)
        if (has_zoned_column(
                smew_json_get(smew_session_facts(query->session, tables->pdata[i]), "columns"),
                mentions))
            return TRUE;
    return has_zoned_column(smew_json_get(result, "schema"), NULL);
}

void smew_reading_notes_add(const SmewQuery *query, json_object *result, json_object *notes)
{
    g_autoptr(json_object) all = json_object_new_array(), relevant = json_object_new_array();
    smew_notes_merge(all, smew_tables_notes(query->tables));
    smew_notes_merge(all, smew_session_notes(query->session));
    g_autoptr(GHashTable) mentions = mentions_of(query, result);
    if (depends_on_zone(query, result, mentions)) {
        g_autofree char *zone = smew_zone_describe(query->call->access.settings->timezone);
        smew_notes_add(relevant, "zone_used",
                       "Times and days are those of %s. The setting timezone changes that.", zone);
    }
    SMEW_JSON_EACH (note, all)
        if (is_relevant(note, mentions))
            smew_json_push(relevant, json_object_get(note));
    smew_notes_group(relevant);
    smew_notes_fit(relevant, SMEW_QUERY_INFO_BYTES);
    smew_notes_merge(notes, relevant);
}
