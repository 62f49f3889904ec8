#include "host/catalog/servers/connection.h"

#include "base/text.h"
#include "os/files.h"
#include "os/zone.h"
#include <errno.h>
#include <fcntl.h>

enum { LOGIN_S = 15, ESTIMATE_MS = 1000 };

static void put_facts(gpointer facts)
{
    json_object_put(facts);
}

SmewConnection *smew_connection_new(SmewAddress *address)
{
    SmewConnection *connection = g_new(SmewConnection, 1);
    *connection =
        (SmewConnection){address, .told = g_hash_table_new_full(NULL, NULL, NULL, put_facts)};
    return connection;
}

void smew_connection_free(SmewConnection *connection)
{
    smew_address_free(connection->address);
    g_free(connection->name);
    g_clear_error(&connection->failure);
    g_hash_table_unref(connection->told);
    g_free(connection);
}

/* A system's zone that has no name is given by its offset now, in the one form that all know. */
static char *zone_name(const SmewSettings *settings)
{
    char *name = settings->timezone ? g_strdup(settings->timezone) : smew_zone_system_name();
    g_autoptr(GDateTime) now = name ? NULL : g_date_time_new_now_local();
    int hours = now ? (int)(g_date_time_get_utc_offset(now) / G_TIME_SPAN_HOUR) : 0;
    return name ? name : hours ? g_strdup_printf("Etc/GMT%+d", -hours) : g_strdup("UTC");
}

static char *signature_of(const SmewConnection *connection, const SmewSettings *settings)
{
    SmewLogin login = connection->address->login;
    g_autofree char *zone = zone_name(settings);
    login.timezone = zone;
    g_autoptr(json_object) packed = smew_message_pack(&SmewLogin_layout, &login, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, smew_json_print(packed), -1);
}

static void close_at(gpointer fd)
{
    smew_fd_close(*(int *)fd);
}

/* The files of its TLS options are all that it may read. */
static SmewWorker *spawn(const SmewAddress *address, const SmewAccess *access, GError **error)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(files, close_at);
    for (const SmewServerOption *option = address->engine->options; option->name; option++) {
        const char *path = smew_json_text(address->login.options, option->name);
        if (!option->is_file || path == NULL || !g_path_is_absolute(path))
            continue;
        int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s, its %s: %s.", path,
                                  option->name, g_strerror(errno));
        g_array_append_val(files, fd);
    }
    const SmewGrants grants = {
        .readable = files,
        .memory_mb = access->settings->memory_mb,
        .threads = 1,
        .port = g_path_is_absolute(address->login.host) ? SMEW_LOCAL_SOCKET : address->login.port};
    return smew_pool_spawn(smew_engine_pool(access->engine, SMEW_REMOTE_PROGRAM), &grants, error);
}

static SmewWorker *log_in(const SmewAddress *address, const SmewAccess *access, SmewServer *server,
                          GError **error)
{
    SmewLogin login = address->login;
    g_autofree char *zone = zone_name(access->settings);
    g_autofree char *found = login.password == NULL && address->engine->find_password != NULL
                                 ? address->engine->find_password(&login)
                                 : NULL;
    login.timezone = zone;
    login.password = found ? found : login.password;
    gint64 timeout_s = access->settings->timeout_s;
    gint64 seconds = timeout_s > 0 ? MIN(timeout_s, LOGIN_S) : LOGIN_S;
    const SmewRequest request = {smew_job_log_in(&login, server),
                                 g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND,
                                 "Connecting", .task = access->task};
    g_autoptr(GError) why = NULL;
    g_autoptr(SmewWorker) worker = spawn(address, access, &why);
    if (worker != NULL && smew_worker_ask(worker, &request, &why))
        return g_steal_pointer(&worker);
    if (why->code == SMEW_ERROR_QUERY_TIMEOUT)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "%s: It did not answer in %ld seconds.", address->shown, seconds);
    return smew_fail_null(error, why->code, "%s: %s", address->shown, why->message);
}

gboolean smew_connection_try(SmewConnection *connection, const SmewAccess *access,
                             SmewServer *server, GError **error)
{
    g_autofree char *signature = signature_of(connection, access->settings);
    SmewWorker *worker = log_in(connection->address, access, server, error);
    if (worker != NULL)
        smew_engine_keep(access->engine, signature, worker);
    return worker != NULL;
}

gboolean smew_connection_ask(SmewConnection *connection, const SmewAccess *access,
                             const SmewRequest *request, GError **error)
{
    g_autofree char *signature = signature_of(connection, access->settings);
    g_autoptr(SmewWorker) worker = smew_engine_take(access->engine, signature, NULL, NULL);
    if (worker == NULL && (worker = log_in(connection->address, access, NULL, error)) == NULL)
        return FALSE;
    SmewRequest told = *request;
    told.task = access->task;
    told.winds_down = TRUE;
    g_autoptr(GError) why = NULL;
    gboolean done = smew_worker_ask(worker, &told, &why);
    gboolean is_lost = !done && why->code == SMEW_ERROR_SOURCE_UNREADABLE;
    /* The next call then looks for the password anew. */
    if (!is_lost && smew_worker_is_alive(worker))
        smew_engine_keep(access->engine, signature, g_steal_pointer(&worker));
    if (is_lost)
        g_prefix_error(&why, "%s: ", connection->address->shown);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&why));
    return done;
}

json_object *smew_connection_facts(const SmewTable *table)
{
    return table->connection ? g_hash_table_lookup(table->connection->told, table->entry) : NULL;
}

gboolean smew_connection_describe(SmewConnection *connection, const SmewAccess *access,
                                  const GPtrArray *tables, gint64 estimate_ms, GError **error)
{
    g_autoptr(json_object) entries = json_object_new_array();
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        if (table->connection == connection && table->entry != NULL &&
            g_hash_table_lookup(connection->told, table->entry) == NULL &&
            g_hash_table_insert(connection->told, table->entry, NULL))
            smew_json_push(entries, json_object_get(table->entry));
    }
    if (smew_json_length(entries) == 0)
        return TRUE;
    g_auto(SmewDescribed) described = {0};
    const SmewRequest request = {
        smew_job_describe_tables(&(SmewDescribeJob){entries, estimate_ms, FALSE}, &described),
        smew_engine_deadline(access->settings), .activity = "Reading the server's catalog"};
    gboolean done = smew_connection_ask(connection, access, &request, error);
    SMEW_JSON_EACH (entry, entries) {
        json_object *facts = json_object_get(smew_json_at(described.facts, entry_index));
        if (facts != NULL && smew_json_get(entry, "rows") != NULL)
            smew_json_set_int(facts, "row_count", smew_json_int(entry, "rows", 0));
        if (done)
            g_hash_table_insert(connection->told, entry, facts ? facts : json_object_new_object());
        else
            g_hash_table_remove(connection->told, entry);
    }
    return done;
}

gint64 smew_connection_estimate(const SmewAccess *access, const SmewTable *table)
{
    if (smew_json_get(table->entry, "rows") != NULL)
        return smew_json_int(table->entry, "rows", -1);
    g_autoptr(json_object) entries = json_object_new_array();
    smew_json_push(entries, json_object_get(table->entry));
    g_auto(SmewDescribed) described = {0};
    const SmewRequest request = {
        smew_job_describe_tables(&(SmewDescribeJob){entries, ESTIMATE_MS, TRUE}, &described),
        smew_engine_deadline(access->settings), .activity = "Reading the server's catalog"};
    smew_connection_ask(table->connection, access, &request, NULL);
    return smew_json_int(smew_json_at(described.facts, 0), "row_count", -1);
}

gboolean smew_connection_is_target(const SmewTable *other, const SmewTable *table, json_object *key)
{
    return other->connection == table->connection &&
           smew_json_is(other->entry, "schema", smew_json_text(key, "schema")) &&
           smew_json_is(other->entry, "name", smew_json_text(key, "table"));
}

char *smew_connection_table_sql(const SmewTable *table)
{
    const SmewAddress *address = table->connection->address;
    g_autofree char *database = smew_sql_name(address->login.database);
    g_autofree char *schema = smew_sql_name(smew_json_text(table->entry, "schema"));
    g_autofree char *name = smew_sql_name(smew_json_text(table->entry, "name"));
    return address->engine->takes_schema ? g_strjoin(".", database, schema, name, NULL)
                                         : g_strjoin(".", schema, name, NULL);
}
