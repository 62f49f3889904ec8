#include "sql-worker/checks/probe.h"

#include "base/notes.h"
#include "sql-worker/checks/digest.h"
#include "sql-worker/duckdb/rows.h"
#include <math.h>

enum { NOTES_PER_CHECK = 3 };

static gboolean reads_costly_table(SmewProbe *probe, const char *sql)
{
    SMEW_JSON_EACH (table, probe->plan->tables)
        if (smew_json_bool(table, "is_costly") &&
            strcasestr(sql, smew_tree_name(probe->tree, smew_json_text(table, "name"))))
            return TRUE;
    return FALSE;
}

static gboolean may_run(SmewProbe *probe, const char *sql, gboolean reads_all)
{
    if (reads_all && !probe->looks_empty && reads_costly_table(probe, sql)) {
        probe->was_put_off = TRUE;
        return FALSE;
    }
    if (probe->watch == NULL) {
        probe->watch = smew_watch_new(probe->db);
        smew_watch_stop_in(probe->watch, probe->budget_us);
    }
    probe->ran_out |= smew_watch_expired(probe->watch);
    return !probe->ran_out;
}

typedef json_object *(*Reader)(SmewProbe *probe, const char *sql, GError **error);

static json_object *ask(SmewProbe *probe, json_object *query, gboolean reads_all, Reader read,
                        const char *purpose)
{
    const char *sql = smew_tree_print(probe->tree, query);
    g_autofree char *text = g_strconcat(purpose, sql, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    json_object *answer = smew_json_get(probe->learnt, key);
    if (answer || (answer = smew_json_get(probe->known, key)))
        return answer;
    if (!may_run(probe, sql, reads_all))
        return NULL;
    g_autoptr(GError) error = NULL;
    if ((answer = read(probe, sql, &error)))
        return smew_json_set(probe->learnt, key, answer);
    if (smew_watch_expired(probe->watch) ||
        g_error_matches(error, SMEW_ERROR, SMEW_ERROR_QUERY_MEMORY))
        probe->ran_out = TRUE;
    else
        smew_json_push_text(probe->failures, error->message);
    return NULL;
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
    g_autoptr(SmewRows) rows = smew_rows_open(probe->db, sql, error);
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

SmewVerdict smew_probe_compare(SmewProbe *probe)
{
    json_object *query = probe->plan->root->node;
    json_object *mended = ask(probe, query, TRUE, read_digest, "digest");
    smew_tree_undo(probe->tree);
    json_object *original = mended ? ask(probe, query, TRUE, read_digest, "digest") : NULL;
    if (original == NULL)
        return SMEW_ANSWER_UNKNOWN;
    if (json_object_equal(original, mended))
        return SMEW_ANSWER_SAME;
    gboolean is_steady = !probe->plan->is_random ||
                         json_object_equal(original, ask(probe, query, TRUE, read_digest, "again"));
    return is_steady ? SMEW_ANSWER_DIFFERS : SMEW_ANSWER_UNKNOWN;
}

guint smew_probe_note_count(const SmewProbe *probe)
{
    guint count = 0;
    SMEW_JSON_EACH (note, probe->notes)
        count += smew_json_is(note, "code", probe->code);
    return count;
}

gboolean smew_probe_is_done(const SmewProbe *probe)
{
    return smew_probe_note_count(probe) >= NOTES_PER_CHECK || probe->ran_out;
}

void smew_probe_note(SmewProbe *probe, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    smew_notes_add(probe->notes, probe->code, "%s", message);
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
