#include "report-worker/options.h"

#include "base/params.h"
#include <yaml.h>

enum { MAX_DEPTH = 64 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *problem; /* of smew's own */
} Reader;

static gboolean advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event);
}

static gboolean refuse(Reader *reader, const char *problem)
{
    reader->problem = problem;
    return FALSE;
}

/* As a parameter's value is read, so 2025-03, 007 and "no" stay text. */
static json_object *scalar_of(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return json_object_new_string(text);
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return json_object_new_boolean(*text == 't');
    return *text == '\0' || g_str_equal(text, "null") ? NULL : smew_param_from_text(text);
}

static gboolean read_value(Reader *reader, int depth, json_object **value);

static gboolean read_items(Reader *reader, int depth, json_object *list)
{
    while (advance(reader)) {
        g_autoptr(json_object) item = NULL;
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return TRUE;
        if (!read_value(reader, depth, &item))
            return FALSE;
        smew_json_push(list, g_steal_pointer(&item));
    }
    return FALSE;
}

static gboolean read_members(Reader *reader, int depth, json_object *object)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return TRUE;
        if (reader->event.type != YAML_SCALAR_EVENT)
            return refuse(reader, "a text that starts with { needs quotes");
        g_autofree char *key = g_strdup((const char *)reader->event.data.scalar.value);
        g_autoptr(json_object) member = NULL;
        if (json_object_object_get_ex(object, key, NULL))
            return refuse(reader, "a key is given twice");
        if (!advance(reader) || !read_value(reader, depth, &member))
            return FALSE;
        smew_json_set(object, key, g_steal_pointer(&member));
    }
    return FALSE;
}

/* From the current event on. `value` is the caller's even after a failure. */
static gboolean read_value(Reader *reader, int depth, json_object **value)
{
    if (depth > MAX_DEPTH)
        return refuse(reader, "it is nested too deeply");
    switch (reader->event.type) {
    case YAML_SCALAR_EVENT:
        *value = scalar_of(&reader->event);
        return TRUE;
    case YAML_SEQUENCE_START_EVENT:
        return read_items(reader, depth + 1, *value = json_object_new_array());
    case YAML_MAPPING_START_EVENT:
        return read_members(reader, depth + 1, *value = json_object_new_object());
    default:
        return refuse(reader, "aliases are not read");
    }
}

static gboolean read_stream(Reader *reader, json_object *options)
{
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_STREAM_END_EVENT)
            return TRUE;
        if (type == YAML_MAPPING_START_EVENT) {
            if (!read_members(reader, 0, options))
                return FALSE;
        } else if (type != YAML_STREAM_START_EVENT && type != YAML_DOCUMENT_START_EVENT &&
                   type != YAML_DOCUMENT_END_EVENT) {
            return refuse(reader, "expected lines of key: value");
        }
    }
    return FALSE;
}

json_object *smew_options_parse(const char *text, gint64 first_line, GError **error)
{
    Reader reader = {0};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    json_object *options = json_object_new_object();
    if (!read_stream(&reader, options)) {
        yaml_mark_t mark = reader.problem ? reader.event.start_mark : reader.parser.problem_mark;
        smew_fail(error, SMEW_ERROR_INPUT,
                  "Line %" G_GINT64_FORMAT ": this is not YAML that smew reads (%s). Put a value "
                  "that holds a colon, a comma or # in quotes.",
                  first_line + (gint64)mark.line,
                  reader.problem ? reader.problem : reader.parser.problem);
        g_clear_pointer(&options, json_object_put);
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return options;
}
