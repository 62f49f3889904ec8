#include "host/schema/search.h"

#include "base/kinds.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/cache/memo.h"
#include "host/schema/batches.h"
#include "host/schema/survey.h"

enum { MAX_TEXT_BYTES = 500, VALUE_BYTES = 160, VALUES_A_COLUMN = 3, NAMES_LISTED = 10 };

typedef enum { WHOLE_NAME, WHOLE_CELL, IN_NAME, IN_DESCRIPTION, IN_CELL, RANK_COUNT } Rank;

typedef struct {
    SmewTables *tables;
    const char *text;
    char *folded, *as_name;
    json_object *hits[RANK_COUNT];
    GPtrArray *pending; /* of SmewTable, whose cells are still to be searched */
    GPtrArray *missed;  /* names, borrowed */
    gint64 until;
} Search;

static void search_clear(Search *search)
{
    g_free(search->folded);
    g_free(search->as_name);
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        json_object_put(search->hits[rank]);
    g_ptr_array_unref(search->pending);
    g_ptr_array_unref(search->missed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static json_object *add_hit(Search *search, Rank rank, const char *table, const char *column)
{
    json_object *hit = smew_json_push(search->hits[rank], json_object_new_object());
    smew_json_set_text(hit, "table", table);
    if (column != NULL)
        smew_json_set_text(hit, "column", column);
    return hit;
}

/* A long value is cut to the part around the match. */
static void set_value(const Search *search, json_object *hit, const char *value)
{
    g_autofree char *folded = g_utf8_strdown(value, -1);
    const char *match = strstr(folded, search->folded);
    glong before =
        match && strlen(value) > VALUE_BYTES ? g_utf8_pointer_to_offset(folded, match) : 0;
    glong skipped = CLAMP(before - VALUE_BYTES / 8, 0, g_utf8_strlen(value, -1));
    g_autofree char *rest =
        g_strconcat(skipped ? "…" : "", g_utf8_offset_to_pointer(value, skipped), NULL);
    g_autofree char *shown = smew_text_shorten(rest, VALUE_BYTES);
    smew_json_set_text(hit, "value", shown);
}

static void search_name(Search *search, const char *table, const char *column)
{
    g_autofree char *name = smew_text_identifier(column ? column : table);
    if (*search->as_name != '\0' && strstr(name, search->as_name) != NULL)
        add_hit(search, g_str_equal(name, search->as_name) ? WHOLE_NAME : IN_NAME, table, column);
}

static void search_lines(Search *search, const char *table, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (GStrv line = lines; *line != NULL; line++) {
        g_autofree char *folded = g_utf8_strdown(*line, -1);
        if (strstr(folded, search->folded) != NULL)
            set_value(search, add_hit(search, IN_DESCRIPTION, table, NULL), g_strstrip(*line));
    }
}

/* When a cell of this column is a hit, as SQL; NULL for a column that cannot hold the text. Part of
 * a number is no hit, and the start of a date is. */
static char *condition_for(const Search *search, json_object *column)
{
    g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
    g_autofree char *text = smew_sql_text(search->text);
    switch (smew_kind_of(smew_json_text(column, "type"))) {
    case SMEW_KIND_INTEGER:
    case SMEW_KIND_FRACTION:
        return g_regex_match_simple("^-?[0-9]{1,30}(\\.[0-9]{1,30})?$", search->text, 0, 0)
                   ? g_strdup_printf("%s = %s", name, search->text)
                   : NULL;
    case SMEW_KIND_DATE:
        return g_ascii_isdigit(*search->text)
                   ? g_strdup_printf("starts_with(%s::VARCHAR, %s)", name, text)
                   : NULL;
    default:
        return g_strdup_printf("contains(lower(%s::VARCHAR), lower(%s))", name, text);
    }
}

/* One scan gives [column, value, count, is whole] for the best few values of each column. */
static char *cells_query(const Search *search, const SmewTable *table, json_object *columns)
{
    g_autoptr(GString) names = g_string_new(NULL), values = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *condition = condition_for(search, column);
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        g_autofree char *label = smew_sql_text(smew_json_text(column, "name"));
        if (condition == NULL)
            continue;
        g_string_append_printf(names, "%s,", label);
        g_string_append_printf(values, "CASE WHEN %s THEN %s::VARCHAR END,", condition, name);
    }
    g_autofree char *from = smew_table_sql(table), *text = smew_sql_text(search->text);
    return names->len == 0
               ? NULL
               : g_strdup_printf("SELECT c, v, count(*) AS n, lower(trim(v)) = lower(%s) AS whole "
                                 "FROM (SELECT unnest([%s]) "
                                 "AS c, unnest(l) AS v FROM (SELECT [%s] AS l FROM %s) WHERE "
                                 "list_count(l) > 0) WHERE v IS NOT NULL GROUP BY c, v "
                                 "QUALIFY row_number() OVER (PARTITION BY c ORDER BY whole DESC, n "
                                 "DESC, v) <= %d "
                                 "ORDER BY n DESC, c, v",
                                 text, names->str, values->str, from, VALUES_A_COLUMN);
}

static char *memo_key(const Search *search, const SmewTable *table)
{
    g_autofree char *version = smew_table_version(search->tables, table);
    return version ? g_strjoin("\n", "search", version, search->folded, NULL) : NULL;
}

static void add_cells(Search *search, const SmewTable *table, json_object *found)
{
    SMEW_JSON_EACH (row, smew_json_get(found, "rows")) {
        Rank rank = json_object_get_boolean(smew_json_at(row, 3)) ? WHOLE_CELL : IN_CELL;
        json_object *hit = add_hit(search, rank, table->name, smew_json_text_at(row, 0));
        set_value(search, hit, smew_json_text_at(row, 1) ? smew_json_text_at(row, 1) : "");
        smew_json_set_int(hit, "count", json_object_get_int64(smew_json_at(row, 2)));
    }
}

static gboolean search_cells(guint index, SmewSession *session, G_GNUC_UNUSED const GError *failure,
                             gpointer data)
{
    Search *search = data;
    const SmewTable *table = search->pending->pdata[index];
    json_object *columns =
        session ? smew_json_get(smew_session_facts(session, table), "columns") : NULL;
    g_autofree char *key = memo_key(search, table), *sql = cells_query(search, table, columns);
    g_autoptr(json_object) found =
        sql ? smew_session_rows(session, sql, &(SmewLimits){0}, NULL, NULL)
            : json_object_new_object();
    if (session == NULL || found == NULL) {
        g_ptr_array_add(search->missed, table->name);
        return FALSE;
    }
    if (key != NULL)
        smew_memo_put(smew_tables_access(search->tables)->settings, key, found);
    add_cells(search, table, found);
    return search->until == 0 || g_get_monotonic_time() < search->until;
}

static void search_table(Search *search, const SmewSurvey *survey)
{
    const SmewTable *table = survey->table;
    search_name(search, table->name, NULL);
    SMEW_JSON_EACH (column, smew_survey_columns(survey))
        search_name(search, table->name, smew_json_text(column, "name"));
    search_lines(search, table->name, smew_json_text(survey->facts, "description"));
    /* The cells of a view or step are those of other tables, and a connection's are far away. */
    if (table->origin != SMEW_ORIGIN_FILES || survey->facts == NULL)
        return;
    g_autofree char *key = memo_key(search, table);
    g_autoptr(json_object) found =
        key ? smew_memo_get(smew_tables_access(search->tables)->settings, key) : NULL;
    if (found != NULL)
        add_cells(search, table, found);
    else
        g_ptr_array_add(search->pending, (gpointer)table);
}

json_object *smew_search(SmewTables *tables, const char *text, json_object *notes, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text, -1));
    if (*trimmed == '\0' || strlen(trimmed) > MAX_TEXT_BYTES)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The text to search for has 1 to %d bytes.",
                              MAX_TEXT_BYTES);
    const SmewAccess *access = smew_tables_access(tables);
    g_auto(Search) search = {tables,
                             trimmed,
                             g_utf8_strdown(trimmed, -1),
                             smew_text_identifier(trimmed),
                             .pending = g_ptr_array_new(),
                             .missed = g_ptr_array_new(),
                             .until = smew_engine_deadline(access->settings)};
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        search.hits[rank] = json_object_new_array();
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, smew_tables_list(tables), error);
    if (surveys == NULL)
        return NULL;
    smew_survey_set_notes(tables, surveys, notes);
    smew_tables_note_missing(tables, notes);
    search_lines(&search, "_smew/definitions.md", smew_tables_definitions(tables));
    for (guint i = 0; i < surveys->len; i++)
        search_table(&search, surveys->pdata[i]);
    for (guint i = smew_batches_visit(tables, search.pending, search.until, search_cells, &search);
         i < search.pending->len; i++)
        g_ptr_array_add(search.missed, ((SmewTable *)search.pending->pdata[i])->name);
    if (!smew_task_check(access->task, error))
        return NULL;

    g_autofree char *missed = smew_text_list(search.missed, NAMES_LISTED);
    if (search.missed->len > 0)
        smew_notes_add(notes, "search_incomplete",
                       "There was no time to search the cells of %s. The same search again goes on "
                       "from there.",
                       missed);
    json_object *hits = json_object_new_array();
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        SMEW_JSON_EACH (hit, search.hits[rank])
            smew_json_push(hits, json_object_get(hit));
    return hits;
}
