#include "host/ask/page/chart.h"
#include "base/kinds.h"
#include "host/chart/chart.h"

/* Past this the recommender draws only the largest bars, which the wire has no way to say. */
enum { MAX_BARS = 40 };

static gssize place_of(json_object *table, const char *name)
{
    SMEW_JSON_EACH (column, name ? smew_json_get(table, "schema") : NULL)
        if (smew_json_is(column, "name", name))
            return (gssize)column_index;
    return -1;
}

/* The place of `key` among those seen, which it joins if it is new. */
static size_t number_of(json_object *seen, const char *key)
{
    gint64 number = smew_json_int(seen, key, json_object_object_length(seen));
    smew_json_set_int(seen, key, number);
    return (size_t)number;
}

/* A long decimal is text in a Table. */
static json_object *as_number(json_object *cell)
{
    return json_object_is_type(cell, json_type_string)
               ? json_object_new_double(json_object_get_double(cell))
               : json_object_get(cell);
}

static void put(json_object *drawn, json_object *row, size_t place, const char *name,
                json_object *value)
{
    json_object *schema = smew_json_get(drawn, "schema");
    if (place == smew_json_length(schema))
        smew_json_set_text(smew_json_push(schema, json_object_new_object()), "name", name);
    json_object_array_put_idx(row, place, value);
}

/* The wire knows a series only as a column, so the values of `series` become columns. */
static json_object *spread(json_object *table, json_object *choice)
{
    const char *x_name = smew_json_text(choice, "x");
    gssize x = place_of(table, x_name);
    gssize series = smew_json_is(choice, "mark", "scatter")
                        ? -1
                        : place_of(table, smew_json_text(choice, "series"));
    g_autoptr(json_object) drawn = json_object_new_object();
    g_autoptr(json_object) xs = json_object_new_object(), names = json_object_new_object();
    smew_json_set(drawn, "schema", json_object_new_array());
    json_object *rows = smew_json_set(drawn, "rows", json_object_new_array());
    SMEW_JSON_EACH (given, smew_json_get(table, "rows")) {
        size_t place =
            series < 0 ? given_index : number_of(xs, smew_json_print(smew_json_at(given, x)));
        if (place == smew_json_length(rows))
            put(drawn, smew_json_push(rows, json_object_new_array()), 0, x_name,
                json_object_get(smew_json_at(given, x)));
        SMEW_JSON_EACH (measure, smew_json_get(choice, "y")) {
            gssize y = place_of(table, json_object_get_string(measure));
            if (x < 0 || y < 0 || (series >= 0 && measure_index > 0))
                return NULL;
            const char *name =
                series < 0 ? json_object_get_string(measure) : smew_json_text_at(given, series);
            name = name ? name : "(empty)";
            put(drawn, smew_json_at(rows, place), 1 + number_of(names, name), name,
                as_number(smew_json_at(given, y)));
        }
    }
    return g_steal_pointer(&drawn);
}

static int by_first_cell(const void *a, const void *b)
{
    json_object *left = smew_json_at(*(json_object *const *)a, 0);
    json_object *right = smew_json_at(*(json_object *const *)b, 0);
    if (json_object_is_type(left, json_type_string) || json_object_is_type(right, json_type_string))
        return g_strcmp0(json_object_get_string(left), json_object_get_string(right));
    double difference = json_object_get_double(left) - json_object_get_double(right);
    return (difference > 0) - (difference < 0);
}

json_object *smew_page_chart(const SmewAccess *access, json_object *answer)
{
    json_object *table = smew_json_get(answer, "result");
    size_t count = smew_json_length(smew_json_get(table, "rows"));
    if (count < 2 || smew_json_bool(table, "truncated"))
        return NULL;
    /* The reader has the rows, so a chart that cannot be made is no failure. */
    g_autoptr(GError) why = NULL;
    g_autoptr(json_object) bound = smew_chart_bind(access, table, NULL, NULL, &why);
    json_object *choice = smew_json_get(bound, "choice");
    gboolean is_line = smew_json_is(choice, "mark", "line");
    gboolean has_type = is_line || smew_json_is(choice, "mark", "scatter") ||
                        (smew_json_is(choice, "mark", "bar") && count <= MAX_BARS);
    json_object *drawn =
        has_type && smew_json_length(smew_json_get(choice, "y")) > 0 ? spread(table, choice) : NULL;
    if (drawn == NULL)
        return NULL;
    /* A page joins the points in the order given. */
    json_object *x =
        smew_json_at(smew_json_get(table, "schema"), place_of(table, smew_json_text(choice, "x")));
    if (is_line && smew_type_is(smew_json_text(x, "type"), SMEW_IS_DATED | SMEW_IS_NUMBER))
        json_object_array_sort(smew_json_get(drawn, "rows"), by_first_cell);
    json_object *chart = json_object_new_object();
    smew_json_set_text(chart, "sql", smew_json_text(answer, "sql"));
    smew_json_set_text(chart, "mark", smew_json_text(choice, "mark"));
    smew_json_set(chart, "result", drawn);
    return chart;
}
