#include "host/query/query.h"
#include "host/tools/profile_sample.h"

/* Room for the note that says what was cut. */
enum { FRAME_BYTES = 200 };

static gboolean ask(SmewCall *call, SmewSession *session, const SmewTable *table, gint64 offset,
                    SmewProfiled *found, GError **error)
{
    json_object *facts = smew_session_facts(session, table);
    size_t count = smew_json_length(smew_json_get(facts, "columns"));
    if ((size_t)offset >= count)
        return smew_fail(error, SMEW_ERROR_INPUT, "offset is past the %zu columns of %s.", count,
                         table->name);
    g_autofree char *name = smew_table_sql(table);
    const SmewProfileJob job = {
        .table = name,
        .columns = smew_json_get(facts, "columns"),
        .first = offset,
        .copy = table->view_sql != NULL || smew_json_bool(facts, "in_place"),
        .histograms = call->for_person,
        .bytes = smew_call_budget(call),
        /* Some columns in time are worth more than a timeout. */
        .microseconds =
            call->for_person ? 0 : call->access.settings->timeout_s * G_TIME_SPAN_SECOND / 2,
    };
    return smew_session_ask(
        session, &(SmewRequest){smew_job_profile(&job, found), .activity = "The profile"}, error);
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    SmewTable *table =
        tables ? smew_tables_find(tables, smew_json_text(arguments, "source"), error) : NULL;
    if (table == NULL || !smew_gate_table(tables, table, error))
        return NULL;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, table);
    SmewSessionOptions options = {.no_time_limit =
                                      call->for_person && !call->access.settings->timeout_is_set};
    g_autoptr(json_object) figures = NULL;
    g_autoptr(SmewSession) session =
        table->connection ? smew_profile_sample_open(tables, table, &options, &figures, error)
                          : smew_query_session(tables, wanted, &options, error);
    gint64 offset = json_object_get_int64(smew_json_get(arguments, "offset"));
    g_auto(SmewProfiled) found = {0};
    if (session == NULL || !ask(call, session, table, offset, &found, error))
        return NULL;
    if (figures != NULL)
        smew_profile_sample_widen(session, table, figures, offset, &found);

    gint64 budget = smew_call_budget(call);
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    smew_notes_merge(notes, found.notes);
    smew_notes_merge(notes, smew_session_notes(session));
    smew_notes_merge(notes, smew_tables_notes(tables));
    smew_json_set_int(reply, "row_count", found.row_count);
    smew_json_set(reply, "columns", json_object_get(found.columns));
    smew_fit_lists(reply, (json_object *[]){found.columns, NULL}, budget ? budget - FRAME_BYTES : 0,
                   0);
    size_t given = smew_json_length(found.columns);
    size_t count = smew_json_length(smew_json_get(smew_session_facts(session, table), "columns"));
    if (budget > 0 && smew_json_size(found.columns) > budget - FRAME_BYTES)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "Not one column's figures fit in reply_bytes. Use SUMMARIZE in "
                              "data_query, or have the operator raise it.");
    if (offset + given < count)
        smew_notes_add(notes, "columns_cut",
                       "Only columns %zu to %zu of %zu are here. For the next, call again with "
                       "offset %zu.",
                       offset + 1, offset + given, count, offset + given);
    return g_steal_pointer(&reply);
}

static const SmewShape params[] = {
    {SMEW_FIELD("source", TEXT), .required = TRUE},
    {SMEW_FIELD("offset", INT)},
    {0},
};

const SmewTool smew_tool_data_profile = {
    .name = "data_profile",
    .title = "Profile a table",
    .help = "Gives each column's nulls, distinct count, range, mean, top values and outliers.",
    .effect = SMEW_EFFECT_READS,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("row_count", INT)},
                          {SMEW_OBJECTS("columns", smew_shape_column_profile)}),
    .run = run,
};
