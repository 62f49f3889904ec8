#include "base/notes.h"
#include "host/cache/cache.h"
#include "host/cache/memo.h"
#include "host/session/holdings.h"
#include "host/session/snapshot.h"
#include "protocol/documents.h"
#include "protocol/wire.h"

enum { MAX_VALUE_DEPTH = 1000, COUNT_WITHOUT_LIMIT_S = 3 };

static gboolean mount(SmewSession *session, GError **error)
{
    if (!smew_session_mount(session, error)) {
        smew_session_unmount(session);
        return FALSE;
    }
    json_object_put(session->notes);
    session->notes = json_object_new_array();
    SMEW_EACH_MOUNTED (one, session) {
        smew_notes_merge(session->notes, one->table->notes);
        smew_notes_merge(session->notes, smew_json_get(one->facts, "notes"));
    }
    return TRUE;
}

SmewSession *smew_session_open(SmewTables *tables, const GPtrArray *wanted,
                               const SmewSessionOptions *options, GError **error)
{
    g_autoptr(SmewSession) session = g_new(SmewSession, 1);
    *session = (SmewSession){
        .access = *smew_tables_access(tables),
        .options = options ? *options : (SmewSessionOptions){0},
        .tables = tables,
        .wanted = g_ptr_array_copy((GPtrArray *)wanted, NULL, NULL),
        .mounted = g_ptr_array_new_null_terminated(0, (GDestroyNotify)smew_mounted_free, TRUE),
        .era = smew_cache_era(smew_tables_access(tables)->settings->cache_dir),
    };
    g_ptr_array_set_free_func(session->wanted, NULL);
    session->options.single_use |=
        session->options.copies || session->options.one_thread || session->options.brought != NULL;
    if (session->options.brought != NULL)
        g_hash_table_ref(session->options.brought);
    if (!mount(session, error))
        return NULL;
    smew_session_start_clock(session);
    return g_steal_pointer(&session);
}

void smew_session_start_clock(SmewSession *session)
{
    if (!session->options.no_time_limit)
        session->deadline = smew_engine_deadline(session->access.settings);
}

/* Whether a table was disconnected while the call ran. It may be one of the call's own. */
static gboolean is_outdated(const SmewSession *session)
{
    return smew_cache_era(session->access.settings->cache_dir) != session->era;
}

static void leave_for_later_calls(SmewSession *session)
{
    if (!session->options.copies && !session->is_spoiled && smew_worker_is_alive(session->worker))
        smew_snapshot_save_steps(session);
    if (is_outdated(session))
        return;
    smew_snapshot_request(session);
    if (session->version != NULL && !session->options.single_use &&
        smew_worker_is_alive(session->worker))
        smew_holdings_keep(session);
}

void smew_session_free(SmewSession *session)
{
    if (session == NULL)
        return;
    if (session->worker != NULL && !is_outdated(session))
        leave_for_later_calls(session);
    if (is_outdated(session)) {
        smew_memo_forget(session->access.settings);
        SMEW_EACH_MOUNTED (one, session)
            if (one->opened == NULL)
                smew_snapshot_remove(session->access.settings, one);
    }
    smew_session_unmount(session);
    g_ptr_array_unref(session->wanted);
    g_ptr_array_unref(session->mounted);
    json_object_put(session->notes);
    g_clear_pointer(&session->options.brought, g_hash_table_unref);
    g_free(session);
}

/* An ordinary mistake in a query leaves the engine as it was. */
static gboolean is_harmless(const GError *error)
{
    return error->code == SMEW_ERROR_QUERY_FAILED || error->code == SMEW_ERROR_NO_TABLE;
}

gboolean smew_session_ask(SmewSession *session, const SmewRequest *request, GError **error)
{
    if (session->worker == NULL)
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "The worker has ended.");
    SmewRequest bounded = *request;
    bounded.task = session->access.task;
    if (session->deadline != 0 && (request->deadline == 0 || session->deadline < request->deadline))
        bounded.deadline = session->deadline;
    g_autoptr(GError) failure = NULL;
    gboolean done = smew_worker_ask(session->worker, &bounded, &failure);
    session->options.single_use |= !done && !is_harmless(failure);
    session->is_spoiled = !smew_session_check_files(session, error);
    if (!session->is_spoiled && g_error_matches(failure, SMEW_ERROR, SMEW_ERROR_ENGINE_DAMAGED) &&
        smew_session_discard_snapshots(session))
        session->is_spoiled = !smew_fail(
            error, SMEW_ERROR_STATE, "A cached copy was damaged, and has been removed. Ask again.");
    session->options.single_use |= session->is_spoiled;
    if (session->is_spoiled && done && request->job.reply != NULL)
        smew_message_clear(request->job.kind->gives, request->job.reply);
    if (!session->is_spoiled && !done)
        g_propagate_error(error, g_steal_pointer(&failure));
    return done && !session->is_spoiled;
}

static gboolean collect(const void *bytes, size_t length, gpointer text, GError **error)
{
    g_string_append_len(text, bytes, (gssize)length);
    return ((GString *)text)->len <= SMEW_WIRE_MAX_BYTES ||
           smew_fail(error, SMEW_ERROR_QUERY_MEMORY,
                     "The result is too large to hold. Add a LIMIT, or export it.");
}

/* Nothing has left the host yet, so an answer that a change spoiled can be had again. */
static gboolean ask_rows(SmewSession *session, const SmewRequest *request, GError **error)
{
    GError *failure = NULL;
    if (smew_session_ask(session, request, &failure))
        return TRUE;
    if (!session->is_spoiled || session->options.copies)
        return g_propagate_error(error, failure), FALSE;
    g_error_free(failure);
    g_string_truncate(request->sink_data, 0);
    smew_session_unmount(session);
    return mount(session, error) && smew_session_ask(session, request, error);
}

json_object *smew_session_first_rows(SmewSession *session, const char *sql,
                                     const SmewLimits *limits, json_object *notes, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(SmewCuts) cuts = {0};
    const SmewRowsJob job = {sql, *limits, session->access.settings->checks};
    const SmewRequest request = {smew_job_rows(&job, &cuts), .sink = collect, .sink_data = text};
    if (!ask_rows(session, &request, error))
        return NULL;
    if (notes != NULL)
        smew_notes_merge(notes, cuts.notes);
    g_autoptr(json_object) table =
        smew_json_parse(text->str, (gssize)text->len, MAX_VALUE_DEPTH, NULL);
    if (table == NULL)
        return smew_fail_null(error, SMEW_ERROR_QUERY_FAILED,
                              "A value is nested too deeply. Cast it to VARCHAR.");
    return smew_shape_check(smew_shape_table, SMEW_SHAPE_REPLY, table, "The worker's result", error)
               ? g_steal_pointer(&table)
               : NULL;
}

void smew_session_count(SmewSession *session, const char *sql, json_object *table)
{
    if (!smew_json_bool(table, "truncated") || smew_json_get(table, "total_rows_available"))
        return;
    SmewCount count = {0};
    SmewRequest request = {smew_job_count(&(SmewSql){sql}, &count),
                           .activity = "Counting the rows"};
    if (session->deadline == 0)
        request.deadline = g_get_monotonic_time() + COUNT_WITHOUT_LIMIT_S * G_TIME_SPAN_SECOND;
    /* A query that uses random() may count fewer rows than it gave. */
    if (smew_session_ask(session, &request, NULL) &&
        count.rows > smew_json_int(table, "row_count", 0))
        smew_json_set_int(table, "total_rows_available", count.rows);
}

json_object *smew_session_rows(SmewSession *session, const char *sql, const SmewLimits *limits,
                               json_object *notes, GError **error)
{
    json_object *table = smew_session_first_rows(session, sql, limits, notes, error);
    if (limits->counted)
        smew_session_count(session, sql, table);
    return table;
}

const GPtrArray *smew_session_tables(const SmewSession *session)
{
    return session->wanted;
}

static const SmewMounted *find_mounted(const SmewSession *session, const SmewTable *table)
{
    static const SmewMounted none;
    SMEW_EACH_MOUNTED (one, session)
        if (one->table == table)
            return one;
    return &none;
}

json_object *smew_session_facts(const SmewSession *session, const SmewTable *table)
{
    return find_mounted(session, table)->facts;
}

const char *smew_session_table_version(const SmewSession *session, const SmewTable *table)
{
    return find_mounted(session, table)->version;
}

json_object *smew_session_notes(const SmewSession *session)
{
    return session->notes;
}

const char *smew_session_version(const SmewSession *session)
{
    return session->version;
}

const char *smew_session_scratch(const SmewSession *session)
{
    return session->worker ? smew_worker_scratch(session->worker) : NULL;
}
