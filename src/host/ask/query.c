/* The tool `query`, for a host with a loop of its own. */
#include "host/ask/ask.h"
#include "host/ask/desk.h"
#include "host/ask/excerpt.h"

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewDesk) desk = smew_desk_open(call, smew_json_get(arguments, "scope"), error);
    json_object *answer =
        desk ? smew_desk_query(desk, smew_json_text(arguments, "sql"), error) : NULL;
    if (answer != NULL) {
        g_autofree char *excerpt = smew_excerpt(answer);
        smew_json_set_text(answer, "for_model", excerpt);
    }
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
