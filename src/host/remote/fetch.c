#include "host/remote/fetch.h"

#include "base/text.h"
#include "host/cache/cache.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* smew's own deadline comes first. The server's is for when smew is no longer there. */
enum { SERVER_SLACK_MS = 500 };

static int open_nameless(const SmewSettings *settings)
{
    g_autofree char *scratch = g_build_filename(settings->cache_dir, SMEW_CACHE_SCRATCH, NULL);
    g_mkdir_with_parents(scratch, 0700);
    for (const char *const *folder = (const char *[]){scratch, g_get_tmp_dir(), NULL}; *folder;
         folder++) {
        g_autofree char *path = g_strdup_printf("%s/%d-XXXXXX", *folder, getpid());
        int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (fd >= 0)
            return unlink(path), fd;
    }
    return -1;
}

static gboolean append(const void *bytes, size_t length, gpointer data, GError **error)
{
    const SmewBrought *brought = data;
    return (brought->fd >= 0 && smew_fd_write(brought->fd, bytes, length)) ||
           smew_fail(error, SMEW_ERROR_DISK_FULL,
                     "A server's rows are gathered in smew's cache folder, and that failed: %s.",
                     g_strerror(errno));
}

SmewBrought *smew_remote_fetch(SmewTables *tables, const SmewTable *table, const SmewFetchJob *job,
                               gint64 deadline, GError **error)
{
    const SmewAccess *access = smew_tables_access(tables);
    g_autoptr(SmewBrought) brought = g_new(SmewBrought, 1);
    *brought = (SmewBrought){.fd = open_nameless(access->settings)};
    SmewFetchJob timed = *job;
    if (deadline != 0)
        timed.milliseconds = MAX(0, deadline - g_get_monotonic_time()) / 1000 + SERVER_SLACK_MS;
    g_autofree char *activity =
        g_strconcat("The query on ", table->connection->address->engine->title, NULL);
    const SmewRequest request = {smew_job_fetch(&timed, &brought->fetched), deadline, activity,
                                 .sink = append, .sink_data = brought};
    return smew_connection_ask(table->connection, access, &request, error)
               ? g_steal_pointer(&brought)
               : NULL;
}

SmewBrought *smew_remote_fetch_part(SmewTables *tables, const char *list, const SmewTable *table,
                                    const char *rest, gint64 bytes, gint64 deadline, GError **error)
{
    g_auto(SmewFetchJob) job = {.bytes = bytes, .is_input = TRUE};
    return smew_remote_select(tables, list, table, rest, &job.query, error)
               ? smew_remote_fetch(tables, table, &job, deadline, error)
               : NULL;
}

gint64 smew_remote_deadline(SmewTables *tables, const SmewSessionOptions *options)
{
    return options && options->no_time_limit
               ? 0
               : smew_engine_deadline(smew_tables_access(tables)->settings);
}

char *smew_remote_columns(SmewTables *tables, const SmewTable *table, GHashTable *wanted,
                          GError **error)
{
    const GPtrArray one = {(gpointer *)&table, 1};
    if (!smew_connection_describe(table->connection, smew_tables_access(tables), &one, 0, error))
        return NULL;
    json_object *columns = smew_json_get(smew_connection_facts(table), "columns");
    g_autoptr(GString) list = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *key = g_ascii_strdown(smew_json_text(column, "name"), -1);
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        if (wanted == NULL || g_hash_table_contains(wanted, key))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
    }
    if (list->len == 0 && smew_json_length(columns) > 0)
        return smew_sql_name(smew_json_text(smew_json_at(columns, 0), "name"));
    return g_strdup(list->len > 0 ? list->str : "*");
}

SmewSession *smew_remote_hold(SmewTables *tables, const SmewTable *table, SmewBrought *rows,
                              const SmewSessionOptions *options, GError **error)
{
    g_autoptr(GHashTable) brought = smew_brought_set_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_hash_table_insert(brought, (gpointer)table, rows);
    g_ptr_array_add(wanted, (gpointer)table);
    SmewSessionOptions holding = options ? *options : (SmewSessionOptions){0};
    holding.brought = brought;
    return smew_session_open(tables, wanted, &holding, error);
}
