#include "host/registry/tool.h"
#include "host/schema/search.h"

enum { HITS_SHARE = 4, CUT_NOTE_BYTES = 140 };

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *hits =
        tables ? smew_search(tables, smew_json_text(arguments, "text"), smew_notes_of(reply), error)
               : NULL;
    if (smew_json_set(reply, "hits", hits) == NULL)
        return NULL;
    size_t count = smew_json_length(hits);
    if (smew_fit_lists(reply, (json_object *[]){hits, NULL}, smew_call_budget(call) / HITS_SHARE,
                       CUT_NOTE_BYTES))
        smew_notes_add(smew_notes_of(reply), "hits_cut",
                       "These are the best %zu of %zu hits. A longer text finds fewer.",
                       smew_json_length(hits), count);
    return g_steal_pointer(&reply);
}

const SmewTool smew_tool_data_search = {
    .name = "data_search",
    .title = "Search the tables",
    .help = "Finds a word or value in all names, titles and cells.",
    .effect = SMEW_EFFECT_READS,
    .params = SMEW_FIELDS({SMEW_FIELD("text", TEXT), .required = TRUE}),
    .output = SMEW_FIELDS({SMEW_OBJECTS(
        "hits", SMEW_FIELDS({SMEW_FIELD("table", TEXT)}, {SMEW_FIELD("column", TEXT)},
                            {SMEW_FIELD("value", TEXT)}, {SMEW_FIELD("count", INT)}))}),
    .run = run,
};
