#include "host/remote/inputs.h"

#include "host/remote/needs.h"

/* An estimate may be out of date. */
enum { COPY_MARGIN = 2, COPY_US = 2 * G_USEC_PER_SEC };

gboolean smew_remote_is_among(const GPtrArray *tables)
{
    for (guint i = 0; i < tables->len; i++)
        if (((const SmewTable *)tables->pdata[i])->origin == SMEW_ORIGIN_CONNECTION)
            return TRUE;
    return FALSE;
}

/* Sorts what `query` reads into what is brought, and the queries that run here. */
static void sort_out(const SmewTable *query, SmewBringing bringing, GPtrArray *far, GPtrArray *near)
{
    for (guint i = 0; i < query->reads->len; i++) {
        SmewTable *table = query->reads->pdata[i];
        gboolean is_far = table->connection && (!table->view_sql || bringing != SMEW_BRING_COPIES);
        GPtrArray *list = is_far ? far : table->view_sql ? near : NULL;
        if (list == NULL || g_ptr_array_find(list, table, NULL))
            continue;
        g_ptr_array_add(list, table);
        if (!is_far)
            sort_out(table, bringing, far, near);
    }
}

static SmewBrought *bring(SmewTables *tables, const SmewTable *table, const SmewNeed *need,
                          SmewBringing bringing, gint64 deadline, GError **error)
{
    gboolean copies = bringing == SMEW_BRING_COPIES;
    gint64 rows = copies ? SMEW_COPIED_ROWS * COPY_MARGIN : SMEW_REMOTE_ROWS;
    gint64 mib = copies ? SMEW_COPIED_MIB : SMEW_REMOTE_MIB;
    g_autofree char *list = smew_remote_columns(tables, table, need ? need->columns : NULL, error);
    gboolean is_filtered = need != NULL && need->filter != NULL;
    g_autofree char *rest = g_strdup_printf("%s%s LIMIT %ld", is_filtered ? "WHERE " : "",
                                            is_filtered ? need->filter->str : "",
                                            bringing == SMEW_BRING_COLUMNS ? 0 : rows + 1);
    g_autoptr(SmewBrought) brought =
        list ? smew_remote_fetch_part(tables, list, table, rest, mib << 20, deadline, error) : NULL;
    if (brought == NULL && table->view_sql != NULL)
        g_prefix_error(error, "In the %s %s: ", table->kind, table->name);
    if (brought == NULL || (brought->fetched.rows <= rows && !brought->fetched.has_more))
        return g_steal_pointer(&brought);
    return smew_fail_null(
        error, SMEW_ERROR_QUERY_REFUSED,
        "This query cannot run whole on one server, and needs more of %s than is brought from one: "
        "%ld rows or %ld MiB. Aggregate or filter in a step first: CREATE TABLE name AS SELECT … "
        "FROM %s GROUP BY …, in a script, runs on the server. Then read that step.",
        table->name, rows, mib, table->name);
}

SmewSession *smew_remote_session(SmewTables *tables, const SmewTable *query,
                                 const GPtrArray *wanted, SmewBringing bringing,
                                 const SmewSessionOptions *options, GError **error)
{
    if (!smew_remote_is_among(wanted))
        return smew_session_open(tables, wanted, options, error);
    g_autoptr(GPtrArray) far = g_ptr_array_new(), near = g_ptr_array_new();
    if (query->view_sql != NULL)
        g_ptr_array_add(near, (gpointer)query);
    sort_out(query, bringing, far, near);
    g_auto(SmewNeedSet) needs = {0};
    if (!smew_needs_find(tables, bringing == SMEW_BRING_NEEDED ? near : &(GPtrArray){0}, &needs,
                         error))
        return NULL;
    for (guint i = 0; query->view_sql == NULL && i < query->reads->len; i++)
        g_hash_table_remove(needs.by_table, query->reads->pdata[i]);

    g_autoptr(GHashTable) brought = smew_brought_set_new();
    /* The checks have a tenth of the time limit. */
    gint64 copy_us =
        MAX(COPY_US, smew_tables_access(tables)->settings->timeout_s * G_USEC_PER_SEC / 10);
    gint64 deadline = bringing == SMEW_BRING_COPIES ? g_get_monotonic_time() + copy_us
                                                    : smew_remote_deadline(tables, options);
    for (guint i = 0; i < wanted->len; i++) {
        SmewTable *table = wanted->pdata[i];
        SmewBrought *rows = NULL;
        if (g_ptr_array_find(far, table, NULL) &&
            !(rows = bring(tables, table, g_hash_table_lookup(needs.by_table, table), bringing,
                           deadline, error)))
            return NULL;
        if (table->connection != NULL && !g_ptr_array_find(near, table, NULL))
            g_hash_table_insert(brought, table, rows);
    }
    SmewSessionOptions holding = options ? *options : (SmewSessionOptions){0};
    holding.brought = brought;
    g_autoptr(SmewSession) session = smew_session_open(tables, wanted, &holding, error);
    return session && smew_needs_check(&needs, session, error) ? g_steal_pointer(&session) : NULL;
}
