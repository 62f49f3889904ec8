#include "host/report/spec.h"

#include "base/number_format.h"

/* Vega expressions for the size of an axis's value. */
#define AS_PERCENT "format(abs(datum.value), ',.6~%')"
#define AS_AMOUNT                                                                                  \
    "replace(format(abs(datum.value), abs(datum.value) < 1e6 ? ',~f' : '~s'), 'G', 'B')"

enum { MAX_SERIES = 8, MAX_DEPTH = 20 };

static gboolean has_any(json_object *object, const char *const *keys)
{
    for (; *keys != NULL; keys++)
        if (smew_json_get(object, *keys) != NULL)
            return TRUE;
    return FALSE;
}
#define HAS_ANY(object, ...) has_any(object, (const char *const[]){__VA_ARGS__, NULL})

/* The columns that a fold turns into the field `value`; NULL if there is none. */
static json_object *folded_into(json_object *view, const char *value)
{
    SMEW_JSON_EACH (step, smew_json_get(view, "transform")) {
        const char *as = smew_json_text_at(smew_json_get(step, "as"), 1);
        if (smew_json_get(step, "fold") != NULL && g_strcmp0(as ? as : "value", value) == 0)
            return smew_json_get(step, "fold");
    }
    return NULL;
}

static const char *pattern_for(json_object *view, const char *field, json_object *formats)
{
    json_object *columns = folded_into(view, field);
    const char *first = columns ? smew_json_text_at(columns, 0) : field;
    const char *pattern = first ? smew_json_text(formats, first) : NULL;
    SMEW_JSON_EACH (column, columns)
        if (pattern && (!column || !smew_json_is(formats, json_object_get_string(column), pattern)))
            return NULL;
    return pattern;
}

static void format_guide(json_object *channel, const char *key, const char *pattern)
{
    SmewNumberFormat format;
    json_object *guide = NULL;
    gboolean is_given = json_object_object_get_ex(channel, key, &guide);
    const char *aggregate = smew_json_text(channel, "aggregate");
    if (!smew_json_is(channel, "type", "quantitative") ||
        smew_json_is(channel, "stack", "normalize") ||
        (aggregate != NULL &&
         !g_regex_match_simple("^(sum|mean|average|median|min|max)$", aggregate, 0, 0)) ||
        (is_given && !json_object_is_type(guide, json_type_object)) ||
        HAS_ANY(guide, "format", "labelExpr") || pattern == NULL ||
        !smew_number_format_parse(pattern, &format, NULL))
        return;
    guide = is_given ? guide : smew_json_set(channel, key, json_object_new_object());
    /* Neither affix has a quote or a backslash. */
    g_autofree char *label =
        g_strdup_printf("(datum.value < 0 ? '−' : '') + \"%s\" + %s + \"%s\"", format.prefix,
                        format.is_percent ? AS_PERCENT : AS_AMOUNT, format.suffix);
    if (format.is_percent || *format.prefix != '\0' || *format.suffix != '\0')
        smew_json_set_text(guide, "labelExpr", label);
}

/* As in a table's header, a column's name is shown as words. */
static void spell_names(json_object *view, json_object *channel, const char *key)
{
    const char *field = smew_json_text(channel, "field");
    if (strchr(field, '_') != NULL && !json_object_object_get_ex(channel, "title", NULL) &&
        !HAS_ANY(channel, "aggregate")) {
        g_autofree char *words = g_strdelimit(g_strdup(field), "_", ' ');
        smew_json_set_text(channel, "title", words);
    }
    SMEW_JSON_EACH (step, smew_json_get(view, "transform"))
        if (HAS_ANY(step, "fold") &&
            g_strcmp0(smew_json_text_at(smew_json_get(step, "as"), 0), field) == 0 &&
            !json_object_object_get_ex(channel, key, NULL))
            smew_json_set_text(smew_json_set(channel, key, json_object_new_object()), "labelExpr",
                               "replace(datum.label, regexp('_', 'g'), ' ')");
}

static void format_views(json_object *view, json_object *formats, int depth)
{
    static const char *const guides[][2] = {{"x", "axis"}, {"y", "axis"}, {"color", "legend"}};
    static const char *const lists[] = {"layer", "vconcat", "hconcat", "concat"};
    if (view == NULL || depth > MAX_DEPTH)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(guides); i++) {
        json_object *channel = smew_json_get(smew_json_get(view, "encoding"), guides[i][0]);
        const char *field = smew_json_text(channel, "field");
        if (field == NULL)
            continue;
        format_guide(channel, guides[i][1], pattern_for(view, field, formats));
        spell_names(view, channel, guides[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        SMEW_JSON_EACH (inner, smew_json_get(view, lists[i]))
            format_views(inner, formats, depth + 1);
    format_views(smew_json_get(view, "spec"), formats, depth + 1);
}

void smew_spec_add_formats(json_object *spec, json_object *formats)
{
    format_views(spec, formats, 0);
}

static gint64 column_named(json_object *table, const char *name)
{
    SMEW_JSON_EACH (column, name ? smew_json_get(table, "schema") : NULL)
        if (smew_json_is(column, "name", name))
            return (gint64)column_index;
    return -1;
}

/* A spreadsheet plots the rows as they stand. */
static gboolean plots_rows_plainly(json_object *spec)
{
    json_object *encoding = smew_json_get(spec, "encoding");
    if (!json_object_is_type(encoding, json_type_object) ||
        HAS_ANY(encoding, "row", "column", "facet", "x2", "y2", "size", "shape", "detail"))
        return FALSE;
    json_object_object_foreach (encoding, name, channel) {
        if (!g_str_equal(name, "tooltip") &&
            (HAS_ANY(channel, "aggregate", "bin") || smew_json_is(channel, "stack", "normalize") ||
             (!g_str_equal(name, "color") && HAS_ANY(smew_json_get(channel, "scale"), "domain")) ||
             smew_json_is(smew_json_get(channel, "scale"), "type", "log")))
            return FALSE;
    }
    SMEW_JSON_EACH (step, smew_json_get(spec, "transform"))
        if (smew_json_get(step, "fold") == NULL)
            return FALSE;
    return TRUE;
}

/* Each point has a row of its own, in few series and, for a line, in order. */
static gboolean suits_rows(const SmewPlot *plot, json_object *rows, gboolean is_time)
{
    g_autoptr(GHashTable) points = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) series = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    const char *latest = NULL;
    SMEW_JSON_EACH (row, rows) {
        const char *label = smew_json_text_at(row, plot->category);
        const char *name = plot->series < 0 ? "" : smew_json_text_at(row, plot->series);
        if (label == NULL || name == NULL)
            return FALSE;
        g_hash_table_add(series, (gpointer)name);
        if (g_hash_table_add(labels, (gpointer)label)) {
            if (latest != NULL && (plot->kind == SMEW_PLOT_CURVES
                                       ? g_ascii_strtod(label, NULL) < g_ascii_strtod(latest, NULL)
                                       : is_time && strcmp(label, latest) < 0))
                return FALSE;
            latest = label;
        }
        if (!g_hash_table_add(points, g_strconcat(label, "\n", name, NULL)) &&
            (plot->kind != SMEW_PLOT_POINTS || plot->series >= 0))
            return FALSE;
    }
    return g_hash_table_size(series) <= MAX_SERIES;
}

static SmewPlotKind kind_of(json_object *spec, gboolean is_sideways, gboolean has_two_amounts)
{
    const char *mark = smew_json_text(spec, "mark");
    mark = mark ? mark : smew_json_text(smew_json_get(spec, "mark"), "type");
    if (g_strcmp0(mark, "bar") == 0)
        return is_sideways ? SMEW_PLOT_BARS : SMEW_PLOT_COLUMNS;
    if (g_strcmp0(mark, "arc") == 0)
        return SMEW_PLOT_SLICES;
    if (mark == NULL || is_sideways)
        return SMEW_PLOT_NONE;
    if (g_str_equal(mark, "circle") || g_str_equal(mark, "point"))
        return has_two_amounts ? SMEW_PLOT_POINTS : SMEW_PLOT_NONE;
    if (g_str_equal(mark, "line"))
        return has_two_amounts ? SMEW_PLOT_CURVES : SMEW_PLOT_LINES;
    return g_str_equal(mark, "area") && !has_two_amounts ? SMEW_PLOT_AREAS : SMEW_PLOT_NONE;
}

/* Whether the rows meet the labels of a line's axis in the order that the axis gives them. */
static gboolean follows_axis(json_object *channel, json_object *rows, gint64 column)
{
    json_object *order = NULL;
    if (!smew_json_is(channel, "type", "ordinal") ||
        (json_object_object_get_ex(channel, "sort", &order) &&
         !json_object_is_type(order, json_type_array)))
        return TRUE;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *latest = "";
    SMEW_JSON_EACH (row, rows) {
        const char *label = smew_json_text_at(row, column);
        if (!json_object_is_type(smew_json_at(row, column), json_type_string) ||
            !g_hash_table_add(seen, (gpointer)label))
            continue;
        if (order ? g_strcmp0(label, smew_json_text_at(order, g_hash_table_size(seen) - 1)) != 0
                  : strcmp(label, latest) < 0)
            return FALSE;
        latest = label;
    }
    return TRUE;
}

SmewPlot smew_spec_plot(json_object *spec, json_object *table)
{
    /* A sheet has one chart, so the first of several panels stands for them. */
    json_object *panels = smew_json_get(spec, HAS_ANY(spec, "vconcat") ? "vconcat" : "hconcat");
    if (smew_json_length(panels) > 0 && !HAS_ANY(spec, "transform"))
        spec = smew_json_at(panels, 0);
    json_object *encoding = smew_json_get(spec, "encoding");
    json_object *x = smew_json_get(encoding, "x"), *y = smew_json_get(encoding, "y");
    json_object *colour = smew_json_get(encoding, "color");
    gboolean is_sideways = y != NULL && !smew_json_is(y, "type", "quantitative");
    SmewPlotKind kind = kind_of(spec, is_sideways, smew_json_is(x, "type", "quantitative"));
    json_object *names = kind == SMEW_PLOT_SLICES ? colour : is_sideways ? y : x;
    json_object *amounts = kind == SMEW_PLOT_SLICES ? smew_json_get(encoding, "theta")
                           : is_sideways            ? x
                                                    : y;
    json_object *folded = folded_into(spec, smew_json_text(amounts, "field"));

    SmewPlot plot = {kind,
                     .is_stacked = !HAS_ANY(encoding, "xOffset", "yOffset") &&
                                   !json_object_object_get_ex(amounts, "stack", NULL),
                     .category = column_named(table, smew_json_text(names, "field")),
                     .series = column_named(table, smew_json_text(colour, "field")),
                     .measures = json_object_new_array()};
    plot.is_stacked |= smew_json_is(amounts, "stack", "zero") || smew_json_bool(amounts, "stack");
    plot.series = plot.series == plot.category ? -1 : plot.series;
    gboolean is_plain = plots_rows_plainly(spec) && plot.category >= 0 &&
                        (!folded || plot.series < 0) &&
                        smew_json_is(amounts, "type", "quantitative");
    for (size_t i = 0; i < (folded ? smew_json_length(folded) : 1); i++) {
        gint64 column = column_named(table, folded ? smew_json_text_at(folded, i)
                                                   : smew_json_text(amounts, "field"));
        is_plain &= column >= 0;
        smew_json_push(plot.measures, json_object_new_int64(column));
    }
    if (is_plain &&
        (kind != SMEW_PLOT_LINES ||
         follows_axis(names, smew_json_get(table, "rows"), plot.category)) &&
        suits_rows(&plot, smew_json_get(table, "rows"), smew_json_is(names, "type", "temporal")))
        return plot;
    json_object_put(plot.measures);
    return (SmewPlot){0};
}
