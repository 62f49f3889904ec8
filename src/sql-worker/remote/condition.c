#include "sql-worker/remote/condition.h"

#include "base/kinds.h"
#include "base/text.h"
#include "protocol/remote.h"

static const struct {
    const char *type, *sign, *mirrored, *opposite;
} comparisons[] = {
    {"COMPARE_EQUAL", "=", "COMPARE_EQUAL", "<>"},
    {"COMPARE_NOTEQUAL", "<>", "COMPARE_NOTEQUAL", "="},
    {"COMPARE_LESSTHAN", "<", "COMPARE_GREATERTHAN", ">="},
    {"COMPARE_GREATERTHAN", ">", "COMPARE_LESSTHAN", "<="},
    {"COMPARE_LESSTHANOREQUALTO", "<=", "COMPARE_GREATERTHANOREQUALTO", ">"},
    {"COMPARE_GREATERTHANOREQUALTO", ">=", "COMPARE_LESSTHANOREQUALTO", "<"},
};

json_object *smew_condition_column(const SmewFiltered *table, json_object *node)
{
    json_object *names = smew_json_get(node, "column_names");
    size_t count = smew_json_length(names);
    if (count == 0 || count > 2 ||
        (count == 2 && g_ascii_strcasecmp(smew_json_text_at(names, 0), table->alias) != 0))
        return NULL;
    SMEW_JSON_EACH (column, table->columns)
        if (!g_ascii_strcasecmp(smew_json_text(column, "name"),
                                smew_json_text_at(names, count - 1)))
            return column;
    return NULL;
}

static gboolean matches(const char *pattern, const char *text)
{
    return text != NULL && g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY, 0);
}

static gboolean is_of(json_object *column, guint classes)
{
    return smew_type_is(smew_json_text(column, "type"), classes);
}

/* DuckDB reads a bare text as the column's type, and a day drops any time. */
static char *moment_for(json_object *column, json_object *node)
{
    const char *cast = smew_json_text(smew_json_get(node, "type_expr"), "type_name");
    json_object *literal = smew_json_get(cast ? smew_json_get(node, "child") : node, "literal");
    const char *text = smew_json_text(literal, "text");
    gboolean is_day = cast ? !g_ascii_strcasecmp(cast, "date") : is_of(column, SMEW_IS_DAY);
    if (cast != NULL && !is_day && g_ascii_strcasecmp(cast, "timestamp") != 0)
        return NULL;
    if (matches("^\\d{4}-\\d\\d-\\d\\d$", text))
        return g_strdup_printf("DATE '%s'", text);
    return !is_day && matches("^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?$", text)
               ? g_strdup_printf("TIMESTAMP '%s'", text)
               : NULL;
}

/* The constant `node`, owned; NULL unless the engines agree on how it compares with `column`.
 * They order text, and round a 4-byte real, each in its own way. */
static char *constant_for(json_object *column, json_object *node, gboolean is_equality)
{
    json_object *literal = smew_json_get(node, "literal");
    const char *text = smew_json_text(literal, "text");
    if (is_of(column, SMEW_IS_DATED))
        return moment_for(column, node);
    if (smew_json_is(literal, "kind", "STRING"))
        return is_equality && smew_remote_is_text(smew_json_text(column, "declared"))
                   ? smew_sql_text(text)
                   : NULL;
    gboolean fits =
        is_of(column, SMEW_IS_BOOL) ? matches("^(true|false)$", text)
        : is_of(column, SMEW_IS_INTEGER | SMEW_IS_DECIMAL)
            ? matches("^-?\\d{1,18}(\\.\\d{1,18})?$", text)
            : smew_json_is(column, "type", "DOUBLE") && matches("^-?[.\\d]{1,15}$", text);
    return fits ? g_strdup(text) : NULL;
}

static char *comparison(const SmewFiltered *table, const char *type, json_object *left,
                        json_object *right)
{
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        json_object *column = smew_condition_column(table, left);
        if (g_strcmp0(comparisons[i].type, type) != 0)
            continue;
        if (column == NULL)
            return smew_condition_column(table, right)
                       ? comparison(table, comparisons[i].mirrored, right, left)
                       : NULL;
        g_autofree char *constant = constant_for(column, right, *comparisons[i].sign == '=');
        g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
        /* DuckDB takes NaN for the largest number, and Trino for no number. */
        if (constant != NULL && is_of(column, SMEW_IS_REAL) && *comparisons[i].sign == '>')
            return g_strdup_printf("NOT (%s %s %s)", name, comparisons[i].opposite, constant);
        return constant ? g_strjoin(" ", name, comparisons[i].sign, constant, NULL) : NULL;
    }
    return NULL;
}

static char *among(json_object *column, json_object *operands)
{
    g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 1; i < smew_json_length(operands); i++) {
        g_autofree char *constant = constant_for(column, smew_json_at(operands, i), TRUE);
        if (constant == NULL)
            return NULL;
        g_string_append_printf(list, "%s%s", i > 1 ? ", " : "", constant);
    }
    return g_strdup_printf("%s IN (%s)", name, list->str);
}

/* A backslash escapes in PostgreSQL alone, and a char(n) is padded there. */
static char *like(const SmewFiltered *table, json_object *arguments)
{
    json_object *column =
        smew_condition_column(table, smew_json_get(smew_json_at(arguments, 0), "expression"));
    g_autofree char *pattern =
        matches("^text|var", smew_json_text(column, "declared"))
            ? constant_for(column, smew_json_get(smew_json_at(arguments, 1), "expression"), TRUE)
            : NULL;
    if (pattern == NULL || strchr(pattern, '\\') != NULL)
        return NULL;
    g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
    return g_strjoin(" LIKE ", name, pattern, NULL);
}

/* Of an AND any part will do, and of an OR all are needed. */
static char *junction(const SmewFiltered *table, json_object *parts, gboolean is_or)
{
    g_autoptr(GString) all = g_string_new(NULL);
    SMEW_JSON_EACH (part, parts) {
        g_autofree char *one = smew_condition_for(table, part);
        if (one == NULL && is_or)
            return NULL;
        if (one != NULL)
            g_string_append_printf(all, "%s%s", all->len == 0 ? "" : is_or ? " OR " : " AND ", one);
    }
    return all->len > 0 ? g_strdup_printf("(%s)", all->str) : NULL;
}

static char *between(const SmewFiltered *table, json_object *node)
{
    json_object *input = smew_json_get(node, "input");
    g_autofree char *low =
        comparison(table, "COMPARE_GREATERTHANOREQUALTO", input, smew_json_get(node, "lower"));
    g_autofree char *high =
        comparison(table, "COMPARE_LESSTHANOREQUALTO", input, smew_json_get(node, "upper"));
    return low && high ? g_strdup_printf("(%s AND %s)", low, high) : g_strdup(low ? low : high);
}

char *smew_condition_for(const SmewFiltered *table, json_object *node)
{
    json_object *children = smew_json_get(node, "children");
    json_object *itself = smew_condition_column(table, node);
    json_object *first = smew_condition_column(table, smew_json_at(children, 0));
    if (smew_json_is(node, "class", "CONJUNCTION"))
        return junction(table, children, smew_json_is(node, "type", "CONJUNCTION_OR"));
    if (smew_json_is(node, "type", "COMPARE_BETWEEN"))
        return between(table, node);
    if (smew_json_is(node, "function_name", "~~"))
        return like(table, smew_json_get(node, "arguments"));
    if (first != NULL && smew_json_is(node, "type", "COMPARE_IN"))
        return among(first, children);
    if (first != NULL && smew_json_is(node, "type", "OPERATOR_IS_NOT_NULL") &&
        !is_of(first, SMEW_IS_NESTED) && !smew_json_is(first, "type", "VARCHAR")) {
        g_autofree char *name = smew_sql_name(smew_json_text(first, "name"));
        return g_strconcat(name, " IS NOT NULL", NULL);
    }
    if (is_of(itself, SMEW_IS_BOOL))
        return smew_sql_name(smew_json_text(itself, "name"));
    return comparison(table, smew_json_text(node, "type"), smew_json_get(node, "left"),
                      smew_json_get(node, "right"));
}
