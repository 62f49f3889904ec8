#include "host/report/maker.h"

#include "host/cache/cache.h"
#include "host/query/hints.h"
#include "os/files.h"
#include "protocol/write.h"
#include <errno.h>
#include <fcntl.h>

enum { FALLBACK_TIMEOUT_S = 60, BYTES_A_TIMEOUT = 10 << 20 };

struct SmewMaker {
    SmewCall *call;
    SmewWorker *worker;
    guint files;
    gint64 bytes; /* in them */
    SmewFd last;
};

SmewMaker *smew_maker_new(SmewCall *call, GError **error)
{
    const SmewSettings *settings = call->access.settings;
    g_autofree char *scratch = g_build_filename(settings->cache_dir, SMEW_CACHE_SCRATCH, NULL);
    const SmewGrants grants = {
        .scratch_in = scratch, .memory_mb = settings->memory_mb, .threads = 1};
    SmewWorker *worker =
        smew_pool_spawn(smew_engine_pool(call->access.engine, SMEW_REPORT_PROGRAM), &grants, error);
    if (worker == NULL)
        return NULL;
    SmewMaker *maker = g_new(SmewMaker, 1);
    *maker = (SmewMaker){call, worker, .last = -1};
    return maker;
}

void smew_maker_free(SmewMaker *maker)
{
    if (maker == NULL)
        return;
    smew_fd_close(maker->last);
    smew_worker_free(maker->worker);
    g_free(maker);
}

/* It is limited even where queries are not, with as much again for each 10 MB of rows. */
gboolean smew_maker_ask(SmewMaker *maker, SmewJob job, SmewSinkFunc sink, gpointer sink_data,
                        GError **error)
{
    gint64 seconds = MAX(maker->call->access.settings->timeout_s, FALLBACK_TIMEOUT_S);
    gint64 allowed = seconds * G_USEC_PER_SEC * (1 + maker->bytes / BYTES_A_TIMEOUT);
    const SmewRequest request = {job,
                                 .deadline = g_get_monotonic_time() + allowed,
                                 .activity = "Making the file",
                                 .task = maker->call->access.task,
                                 .sink = sink,
                                 .sink_data = sink_data};
    return smew_worker_ask(maker->worker, &request, error);
}

static gboolean fail(GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                     "Nothing was written. The rows are gathered in smew's cache folder first, and "
                     "that failed: %s.",
                     g_strerror(errno));
}

static char *start_file(SmewMaker *maker, GError **error)
{
    const char *scratch = smew_worker_scratch(maker->worker);
    g_autofree char *path = g_strdup_printf("%s/%u", scratch ? scratch : "", ++maker->files);
    smew_fd_close(maker->last);
    errno = ENOENT;
    maker->last = scratch ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    return maker->last >= 0 || fail(error) ? g_steal_pointer(&path) : NULL;
}

static gboolean append(const void *bytes, size_t length, gpointer data, GError **error)
{
    SmewMaker *maker = data;
    maker->bytes += (gint64)length;
    return smew_fd_write(maker->last, bytes, length) || fail(error);
}

json_object *smew_maker_keep_rows(SmewMaker *maker, SmewQuery *query, SmewSheet *sheet,
                                  GError **error)
{
    g_auto(SmewSpool) spool = {0};
    const char *sql = smew_query_rows_sql(query, error);
    const SmewRequest request = {smew_job_cells(&(SmewSql){sql}, &spool), .sink = append,
                                 .sink_data = maker};
    if (sql == NULL || (sheet->cells = start_file(maker, error)) == NULL)
        return NULL;
    if (smew_session_ask(query->session, &request, error))
        return smew_message_pack(&SmewSpool_layout, &spool, NULL);
    smew_hints_add(query->session, error);
    return NULL;
}

char *smew_maker_keep_bytes(SmewMaker *maker, GBytes *bytes, GError **error)
{
    g_autofree char *path = start_file(maker, error);
    return path && append(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), maker, error)
               ? g_steal_pointer(&path)
               : NULL;
}
