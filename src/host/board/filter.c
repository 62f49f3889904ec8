#include "host/board/filter.h"

#include "base/text.h"
#include "host/ask/scope.h"
#include "host/board/answers.h"
#include "host/board/board.h"
#include "host/board/records.h"
#include "host/query/query.h"
#include "host/schema/keys.h"

enum { MAX_CONDITIONS = 50 };

GPtrArray *smew_filter_joins(SmewTables *tables, json_object *notes, GError **error)
{
    g_autoptr(json_object) unheard = json_object_new_array();
    GPtrArray *surveys = smew_survey_tables(tables, smew_tables_list(tables), error);
    if (surveys != NULL)
        smew_keys_find(surveys, notes ? notes : unheard);
    return surveys;
}

const SmewSurvey *smew_filter_survey(const GPtrArray *joins, const char *table)
{
    for (guint i = 0; i < joins->len; i++)
        if (g_str_equal(((SmewSurvey *)joins->pdata[i])->table->name, table))
            return joins->pdata[i];
    return NULL;
}

gboolean smew_filter_check(json_object *conditions, GError **error)
{
    gboolean is_sound = conditions == NULL || (json_object_is_type(conditions, json_type_array) &&
                                               smew_json_length(conditions) <= MAX_CONDITIONS);
    SMEW_JSON_EACH (condition, conditions)
        is_sound &= smew_json_text(condition, "table") != NULL &&
                    smew_json_text(smew_json_get(condition, "clause"), "column") != NULL;
    return is_sound ||
           smew_fail(error, SMEW_ERROR_INPUT,
                     "A filter is a list of at most %d conditions, each {table, clause}.",
                     MAX_CONDITIONS);
}

/* A table that a scope's table leads to, by its shortest path. */
typedef struct {
    const char *table;
    guint from;                /* the stop that refers to it */
    const SmewReference *join; /* NULL for the first */
} Stop;

/* Of two joins from one table to another, neither can be preferred. */
static gboolean is_only_join(const SmewSurvey *survey, const SmewReference *join)
{
    for (guint i = 0; i < survey->references->len; i++) {
        const SmewReference *other = survey->references->pdata[i];
        if (other != join && g_str_equal(other->to_table, join->to_table))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_stop(const GArray *stops, const char *table)
{
    for (guint i = 0; i < stops->len; i++)
        if (g_str_equal(g_array_index(stops, Stop, i).table, table))
            return TRUE;
    return FALSE;
}

static GArray *stops_from(const GPtrArray *joins, const char *table)
{
    GArray *stops =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Stop)), &(Stop){.table = table}, 1);
    for (guint i = 0; i < stops->len; i++) {
        const SmewSurvey *survey = smew_filter_survey(joins, g_array_index(stops, Stop, i).table);
        for (guint j = 0; survey != NULL && j < survey->references->len; j++) {
            const SmewReference *join = survey->references->pdata[j];
            if (is_only_join(survey, join) && !has_stop(stops, join->to_table))
                g_array_append_vals(stops, &(Stop){join->to_table, i, join}, 1);
        }
    }
    return stops;
}

/* {table, clauses}, owned. */
static json_object *scope_at(const GArray *stops, guint index, json_object *conditions,
                             size_t *used)
{
    const char *table = g_array_index(stops, Stop, index).table;
    json_object *scope = json_object_new_object();
    smew_json_set_text(scope, "table", table);
    json_object *clauses = smew_json_set(scope, "clauses", json_object_new_array());
    SMEW_JSON_EACH (condition, conditions)
        if (smew_json_is(condition, "table", table))
            smew_json_push(clauses, json_object_get(smew_json_get(condition, "clause")));
    *used += smew_json_length(clauses);
    for (guint i = index + 1; i < stops->len; i++) {
        const Stop *stop = &g_array_index(stops, Stop, i);
        g_autoptr(json_object) clause =
            stop->from == index ? scope_at(stops, i, conditions, used) : NULL;
        if (smew_json_length(smew_json_get(clause, "clauses")) == 0)
            continue;
        smew_json_set_text(clause, "kind", "semi_join");
        smew_json_set_text(clause, "column", stop->join->column);
        smew_json_set_text(clause, "key", stop->join->to_column);
        smew_json_push(clauses, g_steal_pointer(&clause));
    }
    return scope;
}

json_object *smew_filter_scope(const GPtrArray *joins, const char *table, json_object *conditions,
                               size_t *used)
{
    g_autoptr(GArray) stops = stops_from(joins, table);
    *used = 0;
    return scope_at(stops, 0, conditions, used);
}

/* Of equals, a table that the filter names wins, and then one that is stored. */
static json_object *widest_scope(const GPtrArray *joins, json_object *conditions, size_t *most)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (condition, conditions)
        g_ptr_array_add(names, (gpointer)smew_json_text(condition, "table"));
    for (int is_view = 0; is_view <= 1; is_view++) {
        for (guint i = 0; i < joins->len; i++) {
            const SmewTable *table = ((SmewSurvey *)joins->pdata[i])->table;
            if ((table->view_sql != NULL) == is_view)
                g_ptr_array_add(names, table->name);
        }
    }
    json_object *widest = NULL;
    *most = 0;
    for (guint i = 0; i < names->len && *most < smew_json_length(conditions); i++) {
        size_t used = 0;
        g_autoptr(json_object) scope = smew_filter_scope(joins, names->pdata[i], conditions, &used);
        if (used <= *most)
            continue;
        json_object_put(widest);
        widest = g_steal_pointer(&scope);
        *most = used;
    }
    return widest;
}

static gboolean find_scope(SmewTables *tables, json_object *conditions, json_object **scope,
                           size_t *used, GError **error)
{
    if (!smew_filter_check(conditions, error))
        return FALSE;
    if (smew_json_length(conditions) == 0)
        return TRUE;
    g_autoptr(GPtrArray) joins = smew_filter_joins(tables, NULL, error);
    *scope = joins ? widest_scope(joins, conditions, used) : NULL;
    return joins != NULL;
}

gboolean smew_filter_scope_of(SmewTables *tables, json_object *request, json_object **scope,
                              GError **error)
{
    size_t used = 0;
    *scope = json_object_get(smew_json_get(request, "scope"));
    return *scope || find_scope(tables, smew_json_get(request, "conditions"), scope, &used, error);
}

json_object *smew_board_keep_filter(const SmewVisit *visit, GError **error)
{
    json_object *conditions = smew_json_get(visit->body, "conditions");
    if (conditions == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A filter needs a list of `conditions`.");
    return smew_filter_check(conditions, error)
               ? smew_record_put(visit->call->state, "console", "filter", visit->body, error)
               : NULL;
}

json_object *smew_board_tally(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    size_t used = 0;
    g_autoptr(json_object) scope = NULL;
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (!tables ||
        !find_scope(tables, smew_json_get(visit->body, "conditions"), &scope, &used, error))
        return NULL;
    if (scope == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There are no `conditions` to count by.");
    g_autofree char *table = smew_sql_name(smew_json_text(scope, "table"));
    g_autofree char *sql = g_strdup_printf(
        "SELECT (SELECT count(*) FROM scope) AS part, (SELECT count(*) FROM %s) AS whole", table);
    g_autoptr(SmewQuery) query =
        smew_scope_add(tables, scope, NULL, error)
            ? smew_query_open(call, tables, sql, SMEW_POLICY_READ, NULL, error)
            : NULL;
    g_autoptr(json_object) result =
        query ? smew_answer_rows(query, &(SmewLimits){.rows = 1}, error) : NULL;
    if (result == NULL)
        return NULL;
    json_object *counts = smew_json_at(smew_json_get(result, "rows"), 0);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "table", smew_json_text(scope, "table"));
    smew_json_set(reply, "rows", json_object_get(smew_json_at(counts, 0)));
    smew_json_set(reply, "all", json_object_get(smew_json_at(counts, 1)));
    smew_json_set_int(reply, "used", (gint64)used);
    return reply;
}
