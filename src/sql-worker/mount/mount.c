/* mount.c: the jobs that turn granted files into tables. */
#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/mount/jobs.h"

enum { MAX_FACTS_DEPTH = 32 };

static GHashTable *labels;   /* by the path of a descriptor */
static json_object *mounted; /* the facts of each table, in order */

static void clear_input(SmewInput *input)
{
    g_free((gpointer)input->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewInput, clear_input)

static int granted_fd(gint64 index)
{
    return index >= 0 && (size_t)index < smew_granted()->readable_count
               ? smew_granted()->readable[index]
               : -1;
}

static SmewInput input_of(const SmewReading *reading)
{
    SmewInputFile *files = g_new0(SmewInputFile, reading->files->len);
    if (labels == NULL)
        labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < reading->files->len; i++) {
        const SmewGrantedFile *file = &g_array_index(reading->files, SmewGrantedFile, i);
        files[i] = (SmewInputFile){.fd = granted_fd(file->fd),
                                   .log_fd = granted_fd(file->log_fd),
                                   .label = file->label,
                                   .partition = file->partition};
        g_hash_table_insert(labels, smew_fd_path(files[i].fd), g_strdup(file->label));
    }
    return (SmewInput){.kind = reading->kind,
                       .files = files,
                       .file_count = reading->files->len,
                       .merged = reading->merged,
                       .part = reading->part,
                       .options = reading->options};
}

static gboolean put_label(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    const char *label = g_hash_table_lookup(labels, path);
    g_string_append(out, label ? label : "the file");
    return FALSE;
}

void smew_mount_name_files(GError *error)
{
    if (labels == NULL)
        return;
    g_autoptr(GRegex) paths = g_regex_new("/proc/self/fd/[0-9]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *spelled = error->message;
    error->message = g_regex_replace_eval(paths, spelled, -1, 0, 0, put_label, NULL, NULL);
}

/* Gives the facts, owned. */
static json_object *load(const SmewReading *reading, SmewDb db, const char *target, gboolean copy,
                         GError **error)
{
    g_auto(SmewInput) input = input_of(reading);
    json_object *known = reading->facts;
    g_autoptr(json_object) facts = known ? smew_json_copy(known) : json_object_new_object();
    smew_notes_of(facts);
    const SmewReader *reader = smew_reader_for(input.kind, error);
    SmewLoad job = {&input, db, reading->name, target, copy, facts};
    return reader && reader->load(&job, error) ? g_steal_pointer(&facts) : NULL;
}

static gboolean add_columns(json_object *facts, SmewDb db, const char *target, GError **error)
{
    return smew_json_set(facts, "columns", smew_db_columns(db, target, error)) != NULL;
}

gboolean smew_inspect_job(const SmewInspectJob *job, SmewInspection *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    if (job->columns) {
        g_autoptr(json_object) facts = load(&job->reading, db, "inspected", TRUE, error);
        reply->found =
            facts ? smew_reader_inspection(smew_db_columns(db, "inspected", error)) : NULL;
        smew_db_run(db, NULL, "DROP TABLE inspected");
        return reply->found != NULL;
    }
    g_auto(SmewInput) input = input_of(&job->reading);
    const SmewReader *reader = smew_reader_for(input.kind, error);
    reply->found = reader ? reader->inspect(&input, db, error) : NULL;
    return reply->found != NULL;
}

static json_object *mount_snapshot(int fd, SmewDb db, const char *target, gboolean copy,
                                   GError **error)
{
    g_autofree char *path = smew_fd_path(fd), *name = g_strdup_printf(SMEW_ATTACHED "%d", fd);
    if (!smew_db_run(db, error,
                     "ATTACH IF NOT EXISTS '%s' AS %s (READ_ONLY, TYPE duckdb); "
                     "CREATE %s %s AS FROM %s.content",
                     path, name, copy ? "TABLE" : "VIEW", target, name))
        return NULL;
    g_autoptr(json_object) rows = smew_db_select(db, error, "FROM %s.facts", name);
    const char *facts = smew_json_text_at(smew_json_at(rows, 0), 0);
    if (rows == NULL || (copy && !smew_db_run(db, error, "DETACH %s", name)))
        return NULL;
    return smew_json_parse(facts ? facts : "", -1, MAX_FACTS_DEPTH, error);
}

static gboolean make_room(const SmewMountJob *job, SmewDb db, GError **error)
{
    if (job->database == NULL)
        return TRUE;
    const char *schema = job->schema;
    g_autofree char *database = smew_sql_name(job->database);
    g_autofree char *quoted = smew_sql_name(schema ? schema : "main");
    return smew_db_run(db, error,
                       "ATTACH IF NOT EXISTS ':memory:' AS %s; CREATE SCHEMA IF NOT EXISTS %s.%s",
                       database, database, quoted);
}

gboolean smew_mount_job(const SmewMountJob *job, G_GNUC_UNUSED SmewNothing *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    const char *target = job->target;
    gboolean copy = job->copy;
    int snapshot = granted_fd(job->snapshot);
    g_autoptr(json_object) facts = NULL;
    if (!make_room(job, db, error))
        return FALSE;
    if (*job->view_sql == '\0')
        facts = snapshot >= 0 ? mount_snapshot(snapshot, db, target, copy, error)
                              : load(&job->reading, db, target, copy, error);
    else if (smew_db_run(db, error, "CREATE VIEW %s AS FROM (%s\n)", target, job->view_sql))
        facts = json_object_new_object();
    if (facts == NULL)
        return FALSE;
    smew_notes_of(facts);
    if (snapshot < 0 && !add_columns(facts, db, target, error))
        return FALSE;
    mounted = mounted ? mounted : json_object_new_array();
    json_object_array_put_idx(mounted, job->index, g_steal_pointer(&facts));
    return TRUE;
}

gboolean smew_facts_job(const SmewFactsJob *job, SmewFacts *reply, G_GNUC_UNUSED GError **error)
{
    static char *version;
    version = version ? version : g_strdup(job->version);
    reply->version = g_strdup(version);
    reply->tables = json_object_get(mounted);
    return TRUE;
}

gboolean smew_snapshot_job(const SmewReading *job, G_GNUC_UNUSED SmewNothing *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "snapshot.duckdb", NULL);
    g_autofree char *quoted_path = smew_sql_text(path);
    if (!smew_db_run(db, error, "ATTACH %s AS snapshot (STORAGE_VERSION 'latest')", quoted_path))
        return FALSE;
    g_autoptr(json_object) facts = load(job, db, "snapshot.main.content", TRUE, error);
    g_autoptr(json_object) count =
        facts ? smew_db_select(db, error, "SELECT count(*) FROM snapshot.content") : NULL;
    if (count == NULL || !add_columns(facts, db, "snapshot.content", error))
        return FALSE;
    smew_json_set(facts, "row_count", json_object_get(smew_json_at(smew_json_at(count, 0), 0)));
    json_object_object_del(facts, "in_place");
    json_object_object_del(facts, "plan");
    g_autofree char *text = smew_sql_text(smew_json_print(facts));
    if (!smew_db_run(db, error,
                     "CREATE TABLE snapshot.facts AS SELECT %s AS facts; CHECKPOINT snapshot; "
                     "DETACH snapshot",
                     text))
        return FALSE;
    return TRUE;
}

const SmewHandler smew_mount_handlers[] = {
    SMEW_HANDLER(inspect, smew_inspect_job), SMEW_HANDLER(mount, smew_mount_job),
    SMEW_HANDLER(facts, smew_facts_job),     SMEW_HANDLER(snapshot, smew_snapshot_job),
    SMEW_HANDLER(lock, smew_lock_job),       {0},
};
