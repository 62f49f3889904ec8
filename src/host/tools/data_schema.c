#include "host/registry/tool.h"
#include "host/schema/ddl.h"
#include "host/schema/keys.h"

/* FRAME_BYTES covers the reply's own keys and the notes that say what was cut. */
enum { FRAME_BYTES = 560, ROWS_AMONG_MANY = 3 };

typedef enum { ENTRY_NAME, ENTRY_COLUMNS, ENTRY_SAMPLE } Entry;

static json_object *describe(const SmewSurvey *survey, Entry entry, gboolean is_alone)
{
    json_object *table = json_object_new_object();
    smew_json_set_text(table, "name", survey->table->name);
    if (entry == ENTRY_NAME)
        return table;
    smew_json_set(table, "row_count", json_object_get(smew_json_get(survey->facts, "row_count")));
    json_object *columns = smew_json_set(table, "columns", json_object_new_array());
    SMEW_JSON_EACH (known, smew_survey_columns(survey)) {
        json_object *column = smew_json_push(columns, json_object_new_object());
        smew_json_set_text(column, "name", smew_json_text(known, "name"));
        smew_json_set_text(column, "type", smew_json_text(known, "type"));
    }
    if (entry == ENTRY_COLUMNS || survey->facts == NULL)
        return table;
    json_object *sample =
        smew_json_set(table, "sample", smew_json_copy(smew_json_get(survey->facts, "sample")));
    json_object *rows = smew_json_get(sample, "rows");
    if (!is_alone && smew_json_length(rows) > ROWS_AMONG_MANY) {
        json_object_array_del_idx(rows, ROWS_AMONG_MANY, smew_json_length(rows) - ROWS_AMONG_MANY);
        smew_json_set_int(sample, "row_count", ROWS_AMONG_MANY);
        smew_json_set_int(sample, "total_rows_available", ROWS_AMONG_MANY);
    }
    return table;
}

static json_object *describe_all(const GPtrArray *surveys, Entry entry, gint64 max_bytes)
{
    json_object *tables = json_object_new_array();
    for (guint i = 0; i < surveys->len; i++) {
        g_autoptr(json_object) table = describe(surveys->pdata[i], entry, surveys->len == 1);
        if ((max_bytes -= smew_json_size(table) + 1) < 0)
            break;
        smew_json_push(tables, g_steal_pointer(&table));
    }
    return tables;
}

/* The DDL says most in the least room, so `tables` gets what it leaves, and at least the names. */
static void fill(json_object *reply, const GPtrArray *surveys, const char *definitions,
                 gint64 budget)
{
    json_object *notes = smew_notes_of(reply);
    if (budget > 0)
        smew_notes_fit(notes, budget / 6);
    gint64 room = budget ? MAX(2, budget - smew_json_size(notes) - FRAME_BYTES) : G_MAXINT64;
    g_autoptr(json_object) names = describe_all(surveys, ENTRY_NAME, room / 3);
    gint64 ddl_room = budget ? MAX(1, room - smew_json_size(names)) : 0;
    g_autofree char *ddl = smew_ddl_write(surveys, definitions, ddl_room, notes);
    smew_json_set_text(reply, "ddl", ddl);
    room -= smew_json_size(smew_json_get(reply, "ddl"));

    for (Entry entry = ENTRY_SAMPLE; entry > ENTRY_NAME; entry--) {
        json_object *tables = smew_json_set(reply, "tables", describe_all(surveys, entry, room));
        if (smew_json_length(tables) < surveys->len)
            continue;
        if (entry < ENTRY_SAMPLE)
            smew_notes_add(notes, "schema_cut", "To fit, sample rows are left out.");
        return;
    }
    smew_notes_add(notes, "schema_cut", "To fit, `tables` holds %s only; read `ddl`.",
                   smew_json_length(names) < surveys->len ? "the first names" : "names");
    smew_json_set(reply, "tables", g_steal_pointer(&names));
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return NULL;
    const char *source = smew_json_text(arguments, "source");
    SmewTable *chosen = NULL;
    if (source && *source && !(chosen = smew_tables_find(tables, source, error)))
        return NULL;

    /* Even one table's references take the keys of all. It goes first, to be counted in time. */
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    const GPtrArray *listed = smew_tables_list(tables);
    if (chosen != NULL)
        g_ptr_array_add(wanted, chosen);
    for (guint i = 0; i < listed->len; i++) {
        const SmewTable *table = listed->pdata[i];
        if (chosen == NULL || (table != chosen && !table->view_sql && listed->len > 1))
            g_ptr_array_add(wanted, listed->pdata[i]);
    }
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, wanted, error);
    if (surveys == NULL)
        return NULL;
    SmewSurvey *first = chosen ? surveys->pdata[0] : NULL;
    if (first && first->facts == NULL) {
        g_propagate_error(error, g_steal_pointer(&first->failure));
        return NULL;
    }

    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < (chosen ? 1 : surveys->len); i++)
        g_ptr_array_add(shown, surveys->pdata[i]);
    json_object *reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    smew_survey_set_notes(tables, shown, notes);
    smew_keys_find(surveys, notes);
    for (guint i = 0; i < shown->len; i++)
        smew_survey_notes(shown->pdata[i], notes);
    fill(reply, shown, smew_tables_definitions(tables), smew_call_budget(call));
    return reply;
}

static const SmewShape params[] = {
    {.name = "source",
     .type = SMEW_FIELD_TEXT,
     .help = "One table, for all its detail. Without it, every table."},
    {0},
};

const SmewTool smew_tool_data_schema = {
    .name = "data_schema",
    .title = "Describe the tables",
    .help = "Call this once, without a source, before the first query. Gives every table as DDL, "
            "with its joins, row count, category values, date ranges and sample rows, and the "
            "team's own definitions.",
    .effect = SMEW_EFFECT_READS,
    .params = params,
    .output = SMEW_FIELDS(
        {SMEW_FIELD("ddl", TEXT)},
        {SMEW_OBJECTS("tables",
                      SMEW_FIELDS({SMEW_FIELD("name", TEXT)},
                                  {SMEW_FIELD("row_count", INT), .nullable = TRUE},
                                  {SMEW_OBJECTS("columns", smew_shape_column)},
                                  {SMEW_FIELD("sample", OBJECT), .members = smew_shape_table}))}),
    .run = run,
};
