#include "host/board/narrow.h"

#include "base/text.h"
#include "host/ask/scope.h"
#include "host/board/filter.h"
#include "host/schema/keys.h"
#include "protocol/narrow.h"

static const char *const reasons[] = {
    [SMEW_FIT_UNREACHED] = "its rows are not those of that table, nor of one that refers to it",
    [SMEW_FIT_TESTED] = "it reads that table only to test or describe other rows",
    [SMEW_FIT_TWICE] = "it reads that table in several places, and any could be meant",
    [SMEW_FIT_ABSENCE] = "it counts the rows that have no match in an outer join",
    [SMEW_FIT_PARTLY] = "only some of the figures that it puts together could be narrowed",
    [SMEW_FIT_SHARE] = "it takes a share by that same column",
    [SMEW_FIT_HISTORY] = "it looks for the first or last row of each key, which may lie outside",
    [SMEW_FIT_SHAPE] = "smew cannot follow its SQL",
};

/* An alias, such as `data` for a lone table, has the title of what it stands for. */
static const char *title_of(const SmewTable *table)
{
    return table->listed || table->view_sql ? table->name : table->title;
}

static void add_keys(json_object *entry, const GPtrArray *joins, const char *title)
{
    json_object *keys = smew_json_set(entry, "keys", json_object_new_array());
    const SmewSurvey *own = smew_filter_survey(joins, title);
    SMEW_JSON_EACH (column, own ? smew_survey_columns(own) : NULL)
        if (smew_json_bool(column, "unique"))
            smew_json_push_text(keys, smew_json_text(column, "name"));
    for (guint i = 0; i < joins->len; i++) {
        const GPtrArray *references = ((SmewSurvey *)joins->pdata[i])->references;
        for (guint j = 0; j < references->len; j++) {
            const SmewReference *reference = references->pdata[j];
            if (!g_str_equal(reference->to_table, title))
                continue;
            smew_json_push_text(keys, reference->to_column);
            smew_json_set_bool(entry, "is_referred", TRUE);
        }
    }
}

/* `joins` may be NULL. */
static json_object *describe_tables(const SmewQuery *query, const GPtrArray *joins)
{
    /* The session of a query that a server runs holds no table, and so knows no columns. */
    g_autoptr(SmewSession) outline =
        query->itself->connection
            ? smew_query_outline(query->tables, smew_session_tables(query->session), NULL)
            : NULL;
    const SmewSession *session = outline ? outline : query->session;
    json_object *list = json_object_new_array();
    const GPtrArray *tables = smew_session_tables(session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "name", table->name);
        smew_json_set_text(entry, "database", table->database);
        smew_json_set_text(entry, "schema", table->schema);
        smew_json_set_text(entry, "title", title_of(table));
        smew_json_set_text(entry, "view_sql", table->view_sql);
        smew_json_set(
            entry, "columns",
            json_object_get(smew_json_get(smew_session_facts(session, table), "columns")));
        if (joins != NULL)
            add_keys(entry, joins, title_of(table));
    }
    return list;
}

/* Those of the stored tables that it reads, which is enough to tell a lookup. NULL for one alone.
 */
static GPtrArray *own_joins(SmewQuery *query)
{
    const GPtrArray *read = smew_session_tables(query->session);
    g_autoptr(GPtrArray) stored = g_ptr_array_new();
    g_autoptr(json_object) unheard = json_object_new_array();
    for (guint i = 0; i < read->len; i++) {
        SmewTable *table = smew_tables_find(query->tables, title_of(read->pdata[i]), NULL);
        if (table != NULL && table->view_sql == NULL && !g_ptr_array_find(stored, table, NULL))
            g_ptr_array_add(stored, table);
    }
    GPtrArray *surveys = stored->len > 1 ? smew_survey_tables(query->tables, stored, NULL) : NULL;
    if (surveys != NULL)
        smew_keys_find(surveys, unheard);
    return surveys;
}

json_object *smew_narrow_lineage(SmewQuery *query)
{
    g_autoptr(GPtrArray) joins = own_joins(query);
    g_autoptr(json_object) tables = describe_tables(query, joins);
    g_auto(SmewLineage) lineage = {0};
    const SmewNarrowJob job = {.sql = query->sql, .tables = tables};
    if (query->statement == SMEW_STATEMENT_SELECT)
        smew_session_ask(query->session, &(SmewRequest){.job = smew_job_lineage(&job, &lineage)},
                         NULL);
    return lineage.columns ? g_steal_pointer(&lineage.columns) : json_object_new_array();
}

/* A condition on a view's column is one on the column under it, which more queries read. Owned. */
static json_object *resolve(SmewQuery *query, json_object *condition)
{
    json_object *resolved = smew_json_copy(condition), *clause = smew_json_get(resolved, "clause");
    const SmewTable *view =
        smew_tables_find(query->tables, smew_json_text(condition, "table"), NULL);
    if (view == NULL || view->view_sql == NULL || smew_json_get(clause, "computed") != NULL)
        return resolved;
    g_autofree char *column = smew_sql_name(smew_json_text(clause, "column"));
    g_autofree char *from = smew_table_sql(view);
    g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s", column, from);
    g_autoptr(SmewQuery) probe =
        smew_query_open(query->call, query->tables, sql, SMEW_POLICY_READ, NULL, NULL);
    g_autoptr(json_object) lineage = probe ? smew_narrow_lineage(probe) : NULL;
    json_object *origin = smew_json_at(lineage, 0);
    if (smew_json_text(origin, "table") == NULL || smew_json_text(origin, "column") == NULL)
        return resolved;
    smew_json_set_text(resolved, "table", smew_json_text(origin, "table"));
    smew_json_set_text(clause, "column", smew_json_text(origin, "column"));
    return resolved;
}

/* Adds how the one condition in `alone` narrows `title`, if it does. */
static gboolean add_reach(json_object *reaches, SmewTables *tables, const GPtrArray *joins,
                          const char *title, json_object *alone, GError **error)
{
    size_t used = 0;
    g_autoptr(json_object) scope = smew_filter_scope(joins, title, alone, &used);
    g_autofree char *test = used > 0 ? smew_scope_test(tables, scope, NULL, error) : NULL;
    if (test == NULL)
        return used == 0;
    json_object *reach = smew_json_push(reaches, json_object_new_object());
    json_object *first = smew_json_at(smew_json_get(scope, "clauses"), 0);
    gint64 steps = 0;
    for (json_object *clause = first; smew_json_get(clause, "table") != NULL; steps++)
        clause = smew_json_at(smew_json_get(clause, "clauses"), 0);
    smew_json_set_text(reach, "table", title);
    smew_json_set_text(reach, "test", test);
    smew_json_set_int(reach, "steps", steps);
    if (steps > 0)
        smew_json_set_text(reach, "link", smew_json_text(first, "column"));
    return TRUE;
}

/* Fills a zeroed `made`, which owns its members. */
static gboolean make_condition(SmewQuery *query, const GPtrArray *joins, json_object *given,
                               SmewCondition *made, GError **error)
{
    g_autoptr(json_object) alone = json_object_new_array();
    json_object *condition = smew_json_push(alone, resolve(query, given));
    json_object *clause = smew_json_get(condition, "clause");
    const char *computed = smew_json_text(smew_json_get(clause, "computed"), "sql");
    made->table = g_strdup(smew_json_text(condition, "table"));
    made->subject = computed ? g_strdup(computed) : smew_sql_name(smew_json_text(clause, "column"));
    made->reaches = json_object_new_array();
    SMEW_JSON_EACH (value, smew_json_get(clause, "values"))
        made->picks_empty |= value == NULL;
    const GPtrArray *read = smew_session_tables(query->session);
    for (guint i = 0; i < read->len; i++) {
        const SmewTable *table = read->pdata[i];
        /* Any other view is seen through. */
        if ((table->view_sql == NULL || g_str_equal(table->name, made->table)) &&
            !add_reach(made->reaches, query->tables, joins, title_of(table), alone, error))
            return FALSE;
    }
    return TRUE;
}

static char *words_of(SmewTables *tables, json_object *condition, GError **error)
{
    char *words = NULL;
    g_autoptr(json_object) scope = json_object_new_object();
    smew_json_set_text(scope, "table", smew_json_text(condition, "table"));
    smew_json_push(smew_json_set(scope, "clauses", json_object_new_array()),
                   json_object_get(smew_json_get(condition, "clause")));
    g_autofree char *test = smew_scope_test(tables, scope, &words, error);
    return words;
}

static json_object *report(SmewTables *tables, json_object *conditions,
                           const SmewNarrowed *narrowed, GError **error)
{
    g_autoptr(json_object) outcome = json_object_new_object();
    g_autoptr(GString) filter = g_string_new(NULL);
    json_object *notes = smew_notes_of(outcome);
    gboolean keeps_figures = FALSE;
    if (narrowed->placements->len != smew_json_length(conditions))
        return smew_fail_null(error, SMEW_ERROR_QUERY_CRASHED, "The worker lost a condition.");
    SMEW_JSON_EACH (condition, conditions) {
        const SmewPlacement *placed =
            &g_array_index(narrowed->placements, SmewPlacement, condition_index);
        g_autofree char *words = words_of(tables, condition, error);
        if (words == NULL)
            return NULL;
        if (placed->fit != SMEW_FIT_APPLIED) {
            smew_notes_add(notes, "filter_not_applied", "Not filtered by %s.%s: %s.",
                           smew_json_text(condition, "table"),
                           smew_json_text(smew_json_get(condition, "clause"), "column"),
                           reasons[placed->fit]);
            continue;
        }
        g_string_append_printf(filter, "%s%s", filter->len ? "; " : "", words);
        if (placed->alias != NULL)
            g_string_append_printf(filter, " (as %s)", placed->alias);
        keeps_figures |= placed->keeps_figures;
    }
    smew_json_set_text(outcome, "sql", narrowed->sql);
    smew_json_set_text(outcome, "filter", filter->len ? filter->str : NULL);
    smew_json_set_bool(outcome, "keeps_figures", keeps_figures);
    return g_steal_pointer(&outcome);
}

json_object *smew_narrow(SmewQuery *query, json_object *conditions, GError **error)
{
    g_autoptr(GPtrArray) joins = smew_filter_joins(query->tables, NULL, error);
    if (joins == NULL)
        return NULL;
    g_autoptr(GArray) made = g_array_new(FALSE, TRUE, sizeof(SmewCondition));
    g_array_set_clear_func(made, SmewCondition_clear);
    g_array_set_size(made, smew_json_length(conditions));
    SMEW_JSON_EACH (condition, conditions)
        if (!make_condition(query, joins, condition,
                            &g_array_index(made, SmewCondition, condition_index), error))
            return NULL;
    g_autoptr(json_object) tables = describe_tables(query, joins);
    g_auto(SmewNarrowed) narrowed = {0};
    const SmewNarrowJob job = {query->sql, tables, made};
    if (!smew_session_ask(query->session, &(SmewRequest){.job = smew_job_narrow(&job, &narrowed)},
                          error))
        return NULL;
    return report(query->tables, conditions, &narrowed, error);
}
