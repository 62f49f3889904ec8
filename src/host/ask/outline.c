#include "host/ask/outline.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/schema/keys.h"

const char *smew_outline_type(const char *type)
{
    return type != NULL && strchr(type, '\'') == NULL ? type : "VARCHAR";
}

json_object *smew_outline_add(json_object *outline, const char *name, json_object *columns)
{
    json_object *table = smew_json_push(outline, json_object_new_object());
    smew_json_set_text(table, "name", name);
    json_object *list = smew_json_set(table, "columns", json_object_new_array());
    SMEW_JSON_EACH (known, columns) {
        json_object *column = smew_json_push(list, json_object_new_object());
        const char *column_name = smew_json_text(known, "name");
        smew_json_set_text(column, "name", column_name && *column_name ? column_name : "unnamed");
        smew_json_set_text(column, "type", smew_outline_type(smew_json_text(known, "type")));
    }
    return table;
}

static void add_references(json_object *table, const SmewSurvey *survey)
{
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *reference = survey->references->pdata[i];
        g_autofree char *to_table = smew_sql_name(reference->to_table);
        g_autofree char *to_column = smew_sql_name(reference->to_column);
        g_autofree char *target = g_strdup_printf("%s (%s)", to_table, to_column);
        SMEW_JSON_EACH (column, smew_json_get(table, "columns"))
            if (smew_json_is(column, "name", reference->column))
                smew_json_set_text(column, "references", target);
    }
}

/* A PIVOT with no list names its columns after cells, and so may whatever reads it. */
static gboolean has_cells_as_names(const SmewTable *table, GHashTable *seen)
{
    if (table->finds_columns)
        return TRUE;
    for (guint i = 0; table->reads != NULL && i < table->reads->len; i++)
        if (g_hash_table_add(seen, table->reads->pdata[i]) &&
            has_cells_as_names(table->reads->pdata[i], seen))
            return TRUE;
    return FALSE;
}

static void leave_out_pivots(GPtrArray *surveys)
{
    for (guint i = surveys->len; i-- > 0;) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        if (has_cells_as_names(((const SmewSurvey *)surveys->pdata[i])->table, seen))
            g_ptr_array_remove_index(surveys, i);
    }
}

json_object *smew_outline_new(SmewTables *tables, json_object *notes, GError **error)
{
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, smew_tables_list(tables), error);
    if (surveys == NULL)
        return NULL;
    leave_out_pivots(surveys);
    smew_keys_find(surveys, notes);
    smew_survey_set_notes(tables, surveys, notes);
    json_object *outline = json_object_new_array();
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        if (survey->facts == NULL)
            continue;
        json_object *table =
            smew_outline_add(outline, survey->table->name, smew_survey_columns(survey));
        smew_json_set_int(table, "rows", smew_json_int(survey->facts, "row_count", -1));
        add_references(table, survey);
    }
    return outline;
}

/* With the columns that begin within `max_bytes`. */
static char *ddl_of(json_object *table, size_t max_bytes)
{
    g_autofree char *name = smew_sql_name(smew_json_text(table, "name"));
    json_object *columns = smew_json_get(table, "columns");
    GString *out = g_string_new(NULL);
    g_string_printf(out, "CREATE TABLE %s (", name);
    SMEW_JSON_EACH (column, columns) {
        if (out->len > max_bytes) {
            g_string_append_printf(out, " /* and %zu more */",
                                   smew_json_length(columns) - column_index);
            break;
        }
        g_autofree char *quoted = smew_sql_name(smew_json_text(column, "name"));
        const char *target = smew_json_text(column, "references");
        g_string_append_printf(out, "%s%s %s%s%s", column_index ? ", " : "", quoted,
                               smew_json_text(column, "type"), target ? " REFERENCES " : "",
                               target ? target : "");
    }
    g_string_append(out, ");");
    if (smew_json_int(table, "rows", -1) >= 0)
        g_string_append_printf(out, " -- %ld rows", smew_json_int(table, "rows", 0));
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *smew_outline_ddl(json_object *outline, size_t max_bytes, json_object *notes)
{
    GString *out = g_string_new(NULL);
    size_t left_out = 0;
    gboolean is_cut = FALSE;
    SMEW_JSON_EACH (table, outline) {
        g_autofree char *full = ddl_of(table, max_bytes / 2);
        g_autofree char *name = smew_sql_name(smew_json_text(table, "name"));
        /* The last quarter is kept for the names of those that don't fit whole. */
        gboolean fits = out->len + strlen(full) <= max_bytes - max_bytes / 4;
        is_cut |= !fits || strlen(full) > max_bytes / 2;
        if (fits)
            g_string_append(out, full);
        else if (out->len + strlen(name) <= max_bytes)
            g_string_append_printf(out, "-- %s\n", name);
        else
            left_out++;
    }
    if (left_out > 0)
        g_string_append_printf(out, "-- %zu more tables did not fit.\n", left_out);
    if (is_cut && notes != NULL)
        smew_notes_add(notes, "schema_cut", "To fit, some columns are left out.");
    return g_string_free(out, FALSE);
}

static gboolean is_named(json_object *entry, const char *identifier)
{
    g_autofree char *name = smew_text_identifier(smew_json_text(entry, "name"));
    return strstr(name, identifier) != NULL;
}

/* The columns that match come first, as a wide table loses its last ones. */
char *smew_outline_search(json_object *outline, const char *text, size_t max_bytes)
{
    g_autofree char *wanted = smew_text_identifier(text);
    g_autoptr(json_object) found = json_object_new_array();
    SMEW_JSON_EACH (table, outline) {
        g_autoptr(json_object) columns = json_object_new_array();
        SMEW_JSON_EACH (column, smew_json_get(table, "columns"))
            if (is_named(column, wanted))
                smew_json_push(columns, json_object_get(column));
        if (smew_json_length(columns) == 0 && !is_named(table, wanted))
            continue;
        SMEW_JSON_EACH (column, smew_json_get(table, "columns"))
            if (!is_named(column, wanted))
                smew_json_push(columns, json_object_get(column));
        smew_json_set(smew_json_push(found, smew_json_copy(table)), "columns",
                      g_steal_pointer(&columns));
    }
    return smew_json_length(found) > 0
               ? smew_outline_ddl(found, max_bytes, NULL)
               : g_strdup("No table or column has that in its name. Cells are not searched.");
}

void smew_outline_stand_in(json_object *outline, SmewTables *tables)
{
    SMEW_JSON_EACH (table, outline) {
        g_autoptr(GString) sql = g_string_new("SELECT ");
        SMEW_JSON_EACH (column, smew_json_get(table, "columns")) {
            g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
            g_string_append_printf(sql, "%sCAST(NULL AS %s) AS %s", column_index ? ", " : "",
                                   smew_json_text(column, "type"), name);
        }
        gboolean has_columns = smew_json_length(smew_json_get(table, "columns")) > 0;
        g_string_append(sql, has_columns ? " WHERE false" : "NULL WHERE false");
        const char *name = smew_json_text(table, "name");
        smew_tables_add_view(tables, name, sql->str);
        smew_tables_find(tables, name, NULL)->listed = TRUE;
    }
}
