/* data_connect.c: data_connect, and data_disconnect, which undoes it. */
#include "host/catalog/reading.h"
#include "host/registry/tool.h"
#include "host/schema/schema.h"
#include "host/schema/survey.h"
#include "os/files.h"

enum { CUT_NOTE_BYTES = 160 };

/* Drops entries from the end of a list in `reply` until it has `bytes`, and says so. */
static void fit_list(json_object *reply, const char *key, gint64 bytes)
{
    json_object *list = smew_json_get(reply, key);
    size_t count = smew_json_length(list);
    gint64 excess = smew_json_size(reply) - bytes;
    if (excess <= 0 || count == 0)
        return;
    smew_json_trim(list, excess + CUT_NOTE_BYTES, 0);
    smew_notes_add(smew_notes_of(reply), "sources_cut", "Only %zu of the %zu entries of `%s` fit.",
                   smew_json_length(list), count, key);
}

/* {notes, sources} of the connected tables under `real`, or of all with NULL. */
static json_object *list_sources(SmewCall *call, const char *real, json_object *skipped,
                                 GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return NULL;
    const GPtrArray *listed = smew_tables_list(tables);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < listed->len; i++) {
        SmewTable *table = listed->pdata[i];
        gboolean under = real == NULL || (table->path && smew_files_within(table->path, real));
        for (guint j = 0; j < table->files->len && !under; j++)
            under = g_str_equal(((SmewTableFile *)table->files->pdata[j])->path, real);
        if (under)
            g_ptr_array_add(wanted, table);
    }
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    smew_notes_merge(notes, smew_tables_notes(tables));
    if (!smew_json_set(reply, "sources",
                       smew_schema_sources(tables, wanted, notes, skipped, error)))
        return NULL;
    if (smew_call_budget(call) > 0)
        smew_notes_fit(notes, smew_call_budget(call) / 4);
    return g_steal_pointer(&reply);
}

/* A file of which no table can be read is not connected. */
static gboolean check_file(SmewTables *alone, const char *path, GError **error)
{
    const GPtrArray *listed = smew_tables_list(alone);
    g_autoptr(GPtrArray) surveys = smew_survey_tables(alone, listed, error);
    const GError *failure = NULL;
    for (guint i = 0; surveys != NULL && i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        if (survey->table->view_sql == NULL && survey->facts != NULL)
            return TRUE;
        failure = survey->table->view_sql == NULL ? survey->failure : failure;
    }
    if (surveys == NULL)
        return FALSE;
    failure = failure ? failure : smew_tables_unreadable(alone);
    if (failure == NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED, "%s is excluded by _smew/tables.ini.",
                         path);
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
}

static json_object *connect_source(SmewCall *call, json_object *arguments, GError **error)
{
    const char *name = smew_json_text(arguments, "name");
    g_autoptr(json_object) options =
        smew_reading_from_json(smew_json_get(arguments, "options"), error);
    g_autofree char *real = NULL;
    if (options != NULL)
        smew_fd_close(
            smew_fence_open(call->access.fence, smew_json_text(arguments, "path"), &real, error));
    if (real == NULL)
        return NULL;
    name = name && *name ? name : NULL;
    g_autoptr(json_object) keys = smew_catalog_options(call->catalog);
    smew_reading_overlay(keys, options);
    g_autoptr(SmewTables) alone = smew_tables_new(&call->access);
    if (!smew_tables_add_path(alone, real, name, keys, error) ||
        (!g_file_test(real, G_FILE_TEST_IS_DIR) && !check_file(alone, real, error)) ||
        !smew_catalog_connect(call->catalog, real, name, options, error))
        return NULL;

    smew_tables_list(alone);
    json_object *reply = list_sources(call, real, smew_tables_skipped(alone), error);
    if (reply == NULL)
        return NULL;
    smew_json_set(reply, "skipped", json_object_get(smew_tables_skipped(alone)));
    if (smew_call_budget(call) > 0) {
        fit_list(reply, "skipped", smew_call_budget(call));
        fit_list(reply, "sources", smew_call_budget(call));
    }
    return reply;
}

static json_object *disconnect_source(SmewCall *call, json_object *arguments, GError **error)
{
    if (!smew_catalog_disconnect(call->catalog, &call->access, smew_json_text(arguments, "source"),
                                 error))
        return NULL;
    json_object *reply = list_sources(call, NULL, NULL, error);
    if (reply != NULL && smew_call_budget(call) > 0)
        fit_list(reply, "sources", smew_call_budget(call));
    return reply;
}

const SmewTool smew_tool_data_connect = {
    .name = "data_connect",
    .title = "Connect a file or folder",
    .help = "Makes tables of a data file, or of those in a folder, for the other tools to query by "
            "name. The path must lie in a folder that the operator has granted.",
    .effect = SMEW_EFFECT_ADDS,
    .params =
        (const SmewShape[]){
            {"path", "A file or folder: absolute, or relative to a granted folder.",
             SMEW_FIELD_TEXT, .required = TRUE},
            {"name", "The table's name, or for several tables the start of each name.",
             SMEW_FIELD_TEXT, .required = FALSE},
            {"options",
             "Reading keys, to overrule a guess: header_row, range, separator, encoding, "
             "date_order, type.COLUMN, merge.",
             SMEW_FIELD_OBJECT, .required = FALSE},
            {0}},
    .output = SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)},
                          {SMEW_OBJECTS("skipped", SMEW_FIELDS({SMEW_FIELD("path", TEXT)},
                                                               {SMEW_FIELD("reason", TEXT)}))}),
    .run = connect_source,
};

const SmewTool smew_tool_data_disconnect = {
    .name = "data_disconnect",
    .title = "Disconnect a source",
    .help = "Forgets a table, or a connected file or folder, and removes its cached copy. The file "
            "itself is not touched. Gives the tables that are left.",
    .effect = SMEW_EFFECT_REPLACES,
    .params = (const SmewShape[]){{"source", "A table's name, or the path that was connected.",
                                   SMEW_FIELD_TEXT, .required = TRUE},
                                  {0}},
    .output = SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)}),
    .run = disconnect_source,
};
