/* The tables as the page lists them, and a person's corrections to how one is read. */
#include "host/board/board.h"
#include "host/board/filter.h"
#include "host/board/records.h"
#include "host/catalog/reading.h"

static json_object *describe(SmewCatalog *catalog, const SmewSurvey *survey)
{
    const SmewTable *table = survey->table;
    json_object *source = smew_survey_source(survey);
    json_object *columns = smew_json_set(source, "columns", json_object_new_array());
    SMEW_JSON_EACH (known, smew_survey_columns(survey)) {
        json_object *column = smew_json_push(columns, json_object_new_object());
        smew_record_take(column, known, "name");
        smew_record_take(column, known, "type");
    }
    smew_record_take(source, survey->facts, "description");
    smew_json_set_text(source, "sql", table->view_sql);
    if (table->origin == SMEW_ORIGIN_FILES)
        smew_json_set(source, "corrections", smew_catalog_correction(catalog, table));
    return source;
}

static void add_references(json_object *list, const SmewSurvey *survey)
{
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *reference = survey->references->pdata[i];
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "table", survey->table->name);
        smew_json_set_text(entry, "column", reference->column);
        smew_json_set_text(entry, "to_table", reference->to_table);
        smew_json_set_text(entry, "to_column", reference->to_column);
    }
}

json_object *smew_board_catalog(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(GPtrArray) surveys = tables ? smew_filter_joins(tables, notes, error) : NULL;
    if (surveys == NULL)
        return NULL;
    json_object *sources = smew_json_set(reply, "sources", json_object_new_array());
    json_object *references = smew_json_set(reply, "references", json_object_new_array());
    smew_survey_set_notes(tables, surveys, notes);
    for (guint i = 0; i < surveys->len; i++) {
        smew_json_push(sources, describe(call->catalog, surveys->pdata[i]));
        add_references(references, surveys->pdata[i]);
        smew_notes_merge(notes, ((SmewSurvey *)surveys->pdata[i])->table->notes);
    }
    smew_notes_finish(notes);
    smew_json_set(reply, "skipped", json_object_get(smew_tables_skipped(tables)));
    return g_steal_pointer(&reply);
}

static gboolean is_readable(SmewCall *call, const char *name, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, tables ? smew_tables_find(tables, name, error) : NULL);
    g_autoptr(GPtrArray) surveys =
        wanted->pdata[0] ? smew_survey_tables(tables, wanted, error) : NULL;
    const SmewSurvey *survey = surveys ? surveys->pdata[0] : NULL;
    if (survey != NULL && survey->facts == NULL)
        g_propagate_error(error, g_error_copy(survey->failure));
    return survey != NULL && survey->facts != NULL;
}

/* Keys under which the table cannot be read are taken back. */
json_object *smew_board_correct(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    const char *name = smew_json_text(visit->body, "table");
    if (name == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A correction needs a `table`.");
    g_autoptr(json_object) keys = smew_reading_from_json(smew_json_get(visit->body, "keys"), error);
    g_autoptr(SmewTables) tables =
        keys ? smew_catalog_tables(call->catalog, &call->access, error) : NULL;
    const SmewTable *table = tables ? smew_tables_find(tables, name, error) : NULL;
    if (table == NULL)
        return NULL;
    if (table->origin != SMEW_ORIGIN_FILES)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "%s is not read from a file.", name);
    g_autoptr(json_object) before = smew_catalog_correction(call->catalog, table);
    if (!smew_catalog_correct(call->catalog, table, keys, error))
        return NULL;
    if (json_object_object_length(keys) == 0 || is_readable(call, name, error))
        return json_object_new_object();
    g_autoptr(GError) stuck = NULL;
    smew_catalog_correct(call->catalog, table, before, &stuck);
    return NULL;
}
