/* brought.c: a server's rows, on their way into a worker. */
#include "host/session/mounted.h"
#include "os/files.h"

void smew_brought_free(SmewBrought *brought)
{
    if (brought == NULL)
        return;
    smew_fd_close(brought->fd);
    SmewFetched_clear(&brought->fetched);
    g_free(brought);
}

GHashTable *smew_brought_set_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)smew_brought_free);
}

static json_object *receive(SmewSession *session, SmewReceiveJob job, const SmewBrought *rows,
                            GError **error)
{
    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    SmewReceived reply = {0};
    job.columns = rows->fetched.columns;
    job.rows = rows->fetched.rows;
    const SmewRequest request = {
        smew_job_receive(&job, &reply),
        session->options.no_time_limit ? 0 : smew_engine_deadline(session->access.settings),
        "Reading the server's rows", session->access.task,
        .fds = rows->fd >= 0 ? g_array_append_val(fds, rows->fd) : NULL};
    return smew_worker_ask(session->worker, &request, error) ? reply.columns : NULL;
}

gboolean smew_session_mount_brought(SmewSession *session, SmewMounted *one, GError **error)
{
    const SmewReceiveJob job = {one->target, one->table->database, one->table->schema,
                                .copy = TRUE};
    json_object *columns = receive(session, job, one->brought, error);
    if (columns == NULL)
        return FALSE;
    one->facts = json_object_new_object();
    smew_json_set(one->facts, "columns", columns);
    smew_json_set_int(one->facts, "row_count", one->brought->fetched.rows);
    return TRUE;
}

json_object *smew_session_receive(SmewSession *session, const char *target, const SmewBrought *rows,
                                  GError **error)
{
    json_object *columns = receive(session, (SmewReceiveJob){.target = target}, rows, error);
    if (session->deadline != 0)
        session->deadline = smew_engine_deadline(session->access.settings);
    return columns;
}
