#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/gate/gated.h"
#include "host/registry/tool.h"

/* A peek is for a file's layout, so it is kept short. */
enum { ROWS = 40, CELL_BYTES = 200, BUDGET_SHARE = 3, NOTE_BYTES = 140 };

/* `source` as a table of the project, or else as a granted path. */
static SmewTable *find(SmewCall *call, SmewTables *tables, const char *source, GError **error)
{
    g_autoptr(GError) no_table = NULL, no_file = NULL;
    g_autoptr(json_object) options = smew_catalog_options(call->catalog);
    SmewTable *table = smew_tables_find(tables, source, &no_table);
    if (table == NULL &&
        smew_tables_add_one(tables, source, NULL, "peeked file", options, &no_file))
        table = smew_tables_find(tables, "peeked file", &no_file);
    if (table == NULL)
        g_propagate_error(error, strpbrk(source, "./") ? g_steal_pointer(&no_file)
                                                       : g_steal_pointer(&no_table));
    return table;
}

static json_object *as_table(json_object *cells)
{
    json_object *table = json_object_new_object(), *rows = smew_json_get(cells, "rows");
    json_object *schema = smew_json_set(table, "schema", json_object_new_array());
    SMEW_JSON_EACH (name, smew_json_get(cells, "columns")) {
        json_object *column = smew_json_push(schema, json_object_new_object());
        smew_json_set_text(column, "name", json_object_get_string(name));
        smew_json_set_text(column, "type", name_index == 0 ? "BIGINT" : "VARCHAR");
    }
    gboolean has_cut_cell = FALSE;
    SMEW_JSON_EACH (row, rows) {
        SMEW_JSON_EACH (cell, row) {
            if (json_object_get_string_len(cell) <= CELL_BYTES)
                continue;
            g_autofree char *start = smew_text_shorten(json_object_get_string(cell), CELL_BYTES);
            has_cut_cell = json_object_set_string(cell, start);
        }
    }
    smew_json_set(table, "rows", json_object_get(rows));
    smew_json_set_int(table, "row_count", (gint64)smew_json_length(rows));
    smew_json_set_bool(table, "truncated", smew_json_get(cells, "next_offset") != NULL);
    smew_json_set(table, "total_rows_available", NULL);
    smew_json_set_bool(table, "cell_truncated", has_cut_cell);
    return table;
}

/* A format with types of its own has nothing to show but its rows. */
static json_object *numbered_rows(SmewCall *call, SmewTables *tables, SmewTable *table,
                                  gint64 offset, json_object *notes, GError **error)
{
    g_autoptr(SmewSession) session = smew_query_head(tables, table, offset + ROWS + 1, error);
    g_autofree char *name = smew_table_sql(table);
    g_autofree char *sql = g_strdup_printf(
        "SELECT row_number() OVER () + %ld AS row, * FROM (FROM %s LIMIT %d OFFSET %ld)", offset,
        name, ROWS + 1, offset);
    const SmewLimits limits = {ROWS, smew_call_budget(call) / BUDGET_SHARE, FALSE};
    return session ? smew_session_rows(session, sql, &limits, notes, error) : NULL;
}

static json_object *peek(SmewCall *call, SmewTables *tables, SmewTable *table, gint64 offset,
                         json_object *notes, GError **error)
{
    if (table->hides_cells)
        return smew_fail_null(
            error, SMEW_ERROR_SOURCE_REFUSED,
            "The file of %s also holds a table that is excluded, so its cells are not shown.",
            table->name);
    if (table->origin != SMEW_ORIGIN_FILES)
        return numbered_rows(call, tables, table, offset, notes, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_object) cells = smew_inspect_cells(&call->access, table, offset, ROWS, &failure);
    if (g_error_matches(failure, SMEW_ERROR, SMEW_ERROR_INPUT))
        return numbered_rows(call, tables, table, offset, notes, error);
    if (cells == NULL)
        return g_propagate_error(error, g_steal_pointer(&failure)), NULL;
    if (table->files->len > 1)
        smew_notes_add(notes, "first_file",
                       "%s has %u files. These cells are those of %s; name another by its path.",
                       table->name, table->files->len,
                       ((SmewTableFile *)table->files->pdata[0])->label);
    return as_table(cells);
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    SmewTable *table =
        tables ? find(call, tables, smew_json_text(arguments, "source"), error) : NULL;
    g_autoptr(json_object) reply = json_object_new_object();
    gint64 offset = MIN(json_object_get_int64(smew_json_get(arguments, "offset")), G_MAXINT64 / 2);
    json_object *result =
        table ? peek(call, tables, table, offset, smew_notes_of(reply), error) : NULL;
    if (smew_json_set(reply, "result", result) == NULL)
        return NULL;
    gint64 budget = smew_call_budget(call);
    smew_fit_results(reply, result, budget ? MAX(1, budget / BUDGET_SHARE - NOTE_BYTES) : 0);
    json_object *rows = smew_json_get(result, "rows");
    if (smew_json_bool(result, "truncated"))
        smew_notes_add(smew_notes_of(reply), "more_rows",
                       "For the rows that follow, give the offset %s.",
                       smew_json_text_at(smew_json_at(rows, smew_json_length(rows) - 1), 0));
    return g_steal_pointer(&reply);
}

const SmewTool smew_tool_data_peek = {
    .name = "data_peek",
    .title = "Peek at a file",
    .help = "Shows a file's cells as saved, with row numbers.",
    .effect = SMEW_EFFECT_READS,
    .params =
        SMEW_FIELDS({SMEW_FIELD("source", TEXT), .required = TRUE, .help = "A table or path."},
                    {SMEW_FIELD("offset", INT)}),
    .output = SMEW_FIELDS({SMEW_FIELD("result", OBJECT), .members = smew_shape_table}),
    .run = run,
};
