#include "doors/openbb/events.h"
#include "base/text.h"

enum { NAME_CHARACTERS = 40 };

void smew_events_status(SmewExchange *exchange, const char *kind, const char *message,
                        const char *sql)
{
    g_autoptr(json_object) status = json_object_new_object();
    smew_json_set_text(status, "eventType", kind);
    smew_json_set_text(status, "message", message);
    smew_json_set_text(status, "group", "reasoning");
    if (sql != NULL) {
        json_object *details = smew_json_set(status, "details", json_object_new_array());
        smew_json_set_text(smew_json_push(details, json_object_new_object()), "sql", sql);
    }
    smew_http_send_event(exchange, "copilotStatusUpdate", status);
}

void smew_events_notes(SmewExchange *exchange, json_object *notes)
{
    SMEW_JSON_EACH (note, notes)
        smew_events_status(exchange, smew_json_is(note, "level", "info") ? "INFO" : "WARNING",
                           smew_json_text(note, "message"), NULL);
}

void smew_events_words(SmewExchange *exchange, const char *text)
{
    g_autoptr(json_object) chunk = json_object_new_object();
    smew_json_set_text(chunk, "delta", text);
    smew_http_send_event(exchange, "copilotMessageChunk", chunk);
}

/* A row is an object here, so a repeated name gets a number. */
static GPtrArray *keys_of(json_object *schema)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    SMEW_JSON_EACH (column, schema) {
        const char *name = smew_json_text(column, "name");
        char *key = g_strdup(name ? name : "");
        for (size_t number = column_index + 1; g_hash_table_contains(taken, key); number++) {
            g_free(key);
            key = g_strdup_printf("%s_%zu", name ? name : "", number);
        }
        g_hash_table_add(taken, key);
        g_ptr_array_add(keys, key);
    }
    return keys;
}

static json_object *objects_of(json_object *table, const GPtrArray *keys)
{
    json_object *objects = json_object_new_array();
    SMEW_JSON_EACH (row, smew_json_get(table, "rows")) {
        json_object *object = smew_json_push(objects, json_object_new_object());
        for (guint i = 0; i < keys->len; i++)
            smew_json_set(object, keys->pdata[i], json_object_get(smew_json_at(row, i)));
    }
    return objects;
}

/* Workspace finds an artifact by its name, which it also writes into a tag unescaped. */
static char *name_of(const GPtrArray *keys, const char *uuid)
{
    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++)
        g_string_append_printf(columns, "%s ", (const char *)keys->pdata[i]);
    g_autofree char *plain = smew_text_identifier(columns->str);
    g_autofree char *start =
        g_utf8_substring(plain, 0, MIN(g_utf8_strlen(plain, -1), NAME_CHARACTERS));
    return g_strdup_printf("%s_%.8s", *start ? start : "result", uuid);
}

/* `answer` has {sql, result}. */
static json_object *new_artifact(const char *type, json_object *answer, const GPtrArray *keys)
{
    g_autofree char *uuid = g_uuid_string_random(), *name = name_of(keys, uuid);
    json_object *artifact = json_object_new_object();
    smew_json_set_text(artifact, "type", type);
    smew_json_set_text(artifact, "uuid", uuid);
    smew_json_set_text(artifact, "name", name);
    smew_json_set_text(artifact, "description", smew_json_text(answer, "sql"));
    smew_json_set(artifact, "content", objects_of(smew_json_get(answer, "result"), keys));
    return artifact;
}

void smew_events_answer(SmewExchange *exchange, json_object *answer)
{
    const char *sql = smew_json_text(answer, "sql");
    json_object *failure = smew_json_get(answer, "error"), *table = smew_json_get(answer, "result");
    if (failure != NULL) {
        smew_events_status(exchange, "WARNING", smew_json_text(failure, "message"), sql);
        return;
    }
    smew_events_notes(exchange, smew_json_get(answer, "notes"));
    size_t count = smew_json_length(smew_json_get(table, "rows"));
    g_autofree char *cut = g_strdup_printf("The table shows only the first %zu rows.", count);
    if (smew_json_bool(table, "truncated"))
        smew_events_status(exchange, "WARNING", cut, NULL);
    else if (count == 0) /* Workspace draws nothing for an empty table */
        smew_events_status(exchange, "INFO", "The query gave no rows", sql);
    g_autoptr(GPtrArray) keys = keys_of(smew_json_get(table, "schema"));
    g_autoptr(json_object) artifact = new_artifact("table", answer, keys);
    smew_http_send_event(exchange, "copilotMessageArtifact", artifact);
}

void smew_events_chart(SmewExchange *exchange, json_object *chart)
{
    g_autoptr(GPtrArray) keys = keys_of(smew_json_get(smew_json_get(chart, "result"), "schema"));
    g_autoptr(json_object) artifact = new_artifact("chart", chart, keys);
    json_object *params = smew_json_set(artifact, "chart_params", json_object_new_object());
    smew_json_set_text(params, "chartType", smew_json_text(chart, "mark"));
    smew_json_set_text(params, "xKey", keys->pdata[0]);
    json_object *series = smew_json_set(params, "yKey", json_object_new_array());
    for (guint i = 1; i < keys->len; i++)
        smew_json_push_text(series, keys->pdata[i]);
    smew_http_send_event(exchange, "copilotMessageArtifact", artifact);
}
