#include "host/query/checks.h"

#include "base/notes.h"
#include "base/text.h"
#include "host/cache/memo.h"
#include "host/query/joins.h"
#include "protocol/checks.h"

enum {
    USUAL_BUDGET_MS = 2000,
    LEAST_BUDGET_MS = 500,
    GRACE_MS = 1500,         /* before a worker that ignores its interrupt is killed */
    RETRY_AFTER_S = 600,     /* checks that ran out of time are not tried at every repeat */
    COSTLY_BYTES = 32 << 20, /* of text that is read in place */
    RESULT_ROWS = 5000,
    KNOWN_BYTES = 64 << 10,
    SCOUTED_TABLES = 3,    /* fewer need too few probes */
    SCOUTED_ROWS = 500000, /* on more, the answer keeps every thread busy */
};

static gint64 budget_ms(const SmewSettings *settings)
{
    return settings->timeout_s > 0 ? MAX(LEAST_BUDGET_MS, settings->timeout_s * 1000 / 10)
                                   : USUAL_BUDGET_MS;
}

/* A second scan would double the wait, and its snapshot will soon make one cheap. */
static gboolean is_costly(const SmewSettings *settings, const SmewTable *table, json_object *facts)
{
    return settings->cache_mb > 0 && smew_json_bool(facts, "in_place") &&
           smew_joins_table_bytes(table, COSTLY_BYTES) >= COSTLY_BYTES;
}

static json_object *describe_tables(const SmewSettings *settings, const SmewSession *session,
                                    gboolean is_repeat)
{
    json_object *list = json_object_new_array();
    const GPtrArray *tables = smew_session_tables(session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        json_object *facts = smew_session_facts(session, table);
        json_object *entry = smew_json_push(list, json_object_new_object());
        g_autofree char *sql = smew_table_sql(table);
        smew_json_set_text(entry, "name", table->name);
        smew_json_set_text(entry, "database", table->database);
        smew_json_set_text(entry, "schema", table->schema);
        smew_json_set_text(entry, "sql", sql);
        smew_json_set_text(entry, "view_sql", table->finds_columns ? NULL : table->view_sql);
        smew_json_set_text(entry, "version", smew_session_table_version(session, table));
        smew_json_set(entry, "traits", json_object_get(smew_json_get(facts, "traits")));
        smew_json_set(entry, "columns", json_object_get(smew_json_get(facts, "columns")));
        smew_json_set(entry, "row_count", json_object_get(smew_json_get(facts, "row_count")));
        smew_json_set_bool(entry, "is_costly", !is_repeat && is_costly(settings, table, facts));
    }
    return list;
}

/* NULL when the data has no version to keep anything under. */
static char *memo_key(const SmewSession *session, const char *what, const char *sql)
{
    if (smew_session_version(session) == NULL)
        return NULL;
    GString *key = g_string_new("checks " SMEW_VERSION);
    g_string_append_printf(key, "\n%s\n%s\n", what, smew_session_version(session));
    const GPtrArray *tables = smew_session_tables(session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        g_string_append_printf(key, "%s\n%s\n", table->name,
                               table->view_sql ? table->view_sql : "");
    }
    return g_string_free(g_string_append(key, sql), FALSE);
}

/* Keeps the new probes, and as many of the earlier ones as there is room for. */
static void keep_probes(const SmewSettings *settings, const char *key, const char *known,
                        json_object *learnt)
{
    if (key == NULL || !json_object_is_type(learnt, json_type_object) ||
        json_object_object_length(learnt) == 0)
        return;
    g_autoptr(json_object) earlier = known ? smew_json_parse(known, -1, 16, NULL) : NULL;
    g_autoptr(json_object) kept = json_object_new_object();
    json_object *sources[] = {learnt, earlier};
    gint64 room = KNOWN_BYTES;
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && sources[i]; i++) {
        json_object_object_foreach (sources[i], digest, rows) {
            gint64 bytes = strlen(digest) + smew_json_size(rows);
            if (bytes > room)
                continue;
            room -= bytes;
            smew_json_set(kept, digest, json_object_get(rows));
        }
    }
    g_autoptr(json_object) memo = json_object_new_object();
    smew_json_set_text(memo, "known", smew_json_print(kept));
    smew_memo_put(settings, key, memo);
}

static void note_unfinished(json_object *notes, json_object *codes, const char *reason)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (code, codes)
        if (code != NULL)
            g_ptr_array_add(names, (gpointer)json_object_get_string(code));
    g_autofree char *list = smew_text_list(names, names->len);
    if (names->len > 0)
        smew_notes_add(notes, "checks_incomplete", "This answer was not fully checked for %s: %s",
                       list, reason);
}

static gboolean ask(const SmewSettings *settings, SmewSession *session, const SmewChecksJob *job,
                    SmewChecked *reply)
{
    SmewRequest request = {
        .job = smew_job_checks(job, reply),
        .activity = "Checking the answer",
        .deadline = g_get_monotonic_time() + (budget_ms(settings) + GRACE_MS) * 1000,
    };
    return smew_session_ask(session, &request, NULL);
}

/* `memo` is of keep_probes(), or NULL. */
static SmewChecksJob new_job(const SmewSettings *settings, const char *sql, json_object *tables,
                             json_object *memo)
{
    return (SmewChecksJob){.sql = sql,
                           .tables = tables,
                           .known = smew_json_text(memo, "known"),
                           .timezone = settings->timezone ? settings->timezone : "",
                           .budget_ms = budget_ms(settings)};
}

/* Gives {notes, until?}, owned. After `until`, a repeat of the query is checked again. */
static json_object *check(SmewTables *all, SmewSession *session, const char *sql,
                          json_object *result, gboolean is_repeat)
{
    const SmewSettings *settings = smew_tables_access(all)->settings;
    g_autofree char *key = memo_key(session, "probes", "");
    g_autoptr(json_object) memo = key ? smew_memo_get(settings, key) : NULL;
    g_autoptr(json_object) tables = describe_tables(settings, session, is_repeat), joins = NULL;
    SmewChecksJob job = new_job(settings, sql, tables, memo);
    job.result = smew_json_length(smew_json_get(result, "rows")) <= RESULT_ROWS ? result : NULL;
    g_auto(SmewChecked) reply = {0};
    gboolean done = ask(settings, session, &job, &reply);
    if (done && reply.wants_joins) {
        SmewChecked_clear(&reply);
        job.joins = joins = smew_joins_known(all, session);
        done = joins != NULL && ask(settings, session, &job, &reply);
    }

    json_object *outcome = json_object_new_object(), *notes = smew_notes_of(outcome);
    smew_notes_merge(notes, reply.notes);
    note_unfinished(notes, reply.ran_out,
                    "the checks ran out of time, which is a tenth of the setting timeout_s.");
    note_unfinished(notes, reply.put_off,
                    "that takes a second pass over a large file. Ask again to have it done.");
    note_unfinished(notes, reply.failed, "the engine failed on a probe of the data.");
    if (!done)
        smew_notes_add(notes, "checks_incomplete",
                       "This answer was not checked: the checks ran out of time or memory.");
    if (smew_json_length(reply.ran_out) > 0)
        smew_json_set_int(outcome, "until", g_get_real_time() / G_USEC_PER_SEC + RETRY_AFTER_S);
    /* The references may change with tables that the query does not read. */
    if (!done || joins || reply.is_fleeting || smew_json_length(reply.put_off) > 0 ||
        smew_json_length(reply.failed) > 0)
        smew_json_set_int(outcome, "until", 0);
    keep_probes(settings, key, smew_json_text(memo, "known"), reply.learnt);
    return outcome;
}

static char *outcome_key(const SmewSettings *settings, const SmewSession *session, const char *sql)
{
    g_autofree char *budget = g_strdup_printf("%" G_GINT64_FORMAT " ms", budget_ms(settings));
    return memo_key(session, budget, sql);
}

static gboolean has_several_small_tables(const SmewSession *session)
{
    const GPtrArray *tables = smew_session_tables(session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        gint64 unknown = table->view_sql ? 0 : G_MAXINT64;
        if (smew_json_int(smew_session_facts(session, table), "row_count", unknown) > SCOUTED_ROWS)
            return FALSE;
    }
    return tables->len >= SCOUTED_TABLES;
}

void smew_checks_begin(const SmewSettings *settings, SmewSession *session, const char *sql)
{
    g_autofree char *key = settings->threads > 1 && has_several_small_tables(session)
                               ? outcome_key(settings, session, sql)
                               : NULL;
    g_autoptr(json_object) outcome = key ? smew_memo_get(settings, key) : NULL;
    if (key == NULL || outcome != NULL)
        return;
    g_autofree char *probes = memo_key(session, "probes", "");
    g_autoptr(json_object) memo = smew_memo_get(settings, probes);
    g_autoptr(json_object) tables = describe_tables(settings, session, FALSE);
    const SmewChecksJob job = new_job(settings, sql, tables, memo);
    smew_session_ask(session, &(SmewRequest){.job = smew_job_scout(&job, NULL)}, NULL);
}

void smew_checks_run(SmewTables *tables, SmewSession *session, const char *sql, json_object *result,
                     json_object *notes)
{
    const SmewSettings *settings = smew_tables_access(tables)->settings;
    if (!settings->checks || smew_session_tables(session)->len == 0)
        return;
    g_autofree char *key = outcome_key(settings, session, sql);
    g_autoptr(json_object) outcome = key ? smew_memo_get(settings, key) : NULL;
    if (!outcome ||
        smew_json_int(outcome, "until", G_MAXINT64) < g_get_real_time() / G_USEC_PER_SEC) {
        g_autoptr(json_object) earlier = outcome;
        outcome = check(tables, session, sql, result, earlier != NULL);
        if (key != NULL)
            smew_memo_put(settings, key, outcome);
    }
    smew_notes_merge(notes, smew_json_get(outcome, "notes"));
}
