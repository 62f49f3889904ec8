#include "host/query/script.h"

typedef struct {
    SmewCall *call;
    json_object *reply;
    guint queries;
} Answers;

static gboolean has_code(json_object *notes, const char *code)
{
    SMEW_JSON_EACH (note, notes)
        if (smew_json_is(note, "code", code))
            return TRUE;
    return FALSE;
}

static gboolean answer(SmewTables *tables, const char *sql, gpointer data, GError **error)
{
    Answers *answers = data;
    SmewCall *call = answers->call;
    const SmewLimits limits = {call->access.settings->row_cap, smew_call_budget(call), TRUE};
    g_autoptr(SmewQuery) query = smew_query_open(call, tables, sql, SMEW_POLICY_READ, NULL, error);
    g_autoptr(json_object) one = query ? smew_query_answer(query, &limits, error) : NULL;
    if (one == NULL)
        return FALSE;
    json_object *results = smew_json_get(answers->reply, "results");
    smew_json_push(results, json_object_get(smew_json_get(one, "result")));
    /* A note on how a table was read is the same for every query, so it comes once. */
    SMEW_JSON_EACH (note, smew_notes_of(one)) {
        const char *code = smew_json_text(note, "code"), *message = smew_json_text(note, "message");
        gboolean is_general = has_code(smew_session_notes(query->session), code) ||
                              has_code(smew_tables_notes(tables), code) ||
                              g_str_equal(code, "zone_used") || g_str_equal(code, "notes_cut");
        if (is_general && !smew_note_is_warning(note) &&
            has_code(smew_notes_of(answers->reply), code))
            continue;
        if (is_general || answers->queries == 1)
            smew_notes_add(smew_notes_of(answers->reply), code, "%s", message);
        else
            smew_notes_add(smew_notes_of(answers->reply), code, "Result %zu: %s",
                           smew_json_length(results), message);
    }
    return TRUE;
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const char *sql = smew_json_text(arguments, "sql");
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *results = smew_json_set(reply, "results", json_object_new_array());
    Answers answers = {call, reply, smew_script_count_queries(sql)};
    const SmewScript script = {SMEW_FOR_GOOD, answer, &answers,
                               smew_json_set(reply, "kept", json_object_new_array())};
    g_autoptr(GError) failure = NULL;
    if (!smew_script_run(call, sql, &script, &failure)) {
        if (smew_json_length(results) + smew_json_length(script.kept) == 0)
            return g_propagate_error(error, g_steal_pointer(&failure)), NULL;
        smew_json_set(reply, "error", smew_error_to_json(failure));
    }
    smew_notes_fit(smew_notes_of(reply), SMEW_QUERY_INFO_BYTES);
    smew_fit_results(reply, results, smew_call_budget(call));
    return g_steal_pointer(&reply);
}

const SmewTool smew_tool_data_script = {
    .name = "data_script",
    .title = "Run a script",
    .help = "Runs many queries in one call. CREATE [OR REPLACE] TABLE name AS query keeps a step, "
            "which every tool can read and is never stale.",
    .effect = SMEW_EFFECT_REPLACES,
    .params = SMEW_FIELDS({SMEW_FIELD("sql", TEXT), .required = TRUE}),
    .output = SMEW_FIELDS({SMEW_OBJECTS("results", smew_shape_table)},
                          {SMEW_FIELD("kept", TEXT), .is_list = TRUE}),
    .run = run,
};
