#include "host/query/joins.h"

#include "host/cache/memo.h"
#include "host/schema/keys.h"
#include "protocol/checks.h"
#include <sys/stat.h>

/* A query pays for tables that it does not read only when they are few and small. */
enum { MAX_NEIGHBOURS = 40, NEIGHBOURS_BYTES = 1 << 20, SCANNED_BYTES = 32 << 20 };

gint64 smew_joins_table_bytes(const SmewTable *table, gint64 enough)
{
    gint64 bytes = 0;
    for (guint i = 0; i < table->files->len && bytes < enough; i++) {
        struct stat status;
        if (stat(((SmewTableFile *)table->files->pdata[i])->path, &status) == 0)
            bytes += status.st_size;
    }
    return bytes;
}

/* A table may be read under another name than it is listed by. */
static gboolean is_same_table(gconstpointer a, gconstpointer b)
{
    const SmewTable *left = a, *right = b;
    return left == right ||
           (left->origin == SMEW_ORIGIN_FILES && !left->merged && !right->merged &&
            g_strcmp0(left->path, right->path) == 0 && g_strcmp0(left->part, right->part) == 0);
}

/* Of a large table only the first rows, which tell what it refers to. Owned. */
static json_object *survey_own(const SmewSettings *settings, SmewSession *session,
                               const SmewTable *table)
{
    const char *version = smew_session_table_version(session, table);
    g_autofree char *key = g_strconcat("keys " SMEW_VERSION, version, NULL);
    json_object *facts = version ? smew_memo_get(settings, key) : NULL;
    if (facts != NULL)
        return facts;
    json_object *read = smew_session_facts(session, table);
    g_autofree char *name = smew_table_sql(table);
    const SmewSurveyJob job = {name, smew_json_get(read, "columns"),
                               smew_joins_table_bytes(table, SCANNED_BYTES) < SCANNED_BYTES};
    g_auto(SmewSurveyed) reply = {0};
    if (!smew_session_ask(session, &(SmewRequest){.job = smew_job_survey(&job, &reply)}, NULL))
        return NULL;
    for (const char *const *member = (const char *[]){"primary_key", "references", NULL}; *member;
         member++)
        smew_json_set(reply.facts, *member, json_object_get(smew_json_get(read, *member)));
    if (version != NULL)
        smew_memo_put(settings, key, reply.facts);
    return g_steal_pointer(&reply.facts);
}

/* The other tables; none unless they are few and small. */
static GPtrArray *find_neighbours(SmewTables *tables, const GPtrArray *own)
{
    const GPtrArray *listed = smew_tables_list_local(tables);
    GPtrArray *neighbours = g_ptr_array_new();
    gint64 bytes = 0;
    const char *last_path = NULL;
    for (guint i = 0; listed->len <= MAX_NEIGHBOURS && i < listed->len; i++) {
        SmewTable *table = listed->pdata[i];
        if (table->origin != SMEW_ORIGIN_FILES ||
            g_ptr_array_find_with_equal_func((GPtrArray *)own, table, is_same_table, NULL))
            continue;
        if (g_strcmp0(table->path, last_path) != 0)
            bytes += smew_joins_table_bytes(table, NEIGHBOURS_BYTES);
        last_path = table->path;
        g_ptr_array_add(neighbours, table);
    }
    if (bytes >= NEIGHBOURS_BYTES)
        g_ptr_array_set_size(neighbours, 0);
    return neighbours;
}

static GPtrArray *survey(SmewTables *tables, SmewSession *session)
{
    const GPtrArray *own = smew_session_tables(session);
    g_autoptr(GPtrArray) neighbours = find_neighbours(tables, own);
    GPtrArray *surveys = smew_survey_tables(tables, neighbours, NULL);
    for (guint i = 0; surveys && i < own->len; i++) {
        const SmewTable *table = own->pdata[i];
        if (table->origin != SMEW_ORIGIN_FILES)
            continue;
        SmewSurvey *one = g_new0(SmewSurvey, 1);
        one->table = table;
        one->facts = survey_own(smew_tables_access(tables)->settings, session, table);
        one->references = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(surveys, one);
    }
    return surveys;
}

static json_object *add_column(json_object *list, const SmewSurvey *survey, const char *column)
{
    json_object *entry = smew_json_push(list, json_object_new_object());
    smew_json_set_text(entry, "table", survey->table->name);
    smew_json_set_text(entry, "column", column);
    return entry;
}

static void add_reference(json_object *list, const SmewSurvey *survey,
                          const SmewReference *reference)
{
    json_object *entry = add_column(list, survey, reference->column);
    smew_json_set_text(entry, "to_table", reference->to_table);
    smew_json_set_text(entry, "to_column", reference->to_column);
}

/* A database also declares references to tables that were not looked at. */
static void add_references(json_object *list, const SmewSurvey *survey)
{
    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *reference = survey->references->pdata[i];
        g_hash_table_add(settled, (gpointer)reference->column);
        add_reference(list, survey, reference);
    }
    SMEW_JSON_EACH (declared, smew_json_get(survey->facts, "references")) {
        SmewReference reference = {
            smew_json_text(smew_survey_column(survey, smew_json_text(declared, "column")), "name"),
            smew_json_text(declared, "part"), smew_json_text(declared, "to_column")};
        if (reference.column && reference.to_table && reference.to_column &&
            !g_hash_table_contains(settled, reference.column))
            add_reference(list, survey, &reference);
    }
}

json_object *smew_joins_known(SmewTables *tables, SmewSession *session)
{
    g_autoptr(GPtrArray) surveys = survey(tables, session);
    if (surveys == NULL)
        return NULL;
    g_autoptr(json_object) unheard = json_object_new_array();
    smew_keys_find(surveys, unheard);
    json_object *joins = json_object_new_object();
    json_object *keys = smew_json_set(joins, "keys", json_object_new_array());
    json_object *references = smew_json_set(joins, "references", json_object_new_array());
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *one = surveys->pdata[i];
        g_autoptr(GPtrArray) primary = smew_keys_primary(one);
        if (primary->len == 1)
            add_column(keys, one, primary->pdata[0]);
        add_references(references, one);
    }
    return joins;
}
