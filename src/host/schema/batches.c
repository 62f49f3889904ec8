#include "host/schema/batches.h"

#include "host/gate/gated.h"

enum { TABLES_PER_WORKER = 25 };

/* A view goes alone, so that its session's version is its own. */
static gboolean can_share(const SmewTable *table)
{
    return table->origin == SMEW_ORIGIN_FILES;
}

guint smew_batches_visit(SmewTables *tables, const GPtrArray *wanted, gint64 until,
                         SmewBatchFunc visit, gpointer data)
{
    guint done = 0, size = TABLES_PER_WORKER;
    while (done < wanted->len && smew_task_check(smew_tables_access(tables)->task, NULL) &&
           (until == 0 || g_get_monotonic_time() < until)) {
        g_autoptr(GPtrArray) batch = g_ptr_array_new();
        do
            g_ptr_array_add(batch, wanted->pdata[done + batch->len]);
        while (batch->len < MIN(size, wanted->len - done) && can_share(batch->pdata[0]) &&
               can_share(wanted->pdata[done + batch->len]));
        g_autoptr(GError) failure = NULL;
        g_autoptr(SmewSession) session = smew_query_outline(tables, batch, &failure);
        /* When one of them cannot be loaded, half as many try. */
        if (session == NULL && batch->len > 1) {
            size = batch->len / 2;
            continue;
        }
        for (guint end = done + batch->len; done < end;)
            if (!visit(done++, session, failure, data))
                break;
        size = MIN(size * 2, TABLES_PER_WORKER);
    }
    return done;
}
