/* mount.c: the jobs that turn granted files into tables. */
#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/gate/gate.h"

enum { MAX_FACTS_DEPTH = 32 };

static GHashTable *labels;   /* by the path of a descriptor */
static json_object *mounted; /* the facts of each table, in order */

static void clear_input(SmewInput *input)
{
    g_free((gpointer)input->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewInput, clear_input)

static int granted_fd(json_object *object, const char *key)
{
    gint64 index = smew_json_int(object, key, -1);
    return index >= 0 && (size_t)index < smew_granted()->readable_count
               ? smew_granted()->readable[index]
               : -1;
}

static SmewInput input_of(json_object *request)
{
    json_object *list = smew_json_get(request, "files");
    SmewInputFile *files = g_new0(SmewInputFile, smew_json_length(list));
    if (labels == NULL)
        labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    SMEW_JSON_EACH (file, list) {
        files[file_index] =
            (SmewInputFile){granted_fd(file, "fd"), granted_fd(file, "log_fd"),
                            smew_json_text(file, "label"), smew_json_get(file, "partition")};
        g_hash_table_insert(labels, smew_fd_path(files[file_index].fd),
                            g_strdup(files[file_index].label));
    }
    return (SmewInput){.kind = smew_json_text(request, "kind"),
                       .files = files,
                       .file_count = smew_json_length(list),
                       .merged = smew_json_bool(request, "merged"),
                       .part = smew_json_text(request, "part"),
                       .options = smew_json_get(request, "options")};
}

static gboolean put_label(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    const char *label = g_hash_table_lookup(labels, path);
    g_string_append(out, label ? label : "the file");
    return FALSE;
}

json_object *smew_job_name_files(GError **error)
{
    if (labels == NULL || error == NULL || *error == NULL)
        return NULL;
    g_autoptr(GRegex) paths = g_regex_new("/proc/self/fd/[0-9]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *spelled = (*error)->message;
    (*error)->message = g_regex_replace_eval(paths, spelled, -1, 0, 0, put_label, NULL, NULL);
    return NULL;
}

/* Gives the facts, owned. */
static json_object *load(json_object *request, SmewDb db, const char *target, gboolean copy,
                         GError **error)
{
    g_auto(SmewInput) input = input_of(request);
    json_object *known = smew_json_get(request, "facts");
    g_autoptr(json_object) facts = known ? smew_json_copy(known) : json_object_new_object();
    smew_notes_of(facts);
    const SmewReader *reader = smew_reader_for(input.kind, error);
    SmewLoad job = {&input, db, smew_json_text(request, "name"), target, copy, facts};
    return reader && reader->load(&job, error) ? g_steal_pointer(&facts)
                                               : smew_job_name_files(error);
}

static gboolean add_columns(json_object *facts, SmewDb db, const char *target, GError **error)
{
    return smew_json_set(facts, "columns", smew_db_columns(db, target, error)) != NULL;
}

json_object *smew_inspect_job(const SmewJob *job, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    if (smew_json_bool(job->request, "columns")) {
        g_autoptr(json_object) facts = load(job->request, db, "inspected", TRUE, error);
        json_object *found =
            facts ? smew_reader_inspection(smew_db_columns(db, "inspected", error)) : NULL;
        smew_db_run(db, NULL, "DROP TABLE inspected");
        return found;
    }
    g_auto(SmewInput) input = input_of(job->request);
    const SmewReader *reader = smew_reader_for(input.kind, error);
    json_object *found = reader ? reader->inspect(&input, db, error) : NULL;
    return found ? found : smew_job_name_files(error);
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

static gboolean make_room(json_object *request, SmewDb db, GError **error)
{
    if (smew_json_text(request, "database") == NULL)
        return TRUE;
    const char *schema = smew_json_text(request, "schema");
    g_autofree char *database = smew_sql_name(smew_json_text(request, "database"));
    g_autofree char *quoted = smew_sql_name(schema ? schema : "main");
    return smew_db_run(db, error,
                       "ATTACH IF NOT EXISTS ':memory:' AS %s; CREATE SCHEMA IF NOT EXISTS %s.%s",
                       database, database, quoted);
}

json_object *smew_mount_job(const SmewJob *job, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    const char *target = smew_json_text(job->request, "target");
    gboolean copy = smew_json_bool(job->request, "copy");
    int snapshot = granted_fd(job->request, "snapshot");
    g_autoptr(json_object) facts = NULL;
    if (!make_room(job->request, db, error))
        return NULL;
    if (job->payload == NULL)
        facts = snapshot >= 0 ? mount_snapshot(snapshot, db, target, copy, error)
                              : load(job->request, db, target, copy, error);
    else if (smew_db_run(db, error, "CREATE VIEW %s AS FROM (%s\n)", target, smew_job_sql(job)))
        facts = json_object_new_object();
    else
        return smew_job_name_files(error);
    if (facts == NULL)
        return NULL;
    smew_notes_of(facts);
    if (snapshot < 0 && !add_columns(facts, db, target, error))
        return smew_job_name_files(error);
    mounted = mounted ? mounted : json_object_new_array();
    json_object_array_put_idx(mounted, smew_json_int(job->request, "index", 0),
                              g_steal_pointer(&facts));
    return json_object_new_object();
}

json_object *smew_facts_job(const SmewJob *job, G_GNUC_UNUSED GError **error)
{
    static char *version;
    version = version ? version : g_strdup(smew_json_text(job->request, "version"));
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "version", version);
    smew_json_set(reply, "tables", json_object_get(mounted));
    return reply;
}

json_object *smew_snapshot_job(const SmewJob *job, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "snapshot.duckdb", NULL);
    g_autofree char *quoted_path = smew_sql_text(path);
    if (!smew_db_run(db, error, "ATTACH %s AS snapshot (STORAGE_VERSION 'latest')", quoted_path))
        return NULL;
    g_autoptr(json_object) facts = load(job->request, db, "snapshot.main.content", TRUE, error);
    g_autoptr(json_object) count =
        facts ? smew_db_select(db, error, "SELECT count(*) FROM snapshot.content") : NULL;
    if (count == NULL || !add_columns(facts, db, "snapshot.content", error))
        return NULL;
    smew_json_set(facts, "row_count", json_object_get(smew_json_at(smew_json_at(count, 0), 0)));
    json_object_object_del(facts, "in_place");
    json_object_object_del(facts, "plan");
    g_autofree char *text = smew_sql_text(smew_json_print(facts));
    if (!smew_db_run(db, error,
                     "CREATE TABLE snapshot.facts AS SELECT %s AS facts; CHECKPOINT snapshot; "
                     "DETACH snapshot",
                     text))
        return NULL;
    return json_object_new_object();
}
