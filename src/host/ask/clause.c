#include "host/ask/clause.h"
#include "base/kinds.h"
#include "base/text.h"

enum { MAX_VALUES = 10000, VALUES_IN_WORDS = 8, VALUE_BYTES_IN_WORDS = 60 };

#define DIGITS "[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?"
#define DAY "\\d{4}-\\d\\d-\\d\\d"
#define CLOCK "\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[-+]\\d\\d(:?\\d\\d)?)?"

typedef struct {
    guint classes; /* of SmewTypeClass */
    const char *values, *wanted;
    gboolean is_bare, is_dated;
} Family;

/* A quoted literal takes its column's type, which is exact for a double but would round 1.5 to
 * fit an integer. So whole numbers and decimals are compared with bare digits. */
static const Family families[] = {
    {SMEW_IS_INTEGER | SMEW_IS_DECIMAL, DIGITS, "a number", .is_bare = TRUE},
    {SMEW_IS_REAL, DIGITS "|nan|-?inf(inity)?", .wanted = "a number"},
    {SMEW_IS_BOOL, "true|false", .wanted = "true or false"},
    {SMEW_IS_DATED, DAY "([T ]" CLOCK ")?|-?infinity", "a date such as 2024-01-31",
     .is_dated = TRUE},
    {.wanted = "text"},
};

static GRegex *whole(const char *pattern)
{
    g_autofree char *anchored = g_strdup_printf("^(%s)\\z", pattern);
    return g_regex_new(anchored, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

typedef struct {
    const char *name;
    char *sql;
    const Family *family;
    GRegex *values;          /* NULL takes any */
    const char *remote_type; /* its type, if a server is to run the filter */
} Column;

static void column_clear(Column *column)
{
    g_free(column->sql);
    g_clear_pointer(&column->values, g_regex_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Column, column_clear)

static Column column_of(json_object *described)
{
    const char *name = smew_json_text(described, "name"), *type = smew_json_text(described, "type");
    const Family *family = families;
    while (family->values != NULL && !smew_type_is(type, family->classes))
        family++;
    const char *sql = smew_json_text(described, "sql");
    return (Column){name, sql ? g_strdup_printf("(%s)", sql) : smew_sql_name(name), family,
                    family->values ? whole(family->values) : NULL,
                    smew_json_bool(described, "is_remote") ? type : NULL};
}

static gboolean is_real_day(const char *text)
{
    return !g_ascii_isdigit(*text) ||
           g_date_valid_dmy(atoi(text + 8), atoi(text + 5), MAX(atoi(text), 1));
}

/* On Trino a quoted literal stays text, so a server is told its type. */
static char *quoted_for(const Column *column, const char *text)
{
    const char *type = column->remote_type;
    char *quoted = smew_sql_text(text);
    if (type == NULL ||
        (!smew_type_is(type, SMEW_IS_REAL | SMEW_IS_BOOL | SMEW_IS_DATED | SMEW_IS_TIME) &&
         !g_str_equal(type, "UUID")))
        return quoted;
    g_autofree char *spaced = column->family->is_dated && g_ascii_isdigit(*text)
                                  ? g_strdelimit(quoted, "Tt", ' ')
                                  : quoted;
    if (smew_type_is(type, SMEW_IS_TIMESTAMP))
        return g_strconcat("TIMESTAMP ", spaced, NULL);
    return g_strdup_printf("CAST(%s AS %s)", spaced,
                           g_str_equal(type, "DOUBLE")  ? "DOUBLE PRECISION"
                           : g_str_equal(type, "FLOAT") ? "REAL"
                                                        : type);
}

static char *literal_of(const Column *column, json_object *value, GError **error)
{
    const char *text = json_object_get_string(value);
    gboolean fits = json_object_is_type(value, json_type_string)
                        ? strlen(text) == (size_t)json_object_get_string_len(value)
                        : !json_object_is_type(value, json_type_object) &&
                              !json_object_is_type(value, json_type_array);
    fits = fits && (column->values == NULL || g_regex_match(column->values, text, 0, NULL));
    if (fits && (!column->family->is_dated || is_real_day(text)))
        return column->family->is_bare ? g_strdup(text) : quoted_for(column, text);
    g_autofree char *shown = smew_text_shorten(smew_json_print(value), VALUE_BYTES_IN_WORDS);
    return smew_fail_null(error, SMEW_ERROR_INPUT, "The filter on %s needs %s, not %s.",
                          column->name, column->family->wanted, shown);
}

static char *words_of(const Column *column, json_object *value)
{
    if (value == NULL)
        return g_strdup("empty");
    g_autofree char *text = smew_text_shorten(json_object_get_string(value), VALUE_BYTES_IN_WORDS);
    return column->values ? g_steal_pointer(&text) : smew_sql_text(text);
}

static void say_pick(GString *out, const Column *column, json_object *values)
{
    size_t count = smew_json_length(values), shown = MIN(count, VALUES_IN_WORDS);
    g_string_append_printf(out, "%s is %s", column->name, count ? "" : "one of no values");
    for (size_t i = 0; i < shown; i++) {
        g_autofree char *word = words_of(column, smew_json_at(values, i));
        g_string_append_printf(out, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", word);
    }
    if (count > shown)
        g_string_append_printf(out, " or one of %zu more", count - shown);
}

gboolean smew_clause_pick(SmewPhrase *phrase, json_object *described, json_object *values,
                          GError **error)
{
    g_auto(Column) column = column_of(described);
    if (!json_object_is_type(values, json_type_array) || smew_json_length(values) > MAX_VALUES)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "The filter on %s needs `values`, a list of at most 10,000.", column.name);

    g_autoptr(GString) list = g_string_new(NULL);
    gboolean picks_empty = FALSE;
    SMEW_JSON_EACH (value, values) {
        picks_empty |= value == NULL;
        if (value == NULL)
            continue;
        g_autofree char *literal = literal_of(&column, value, error);
        if (literal == NULL)
            return FALSE;
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", literal);
    }
    if (list->len > 0)
        g_string_append_printf(phrase->sql, "(%s IN (%s)", column.sql, list->str);
    else
        g_string_append(phrase->sql, "(FALSE");
    if (picks_empty)
        g_string_append_printf(phrase->sql, " OR %s IS NULL", column.sql);
    g_string_append_c(phrase->sql, ')');
    say_pick(phrase->words, &column, values);
    return TRUE;
}

gboolean smew_clause_range(SmewPhrase *phrase, json_object *described, json_object *min,
                           json_object *max, GError **error)
{
    g_auto(Column) column = column_of(described);
    if (min == NULL && max == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "The range on %s needs `min`, `max` or both.",
                         column.name);
    g_autofree char *low = min ? literal_of(&column, min, error) : NULL;
    if (min != NULL && low == NULL)
        return FALSE;
    g_autofree char *high = max ? literal_of(&column, max, error) : NULL;
    if (max != NULL && high == NULL)
        return FALSE;

    if (low != NULL)
        g_string_append_printf(phrase->sql, "%s >= %s%s", column.sql, low, high ? " AND " : "");
    if (high != NULL && column.family->is_dated &&
        json_object_get_string_len(max) == strlen("2024-01-31"))
        g_string_append_printf(phrase->sql, "%s < DATE '%s' + INTERVAL '1' DAY", column.sql,
                               json_object_get_string(max));
    else if (high != NULL)
        g_string_append_printf(phrase->sql, "%s <= %s", column.sql, high);

    g_autofree char *from = words_of(&column, min), *to = words_of(&column, max);
    if (min != NULL && max != NULL)
        g_string_append_printf(phrase->words, "%s is from %s to %s", column.name, from, to);
    else if (column.family->is_dated)
        g_string_append_printf(phrase->words, "%s is %s or %s", column.name, min ? from : to,
                               min ? "later" : "earlier");
    else
        g_string_append_printf(phrase->words, "%s is at %s %s", column.name, min ? "least" : "most",
                               min ? from : to);
    return TRUE;
}
