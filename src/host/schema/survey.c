#include "host/schema/survey.h"

#include "base/notes.h"
#include "host/cache/memo.h"
#include "host/remote/inputs.h"
#include "host/schema/batches.h"
#include "host/schema/schema.h"
#include "protocol/checks.h"

enum { SAMPLE_ROWS = 5, SAMPLE_BYTES = 6000, ESTIMATE_MS = 2000 };

typedef struct {
    SmewTables *tables;
    const SmewAccess *access;
    GPtrArray *unknown; /* of SmewSurvey, borrowed */
    GPtrArray *keys;    /* for the memo of each, taken before it is read; NULL for none */
    gint64 scan_until;  /* long tables that come up later go uncounted this time; 0 for never */
} Surveyor;

const SmewShape smew_shape_source[] = {
    {SMEW_FIELD("name", TEXT)},
    {SMEW_FIELD("kind", TEXT)},
    {SMEW_FIELD("path", TEXT), .nullable = TRUE},
    {SMEW_FIELD("row_count", INT), .nullable = TRUE},
    {SMEW_FIELD("column_count", INT), .nullable = TRUE},
    {SMEW_FIELD("file_count", INT)},
    {0},
};

static void survey_free(gpointer data)
{
    SmewSurvey *survey = data;
    json_object_put(survey->facts);
    g_clear_error(&survey->failure);
    g_ptr_array_unref(survey->references);
    g_free(survey);
}

static char *memo_key(const SmewTable *table, const char *version)
{
    if (version == NULL)
        return NULL;
    return g_strjoin("\n", "survey " SMEW_VERSION, version, table->name, table->view_sql, NULL);
}

static json_object *ask_worker(const Surveyor *surveyor, SmewSession *session,
                               const SmewTable *table, GError **error)
{
    g_autofree char *name = smew_table_sql(table);
    g_autofree char *activity = g_strdup_printf("Reading %s", table->name);
    const SmewSurveyJob job = {name, smew_json_get(smew_session_facts(session, table), "columns"),
                               !surveyor->scan_until ||
                                   g_get_monotonic_time() < surveyor->scan_until};
    g_auto(SmewSurveyed) surveyed = {0};
    if (!smew_session_ask(
            session, &(SmewRequest){smew_job_survey(&job, &surveyed), .activity = activity}, error))
        return NULL;
    g_autoptr(json_object) facts = g_steal_pointer(&surveyed.facts);

    g_autofree char *head = g_strdup_printf("SELECT * FROM %s LIMIT %d", name, SAMPLE_ROWS);
    json_object *sample =
        smew_session_rows(session, head, &(SmewLimits){.bytes = SAMPLE_BYTES}, NULL, error);
    if (sample == NULL)
        return NULL;
    smew_json_set(facts, "sample", sample);

    /* Taken last: the scan may have changed a column's type, and with it the notes. */
    json_object *read = smew_session_facts(session, table);
    for (const char *const *key =
             (const char *const[]){"primary_key", "references", "description", "traits", NULL};
         *key; key++)
        if (smew_json_get(read, *key))
            smew_json_set(facts, *key, smew_json_copy(smew_json_get(read, *key)));
    SMEW_JSON_EACH (column, smew_json_get(read, "columns")) {
        json_object *own = smew_json_at(smew_json_get(facts, "columns"), column_index);
        if (own != NULL)
            smew_json_set_text(own, "type", smew_json_text(column, "type"));
    }
    smew_notes_merge(smew_notes_of(facts), smew_json_get(read, "notes"));
    return g_steal_pointer(&facts);
}

/* A copy of `known`, with a sample that has no row. */
static json_object *unscanned(json_object *known)
{
    json_object *facts = smew_json_copy(known);
    smew_json_set_bool(facts, "is_remote", TRUE);
    json_object *sample = smew_json_set(facts, "sample", json_object_new_object());
    json_object *schema = smew_json_set(sample, "schema", json_object_new_array());
    SMEW_JSON_EACH (column, smew_json_get(facts, "columns")) {
        json_object *plain = smew_json_push(schema, json_object_new_object());
        smew_json_set_text(plain, "name", smew_json_text(column, "name"));
        smew_json_set_text(plain, "type", smew_json_text(column, "type"));
    }
    smew_json_set(sample, "rows", json_object_new_array());
    smew_json_set_int(sample, "row_count", 0);
    smew_json_set_bool(sample, "truncated", TRUE);
    smew_json_set(sample, "total_rows_available", NULL);
    smew_json_set_bool(sample, "cell_truncated", FALSE);
    return facts;
}

/* One request describes all of `wanted` that are on the same server. */
static void survey_remote(const SmewAccess *access, const GPtrArray *wanted, SmewSurvey *survey)
{
    const SmewTable *table = survey->table;
    SmewConnection *connection = table->connection;
    if (connection->failure != NULL ||
        !smew_connection_describe(connection, access, wanted, ESTIMATE_MS, &connection->failure)) {
        survey->failure = g_error_copy(connection->failure);
        return;
    }
    survey->facts = unscanned(smew_connection_facts(table));
    SMEW_JSON_EACH (key, smew_json_get(survey->facts, "references"))
        for (guint i = 0; i < wanted->len && smew_json_get(key, "part") == NULL; i++)
            if (smew_connection_is_target(wanted->pdata[i], table, key))
                smew_json_set_text(key, "part", ((SmewTable *)wanted->pdata[i])->part);
}

static gboolean survey_one(guint index, SmewSession *session, const GError *failure, gpointer data)
{
    const Surveyor *surveyor = data;
    const SmewSettings *settings = surveyor->access->settings;
    SmewSurvey *survey = surveyor->unknown->pdata[index];
    const char *key = surveyor->keys->pdata[index];
    if (session == NULL) {
        survey->failure = g_error_copy(failure);
        return FALSE;
    }
    if (smew_remote_is_among(smew_session_tables(session))) {
        survey->facts = unscanned(smew_session_facts(session, survey->table));
        json_object_object_del(survey->facts, "row_count");
        return TRUE;
    }
    g_autofree char *view_key =
        survey->table->view_sql ? memo_key(survey->table, smew_session_version(session)) : NULL;
    if (view_key && (survey->facts = smew_memo_get(settings, key = view_key)))
        return TRUE;
    survey->facts = ask_worker(surveyor, session, survey->table, &survey->failure);
    if (key != NULL && smew_json_get(survey->facts, "row_count"))
        smew_memo_put(settings, key, survey->facts);
    return survey->facts != NULL;
}

GPtrArray *smew_survey_tables(SmewTables *tables, const GPtrArray *wanted, GError **error)
{
    Surveyor surveyor = {.tables = tables, .access = smew_tables_access(tables)};
    const SmewSettings *settings = surveyor.access->settings;
    if (settings->timeout_s > 0)
        surveyor.scan_until = g_get_monotonic_time() + settings->timeout_s * G_USEC_PER_SEC / 2;

    g_autoptr(GPtrArray) surveys = g_ptr_array_new_with_free_func(survey_free);
    g_autoptr(GPtrArray) unknown = surveyor.unknown = g_ptr_array_new(), unread = g_ptr_array_new();
    g_autoptr(GPtrArray) keys = surveyor.keys = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < wanted->len; i++) {
        SmewSurvey *survey = g_new0(SmewSurvey, 1);
        g_ptr_array_add(surveys, survey);
        survey->table = wanted->pdata[i];
        survey->references = g_ptr_array_new_with_free_func(g_free);
        if (survey->table->origin == SMEW_ORIGIN_CONNECTION) {
            survey_remote(surveyor.access, wanted, survey);
            continue;
        }
        g_autofree char *version = smew_table_version(tables, survey->table);
        g_autofree char *key = memo_key(survey->table, version);
        survey->facts = key ? smew_memo_get(settings, key) : NULL;
        if (survey->facts == NULL) {
            g_ptr_array_add(unknown, survey);
            g_ptr_array_add(unread, wanted->pdata[i]);
            g_ptr_array_add(keys, g_steal_pointer(&key));
        }
    }
    smew_batches_visit(tables, unread, 0, survey_one, &surveyor);
    return smew_task_check(surveyor.access->task, error) ? g_steal_pointer(&surveys) : NULL;
}

void smew_survey_notes(const SmewSurvey *survey, json_object *notes)
{
    const char *name = survey->table->name;
    smew_notes_merge(notes, survey->table->notes);
    smew_notes_merge(notes, smew_json_get(survey->facts, "notes"));
    if (survey->facts == NULL)
        smew_notes_add(notes, "source_unreadable", "%s cannot be read. %s", name,
                       survey->failure->message);
    else if (smew_json_get(survey->facts, "row_count") == NULL &&
             !smew_json_bool(survey->facts, "is_remote"))
        smew_notes_add(notes, "rows_uncounted",
                       "There was no time to count the rows of %s. Ask again for that.", name);
}

static void note_unread_knowledge(SmewTables *tables, json_object *notes)
{
    smew_tables_definitions(tables); /* read on first use */
    SMEW_JSON_EACH (file, smew_tables_skipped(tables)) {
        const char *place = g_strrstr(smew_json_text(file, "path"), "/_smew/");
        if (place != NULL)
            smew_notes_add(notes, "knowledge_unreadable", "%s is left out. %s", place + 1,
                           smew_json_text(file, "reason"));
    }
}

void smew_survey_set_notes(SmewTables *tables, const GPtrArray *surveys, json_object *notes)
{
    smew_notes_merge(notes, smew_tables_notes(tables));
    note_unread_knowledge(tables, notes);
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        if (smew_json_bool(survey->facts, "is_remote") && smew_json_get(survey->facts, "row_count"))
            smew_notes_add(
                notes, "rows_estimated",
                "The row counts of a connection are its own estimates. count(*) is exact.");
        if (smew_json_get(survey->facts, "row_count") == NULL)
            smew_survey_notes(survey, notes);
    }
}

json_object *smew_survey_source(const SmewSurvey *survey)
{
    json_object *source = json_object_new_object();
    smew_json_set_text(source, "name", survey->table->name);
    smew_json_set_text(source, "kind", survey->table->kind);
    smew_json_set_text(source, "path", survey->table->path);
    smew_json_set(source, "row_count", json_object_get(smew_json_get(survey->facts, "row_count")));
    gint64 width = smew_json_length(smew_survey_columns(survey));
    smew_json_set(source, "column_count", survey->facts ? json_object_new_int64(width) : NULL);
    if (survey->table->merged)
        smew_json_set_int(source, "file_count", survey->table->files->len);
    return source;
}

json_object *smew_survey_columns(const SmewSurvey *survey)
{
    return smew_json_get(survey->facts, "columns");
}

json_object *smew_survey_column(const SmewSurvey *survey, const char *name)
{
    json_object *columns = smew_survey_columns(survey);
    SMEW_JSON_EACH (column, columns) {
        const char *own = smew_json_text(column, "name");
        if (own && name && g_ascii_strcasecmp(own, name) == 0)
            return column;
    }
    return NULL;
}

json_object *smew_schema_sources(SmewTables *tables, const GPtrArray *wanted, json_object *notes,
                                 json_object *skipped, GError **error)
{
    g_autoptr(GPtrArray) surveys = smew_survey_tables(tables, wanted, error);
    if (surveys == NULL)
        return NULL;
    json_object *sources = json_object_new_array();
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        if (survey->facts == NULL && skipped != NULL) {
            smew_skipped_add(skipped, survey->table->path, survey->failure->message);
            continue;
        }
        smew_json_push(sources, smew_survey_source(survey));
        smew_survey_notes(survey, notes);
    }
    return sources;
}
