#include "host/catalog/inspect.h"

#include "host/cache/memo.h"
#include "host/catalog/opened.h"

enum { FILES_A_WORKER = 100 };

typedef struct {
    SmewOpened *opened;
    SmewInspectJob job;
    char *memo_key;
    size_t index;
} Pending;

static void clear_pending(gpointer data)
{
    Pending *pending = data;
    smew_opened_free(pending->opened);
    SmewInspectJob_clear(&pending->job);
    g_free(pending->memo_key);
}

static json_object *as_outcome(const GError *error)
{
    json_object *outcome = json_object_new_object();
    smew_json_set(outcome, "error", smew_error_to_json(error));
    return outcome;
}

static json_object *ask(const SmewAccess *access, SmewWorker *worker, const Pending *pending,
                        GError **error)
{
    const SmewTableFile *file = pending->opened->table->files->pdata[0];
    g_autofree char *activity = g_strconcat("Opening ", file->label, NULL);
    SmewInspection reply = {0};
    const SmewRequest request = {.job = smew_job_inspect(&pending->job, &reply),
                                 .deadline =
                                     smew_opened_deadline(pending->opened, access->settings),
                                 .activity = activity,
                                 .task = access->task};
    if (smew_worker_ask(worker, &request, error) && pending->memo_key != NULL)
        smew_memo_put(access->settings, pending->memo_key, reply.found);
    return reply.found;
}

/* Empties `batch`. A file that ends the worker costs the others nothing. */
static void run_batch(const SmewAccess *access, GArray *batch, json_object *outcomes)
{
    g_autoptr(SmewWorker) worker = NULL;
    g_autoptr(SmewLoan) loan = smew_loan_new();
    for (guint i = 0; i < batch->len; i++) {
        Pending *pending = &g_array_index(batch, Pending, i);
        pending->job.reading = smew_opened_lend(pending->opened, loan);
    }
    for (guint i = 0; i < batch->len; i++) {
        const Pending *pending = &g_array_index(batch, Pending, i);
        g_autoptr(GError) error = NULL;
        if (worker != NULL && !smew_worker_is_alive(worker))
            g_clear_pointer(&worker, smew_worker_free);
        if (smew_task_check(access->task, &error) && worker == NULL)
            worker = smew_access_lend(access, loan, access->settings->threads, &error);
        json_object *found = error == NULL ? ask(access, worker, pending, &error) : NULL;
        json_object_array_put_idx(outcomes, pending->index, found ? found : as_outcome(error));
    }
    g_array_set_size(batch, 0);
}

static json_object *inspect_all(const SmewAccess *access, const GPtrArray *tables,
                                SmewInspectJob job)
{
    json_object *outcomes = json_object_new_array();
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_set_clear_func(batch, clear_pending);
    for (guint i = 0; i < tables->len; i++) {
        g_autoptr(GError) error = NULL;
        Pending pending = {smew_opened_new(access->fence, tables->pdata[i], &error), .index = i};
        if (pending.opened != NULL && pending.opened->version != NULL &&
            job.depth != SMEW_INSPECT_CELLS)
            pending.memo_key = g_strdup_printf("inspect %d %s", job.depth, pending.opened->version);
        json_object *known = error              ? as_outcome(error)
                             : pending.memo_key ? smew_memo_get(access->settings, pending.memo_key)
                                                : NULL;
        if (known != NULL) {
            json_object_array_put_idx(outcomes, i, known);
            clear_pending(&pending);
            continue;
        }
        pending.job = job;
        if (g_array_append_val(batch, pending)->len == FILES_A_WORKER)
            run_batch(access, batch, outcomes);
    }
    run_batch(access, batch, outcomes);
    return outcomes;
}

json_object *smew_inspect(const SmewAccess *access, const GPtrArray *tables, gboolean columns)
{
    return inspect_all(
        access, tables,
        (SmewInspectJob){.depth = columns ? SMEW_INSPECT_COLUMNS : SMEW_INSPECT_OUTLINE});
}

json_object *smew_inspect_overlap(const SmewAccess *access, const GPtrArray *pairs)
{
    return inspect_all(access, pairs, (SmewInspectJob){.depth = SMEW_INSPECT_OVERLAP});
}

static json_object *outcome_of(const SmewAccess *access, const SmewTable *table, SmewInspectJob job)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, (gpointer)table);
    g_autoptr(json_object) outcomes = inspect_all(access, tables, job);
    return json_object_get(smew_json_at(outcomes, 0));
}

json_object *smew_inspect_outcome(const SmewAccess *access, const SmewTable *table)
{
    return outcome_of(access, table, (SmewInspectJob){.depth = SMEW_INSPECT_OUTLINE});
}

static json_object *inspect_one(const SmewAccess *access, const SmewTable *table,
                                SmewInspectJob job, GError **error)
{
    g_autoptr(json_object) found = outcome_of(access, table, job);
    if (smew_json_get(found, "error") != NULL)
        return smew_error_from_json(smew_json_get(found, "error"), error), NULL;
    return g_steal_pointer(&found);
}

json_object *smew_inspect_table(const SmewAccess *access, const SmewTable *table, GError **error)
{
    return inspect_one(access, table, (SmewInspectJob){.depth = SMEW_INSPECT_OUTLINE}, error);
}

json_object *smew_inspect_cells(const SmewAccess *access, const SmewTable *table, gint64 offset,
                                gint64 limit, GError **error)
{
    g_autoptr(SmewTable) first = smew_table_copy(table);
    if (first->files->len == 0 || g_str_equal(table->kind, "delta"))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "%s has no saved cells to look at. Query it for its rows.",
                              table->name);
    g_ptr_array_set_size(first->files, 1);
    const SmewInspectJob job = {.depth = SMEW_INSPECT_CELLS, .offset = offset, .limit = limit};
    return inspect_one(access, first, job, error);
}
