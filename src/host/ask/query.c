/* The tool `query`, for a host with a loop of its own. */
#include "host/ask/ask.h"
#include "host/ask/desk.h"
#include "host/ask/scope.h"

/* The host passes a failure on to its model, so it gets the one that the model may read. */
static void withhold_reason(SmewDesk *desk, const char *sql, GError *error)
{
    g_autoptr(json_object) failed = json_object_new_object();
    smew_json_set_text(failed, "sql", sql);
    smew_json_set(failed, "error", smew_error_to_json(error));
    g_free(error->message);
    error->message = g_strchomp(smew_desk_tell(desk, failed));
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    json_object *scope = smew_json_get(arguments, "scope");
    g_autoptr(SmewDesk) desk =
        smew_scope_is_data(scope, error) ? smew_desk_open(call, scope, error) : NULL;
    if (desk == NULL)
        return NULL;
    const char *sql = smew_json_text(arguments, "sql");
    GError *why = NULL;
    json_object *answer = smew_desk_query(desk, sql, &why);
    if (answer == NULL) {
        if (desk->is_blind)
            withhold_reason(desk, sql, why);
        g_propagate_error(error, why);
        return NULL;
    }
    g_autofree char *excerpt = smew_desk_tell(desk, answer);
    smew_json_set_text(answer, "for_model", excerpt);
    return answer;
}

static const SmewShape params[] = {
    {.name = "sql", .type = SMEW_FIELD_TEXT, .required = TRUE, .help = "One DuckDB SELECT."},
    {.name = "scope",
     .type = SMEW_FIELD_OBJECT,
     .help = "The reader's filter, {table, clauses}, which the SQL may read as the table `scope`."},
    {0},
};

const SmewTool smew_tool_query = {
    .name = "query",
    .title = "Query for a reader",
    .help = "Run one DuckDB SELECT over the described tables. The reader is shown up to 1,000 "
            "rows; you get the first 30, with any notes.",
    .effect = SMEW_EFFECT_READS,
    .unlisted = TRUE,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("sql", TEXT)}, {SMEW_FIELD("filter", TEXT), .nullable = TRUE},
                          {SMEW_FIELD("result", OBJECT), .members = smew_shape_table},
                          {SMEW_FIELD("for_model", TEXT)}),
    .run = run,
};
