#include "sql-worker/mount/snapshot.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/mount/input.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/read/databases/database.h"
#include "sql-worker/read/text/grown.h"
#include <unistd.h>
#include <zlib.h>

#define DRAFT SMEW_ATTACHED "draft"

enum { MAX_FACTS_DEPTH = 32, CHUNK_BYTES = 256 << 10 };

/* Gives its facts, owned. `name` gets the name of its database. */
static json_object *attach(gint64 number, SmewDb db, char **name, GError **error)
{
    int fd = smew_mount_descriptor(number);
    g_autofree char *path = smew_fd_path(fd);
    *name = g_strdup_printf(SMEW_ATTACHED "%d", fd);
    if (!smew_db_run(db, error, "ATTACH IF NOT EXISTS '%s' AS %s (READ_ONLY, TYPE duckdb)", path,
                     *name))
        return NULL;
    g_autoptr(json_object) rows = smew_db_select(db, error, "FROM %s.facts", *name);
    const char *facts = smew_json_text_at(smew_json_at(rows, 0), 0);
    return rows ? smew_json_parse(facts ? facts : "", -1, MAX_FACTS_DEPTH, error) : NULL;
}

json_object *smew_snapshot_mount(const SmewMountJob *job, SmewDb db, GError **error)
{
    g_autofree char *name = NULL;
    g_autoptr(json_object) facts = attach(job->snapshot, db, &name, error);
    if (facts == NULL ||
        !smew_db_run(db, error, "CREATE %s %s AS FROM %s.content", job->copy ? "TABLE" : "VIEW",
                     job->target, name) ||
        (job->copy && !smew_db_run(db, error, "DETACH %s", name)))
        return NULL;
    return g_steal_pointer(&facts);
}

/* Of the first `length` bytes of the reading's one file; -1 if it has fewer. */
static gint64 checksum_of(const SmewReading *reading, gint64 length)
{
    int fd = smew_mount_descriptor(g_array_index(reading->files, SmewGrantedFile, 0).fd);
    g_autofree Bytef *chunk = g_malloc(CHUNK_BYTES);
    uLong sum = crc32(0, NULL, 0);
    for (gint64 done = 0, got; done < length; done += got) {
        if ((got = pread(fd, chunk, MIN(CHUNK_BYTES, length - done), done)) <= 0)
            return -1;
        sum = crc32(sum, chunk, got);
    }
    return (gint64)sum;
}

json_object *smew_snapshot_extend(const SmewMountJob *job, SmewDb db, GError **error)
{
    g_autofree char *name = NULL;
    g_autoptr(json_object) earlier = attach(job->earlier, db, &name, error);
    gint64 whole = smew_json_int(earlier, "whole_bytes", 0);
    gint64 sum = smew_json_int(earlier, "checksum", -1);
    SmewInput input;
    if (sum < 0 || checksum_of(&job->reading, whole) != sum ||
        !smew_mount_input(&job->reading, &input, error))
        return NULL;
    g_autoptr(json_object) facts = json_object_new_object();
    g_autofree char *rows = g_strconcat(name, ".content", NULL);
    SmewLoad load = {&input, db, job->reading.name, job->target, job->copy, facts};
    if (!smew_grown_extend(&load, rows, earlier, error))
        return NULL;
    smew_json_set_int(facts, "snapshot_bytes", whole);
    return g_steal_pointer(&facts);
}

static gboolean begin_draft(SmewDb db, GError **error)
{
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, SMEW_SNAPSHOT_FILE, NULL);
    g_autofree char *quoted = smew_sql_text(path);
    return smew_db_run(db, error, "ATTACH %s AS " DRAFT " (STORAGE_VERSION 'latest')", quoted);
}

static gboolean finish_draft(SmewDb db, json_object *facts, GError **error)
{
    g_autoptr(json_object) count =
        smew_db_select(db, error, "SELECT count(*) FROM " DRAFT ".content");
    if (count == NULL ||
        !smew_json_set(facts, "columns", smew_db_columns(db, DRAFT ".content", error)))
        return FALSE;
    smew_json_set(facts, "row_count", json_object_get(smew_json_at(smew_json_at(count, 0), 0)));
    static const char *const of_the_files[] = {"in_place", "reads_files", "plan"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_the_files); i++)
        json_object_object_del(facts, of_the_files[i]);
    g_autofree char *text = smew_sql_text(smew_json_print(facts));
    return smew_db_run(db, error,
                       "CREATE TABLE " DRAFT ".facts AS SELECT %s AS facts; CHECKPOINT " DRAFT
                       "; DETACH " DRAFT,
                       text);
}

/* The rows are those of the first `whole_bytes` only if nothing there changed while they were read,
 * which the time of change no longer tells of a file that grows. */
static void add_checksum(const SmewReading *reading, json_object *facts, gint64 before)
{
    gint64 size = g_array_index(reading->files, SmewGrantedFile, 0).size;
    gint64 whole = smew_json_int(facts, "whole_bytes", 0);
    gint64 sum = whole > 0 ? checksum_of(reading, whole) : -1;
    if (sum >= 0 && before == (whole == size ? sum : checksum_of(reading, size)))
        smew_json_set_int(facts, "checksum", sum);
}

gboolean smew_snapshot_job(const SmewSnapshotJob *job, SmewFacts *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    const SmewReading *reading = &job->reading;
    gint64 size = g_array_index(reading->files, SmewGrantedFile, 0).size;
    gint64 before = job->may_grow ? checksum_of(reading, size) : -1;
    if (!begin_draft(db, error))
        return FALSE;
    reply->facts = smew_mount_load(reading, db, DRAFT ".main.content", TRUE, error);
    smew_databases_rest();
    if (reply->facts != NULL && before >= 0)
        add_checksum(reading, reply->facts, before);
    return reply->facts != NULL && finish_draft(db, reply->facts, error);
}

gboolean smew_save_job(const SmewSql *job, G_GNUC_UNUSED SmewNothing *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(json_object) facts = json_object_new_object();
    smew_notes_of(facts);
    return begin_draft(db, error) &&
           smew_db_run(db, error, "CREATE TABLE " DRAFT ".content AS FROM %s", job->sql) &&
           finish_draft(db, facts, error);
}
