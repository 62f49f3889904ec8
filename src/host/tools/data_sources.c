#include "host/registry/tool.h"
#include "host/schema/keys.h"
#include "host/schema/schema.h"
#include "os/files.h"

/* Room for the notes that say what was cut. */
enum { CUT_NOTE_BYTES = 200 };

static void add_references(json_object *list, const SmewSurvey *survey)
{
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *reference = survey->references->pdata[i];
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "table", survey->table->name);
        smew_json_set_text(entry, "column", reference->column);
        json_object *target = smew_json_set(entry, "references", json_object_new_object());
        smew_json_set_text(target, "table", reference->to_table);
        smew_json_set_text(target, "column", reference->to_column);
    }
}

static void shorten_paths(json_object *sources, json_object *notes)
{
    g_autofree char *folder = NULL;
    SMEW_JSON_EACH (source, sources) {
        const char *path = smew_json_text(source, "path");
        if (path == NULL || !g_path_is_absolute(path))
            return;
        g_autofree char *own = g_path_get_dirname(path);
        while (folder == NULL || (folder[1] != '\0' && !smew_files_within(own, folder))) {
            g_autofree char *longer = folder;
            folder = g_path_get_dirname(longer ? longer : path);
        }
    }
    if (folder == NULL || folder[1] == '\0')
        return;
    SMEW_JSON_EACH (source, sources) {
        g_autofree char *rest = g_strdup(smew_json_text(source, "path") + strlen(folder) + 1);
        smew_json_set_text(source, "path", rest);
    }
    smew_notes_add(notes, "sources_cut", "To fit, each path is given under %s.", folder);
}

static void fit(json_object *reply, gint64 budget)
{
    json_object *sources = smew_json_get(reply, "sources"), *notes = smew_notes_of(reply);
    json_object *references = smew_json_get(reply, "references");
    if (smew_json_size(reply) > budget)
        smew_notes_fit(notes, budget / 10);
    if (smew_json_size(reply) > budget)
        shorten_paths(sources, notes);
    gint64 excess = smew_json_size(reply) - budget;
    if (excess <= 0)
        return;
    size_t source_count = smew_json_length(sources), join_count = smew_json_length(references);
    smew_json_trim(sources, smew_json_trim(references, excess + CUT_NOTE_BYTES, 0), 0);
    smew_notes_add(notes, "sources_cut",
                   "Only %zu of %zu sources and %zu of %zu references fit. data_schema names the "
                   "tables in less room.",
                   smew_json_length(sources), source_count, smew_json_length(references),
                   join_count);
}

static json_object *run(SmewCall *call, json_object *arguments G_GNUC_UNUSED, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(GPtrArray) surveys =
        tables ? smew_survey_tables(tables, smew_tables_list(tables), error) : NULL;
    if (surveys == NULL)
        return NULL;

    json_object *reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    json_object *sources = smew_json_set(reply, "sources", json_object_new_array());
    json_object *references = smew_json_set(reply, "references", json_object_new_array());
    smew_survey_set_notes(tables, surveys, notes);
    smew_keys_find(surveys, notes);
    for (guint i = 0; i < surveys->len; i++) {
        smew_json_push(sources, smew_survey_source(surveys->pdata[i]));
        add_references(references, surveys->pdata[i]);
        smew_notes_merge(notes, ((SmewSurvey *)surveys->pdata[i])->table->notes);
    }
    if (smew_call_budget(call) > 0)
        fit(reply, smew_call_budget(call));
    return reply;
}

const SmewTool smew_tool_data_sources = {
    .name = "data_sources",
    .title = "List the tables",
    .help =
        "Lists the connected tables, with their files and sizes, and the columns that join them.",
    .effect = SMEW_EFFECT_READS,
    .output =
        SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)},
                    {SMEW_OBJECTS("references", SMEW_FIELDS({SMEW_FIELD("table", TEXT)},
                                                            {SMEW_FIELD("column", TEXT)},
                                                            {SMEW_FIELD("references", OBJECT)}))}),
    .run = run,
};
