#include "host/tools/run_sql/kinds.h"

#include "base/text.h"
#include "protocol/describe.h"

enum { CUT_DETAIL_BYTES = 160 };

/* Steps are listed from the top down, and the engine works from the bottom up. Gives the index
 * after this step's last descendant. */
static size_t tell(json_object *steps, size_t index, GString *plain, int *told)
{
    json_object *step = smew_json_at(steps, index++);
    while (smew_json_int(smew_json_at(steps, index), "depth", -1) > smew_json_int(step, "depth", 0))
        index = tell(steps, index, plain, told);
    if (smew_json_is(step, "step", "other"))
        return index;
    g_string_append_printf(plain, "%d. %s", ++*told, smew_json_text(step, "label"));
    if (smew_json_text(step, "table") != NULL)
        g_string_append_printf(plain, ": %s", smew_json_text(step, "table"));
    json_object *rows = smew_json_get(step, "estimated_rows");
    if (rows != NULL)
        g_string_append_printf(plain, ", ~%.0f rows", json_object_get_double(rows));
    g_string_append_c(plain, '\n');
    return index;
}

static void shorten(json_object *object, const char *key, gint64 bytes)
{
    const char *whole = smew_json_text(object, key);
    g_autofree char *text = smew_text_shorten(whole ? whole : "", MAX(bytes, (gint64)strlen("…")));
    smew_json_set_text(object, key, text);
}

/* What says least for its size goes first. */
static void fit(json_object *reply, gint64 bytes)
{
    if (smew_json_size(reply) <= bytes)
        return;
    json_object *steps = smew_json_get(reply, "steps");
    smew_notes_add(smew_notes_of(reply), "plan_cut",
                   "The plan was cut to fit. With `limit` set, a reply may have 8 MB.");
    SMEW_JSON_EACH (step, steps)
        shorten(step, "detail", CUT_DETAIL_BYTES);
    gint64 over = smew_json_size(reply) - bytes;
    shorten(reply, "server_text",
            json_object_get_string_len(smew_json_get(reply, "server_text")) - over);
    shorten(reply, "plain", bytes / 4);
    smew_json_trim(steps, smew_json_size(reply) - bytes, 0);
}

json_object *smew_run_sql_explain(SmewQuery *query, gint64 bytes, GError **error)
{
    if (!smew_query_nests(query, "stand beside `explain`", error))
        return NULL;
    const SmewPlanJob job = {query->sql, query->statement != SMEW_STATEMENT_CHANGE};
    g_auto(SmewPlanned) plan = {0};
    if (!smew_query_job(query, smew_job_plan(&job, &plan), NULL, error))
        return NULL;
    json_object *steps = plan.steps;
    g_autoptr(GString) plain = g_string_new(NULL);
    int told = 0;
    for (size_t i = 0; i < smew_json_length(steps);)
        i = tell(steps, i, plain, &told);

    json_object *reply = json_object_new_object();
    /* The answer checks would run queries of their own. */
    smew_notes_merge(smew_notes_of(reply), smew_session_notes(query->session));
    smew_notes_fit(smew_notes_of(reply), bytes / 4);
    smew_json_set_text(reply, "kind", "explain");
    smew_json_set(reply, "steps", json_object_get(steps));
    smew_json_set_text(reply, "plain", plain->str);
    smew_json_set_text(reply, "server_text", plan.server_text);
    fit(reply, bytes);
    return reply;
}
