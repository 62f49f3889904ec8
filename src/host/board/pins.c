/* The board's pins, and how one is run under the filter. */
#include "base/text.h"
#include "host/board/answers.h"
#include "host/board/board.h"
#include "host/board/filter.h"
#include "host/board/narrow.h"
#include "host/board/records.h"

json_object *smew_board_pins(const SmewVisit *visit, GError **error)
{
    return smew_record_list(visit->call->state, "pin", error);
}

static json_object *new_pin(json_object *body, GError **error)
{
    if (smew_json_text(body, "sql") == NULL || smew_json_text(body, "title") == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A new pin needs `sql` and a `title`.");
    g_autofree char *id = g_uuid_string_random();
    json_object *pin = json_object_new_object();
    smew_json_set_text(pin, "id", id);
    smew_json_set_text(pin, "sql", smew_json_text(body, "sql"));
    smew_json_set_text(pin, "scope_table", smew_json_text(body, "scope_table"));
    smew_json_set_int(pin, "place", g_get_real_time() / 1000);
    return pin;
}

typedef struct {
    const SmewVisit *visit;
    json_object *pin; /* owned */
} Change;

/* In a transaction, so that two changes to one pin both hold. */
static gboolean change_pin(SmewState *state, gpointer data, GError **error)
{
    Change *change = data;
    json_object *body = change->visit->body;
    const char *id = change->visit->id;
    json_object *pin = change->pin =
        id ? smew_record_get(state, "pin", id, error) : new_pin(body, error);
    if (pin == NULL)
        return FALSE;
    if (smew_json_text(body, "title") != NULL)
        smew_record_set_title(pin, smew_json_text(body, "title"));
    smew_json_set_int(pin, "place", smew_json_int(body, "place", smew_json_int(pin, "place", 0)));
    smew_record_take(pin, body, "chart");
    smew_record_take(pin, body, "ignores_filter");
    return smew_state_put(state, "pin", smew_json_text(pin, "id"), pin, error);
}

json_object *smew_board_keep_pin(const SmewVisit *visit, GError **error)
{
    Change change = {.visit = visit};
    if (!smew_state_transact(visit->call->state, change_pin, &change, error))
        g_clear_pointer(&change.pin, json_object_put);
    return change.pin;
}

json_object *smew_board_remove_pin(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) pin = smew_record_get(visit->call->state, "pin", visit->id, error);
    if (pin == NULL || !smew_state_remove(visit->call->state, "pin", visit->id, error))
        return NULL;
    return g_steal_pointer(&pin);
}

/* A pin's `scope` is its whole table, which the filter then narrows. Gives it, owned, or NULL. */
static json_object *add_whole_scope(SmewTables *tables, const char *scope_table)
{
    if (scope_table == NULL)
        return NULL;
    g_autofree char *quoted = smew_sql_name(scope_table);
    g_autofree char *whole = g_strconcat("SELECT * FROM ", quoted, NULL);
    smew_tables_add_view(tables, "scope", whole);
    json_object *scope = json_object_new_object();
    smew_json_set_text(scope, "table", scope_table);
    return scope;
}

/* A chart is not narrowed by a click on itself. Owned. */
static json_object *conditions_for(json_object *pin, json_object *all)
{
    json_object *own = json_object_new_array();
    SMEW_JSON_EACH (condition, all)
        if (!smew_json_bool(pin, "ignores_filter") &&
            !smew_json_is(condition, "pin", smew_json_text(pin, "id")))
            smew_json_push(own, json_object_get(condition));
    return own;
}

static json_object *answer_narrowed(const SmewQuery *whole, json_object *narrowed, GError **error)
{
    g_autoptr(SmewQuery) query = smew_query_open(
        whole->call, whole->tables, smew_json_text(narrowed, "sql"), SMEW_POLICY_READ, NULL, error);
    json_object *answer = query ? smew_answer_of(query, error) : NULL;
    if (answer == NULL)
        return NULL;
    smew_json_set_text(answer, "ran", query->sql);
    smew_answer_set_filter(answer, smew_json_text(narrowed, "filter"));
    smew_record_take(answer, narrowed, "keeps_figures");
    return answer;
}

/* SQL that was written anew and then does not run leaves the pin whole. */
static json_object *answer_under(SmewQuery *whole, json_object *conditions, GError **error)
{
    g_autoptr(json_object) narrowed = smew_json_length(conditions) > 0
                                          ? smew_narrow(whole, conditions, error)
                                          : json_object_new_object();
    if (narrowed == NULL)
        return NULL;
    g_autoptr(GError) failure = NULL;
    json_object *answer =
        smew_json_text(narrowed, "sql") ? answer_narrowed(whole, narrowed, &failure) : NULL;
    if (failure != NULL && !g_str_equal(smew_error_code(failure), "query/failed") &&
        !g_str_equal(smew_error_code(failure), "query/refused"))
        return g_propagate_error(error, g_steal_pointer(&failure)), NULL;
    if (answer == NULL && (answer = smew_answer_of(whole, error)) != NULL)
        smew_answer_set_filter(answer, NULL);
    if (failure != NULL)
        smew_notes_add(smew_notes_of(narrowed), "filter_not_applied",
                       "Not filtered: with the filter, its SQL fails. %.*s",
                       (int)strcspn(failure->message, "\n"), failure->message);
    if (answer != NULL)
        smew_notes_merge(smew_notes_of(answer), smew_notes_of(narrowed));
    return answer;
}

json_object *smew_board_run_pin(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    json_object *all = smew_json_get(visit->body, "conditions");
    g_autoptr(json_object) pin = smew_record_get(call->state, "pin", visit->id, error);
    g_autoptr(SmewTables) tables = pin && smew_filter_check(all, error)
                                       ? smew_catalog_tables(call->catalog, &call->access, error)
                                       : NULL;
    if (tables == NULL)
        return NULL;
    const char *sql = smew_json_text(pin, "sql");
    g_autoptr(json_object) scope = add_whole_scope(tables, smew_json_text(pin, "scope_table"));
    g_autoptr(json_object) conditions = conditions_for(pin, all);
    g_autoptr(SmewQuery) whole = smew_query_open(call, tables, sql, SMEW_POLICY_READ, NULL, error);
    json_object *answer = whole ? answer_under(whole, conditions, error) : NULL;
    if (answer == NULL)
        return NULL;
    smew_json_set_text(answer, "sql", sql);
    smew_answer_set_scope(answer, whole, scope);
    smew_json_set(answer, "lineage", smew_narrow_lineage(whole));
    return answer;
}
