#include "sql-worker/checks/probe.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/checks/digest.h"
#include "sql-worker/checks/kept.h"
#include "sql-worker/duckdb/rows.h"
#include <math.h>

enum { NOTES_PER_CHECK = 3, SLOW_PROBE_US = 20000 };

/* The tables that a probe may read, since it has their names. */
static GPtrArray *tables_in(SmewProbe *probe, const char *sql)
{
    GPtrArray *tables = smew_tree_array(probe->tree);
    SMEW_JSON_EACH (table, probe->plan->tables) {
        g_autofree char *name = smew_sql_name(smew_json_text(table, "name"));
        if (strcasestr(sql, name))
            g_ptr_array_add(tables, table);
    }
    return tables;
}

/* Sets `lasts` if the answer holds for later jobs too. */
static const char *key_of(SmewProbe *probe, const char *purpose, const char *sql,
                          const GPtrArray *tables, gboolean *lasts)
{
    g_autoptr(GString) text = g_string_new(purpose);
    *lasts = !probe->plan->is_random && !probe->plan->reads_clock;
    for (guint i = 0; i < tables->len; i++) {
        const char *version = smew_json_text(tables->pdata[i], "version");
        *lasts &= version != NULL;
        g_string_append_printf(text, " %s", version ? version : "");
    }
    g_string_append_printf(text, "\n%s\n%s", probe->job->timezone, sql);
    return smew_tree_keep(probe->tree,
                          g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, -1), g_free);
}

static gboolean may_run(SmewProbe *probe, const GPtrArray *scanned)
{
    for (guint i = 0; scanned && !probe->looks_empty && i < scanned->len; i++) {
        if (smew_json_bool(scanned->pdata[i], "is_costly")) {
            probe->was_put_off = TRUE;
            return FALSE;
        }
    }
    if (probe->watch == NULL) {
        probe->watch = smew_watch_new_silent(probe->db);
        smew_watch_stop_in(probe->watch, probe->job->budget_ms * 1000);
    }
    probe->ran_out |= smew_watch_expired(probe->watch);
    return !probe->ran_out;
}

/* A part that names the query around it does not bind alone, and that says nothing of the data. */
static gboolean cannot_stand_alone(SmewProbe *probe, json_object *query)
{
    return probe->plan->is_correlated && query != probe->plan->root->node &&
           smew_tree_columns(probe->tree, query) == NULL;
}

typedef json_object *(*Reader)(SmewProbe *probe, const char *sql, GError **error);

static json_object *ask(SmewProbe *probe, json_object *query, gboolean reads_all, Reader read,
                        const char *purpose)
{
    const char *sql = smew_tree_print(probe->tree, query);
    const GPtrArray *tables = tables_in(probe, sql);
    gboolean lasts = FALSE;
    const char *key = key_of(probe, purpose, sql, tables, &lasts);
    json_object *answer = NULL;
    if (json_object_object_get_ex(probe->answered, key, &answer))
        return answer;
    if (lasts && ((answer = json_object_get(smew_json_get(probe->known, key))) ||
                  (answer = smew_kept_claim(key, probe->is_scout))))
        return smew_json_set(probe->answered, key, answer);

    g_autoptr(GError) error = NULL;
    gint64 began = g_get_monotonic_time();
    gboolean runs = may_run(probe, reads_all ? tables : NULL);
    answer = runs ? read(probe, sql, &error) : NULL;
    if (lasts)
        smew_kept_put(key, answer, probe->is_scout,
                      g_get_monotonic_time() - began >= SLOW_PROBE_US);
    if (!runs)
        return NULL;
    if (answer == NULL &&
        (smew_watch_expired(probe->watch) || error->code == SMEW_ERROR_QUERY_MEMORY))
        probe->ran_out = TRUE;
    else if (answer == NULL && !cannot_stand_alone(probe, query))
        probe->failed = TRUE;
    else
        smew_json_set(probe->answered, key, answer);
    return answer;
}

static json_object *read_rows(SmewProbe *probe, const char *sql, GError **error)
{
    return smew_db_select(probe->db, error, "%s", sql);
}

json_object *smew_probe_rows(SmewProbe *probe, json_object *query)
{
    return ask(probe, query, TRUE, read_rows, "rows");
}

json_object *smew_probe_head(SmewProbe *probe, json_object *query)
{
    return ask(probe, query, FALSE, read_rows, "rows");
}

json_object *smew_probe_row(SmewProbe *probe, const char *pattern, json_object *const *parts)
{
    return smew_json_at(smew_probe_rows(probe, smew_tree_query(probe->tree, pattern, parts)), 0);
}

double smew_probe_number(json_object *row, size_t column)
{
    return json_object_get_double(smew_json_at(row, column));
}

static json_object *read_type(SmewProbe *probe, const char *sql, GError **error)
{
    g_autoptr(SmewRows) rows = smew_rows_open_few(probe->db, sql, error);
    json_object *type = rows ? json_object_new_array() : NULL;
    if (type != NULL)
        smew_json_push_text(type, smew_rows_type(rows, 0));
    return type;
}

const char *smew_probe_type(SmewProbe *probe, const SmewBlock *block, json_object *expression)
{
    const GPtrArray *origins = smew_trace(probe->plan, expression);
    if (origins && origins->len == 1)
        return ((SmewOrigin *)origins->pdata[0])->type;
    json_object *query = smew_tree_query(probe->tree, "SELECT $1 FROM $2 LIMIT 0",
                                         SMEW_PARTS(expression, smew_block_from(block)));
    const char *type = smew_json_text_at(ask(probe, query, FALSE, read_type, "type"), 0);
    return type ? type : "";
}

/* The engine keeps a subquery's order through a SELECT that only picks rows and columns. */
static gboolean is_ordered(const SmewBlock *block)
{
    if (block == NULL || smew_node_modifier(block->node, "ORDER_MODIFIER"))
        return block != NULL;
    return block->relations->len == 1 && smew_block_passes_rows(block) &&
           is_ordered(((SmewRelation *)block->relations->pdata[0])->block);
}

static json_object *read_digest(SmewProbe *probe, const char *sql, GError **error)
{
    return smew_digest(probe->db, sql, is_ordered(probe->plan->root), error);
}

static gboolean is_same_answer(json_object *a, json_object *b)
{
    return json_object_equal(smew_json_at(a, SMEW_DIGEST_HASH), smew_json_at(b, SMEW_DIGEST_HASH));
}

SmewVerdict smew_probe_compare(SmewProbe *probe)
{
    json_object *query = probe->plan->root->node;
    probe->mended = ask(probe, query, TRUE, read_digest, "digest");
    smew_tree_undo(probe->tree);
    probe->original = probe->mended ? ask(probe, query, TRUE, read_digest, "digest") : NULL;
    if (probe->original == NULL)
        return SMEW_ANSWER_UNKNOWN;
    if (is_same_answer(probe->original, probe->mended))
        return SMEW_ANSWER_SAME;
    if (!probe->plan->is_random ||
        is_same_answer(probe->original, ask(probe, query, TRUE, read_digest, "again")))
        return SMEW_ANSWER_DIFFERS;
    probe->original = NULL;
    return SMEW_ANSWER_UNKNOWN;
}

static const char *cell_figure(SmewProbe *probe, json_object *digest, size_t index)
{
    return smew_json_at(digest, index) ? smew_probe_figure(probe, smew_probe_number(digest, index))
                                       : "NULL";
}

const char *smew_probe_effect(SmewProbe *probe, const char *when)
{
    json_object *before = probe->original, *after = probe->mended;
    double rows = smew_probe_number(before, SMEW_DIGEST_ROWS);
    if (before == NULL)
        return "";
    if (rows != smew_probe_number(after, SMEW_DIGEST_ROWS))
        return smew_tree_printf(probe->tree, " The answer has %s, against %s %s.",
                                smew_probe_rows_figure(probe, rows),
                                cell_figure(probe, after, SMEW_DIGEST_ROWS), when);
    size_t end = rows == 1 ? MAX(smew_json_length(before), smew_json_length(after)) : 0;
    for (size_t i = SMEW_DIGEST_CELLS; i < end; i++) {
        const char *written = cell_figure(probe, before, i), *mended = cell_figure(probe, after, i);
        if (!g_str_equal(written, mended))
            return smew_tree_printf(probe->tree, " The answer is %s, against %s %s.", written,
                                    mended, when);
    }
    return "";
}

gboolean smew_probe_sees_all(const SmewProbe *probe)
{
    json_object *root = probe->plan->root->node, *result = probe->job->result;
    json_object *limit = smew_node_modifier(root, "LIMIT_MODIFIER");
    if (result == NULL || smew_json_bool(result, "truncated") || smew_json_get(limit, "offset"))
        return FALSE;
    return limit == NULL || (smew_json_is(limit, "limit_type", "ROW_COUNT") &&
                             (gint64)smew_json_length(smew_json_get(result, "rows")) <
                                 smew_node_integer(smew_json_get(limit, "limit"), 0));
}

gboolean smew_probe_shows(const SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    if (block != probe->plan->root || smew_json_get(block->node, "having") ||
        smew_json_get(block->node, "qualify") ||
        (smew_node_modifier(block->node, "LIMIT_MODIFIER") && !smew_probe_sees_all(probe)))
        return FALSE;
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list"))
        if (smew_node_equal(smew_node_calls(item, " round ") ? smew_node_argument(item, 0) : item,
                            call))
            return TRUE;
    return FALSE;
}

gboolean smew_probe_had_no_rows(const SmewProbe *probe, const SmewBlock *block)
{
    return block == probe->plan->root && smew_probe_sees_all(probe) &&
           smew_json_length(smew_json_get(probe->job->result, "rows")) == 0 &&
           !smew_json_get(block->node, "having") && !smew_json_get(block->node, "qualify");
}

gboolean smew_probe_is_blamed(const SmewProbe *probe, json_object *condition)
{
    return g_ptr_array_find(probe->blamed, condition, NULL);
}

guint smew_probe_note_count(const SmewProbe *probe)
{
    guint count = 0;
    SMEW_JSON_EACH (note, probe->reply->notes)
        count += smew_json_is(note, "code", probe->code);
    return count;
}

gboolean smew_probe_is_done(const SmewProbe *probe)
{
    return smew_probe_note_count(probe) >= NOTES_PER_CHECK || probe->ran_out;
}

const char *smew_probe_figure(SmewProbe *probe, double number)
{
    if (!(fabs(number) >= 1 && fabs(number) < 1e18))
        return smew_tree_printf(probe->tree, "%.3g", number);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.2f", fabs(number));
    gssize point = text->len - strlen(".00");
    if (g_str_has_suffix(text->str, ".00"))
        g_string_truncate(text, point);
    while ((point -= 3) > 0)
        g_string_insert_c(text, point, ',');
    return smew_tree_printf(probe->tree, "%s%s", number < 0 ? "-" : "", text->str);
}

const char *smew_probe_rows_figure(SmewProbe *probe, double count)
{
    return smew_tree_printf(probe->tree, "%s row%s", smew_probe_figure(probe, count),
                            count == 1 ? "" : "s");
}
