/* Questions with known answers, for `smew eval`. */
#include "host/ask/ask.h"
#include "host/ask/score.h"
#include "host/query/query.h"

enum { MAX_ROWS = 1000 };

static gboolean is_list(json_object *value)
{
    return json_object_is_type(value, json_type_array);
}

static json_object *as_list(json_object *value)
{
    if (is_list(value))
        return json_object_get(value);
    json_object *list = json_object_new_array();
    smew_json_push(list, json_object_get(value));
    return list;
}

static json_object *rows_of_answer(json_object *answer, GError **error)
{
    g_autoptr(json_object) given = as_list(answer);
    g_autoptr(json_object) rows = json_object_new_array();
    SMEW_JSON_EACH (item, given) {
        size_t width = smew_json_length(smew_json_push(rows, as_list(item)));
        if (json_object_is_type(item, json_type_object) || width == 0 ||
            width != smew_json_length(smew_json_at(rows, 0)))
            return smew_fail_null(error, SMEW_ERROR_INPUT,
                                  "`answer` is a value, a list of values, or a list of rows that "
                                  "are lists of one length.");
    }
    return g_steal_pointer(&rows);
}

static json_object *rows_of_sql(SmewCall *call, const char *sql, GError **error)
{
    static const SmewLimits limits = {.rows = MAX_ROWS + 1};
    g_autoptr(json_object) reply = smew_query_run(call, sql, SMEW_POLICY_READ, &limits, error);
    return json_object_get(smew_json_get(smew_json_get(reply, "result"), "rows"));
}

static json_object *load_question(SmewCall *call, json_object *entry, GError **error)
{
    const char *question = smew_json_text(entry, "question"), *sql = smew_json_text(entry, "sql");
    json_object *answer = NULL;
    gboolean has_answer = json_object_object_get_ex(entry, "answer", &answer);
    if (question == NULL || *question == '\0' || has_answer == (sql != NULL))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "It needs a `question`, and either `sql` or `answer`.");
    g_autoptr(json_object) rows =
        sql ? rows_of_sql(call, sql, error) : rows_of_answer(answer, error);
    if (rows == NULL)
        return NULL;
    if (smew_json_length(rows) > MAX_ROWS)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "Its answer has more than the 1,000 rows that ask gives.");
    json_object *loaded = json_object_new_object();
    smew_json_set_text(loaded, "question", question);
    smew_json_set(loaded, "rows", g_steal_pointer(&rows));
    smew_json_set_bool(loaded, "ordered", smew_json_bool(entry, "ordered"));
    return loaded;
}

static json_object *read_entries(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) why = NULL;
    if (!g_file_get_contents(path, &text, NULL, &why))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "%s", why->message);
    g_autoptr(json_object) entries = smew_json_parse(text, -1, 32, &why);
    if (smew_json_length(entries) == 0)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "%s must hold a JSON list such as [{\"question\": \"…\", \"answer\": "
                              "42}].%s%s",
                              path, why ? " " : "", why ? why->message : "");
    return g_steal_pointer(&entries);
}

json_object *smew_exam_load(SmewCall *call, const char *path, GError **error)
{
    g_autoptr(json_object) entries = read_entries(path, error);
    g_autoptr(json_object) exam = entries ? json_object_new_array() : NULL;
    SMEW_JSON_EACH (entry, entries) {
        if (smew_json_push(exam, load_question(call, entry, error)) == NULL) {
            g_prefix_error(error, "%s, question %zu: ", path, entry_index + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&exam);
}

json_object *smew_exam_rows(json_object *turn)
{
    json_object *table = NULL;
    SMEW_JSON_EACH (part, smew_json_get(turn, "parts"))
        if (smew_json_get(part, "result") != NULL)
            table = smew_json_get(part, "result");
    return smew_json_bool(table, "truncated") ? NULL : smew_json_get(table, "rows");
}

gboolean smew_exam_is_right(json_object *question, json_object *turn)
{
    json_object *rows = smew_json_get(turn, "error") ? NULL : smew_exam_rows(turn);
    return rows != NULL && smew_score_matches(smew_json_get(question, "rows"), rows,
                                              smew_json_bool(question, "ordered"));
}
