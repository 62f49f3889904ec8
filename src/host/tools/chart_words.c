#include "host/tools/chart_words.h"
#include "base/json.h"
#include "base/text.h"

enum { MAX_BYTES = 1500, VIEWS_BYTES = 600, ROWS_BYTES = 600, VALUE_BYTES = 60, MAX_DEPTH = 128 };

/* A spec holds a date as its first moment. */
#define MIDNIGHT "T00:00:00"

static void add_value(GString *out, const char *before, json_object *value)
{
    g_autofree char *shown =
        smew_text_shorten(value ? json_object_get_string(value) : "null", VALUE_BYTES);
    g_string_append_printf(out, "%s%s", before, shown);
    if (g_str_has_suffix(shown, MIDNIGHT))
        g_string_truncate(out, out->len - strlen(MIDNIGHT));
}

static void add_title(GString *out, json_object *title)
{
    const char *text = json_object_is_type(title, json_type_string) ? json_object_get_string(title)
                                                                    : smew_json_text(title, "text");
    const char *subtitle = smew_json_text(title, "subtitle");
    if (text && *text)
        g_string_append_printf(out, "Title: %s. ", text);
    if (subtitle != NULL)
        g_string_append_printf(out, "Subtitle: %s. ", subtitle);
}

static void add_channels(GString *out, json_object *encoding)
{
    if (!json_object_is_type(encoding, json_type_object))
        return;
    json_object_object_foreach (encoding, channel, shown) {
        const char *field = smew_json_text(shown, "field");
        const char *aggregate = smew_json_text(shown, "aggregate");
        const char *unit = smew_json_text(shown, "timeUnit");
        if ((field == NULL && aggregate == NULL) || g_str_equal(channel, "tooltip"))
            continue;
        g_string_append_printf(out, ", %s = %s%s%s", channel, aggregate ? aggregate : "",
                               aggregate ? " of " : "", field ? field : "rows");
        if (unit != NULL)
            g_string_append_printf(out, " by %s", unit);
        if (json_object_get_boolean(smew_json_get(shown, "bin")) ||
            smew_json_get(smew_json_get(shown, "bin"), "maxbins"))
            g_string_append(out, " in bins");
    }
}

/* A layer has the channels of the view around it too. */
static void add_views(GString *out, json_object *view, const char *inherited, gboolean is_inner)
{
    static const char *const lists[] = {"layer", "concat", "hconcat", "vconcat"};
    g_autoptr(GString) channels = g_string_new(inherited);
    add_channels(channels, smew_json_get(view, "encoding"));
    add_channels(channels, smew_json_get(view, "facet"));
    const char *mark = smew_json_text(view, "mark");
    mark = mark ? mark : smew_json_text(smew_json_get(view, "mark"), "type");
    /* A view with rows of its own is lettering, such as that of a figure or a table. */
    if (mark != NULL)
        g_string_append_printf(out, "Mark: %s%s. ", mark,
                               is_inner && smew_json_get(view, "data") ? "" : channels->str);
    if (smew_json_get(view, "spec") != NULL)
        add_views(out, smew_json_get(view, "spec"), channels->str, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        SMEW_JSON_EACH (inner, out->len < VIEWS_BYTES ? smew_json_get(view, lists[i]) : NULL)
            add_views(out, inner, channels->str, TRUE);
}

static gboolean is_number(json_object *value)
{
    return json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double);
}

/* `label` is the column that names a row, or NULL. */
static void add_extreme(GString *out, const char *words, json_object *row, const char *name,
                        const char *label)
{
    add_value(out, words, smew_json_get(row, name));
    if (label != NULL)
        add_value(out, " at ", smew_json_get(row, label));
}

static void add_column(GString *out, json_object *rows, const char *name, const char *label)
{
    json_object *least = NULL, *most = NULL;
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    SMEW_JSON_EACH (row, rows) {
        json_object *value = smew_json_get(row, name);
        if (value != NULL && !is_number(value))
            g_hash_table_add(texts, (gpointer)json_object_get_string(value));
        if (!is_number(value))
            continue;
        double number = json_object_get_double(value);
        if (least == NULL || number < json_object_get_double(smew_json_get(least, name)))
            least = row;
        if (most == NULL || number > json_object_get_double(smew_json_get(most, name)))
            most = row;
    }
    g_string_append_printf(out, " %s:", name);
    if (least != NULL) {
        add_extreme(out, " lowest ", least, name, label);
        add_extreme(out, ", highest ", most, name, label);
    } else {
        g_string_append_printf(out, " %u different", g_hash_table_size(texts));
    }
    add_value(out, ", first ", smew_json_get(smew_json_at(rows, 0), name));
    add_value(out, ", last ", smew_json_get(smew_json_at(rows, smew_json_length(rows) - 1), name));
    g_string_append_c(out, '.');
}

static void add_rows(GString *out, json_object *rows)
{
    json_object *first = smew_json_at(rows, 0);
    if (smew_json_size(rows) <= ROWS_BYTES || !json_object_is_type(first, json_type_object)) {
        g_string_append_printf(out, "Rows: %s", smew_json_print(rows));
        return;
    }
    const char *label = NULL;
    json_object_object_foreach (first, key, cell)
        if (label == NULL && json_object_is_type(cell, json_type_string))
            label = key;
    g_string_append_printf(out, "%zu rows.", smew_json_length(rows));
    json_object_object_foreach (first, name, value) {
        (void)value;
        if (out->len < MAX_BYTES)
            add_column(out, rows, name, label);
    }
}

char *smew_chart_words(const char *code)
{
    g_autoptr(json_object) spec = smew_json_parse(code, -1, MAX_DEPTH, NULL);
    g_autoptr(GString) views = g_string_new(NULL);
    add_title(views, smew_json_get(spec, "title"));
    add_views(views, spec, "", FALSE);
    g_autofree char *start = smew_text_shorten(views->str, VIEWS_BYTES);
    g_autoptr(GString) out = g_string_new(start);
    add_rows(out, smew_json_get(smew_json_get(spec, "data"), "values"));
    return smew_text_shorten(out->str, MAX_BYTES);
}
