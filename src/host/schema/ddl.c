#include "host/schema/ddl.h"

#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/servers/connection.h"
#include "host/schema/keys.h"
#include "host/schema/ranking.h"
#include "host/schema/schema.h"

typedef enum { DETAIL_COLUMNS, DETAIL_TYPES, DETAIL_TITLES, DETAIL_FULL } Detail;

enum {
    VIEW_BYTES = 600,
    TYPE_BYTES = 400,
    COMMENT_BYTES = 300,
    BRIEF_TITLE_BYTES = 70,
    TITLE_BYTES = 1500,
    MEMBERS_NAMED = 1,
    COLUMNS_AMONG_MANY = 100
};
enum { NAMES_SHARE = 3, NAMES_FRAME_BYTES = 32 };

static gint64 text_bytes(const char *text)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    smew_json_append_string(quoted, text, strlen(text));
    return quoted->len - 2;
}

/* A comment ends at a line break, so the user's text must bring none. */
static void append_remark(GString *out, const char *text)
{
    for (; *text; text++)
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
}

static void append_name(GString *out, const char *name)
{
    g_autofree char *quoted = smew_sql_name(name ? name : "");
    g_string_append(out, quoted);
}

static void append_column(GString *out, const SmewSurvey *survey, json_object *column,
                          const GPtrArray *primary, Detail detail)
{
    const char *name = smew_json_text(column, "name"), *type = smew_json_text(column, "type");
    if (smew_json_text(column, "declared") != NULL)
        type = smew_json_text(column, "declared");
    append_name(out, name);
    if (detail >= DETAIL_TYPES && type != NULL) {
        g_autofree char *shown = smew_text_shorten(type, TYPE_BYTES);
        g_string_append_printf(out, " %s", shown);
        if (primary->len == 1 && primary->pdata[0] == name)
            g_string_append(out, " PRIMARY KEY");
    }
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *reference = survey->references->pdata[i];
        if (reference->column != name)
            continue;
        append_name(g_string_append(out, " REFERENCES "), reference->to_table);
        append_name(g_string_append(out, " ("), reference->to_column);
        g_string_append_c(out, ')');
    }
}

static int by_text(const void *a, const void *b)
{
    return g_strcmp0(json_object_get_string(*(json_object *const *)a),
                     json_object_get_string(*(json_object *const *)b));
}

static void append_contents(GString *out, json_object *column)
{
    json_object *values = smew_json_get(column, "values");
    if (smew_json_length(values) > 0)
        json_object_array_sort(values, by_text);
    SMEW_JSON_EACH (value, values) {
        g_autofree char *quoted = smew_sql_text(value ? json_object_get_string(value) : "");
        append_remark(g_string_append(out, value_index ? ", " : " -- "), quoted);
    }
    if (smew_json_text(column, "comment") != NULL) {
        g_autofree char *comment =
            smew_text_shorten(smew_json_text(column, "comment"), COMMENT_BYTES);
        append_remark(g_string_append(out, " -- "), comment);
    }
    const char *first = smew_json_text(column, "min"), *last = smew_json_text(column, "max");
    if (smew_json_is(column, "kind", "time") && first && last) {
        append_remark(g_string_append(out, " -- "), first);
        append_remark(g_string_append(out, " to "), last);
    }
}

static void append_size(GString *out, const SmewSurvey *survey)
{
    gint64 rows = smew_json_int(survey->facts, "row_count", -1);
    if (rows >= 0)
        g_string_append_printf(out, " -- %s%" G_GINT64_FORMAT " row%s",
                               smew_json_bool(survey->facts, "is_remote") ? "about " : "", rows,
                               rows == 1 ? "" : "s");
    g_string_append_c(out, '\n');
}

/* In brief, a line that the table's name already says is left out. */
static void append_description(GString *out, const SmewSurvey *survey, gboolean full)
{
    const char *description = smew_json_text(survey->facts, "description");
    g_auto(GStrv) lines = g_strsplit(description ? description : "", "\n", -1);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (GStrv line = lines; *line != NULL; line++) {
        g_autofree char *as_name = smew_text_identifier(*line);
        if (full || strstr(survey->table->name, as_name) == NULL)
            g_string_append_printf(joined, "%s%s", joined->len ? " | " : "", *line);
    }
    g_autofree char *shown = smew_text_shorten(joined->str, full ? TITLE_BYTES : BRIEF_TITLE_BYTES);
    if (*shown == '\0')
        return;
    append_remark(g_string_append(out, "-- "), shown);
    g_string_append_c(out, '\n');
}

/* What the table is: its titles and footnotes, its files, or its query. */
static void append_about(GString *out, const SmewSurvey *survey, Detail detail)
{
    const SmewTable *table = survey->table;
    gboolean full = detail == DETAIL_FULL;
    if (detail >= DETAIL_TITLES)
        append_description(out, survey, full);
    if (table->members != NULL && table->members->len > 0) {
        g_autofree char *names = smew_text_list(table->members, MEMBERS_NAMED);
        g_string_append_printf(out, "-- %u files, each also a table: ", table->files->len);
        append_remark(out, names);
        g_string_append_c(out, '\n');
    }
    if (full && table->view_sql) {
        g_autofree char *query = smew_text_shorten(table->view_sql, VIEW_BYTES);
        g_string_append(out,
                        table->origin == SMEW_ORIGIN_STEP ? "-- A step: " : "-- A saved view: ");
        append_remark(out, g_strstrip(query));
        g_string_append_c(out, '\n');
    }
}

static char *write_table(const SmewSurvey *survey, Detail detail, size_t max_columns)
{
    GString *out = g_string_new(NULL);
    g_autofree char *name = smew_table_sql(survey->table);
    if (survey->facts == NULL) {
        append_remark(g_string_append(out, "-- "), name);
        return g_string_free(g_string_append(out, " cannot be read\n"), FALSE);
    }
    gboolean full = detail == DETAIL_FULL;
    append_about(out, survey, detail);
    g_string_append_printf(out, "CREATE TABLE %s (", name);
    if (full)
        append_size(out, survey);

    g_autoptr(GPtrArray) primary = smew_keys_primary(survey);
    gboolean has_long_key = full && primary->len > 1;
    json_object *columns = smew_survey_columns(survey);
    size_t count = MIN(max_columns, smew_json_length(columns));
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, full ? "  " : i ? " " : "");
        append_column(out, survey, smew_json_at(columns, i), primary, detail);
        g_string_append(out, i + 1 < count || has_long_key ? "," : "");
        if (full)
            append_contents(out, smew_json_at(columns, i));
        g_string_append(out, full ? "\n" : "");
    }
    for (guint i = 0; has_long_key && i < primary->len; i++)
        append_name(g_string_append(out, i ? ", " : "  PRIMARY KEY ("), primary->pdata[i]);
    g_string_append(out, has_long_key ? ")\n" : "");
    if (count < smew_json_length(columns))
        g_string_append_printf(out, " /* and %zu more */", smew_json_length(columns) - count);
    g_string_append(out, full ? ");\n" : ");");
    if (!full)
        append_size(out, survey);
    return g_string_free(out, FALSE);
}

static void append_definitions(GString *out, const char *definitions, gint64 max_bytes,
                               json_object *notes)
{
    g_autofree char *text = g_strstrip(g_utf8_make_valid(definitions, -1));
    if (*text == '\0')
        return;
    g_string_append(out, "-- The team's definitions:\n");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gint64 used = 0;
    for (GStrv line = lines; *line; line++) {
        gint64 room = max_bytes - used;
        used += text_bytes(*line) + strlen("-- \\n");
        gboolean is_cut = max_bytes > 0 && used > max_bytes;
        g_autofree char *shown = smew_text_shorten(g_strchomp(*line), is_cut ? room / 2 : G_MAXINT);
        append_remark(g_string_append(out, *shown ? "-- " : "--"), shown);
        g_string_append_c(out, '\n');
        if (is_cut) {
            smew_notes_add(notes, "definitions_cut",
                           "Only the start of _smew/definitions.md fits here. Shorten it, or raise "
                           "the setting reply_bytes.");
            break;
        }
    }
    g_string_append_c(out, '\n');
}

/* A table that is too wide even alone shows its first columns. */
static void append_wide_table(GString *out, const SmewSurvey *survey, gint64 room,
                              json_object *notes)
{
    size_t count = smew_json_length(smew_survey_columns(survey));
    g_autofree char *text = NULL;
    do {
        g_free(text);
        count = count * 9 / 10;
        text = write_table(survey, DETAIL_TITLES, count);
    } while (count > 0 && text_bytes(text) > room);
    g_string_append(out, text);
    smew_notes_add(notes, "schema_cut",
                   "Only the first %zu columns fit. For the rest, query: SELECT column_name, "
                   "column_type FROM (DESCRIBE \"%s\") OFFSET %zu",
                   count, survey->table->name, count);
}

static guint count_of(const GPtrArray *tables)
{
    return tables ? tables->len : 0;
}

typedef struct {
    const SmewSurvey *survey;
    char *text;
} Entry;

static void clear_entry(gpointer entry)
{
    g_free(((Entry *)entry)->text);
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Entry *)a)->survey->table->name, ((const Entry *)b)->survey->table->name);
}

/* Fills `entries` with the first of `surveys` that fit. Gives the bytes that they take. */
static gint64 write_first(GArray *entries, const GPtrArray *surveys, Detail detail, gint64 room)
{
    gint64 used = 0;
    g_array_set_size(entries, 0);
    for (guint i = 0; i < surveys->len; i++) {
        size_t columns =
            detail == DETAIL_FULL || surveys->len == 1 ? G_MAXSIZE : COLUMNS_AMONG_MANY;
        g_autofree char *text = write_table(surveys->pdata[i], detail, columns);
        if (used + text_bytes(text) > room)
            break;
        used += text_bytes(text);
        g_array_append_vals(entries, &(Entry){surveys->pdata[i], g_steal_pointer(&text)}, 1);
    }
    return used;
}

static void enrich(GArray *entries, Detail detail, gint64 spare)
{
    for (guint i = 0; i < entries->len && spare > 0; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *fuller = write_table(entry->survey, detail, G_MAXSIZE);
        gint64 extra = text_bytes(fuller) - text_bytes(entry->text);
        if (extra > spare)
            continue;
        spare -= extra;
        g_free(entry->text);
        entry->text = g_steal_pointer(&fuller);
    }
}

/* A line that names the tables from `first` on, as far as `room` goes. Owned. */
static char *write_names(const GPtrArray *surveys, guint first, const GPtrArray *later, gint64 room)
{
    GString *out = g_string_new(NULL);
    guint count = surveys->len + count_of(later);
    for (guint i = first; i < count; i++) {
        const SmewTable *table = i < surveys->len ? ((SmewSurvey *)surveys->pdata[i])->table
                                                  : later->pdata[i - surveys->len];
        g_string_append(out, i == first ? "-- More tables: " : ", ");
        if ((room -= text_bytes(table->name) + 2) < 0) {
            g_string_append_printf(out, "%u more", count - i);
            break;
        }
        append_remark(out, table->name);
    }
    return g_string_free(g_string_append(out, out->len ? "\n" : ""), FALSE);
}

/* With `shown`, tables are left for a later page before any loses its types. */
static void append_tables(GString *out, const GPtrArray *surveys, const GPtrArray *later,
                          gint64 room, gint64 slack, guint *shown, json_object *notes)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    Detail detail = DETAIL_FULL, least = shown || surveys->len == 1 ? DETAIL_TYPES : DETAIL_COLUMNS;
    gint64 modest = room - slack, used = write_first(entries, surveys, detail, modest);
    while (entries->len < surveys->len && detail > least) {
        detail--;
        used = write_first(entries, surveys, detail, detail == DETAIL_TITLES ? modest : room);
    }
    gboolean is_whole = entries->len == surveys->len && count_of(later) == 0;
    if (!is_whole && surveys->len + count_of(later) > 1) {
        g_autofree char *all = write_names(surveys, entries->len / 2, later, room / NAMES_SHARE);
        detail = shown ? DETAIL_TITLES : detail;
        used = write_first(entries, surveys, detail, room - text_bytes(all));
    }
    if (is_whole && detail < DETAIL_FULL)
        enrich(entries, detail + 1, modest - used);
    guint count = entries->len;
    g_array_sort(entries, by_name);
    for (guint i = 0; i < count; i++)
        g_string_append(out, g_array_index(entries, Entry, i).text);
    if (count == 0 && surveys->len > 0)
        append_wide_table(out, surveys->pdata[count++], room / (surveys->len > 1 ? 2 : 1), notes);
    else if (detail < DETAIL_FULL)
        smew_notes_add(
            notes, "schema_cut", "To fit, some tables lack their %s.%s",
            (const char *[]){"types", "titles and values", "values and date ranges"}[detail],
            surveys->len > 1 ? " data_schema with a source describes one in full." : "");
    g_autofree char *names =
        write_names(surveys, count, later, MIN(room - used, room / NAMES_SHARE));
    g_string_append(out, names);
    if (shown != NULL)
        *shown = count;
}

char *smew_ddl_dialects(const GPtrArray *tables)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tables->len; i++) {
        SmewConnection *connection = ((const SmewTable *)tables->pdata[i])->connection;
        if (connection != NULL && g_hash_table_add(told, connection))
            g_string_append_printf(
                out,
                "-- The %s_… tables are on a %s server. A query that reads only those, or steps "
                "over them, runs there: write it in %s's dialect.\n",
                connection->name, connection->address->engine->title,
                connection->address->engine->title);
    }
    if (out->len > 0)
        g_string_append(out, "-- Any other query is DuckDB's, and may bring a million rows of each "
                             "such table. Aggregate a larger one in a step first.\n");
    return g_string_free(out, FALSE);
}

char *smew_ddl_write_page(const GPtrArray *surveys, const GPtrArray *later, const char *definitions,
                          gint64 max_bytes, gint64 slack, guint *shown, json_object *notes)
{
    g_autoptr(GPtrArray) tables =
        later ? g_ptr_array_copy((GPtrArray *)later, NULL, NULL) : g_ptr_array_new();
    for (guint i = 0; i < surveys->len; i++)
        g_ptr_array_add(tables, (gpointer)((const SmewSurvey *)surveys->pdata[i])->table);
    g_autofree char *dialects = smew_ddl_dialects(tables);
    GString *out = g_string_new(dialects);
    append_definitions(out, definitions, max_bytes / 2, notes);
    gint64 room = max_bytes > 0 ? max_bytes - text_bytes(out->str) - NAMES_FRAME_BYTES : G_MAXINT64;
    append_tables(out, surveys, later, room, slack, shown, notes);
    return g_string_free(out, FALSE);
}

char *smew_ddl_write(const GPtrArray *surveys, const char *definitions, gint64 max_bytes,
                     json_object *notes)
{
    return smew_ddl_write_page(surveys, NULL, definitions, max_bytes, 0, NULL, notes);
}

char *smew_schema_ddl(SmewTables *tables, gint64 max_bytes, json_object *notes, GError **error)
{
    g_autoptr(GPtrArray) ranked = smew_rank_by_size(tables);
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, ranked, error);
    if (surveys == NULL)
        return NULL;
    smew_keys_find(surveys, notes);
    smew_survey_set_notes(tables, surveys, notes);
    smew_tables_note_missing(tables, notes);
    return smew_ddl_write(surveys, smew_tables_definitions(tables), max_bytes, notes);
}
