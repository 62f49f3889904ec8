#include "host/registry/tool.h"
#include "host/schema/ddl.h"
#include "host/schema/keys.h"
#include "host/schema/ranking.h"

/* FRAME_BYTES covers the reply's own keys and the notes that say what was cut. */
enum { FRAME_BYTES = 640, ROWS_AMONG_MANY = 3, TABLES_A_PAGE = 150, FEW_TABLES = 12 };

typedef enum { ENTRY_NAME, ENTRY_COLUMNS, ENTRY_SAMPLE } Entry;

static json_object *describe(const SmewSurvey *survey, Entry entry, gboolean is_alone)
{
    json_object *table = json_object_new_object();
    smew_json_set_text(table, "name", survey->table->name);
    if (entry == ENTRY_NAME)
        return table;
    if (smew_json_text(survey->facts, "description") != NULL)
        smew_json_set_text(table, "description", smew_json_text(survey->facts, "description"));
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

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(SmewSurvey *const *)a)->table->name, (*(SmewSurvey *const *)b)->table->name);
}

/* The DDL says most in the least room, so `tables` gets what it leaves.
 * Leaves in `surveys` those that it describes. */
static void fill(json_object *reply, GPtrArray *surveys, const GPtrArray *later,
                 const char *definitions, gint64 budget)
{
    json_object *notes = smew_notes_of(reply);
    if (budget > 0)
        smew_notes_fit(notes,
                       surveys->len > 1 ? MIN(budget / 6, SMEW_QUERY_INFO_BYTES) : budget / 3);
    gint64 room = budget ? MAX(2, budget - smew_json_size(notes) - FRAME_BYTES) : G_MAXINT64;
    g_autoptr(json_object) names = describe_all(surveys, ENTRY_NAME, room / 3);
    /* A first look at many tables leaves its reader room for the work. */
    gint64 slack = surveys->len > FEW_TABLES ? MAX(0, budget / 2 - FRAME_BYTES / 4) : 0;
    guint shown = 0;
    g_autofree char *ddl = smew_ddl_write_page(
        surveys, later, definitions, budget ? MAX(1, room - smew_json_size(names)) : 0,
        MAX(0, slack - smew_json_size(names)), &shown, notes);
    smew_json_set_text(reply, "ddl", ddl);
    room -= smew_json_size(smew_json_get(reply, "ddl"));
    g_ptr_array_set_size(surveys, (int)shown);
    g_ptr_array_sort(surveys, by_name);

    for (Entry entry = ENTRY_SAMPLE; entry > ENTRY_NAME; entry--) {
        json_object *tables =
            smew_json_set(reply, "tables", describe_all(surveys, entry, room - slack));
        if (smew_json_length(tables) < surveys->len)
            continue;
        if (entry < ENTRY_SAMPLE)
            smew_notes_add(notes, "schema_cut", "To fit, sample rows are left out.");
        return;
    }
    /* The DDL has the names too, so they do not push a reply past its modest size. */
    gboolean repeats = room >= slack && room - smew_json_size(names) < slack;
    smew_notes_add(notes, "schema_cut", "To fit, `tables` %s; read `ddl`.",
                   repeats ? "is empty" : "holds names only");
    smew_json_set(reply, "tables", describe_all(surveys, ENTRY_NAME, repeats ? 0 : room));
}

static GPtrArray *slice(const GPtrArray *items, gint64 start, gint64 count)
{
    GPtrArray *part = g_ptr_array_new();
    for (gint64 i = start; i < items->len && part->len < count; i++)
        g_ptr_array_add(part, items->pdata[i]);
    return part;
}

/* `later` is NULL for a reply about one table. */
static json_object *reply_about(SmewCall *call, SmewTables *tables, GPtrArray *surveys,
                                GPtrArray *shown, const GPtrArray *later, const char *definitions)
{
    json_object *reply = json_object_new_object(), *notes = smew_notes_of(reply);
    smew_survey_set_notes(tables, shown, notes);
    if (later != NULL)
        smew_tables_note_missing(tables, notes);
    smew_keys_find(surveys, notes);
    g_autoptr(json_object) readings = json_object_new_array();
    /* Among many, how each was read is left for the answers that it bears on. */
    for (guint i = 0; i < shown->len && (shown->len <= FEW_TABLES || call->for_person); i++)
        smew_survey_notes(shown->pdata[i], readings);
    if (shown->len > 1 && !call->for_person)
        smew_notes_group(readings);
    smew_notes_merge(notes, readings);
    fill(reply, shown, later, definitions, smew_call_budget(call));
    return reply;
}

static json_object *describe_one(SmewCall *call, SmewTables *tables, SmewTable *table,
                                 GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, table);
    g_autoptr(GPtrArray) own = smew_survey_tables(tables, alone, error);
    SmewSurvey *survey = own ? own->pdata[0] : NULL;
    if (survey != NULL && survey->facts == NULL)
        g_propagate_error(error, g_steal_pointer(&survey->failure));
    if (survey == NULL || survey->facts == NULL)
        return NULL;
    /* Its references take the keys of others. */
    g_autoptr(GPtrArray) kin = smew_tables_related(tables, table, smew_survey_columns(survey));
    g_ptr_array_remove(kin, table);
    g_ptr_array_insert(kin, 0, table);
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, kin, error);
    g_autoptr(GPtrArray) shown = surveys ? slice(surveys, 0, 1) : NULL;
    return shown ? reply_about(call, tables, surveys, shown, NULL, smew_tables_definitions(tables))
                 : NULL;
}

static json_object *describe_page(SmewCall *call, SmewTables *tables, gint64 offset, GError **error)
{
    g_autoptr(GPtrArray) ranked = smew_rank_by_size(tables);
    g_autoptr(GPtrArray) page = slice(ranked, offset, call->for_person ? G_MAXINT : TABLES_A_PAGE);
    g_autoptr(GPtrArray) later = slice(ranked, offset + page->len, G_MAXINT);
    if (offset > 0 && page->len == 0)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "offset is past the %u tables.",
                              ranked->len);
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, page, error);
    if (surveys == NULL)
        return NULL;
    g_autoptr(GPtrArray) shown = slice(surveys, 0, G_MAXINT);
    json_object *reply = reply_about(call, tables, surveys, shown, later,
                                     offset ? "" : smew_tables_definitions(tables));
    if (offset + shown->len < ranked->len)
        smew_notes_add(
            smew_notes_of(reply), "more_pages",
            "These are %u of %u tables, the largest first. For the next, give the offset %ld.",
            shown->len, ranked->len, offset + shown->len);
    return reply;
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    const char *source = smew_json_text(arguments, "source");
    if (tables == NULL)
        return NULL;
    if (source == NULL || *source == '\0')
        return describe_page(call, tables,
                             json_object_get_int64(smew_json_get(arguments, "offset")), error);
    SmewTable *table = smew_tables_find(tables, source, error);
    return table ? describe_one(call, tables, table, error) : NULL;
}

static const SmewShape params[] = {
    {SMEW_FIELD("source", TEXT), .help = "One table, in full."},
    {SMEW_FIELD("offset", INT)},
    {0},
};

const SmewTool smew_tool_data_schema = {
    .name = "data_schema",
    .title = "Describe the tables",
    .help =
        "Call this first. Gives the tables as DDL, with titles, joins and the team's definitions.",
    .effect = SMEW_EFFECT_READS,
    .params = params,
    .output = SMEW_FIELDS(
        {SMEW_FIELD("ddl", TEXT)},
        {SMEW_OBJECTS("tables",
                      SMEW_FIELDS({SMEW_FIELD("name", TEXT)}, {SMEW_FIELD("description", TEXT)},
                                  {SMEW_FIELD("row_count", INT), .nullable = TRUE},
                                  {SMEW_OBJECTS("columns", smew_shape_column)},
                                  {SMEW_FIELD("sample", OBJECT), .members = smew_shape_table}))}),
    .run = run,
};
