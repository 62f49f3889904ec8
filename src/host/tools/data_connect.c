/* data_connect.c: data_connect, and data_disconnect, which undoes it. */
#include "base/fit.h"
#include "base/keys.h"
#include "host/catalog/reading.h"
#include "host/registry/tool.h"
#include "host/schema/schema.h"
#include "host/schema/survey.h"
#include "os/files.h"

enum { CUT_NOTE_BYTES = 160 };

static void fit(json_object *reply, gint64 budget)
{
    json_object *sources = smew_json_get(reply, "sources"),
                *skipped = smew_json_get(reply, "skipped");
    size_t source_count = smew_json_length(sources), skipped_count = smew_json_length(skipped);
    smew_notes_group(smew_notes_of(reply));
    if (smew_fit_lists(reply, (json_object *[]){sources, skipped, NULL}, budget, CUT_NOTE_BYTES))
        smew_notes_add(smew_notes_of(reply), "sources_cut",
                       "Only %zu of %zu sources and %zu of %zu skipped files fit.",
                       smew_json_length(sources), source_count, smew_json_length(skipped),
                       skipped_count);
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
    json_object *skipped =
        smew_json_at(smew_tables_skipped(alone), smew_json_length(smew_tables_skipped(alone)) - 1);
    if (failure == NULL && smew_json_is(skipped, "path", path))
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s gives no table. %s", path,
                         smew_json_text(skipped, "reason"));
    if (failure == NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED, "%s is excluded by _smew/tables.ini.",
                         path);
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
}

/* The keys as texts, and as nulls those to unset. Owned. */
static json_object *keys_of(json_object *given, GError **error)
{
    json_object *keys = smew_reading_from_json(given, error);
    if (keys == NULL || given == NULL)
        return keys;
    json_object_object_foreach (given, key, value) {
        if (value == NULL)
            smew_json_set(keys, key, NULL);
    }
    return keys;
}

/* The sheet or table that `wanted` means, as its reader spells it. Owned. */
static char *find_part(SmewCall *call, const char *real, const char *wanted, GError **error)
{
    g_autoptr(SmewTables) alone = smew_tables_new(&call->access);
    g_autoptr(json_object) keys = smew_catalog_options(call->catalog);
    if (!smew_tables_add_one(alone, real, wanted, "data", keys, error))
        return NULL;
    const SmewTable *table = smew_tables_find(alone, "data", NULL);
    const SmewTableFile *file = table->files->pdata[0];
    if (table->part != NULL && !table->is_further && !file->member && g_str_equal(file->path, real))
        return g_strdup(table->part);
    return smew_fail_null(error, SMEW_ERROR_INPUT,
                          "`table` names a sheet of a workbook, or a table of a database.");
}

/* Connects, and gives the source by itself, to tell what it skipped. */
static SmewTables *connect_checked(SmewCall *call, const SmewConnect *connect, json_object *notes,
                                   GError **error)
{
    g_autoptr(json_object) record = smew_catalog_prepare(call->catalog, connect, notes, error);
    if (record == NULL)
        return NULL;
    g_autoptr(SmewTables) alone = smew_tables_new(&call->access);
    g_autoptr(json_object) defaults = smew_catalog_options(call->catalog);
    smew_tables_set_defaults(alone, defaults);
    return smew_tables_add_record(alone, record, error) &&
                   (g_file_test(connect->path, G_FILE_TEST_IS_DIR) ||
                    check_file(alone, connect->path, error)) &&
                   smew_catalog_connect(call->catalog, record, error) &&
                   smew_catalog_overrule(call->catalog, connect, error)
               ? g_steal_pointer(&alone)
               : NULL;
}

static const char *unless_empty(const char *text)
{
    return text != NULL && *text != '\0' ? text : NULL;
}

static json_object *connect_source(SmewCall *call, json_object *arguments, GError **error)
{
    g_autoptr(json_object) options = keys_of(smew_json_get(arguments, "options"), error);
    g_autofree char *real = NULL, *part = NULL;
    if (options != NULL)
        smew_fd_close(
            smew_fence_open(call->access.fence, smew_json_text(arguments, "path"), &real, error));
    const char *table = unless_empty(smew_json_text(arguments, "table"));
    if (real == NULL || (table != NULL && (part = find_part(call, real, table, error)) == NULL))
        return NULL;
    g_autoptr(json_object) notes = json_object_new_array();
    const SmewConnect connect = {real, unless_empty(smew_json_text(arguments, "name")), part,
                                 options};
    g_autoptr(SmewTables) alone = connect_checked(call, &connect, notes, error);
    if (alone == NULL)
        return NULL;

    smew_tables_list(alone);
    json_object *reply = list_sources(call, real, smew_tables_skipped(alone), error);
    if (reply == NULL)
        return NULL;
    smew_notes_merge(smew_notes_of(reply), notes);
    smew_json_set(reply, "skipped", json_object_get(smew_tables_skipped(alone)));
    fit(reply, smew_call_budget(call));
    return reply;
}

static json_object *disconnect_source(SmewCall *call, json_object *arguments, GError **error)
{
    if (!smew_catalog_disconnect(call->catalog, &call->access, smew_json_text(arguments, "source"),
                                 error))
        return NULL;
    json_object *reply = list_sources(call, NULL, NULL, error);
    if (reply != NULL)
        fit(reply, smew_call_budget(call));
    return reply;
}

const SmewTool smew_tool_data_connect = {
    .name = "data_connect",
    .title = "Connect a file or folder",
    .help = "Makes tables of a granted file or folder, or corrects how it is read.",
    .effect = SMEW_EFFECT_ADDS,
    .params =
        (const SmewShape[]){
            {"path", "Absolute, or under a granted folder.", SMEW_FIELD_TEXT, .required = TRUE},
            {"name", "Adds it under this name or prefix.", SMEW_FIELD_TEXT, .required = FALSE},
            {"table", "Only this sheet or table.", SMEW_FIELD_TEXT, .required = FALSE},
            {"options", "Reading keys: " SMEW_KEY_NAMES ". null unsets one.", SMEW_FIELD_OBJECT,
             .required = FALSE},
            {0}},
    .output = SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)},
                          {SMEW_OBJECTS("skipped", SMEW_FIELDS({SMEW_FIELD("path", TEXT)},
                                                               {SMEW_FIELD("reason", TEXT)}))}),
    .run = connect_source,
};

const SmewTool smew_tool_data_disconnect = {
    .name = "data_disconnect",
    .title = "Disconnect a source",
    .help = "Forgets a table or source, and its cached copy. The file stays.",
    .effect = SMEW_EFFECT_REPLACES,
    .params =
        (const SmewShape[]){
            {"source", "A table, or a connected path.", SMEW_FIELD_TEXT, .required = TRUE}, {0}},
    .output = SMEW_FIELDS({SMEW_OBJECTS("sources", smew_shape_source)}),
    .run = disconnect_source,
};
