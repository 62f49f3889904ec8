/* mount.c: the job that gives a name its rows. */
#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/duckdb/watch.h"
#include "sql-worker/mount/input.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/mount/snapshot.h"
#include "sql-worker/read/databases/database.h"

/* "TABLE" or "VIEW", by name: each view and step, and text that may yet get a snapshot. */
static GHashTable *replaceable;

gboolean smew_mount_make_schema(SmewDb db, const char *in, const char *name, GError **error)
{
    if (in == NULL)
        return TRUE;
    g_autofree char *database = smew_sql_name(in);
    g_autofree char *schema = smew_sql_name(name ? name : "main");
    return smew_db_run(db, error,
                       "ATTACH IF NOT EXISTS ':memory:' AS %s; CREATE SCHEMA IF NOT EXISTS %s.%s",
                       database, database, schema);
}

/* Drops what an earlier call gave this name. */
static gboolean free_name(const SmewMountJob *job, SmewDb db, GError **error)
{
    g_autofree char *key = g_ascii_strdown(job->target, -1);
    const char *held = replaceable ? g_hash_table_lookup(replaceable, key) : NULL;
    return held == NULL || (g_hash_table_remove(replaceable, key) &&
                            smew_db_run(db, error, "DROP %s %s", held, job->target));
}

static void note_replaceable(const SmewMountJob *job)
{
    if (replaceable == NULL)
        replaceable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(replaceable, g_ascii_strdown(job->target, -1),
                        job->copy ? "TABLE" : "VIEW");
}

static json_object *mount_query(const SmewMountJob *job, SmewDb db, GError **error)
{
    g_autoptr(SmewWatch) watch G_GNUC_UNUSED = job->copy ? smew_watch_new(db) : NULL;
    if (!smew_db_run(db, error, "CREATE %s %s AS FROM (%s\n)", job->copy ? "TABLE" : "VIEW",
                     job->target, job->view_sql))
        return NULL;
    json_object *facts = json_object_new_object();
    g_autoptr(json_object) count =
        job->copy ? smew_db_select(db, NULL, "SELECT count(*) FROM %s", job->target) : NULL;
    if (count != NULL)
        smew_json_set(facts, "row_count", json_object_get(smew_json_at(smew_json_at(count, 0), 0)));
    return facts;
}

/* Text is read up to the size that it had, except by the engine's own reader, which a plan calls.
 */
static gboolean is_bounded(const SmewReading *reading)
{
    static const char *const kinds[] = {"csv", "tsv", "json", "jsonl", NULL};
    for (guint i = 0; i < reading->files->len; i++) {
        const SmewGrantedFile *file = &g_array_index(reading->files, SmewGrantedFile, i);
        if (file->member || !g_strv_contains(kinds, file->kind ? file->kind : reading->kind))
            return FALSE;
    }
    return smew_json_get(reading->facts, "plan") == NULL;
}

static json_object *mount_files(const SmewMountJob *job, SmewDb db, GError **error)
{
    GError *failure = NULL;
    json_object *facts = job->earlier >= 0 ? smew_snapshot_extend(job, db, &failure) : NULL;
    if (failure != NULL)
        return g_propagate_error(error, failure), NULL;
    facts = facts ? facts : smew_mount_load(&job->reading, db, job->target, job->copy, error);
    if (facts == NULL)
        return NULL;
    smew_json_set_bool(facts, "is_bounded", is_bounded(&job->reading));
    /* A database that its reader did not copy is attached. */
    const char *kind = job->reading.kind;
    gboolean is_attached = (g_str_equal(kind, "duckdb") || g_str_equal(kind, "sqlite")) &&
                           !smew_json_bool(facts, "consistent");
    smew_json_set_bool(facts, "reads_files",
                       !job->copy && (is_attached || smew_json_bool(facts, "in_place") ||
                                      smew_json_bool(facts, "reads_files")));
    return facts;
}

gboolean smew_mount_job(const SmewMountJob *job, SmewFacts *reply, GError **error)
{
    if (job->snapshot < 0 && *job->view_sql == '\0')
        smew_lock_prepare();
    g_auto(SmewDb) db = smew_db_connect();
    if (!smew_mount_make_schema(db, job->database, job->schema, error) ||
        !free_name(job, db, error))
        return FALSE;
    reply->facts = job->snapshot >= 0       ? smew_snapshot_mount(job, db, error)
                   : *job->view_sql != '\0' ? mount_query(job, db, error)
                                            : mount_files(job, db, error);
    if (job->is_last) {
        smew_readers_rest();
        smew_databases_rest();
    }
    if (reply->facts == NULL)
        return FALSE;
    if (*job->view_sql != '\0' || smew_json_bool(reply->facts, "in_place"))
        note_replaceable(job);
    smew_notes_of(reply->facts);
    return job->snapshot >= 0 ||
           smew_json_set(reply->facts, "columns", smew_db_columns(db, job->target, error)) != NULL;
}

const SmewHandler smew_mount_handlers[] = {
    SMEW_HANDLER(inspect, smew_inspect_job),
    SMEW_HANDLER(mount, smew_mount_job),
    SMEW_HANDLER(lend, smew_lend_job),
    SMEW_HANDLER(snapshot, smew_snapshot_job),
    SMEW_HANDLER(save, smew_save_job),
    SMEW_HANDLER(lock, smew_lock_job),
    {0},
};
