#include "host/schema/ddl.h"

#include "base/notes.h"
#include "base/text.h"
#include "host/schema/keys.h"
#include "host/schema/schema.h"

typedef enum { DETAIL_NAME, DETAIL_COLUMNS, DETAIL_TYPES, DETAIL_FULL, DETAIL_COUNT } Detail;

enum { VIEW_BYTES = 600, TYPE_BYTES = 400 };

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
        g_string_append_printf(out, " -- %" G_GINT64_FORMAT " row%s", rows, rows == 1 ? "" : "s");
    g_string_append_c(out, '\n');
}

static char *write_table(const SmewSurvey *survey, Detail detail, size_t max_columns)
{
    GString *out = g_string_new(NULL);
    g_autofree char *name = smew_table_sql(survey->table);
    if (detail == DETAIL_NAME || survey->facts == NULL) {
        append_remark(g_string_append(out, "-- "), name);
        g_string_append(out, survey->facts ? "\n" : " cannot be read\n");
        return g_string_free(out, FALSE);
    }
    gboolean full = detail == DETAIL_FULL;
    if (full && survey->table->view_sql) {
        g_autofree char *query = smew_text_shorten(survey->table->view_sql, VIEW_BYTES);
        append_remark(g_string_append(out, "-- A saved view: "), g_strstrip(query));
        g_string_append_c(out, '\n');
    }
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
        text = write_table(survey, DETAIL_TYPES, count);
    } while (count > 0 && text_bytes(text) > room);
    g_string_append(out, text);
    smew_notes_add(notes, "schema_cut",
                   "Only the first %zu columns fit. For the rest, query: SELECT column_name, "
                   "column_type FROM (DESCRIBE \"%s\") OFFSET %zu",
                   count, survey->table->name, count);
}

static void append_tables(GString *out, const GPtrArray *surveys, gint64 room, json_object *notes)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    gint64 total[DETAIL_COUNT] = {0};
    for (guint i = 0; i < surveys->len; i++) {
        for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
            g_ptr_array_add(texts, write_table(surveys->pdata[i], detail, G_MAXSIZE));
            total[detail] += text_bytes(texts->pdata[texts->len - 1]);
        }
    }
    Detail least = DETAIL_FULL;
    while (least > DETAIL_NAME && total[least] > room)
        least--;
    if (least == DETAIL_NAME && surveys->len == 1) {
        append_wide_table(out, surveys->pdata[0], room, notes);
        return;
    }

    /* Every table gets the least detail, and what is left over buys more for the first ones. */
    gint64 spare = room - total[least];
    guint shown = 0;
    for (; shown < surveys->len; shown++) {
        char **forms = (char **)texts->pdata + shown * DETAIL_COUNT;
        const char *text = forms[least], *fuller = forms[MIN(least + 1, DETAIL_FULL)];
        gint64 extra = text_bytes(fuller) - text_bytes(text);
        if (spare >= 0 && extra <= spare) {
            spare -= extra;
            text = fuller;
        }
        if ((room -= text_bytes(text)) < 0)
            break;
        g_string_append(out, text);
    }
    if (shown < surveys->len)
        smew_notes_add(notes, "schema_cut",
                       "Only the names of %u of the %u tables fit. data_schema with a source "
                       "describes any one.",
                       shown, surveys->len);
    else if (least < DETAIL_FULL)
        smew_notes_add(notes, "schema_cut", "To fit, some tables are shown without their %s.%s",
                       (const char *[]){"columns", "types", "values and date ranges"}[least],
                       surveys->len > 1 ? " data_schema with a source describes one in full." : "");
}

char *smew_ddl_write(const GPtrArray *surveys, const char *definitions, gint64 max_bytes,
                     json_object *notes)
{
    GString *out = g_string_new(NULL);
    append_definitions(out, definitions, max_bytes / 2, notes);
    append_tables(out, surveys, max_bytes > 0 ? max_bytes - text_bytes(out->str) : G_MAXINT64,
                  notes);
    return g_string_free(out, FALSE);
}

char *smew_schema_ddl(SmewTables *tables, gint64 max_bytes, json_object *notes, GError **error)
{
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, smew_tables_list(tables), error);
    if (surveys == NULL)
        return NULL;
    smew_keys_find(surveys, notes);
    smew_survey_set_notes(tables, surveys, notes);
    return smew_ddl_write(surveys, smew_tables_definitions(tables), max_bytes, notes);
}
