#include "doors/openbb/events.h"
#include "doors/openbb/widgets.h"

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
        smew_events_status(exchange, "WARNING", smew_json_text(note, "message"), NULL);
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

static json_object *objects_of(json_object *table)
{
    g_autoptr(GPtrArray) keys = keys_of(smew_json_get(table, "schema"));
    json_object *objects = json_object_new_array();
    SMEW_JSON_EACH (row, smew_json_get(table, "rows")) {
        json_object *object = smew_json_push(objects, json_object_new_object());
        for (guint i = 0; i < keys->len; i++)
            smew_json_set(object, keys->pdata[i], json_object_get(smew_json_at(row, i)));
    }
    return objects;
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
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *name =
        g_strdup_printf("%s%zu row%s", smew_json_bool(table, "truncated") ? "The first " : "",
                        count, count == 1 ? "" : "s");
    g_autoptr(json_object) artifact = json_object_new_object();
    smew_json_set_text(artifact, "type", "table");
    smew_json_set_text(artifact, "uuid", uuid);
    smew_json_set_text(artifact, "name", name);
    smew_json_set_text(artifact, "description", sql);
    smew_json_set(artifact, "content", objects_of(table));
    smew_http_send_event(exchange, "copilotMessageArtifact", artifact);
}

void smew_events_call(SmewExchange *exchange, json_object *queries, json_object *state)
{
    g_autoptr(json_object) call = json_object_new_object();
    smew_json_set_text(call, "function", SMEW_CLIENT_SQL);
    smew_json_set(smew_json_set(call, "input_arguments", json_object_new_object()), "queries",
                  json_object_get(queries));
    smew_json_set_text(
        smew_json_set(state, "copilot_function_call_arguments", json_object_new_object()),
        "summary", "Querying the page's widgets");
    smew_json_set(call, "extra_state", json_object_get(state));
    smew_http_send_event(exchange, "copilotFunctionCall", call);
}
