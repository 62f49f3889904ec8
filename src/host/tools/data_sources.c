#include "host/registry/tool.h"
#include "host/schema/keys.h"
#include "host/schema/schema.h"
#include "os/files.h"

/* Room for the notes that say what was cut. */
enum { CUT_NOTE_BYTES = 220, TABLES_A_PAGE = 300 };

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
    size_t join_count = smew_json_length(references);
    if (smew_json_size(reply) > budget - CUT_NOTE_BYTES)
        shorten_paths(sources, notes);
    smew_fit_lists(reply, (json_object *[]){sources, references, NULL}, budget - CUT_NOTE_BYTES, 0);
    if (smew_json_length(references) < join_count)
        smew_notes_add(notes, "sources_cut", "Only %zu of %zu references fit.",
                       smew_json_length(references), join_count);
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return NULL;
    const GPtrArray *listed = smew_tables_list(tables);
    gint64 offset = json_object_get_int64(smew_json_get(arguments, "offset"));
    g_autoptr(GPtrArray) page = g_ptr_array_new();
    for (gint64 i = offset; i < listed->len && (call->for_person || page->len < TABLES_A_PAGE); i++)
        g_ptr_array_add(page, listed->pdata[i]);
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, page, error);
    if (surveys == NULL)
        return NULL;

    json_object *reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    json_object *sources = smew_json_set(reply, "sources", json_object_new_array());
    json_object *references = smew_json_set(reply, "references", json_object_new_array());
    smew_survey_set_notes(tables, surveys, notes);
    smew_tables_note_missing(tables, notes);
    smew_keys_find(surveys, notes);
    for (guint i = 0; i < surveys->len; i++) {
        smew_json_push(sources, smew_survey_source(surveys->pdata[i]));
        add_references(references, surveys->pdata[i]);
        smew_notes_merge(notes, ((SmewSurvey *)surveys->pdata[i])->table->notes);
    }
    if (smew_call_budget(call) > 0)
        fit(reply, smew_call_budget(call));
    gint64 next = offset + (gint64)smew_json_length(sources);
    if (next < listed->len)
        smew_notes_add(notes, "more_pages",
                       "These are %zu of %u tables. For the next, give the offset %ld.",
                       smew_json_length(sources), listed->len, next);
    return reply;
}

const SmewTool smew_tool_data_sources = {
    .name = "data_sources",
    .title = "List the tables",
    .help = "Lists the tables, their sizes and joins.",
    .effect = SMEW_EFFECT_READS,
    .params = SMEW_FIELDS({SMEW_FIELD("offset", INT)}),
    .output =
        SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)},
                    {SMEW_OBJECTS("references", SMEW_FIELDS({SMEW_FIELD("table", TEXT)},
                                                            {SMEW_FIELD("column", TEXT)},
                                                            {SMEW_FIELD("references", OBJECT)}))}),
    .run = run,
};
