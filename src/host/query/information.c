#include "host/query/information.h"

#include "base/text.h"
#include "base/words.h"
#include "host/schema/survey.h"

#define TABLES "information_schema.tables"
#define COLUMNS "information_schema.columns"

static void append_text(GString *sql, const char *before, const char *text)
{
    g_autofree char *quoted = smew_sql_text(text);
    g_string_append_printf(sql, "%s%s", before, quoted);
}

static void add_tables_view(SmewTables *tables)
{
    const GPtrArray *listed = smew_tables_list(tables);
    g_autoptr(GString) sql = g_string_new(
        "SELECT 'memory' AS table_catalog, 'main' AS table_schema, * FROM (VALUES ('', '')");
    for (guint i = 0; i < listed->len; i++) {
        const SmewTable *table = listed->pdata[i];
        append_text(sql, ", (", table->name);
        g_string_append(sql, table->view_sql ? ", 'VIEW')" : ", 'BASE TABLE')");
    }
    g_string_append(sql, ") AS t(table_name, table_type) OFFSET 1");
    smew_tables_add_view(tables, TABLES, sql->str);
}

static gboolean add_columns_view(SmewTables *tables, GError **error)
{
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, smew_tables_list(tables), error);
    if (surveys == NULL)
        return FALSE;
    g_autoptr(GString) sql = g_string_new(
        "SELECT 'memory' AS table_catalog, 'main' AS table_schema, t AS table_name, c[1] AS "
        "column_name, p::INTEGER AS ordinal_position, NULL::VARCHAR AS column_default, 'YES' AS "
        "is_nullable, c[2] AS data_type FROM (SELECT t, unnest(l) AS c, generate_subscripts(l, 1) "
        "AS p FROM (VALUES ('', []::VARCHAR[][])");
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        append_text(sql, ", (", survey->table->name);
        g_string_append(sql, ", [");
        SMEW_JSON_EACH (column, smew_survey_columns(survey)) {
            append_text(sql, column_index ? ", [" : "[", smew_json_text(column, "name"));
            append_text(sql, ", ", smew_json_text(column, "type"));
            g_string_append_c(sql, ']');
        }
        g_string_append(sql, "])");
    }
    smew_tables_add_view(tables, COLUMNS, g_string_append(sql, ") AS v(t, l))")->str);
    return TRUE;
}

static gboolean is_name(const SmewWord *word, const char *wanted)
{
    g_autofree char *name = smew_word_name(word);
    return name != NULL && g_ascii_strcasecmp(name, wanted) == 0;
}

static gboolean is_show_tables(const SmewWord *word)
{
    if (!smew_word_is(word++, " show "))
        return FALSE;
    word += smew_word_is(word, " all ");
    if (!smew_word_is(word++, " tables "))
        return FALSE;
    while (smew_word_is(word, " ; "))
        word++;
    return word->depth < 0;
}

char *smew_information_rewrite(SmewTables *tables, const char *sql, GError **error)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *word = (SmewWord *)words->data;
    if (is_show_tables(word)) {
        add_tables_view(tables);
        return g_strdup("SELECT table_name AS name FROM \"" TABLES "\"");
    }
    g_autoptr(GString) out = g_string_new(NULL);
    gboolean has_tables = FALSE, has_columns = FALSE;
    for (; word->depth >= 0; word++) {
        if (!smew_word_is(word + 1, " . ") || !is_name(word, "information_schema"))
            continue;
        gboolean is_tables = is_name(word + 2, "tables");
        if (!is_tables && !is_name(word + 2, "columns"))
            continue;
        g_string_append_len(out, sql, word->start - sql);
        g_string_append(out, is_tables ? "\"" TABLES "\"" : "\"" COLUMNS "\"");
        sql = word[2].end;
        *(is_tables ? &has_tables : &has_columns) = TRUE;
    }
    if (has_tables)
        add_tables_view(tables);
    if (has_columns && !add_columns_view(tables, error))
        return NULL;
    return g_strconcat(out->str, sql, NULL);
}
