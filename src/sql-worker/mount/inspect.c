/* inspect.c: the looks at a file that leave no table behind. */
#include "sql-worker/mount/input.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/read/databases/database.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/peek.h"
#include "sql-worker/read/versions.h"

#define INSPECTED "inspected"

static json_object *look_at_rows(const SmewInspectJob *job, SmewDb db, GError **error)
{
    g_autoptr(json_object) facts = smew_mount_load(&job->reading, db, INSPECTED, TRUE, error);
    smew_databases_rest();
    const char *older = g_array_index(job->reading.files, SmewGrantedFile, 0).label;
    json_object *found = facts == NULL ? NULL
                         : job->depth == SMEW_INSPECT_OVERLAP
                             ? smew_versions_compare(db, INSPECTED, older, error)
                             : smew_reader_inspection(smew_db_columns(db, INSPECTED, error));
    smew_db_run(db, NULL, "DROP TABLE " INSPECTED);
    return found;
}

static json_object *look_at_file(const SmewInspectJob *job, SmewDb db, GError **error)
{
    SmewInput input;
    if (!smew_mount_input(&job->reading, &input, error))
        return NULL;
    g_auto(SmewHeld) held = smew_file_hold(input.files, error);
    const SmewReader *reader = held ? smew_reader_for(input.kind, error) : NULL;
    if (reader == NULL)
        return NULL;
    return job->depth == SMEW_INSPECT_CELLS ? smew_peek(&input, db, job->offset, job->limit, error)
                                            : reader->inspect(&input, db, error);
}

gboolean smew_inspect_job(const SmewInspectJob *job, SmewInspection *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    gboolean loads = job->depth == SMEW_INSPECT_COLUMNS || job->depth == SMEW_INSPECT_OVERLAP;
    reply->found = (loads ? look_at_rows : look_at_file)(job, db, error);
    return reply->found != NULL;
}
