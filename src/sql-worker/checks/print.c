#include "sql-worker/checks/print.h"

#include "sql-worker/checks/tree.h"

/* How tightly an expression holds together. */
typedef enum { LOOSE, EITHER, BOTH, NEGATION, TEST, OPERATION, SUM, PRODUCT, TIGHT } Binding;

typedef struct {
    GString *out;
    gboolean is_plain;
} Printer;

typedef void (*PrintFunc)(const Printer *printer, json_object *node);

static void put_expression(const Printer *printer, json_object *node);
static void put_table(const Printer *printer, json_object *node);
static void put_query(const Printer *printer, json_object *node);

static const char reserved_words[] =
    " all and any as asc case cast check column default desc distinct do else end for from group "
    "having in limit not null offset on or order select show table then to union using when where "
    "window with ";

/* Pairs: the tree's word, and how it is written. */
static const char *const spellings[][2] = {
    {"COMPARE_EQUAL", " = "},
    {"COMPARE_NOTEQUAL", " <> "},
    {"COMPARE_LESSTHAN", " < "},
    {"COMPARE_GREATERTHAN", " > "},
    {"COMPARE_LESSTHANOREQUALTO", " <= "},
    {"COMPARE_GREATERTHANOREQUALTO", " >= "},
    {"COMPARE_DISTINCT_FROM", " IS DISTINCT FROM "},
    {"COMPARE_NOT_DISTINCT_FROM", " IS NOT DISTINCT FROM "},
    {"COMPARE_IN", " IN "},
    {"COMPARE_NOT_IN", " NOT IN "},
    {"OPERATOR_IS_NULL", " IS NULL"},
    {"OPERATOR_IS_NOT_NULL", " IS NOT NULL"},
    {"CONJUNCTION_AND", " AND "},
    {"CONJUNCTION_OR", " OR "},
    {"OPERATOR_COALESCE", "coalesce"},
    {"OPERATOR_TRY", "TRY"},
    {"OPERATOR_UNPACK", "UNPACK"},
    {"GROUPING_FUNCTION", "GROUPING"},
    {"~~", "LIKE"},
    {"!~~", "NOT LIKE"},
    {"~~*", "ILIKE"},
    {"!~~*", "NOT ILIKE"},
    {"~~~", "GLOB"},
    {"ASCENDING", " ASC"},
    {"DESCENDING", " DESC"},
    {"NULLS FIRST", " NULLS FIRST"},
    {"NULLS LAST", " NULLS LAST"},
    {"CURRENT_ROW", " EXCLUDE CURRENT ROW"},
    {"GROUP", " EXCLUDE GROUP"},
    {"TIES", " EXCLUDE TIES"},
    {"UNION_BY_NAME", "UNION"},
    {"OUTER", "FULL"},
};

static const char *text_of(json_object *node, const char *key)
{
    const char *text = smew_json_text(node, key);
    return text ? text : "";
}

static const char *spelling(const char *word, const char *otherwise)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_str_equal(spellings[i][0], word))
            return spellings[i][1];
    return otherwise;
}

static void put(const Printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static void put_quoted(const Printer *printer, const char *text, char quote)
{
    g_string_append_c(printer->out, quote);
    for (; *text; text++) {
        if (*text == quote)
            g_string_append_c(printer->out, quote);
        g_string_append_c(printer->out, *text);
    }
    g_string_append_c(printer->out, quote);
}

static gboolean needs_quotes(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!g_ascii_isalnum(*at) && *at != '_' && (guchar)*at < 0x80)
            return TRUE;
    return *name == '\0' || g_ascii_isdigit(*name) || smew_node_is_among(name, reserved_words);
}

static void put_name(const Printer *printer, const char *name)
{
    if (printer->is_plain && !needs_quotes(name))
        put(printer, name);
    else
        put_quoted(printer, name, '"');
}

static void put_listed_name(const Printer *printer, json_object *name)
{
    put_name(printer, json_object_get_string(name));
}

static void put_qualifier(const Printer *printer, const char *name)
{
    if (*name == '\0' || (printer->is_plain && g_str_has_prefix(name, SMEW_MADE_UP)))
        return;
    put_name(printer, name);
    put(printer, ".");
}

/* Puts nothing for an empty list. */
static void put_list(const Printer *printer, const char *before, json_object *list, PrintFunc each,
                     const char *after)
{
    SMEW_JSON_EACH (item, list) {
        put(printer, item_index ? ", " : before);
        each(printer, item);
    }
    if (smew_json_length(list) > 0)
        put(printer, after);
}

static void put_clause(const Printer *printer, const char *before, json_object *expression,
                       const char *after)
{
    if (expression == NULL)
        return;
    put(printer, before);
    put_expression(printer, expression);
    put(printer, after);
}

static void put_alias(const Printer *printer, json_object *node)
{
    if (smew_node_alias(node) == NULL || printer->is_plain)
        return;
    put(printer, " AS ");
    put_name(printer, smew_node_alias(node));
}

static void put_item(const Printer *printer, json_object *node)
{
    put_expression(printer, node);
    put_alias(printer, node);
}

static void put_subquery(const Printer *printer, json_object *query)
{
    put(printer, "(");
    put_query(printer, query);
    put(printer, ")");
}

static gboolean is_symbol(json_object *call)
{
    return smew_json_bool(call, "is_operator") && !g_ascii_isalpha(*text_of(call, "function_name"));
}

static Binding binding_of(json_object *node)
{
    const char *class = text_of(node, "class"), *type = text_of(node, "type");
    if (g_str_equal(class, "FUNCTION") && is_symbol(node))
        return !smew_node_argument(node, 1)          ? OPERATION
               : smew_node_calls(node, " + - ")      ? SUM
               : smew_node_calls(node, " * / // % ") ? PRODUCT
                                                     : OPERATION;
    if (g_str_equal(class, "CONJUNCTION"))
        return g_str_equal(type, "CONJUNCTION_AND") ? BOTH : EITHER;
    if (g_str_equal(type, "OPERATOR_NOT"))
        return NEGATION;
    if (g_str_has_prefix(type, "COMPARE_") || g_str_has_prefix(type, "OPERATOR_IS_") ||
        smew_json_is(node, "subquery_type", "ANY"))
        return TEST;
    if (g_str_equal(class, "COLLATE") || *text_of(smew_json_get(node, "literal"), "text") == '-')
        return OPERATION;
    return g_str_equal(class, "PATTERN") || g_str_equal(class, "LAMBDA") ? LOOSE : TIGHT;
}

/* In brackets, unless it binds more tightly than `around`. */
static void put_operand(const Printer *printer, json_object *node, Binding around)
{
    if (binding_of(node) > around)
        put_expression(printer, node);
    else
        put_clause(printer, "(", node, ")");
}

const char *smew_print_next_part(const char *pattern)
{
    for (const char *at = pattern; at && (at = strpbrk(at, "$'\"")); at = at ? at + 1 : NULL) {
        if (*at != '$')
            at = strchr(at + 1, *at);
        else if (g_ascii_isdigit(at[1]))
            return at;
    }
    return NULL;
}

static void put_pattern(const Printer *printer, json_object *node)
{
    const char *rest = text_of(node, "pattern");
    for (const char *mark; (mark = smew_print_next_part(rest));) {
        g_string_append_len(printer->out, rest, mark - rest);
        json_object *part = smew_node_argument(node, strtoul(mark + 1, (char **)&rest, 10) - 1);
        if (part == NULL)
            put(printer, "TRUE");
        else if (smew_json_text(part, "class"))
            put_operand(printer, part, PRODUCT);
        else if (g_str_has_suffix(text_of(part, "type"), "_NODE"))
            put_subquery(printer, part);
        else
            put_table(printer, part);
    }
    put(printer, rest);
}

static void put_column(const Printer *printer, json_object *node)
{
    json_object *names = smew_json_get(node, "column_names");
    SMEW_JSON_EACH (name, names)
        (name_index + 1 < smew_json_length(names) ? put_qualifier : put_name)(
            printer, json_object_get_string(name));
}

static void put_constant(const Printer *printer, json_object *node)
{
    json_object *literal = smew_json_get(node, "literal");
    const char *kind = text_of(literal, "kind"), *text = text_of(literal, "text");
    const char *prefix = g_str_equal(kind, "STRING") ? ""
                         : g_str_equal(kind, "HEX")  ? "x"
                         : g_str_equal(kind, "BIT")  ? "b"
                                                     : NULL;
    put(printer, prefix ? prefix : g_str_equal(kind, "NULL_LITERAL") ? "NULL" : text);
    if (prefix != NULL)
        put_quoted(printer, text, '\'');
}

static void put_order(const Printer *printer, json_object *order)
{
    put_expression(printer, smew_json_get(order, "expression"));
    put(printer, spelling(text_of(order, "type"), ""));
    put(printer, spelling(text_of(order, "null_order"), ""));
}

/* All but the closing bracket. */
static void put_call_start(const Printer *printer, json_object *node, json_object *orders)
{
    json_object *arguments = smew_json_get(node, "children");
    json_object *names = smew_json_get(node, "parameters");
    if (smew_node_calls(node, " count count_star ") && smew_json_length(arguments) == 0) {
        put(printer, "count(*");
        return;
    }
    put_qualifier(printer, text_of(node, "catalog"));
    put_qualifier(printer, text_of(node, "schema"));
    put_name(printer, text_of(node, "function_name"));
    put(printer, smew_json_bool(node, "distinct") ? "(DISTINCT " : "(");
    size_t unnamed = smew_json_length(arguments) - smew_json_length(names);
    SMEW_JSON_EACH (argument, arguments) {
        put(printer, argument_index ? ", " : "");
        if (argument_index >= unnamed) {
            put_name(printer, smew_json_text_at(names, argument_index - unnamed));
            put(printer, " := ");
        }
        put_expression(printer, argument);
    }
    put_list(printer, " ORDER BY ", orders, put_order, "");
}

static void put_operation(const Printer *printer, json_object *node)
{
    const char *symbol = text_of(node, "function_name");
    json_object *first = smew_node_argument(node, 0), *second = smew_node_argument(node, 1);
    Binding own = binding_of(node);
    if (second != NULL)
        put_operand(printer, first, own == OPERATION ? PRODUCT : own - 1);
    g_string_append_printf(printer->out, second ? " %s " : "%s", spelling(symbol, symbol));
    put_operand(printer, second ? second : first, own == OPERATION ? PRODUCT : own);
}

/* The parser writes INTERVAL 3 DAY as to_days(CAST(trunc(CAST(3 AS DOUBLE)) AS INTEGER)). */
static gboolean put_interval(const Printer *printer, json_object *node)
{
    json_object *whole = smew_json_get(smew_node_argument(node, 0), "child");
    json_object *count = smew_json_get(smew_node_argument(whole, 0), "child");
    if (!smew_node_calls(whole, " trunc ") || !smew_node_is(count, "CONSTANT") ||
        !smew_node_calls(node, " to_days to_weeks to_months to_years to_hours to_minutes "))
        return FALSE;
    put_clause(printer, "INTERVAL ", count, " ");
    put(printer, text_of(node, "function_name") + strlen("to_"));
    return TRUE;
}

static void put_function(const Printer *printer, json_object *node)
{
    if (put_interval(printer, node))
        return;
    if (is_symbol(node)) {
        put_operation(printer, node);
        return;
    }
    put_call_start(printer, node, smew_json_get(smew_json_get(node, "order_bys"), "orders"));
    put(printer, ")");
    put_clause(printer, " FILTER (WHERE ", smew_json_get(node, "filter"), ")");
    put(printer, smew_json_bool(node, "export_state") ? " EXPORT_STATE" : "");
}

static void put_bound(const Printer *printer, const char *kind, json_object *distance)
{
    if (g_str_has_prefix(kind, "CURRENT")) {
        put(printer, "CURRENT ROW");
        return;
    }
    if (distance != NULL)
        put_operand(printer, distance, PRODUCT);
    put(printer, distance ? "" : "UNBOUNDED");
    put(printer, strstr(kind, "PRECEDING") ? " PRECEDING" : " FOLLOWING");
}

static void put_frame(const Printer *printer, json_object *node)
{
    const char *start = text_of(node, "start"), *end = text_of(node, "end");
    const char *excluded = spelling(text_of(node, "exclude_clause"), "");
    if (g_str_equal(start, "UNBOUNDED_PRECEDING") && g_str_equal(end, "CURRENT_ROW_RANGE") &&
        *excluded == '\0')
        return;
    const char *with_unit = g_str_has_prefix(start, "UNBOUNDED") ? end : start;
    g_string_append_printf(printer->out, " %s BETWEEN ",
                           g_str_has_prefix(with_unit, "UNBOUNDED") ? "ROWS"
                                                                    : strrchr(with_unit, '_') + 1);
    put_bound(printer, start, smew_json_get(node, "start_expr"));
    put(printer, " AND ");
    put_bound(printer, end, smew_json_get(node, "end_expr"));
    put(printer, excluded);
}

static void put_window(const Printer *printer, json_object *node)
{
    json_object *partitions = smew_json_get(node, "partitions");
    put_call_start(printer, node, smew_json_get(node, "arg_orders"));
    put(printer, smew_json_bool(node, "ignore_nulls") ? " IGNORE NULLS)" : ")");
    put_clause(printer, " FILTER (WHERE ", smew_json_get(node, "filter_expr"), ")");
    put(printer, " OVER (");
    put_list(printer, "PARTITION BY ", partitions, put_expression, "");
    put_list(printer, smew_json_length(partitions) ? " ORDER BY " : "ORDER BY ",
             smew_json_get(node, "orders"), put_order, "");
    put_frame(printer, node);
    put(printer, ")");
}

static void put_comparison(const Printer *printer, json_object *node)
{
    put_operand(printer, smew_json_get(node, "left"), TEST);
    put(printer, spelling(text_of(node, "type"), " ? "));
    put_operand(printer, smew_json_get(node, "right"), TEST);
}

static void put_conjunction(const Printer *printer, json_object *node)
{
    SMEW_JSON_EACH (part, smew_json_get(node, "children")) {
        put(printer, part_index ? spelling(text_of(node, "type"), "") : "");
        put_operand(printer, part, binding_of(node));
    }
}

/* The arguments from `first` on, between brackets. */
static void put_rest(const Printer *printer, json_object *node, size_t first, const char *open,
                     const char *close)
{
    put(printer, open);
    for (size_t i = first; smew_node_argument(node, i); i++)
        put_clause(printer, i > first ? ", " : "", smew_node_argument(node, i), "");
    put(printer, close);
}

/* The parser writes a bound that is left out as an empty list. */
static void put_slice(const Printer *printer, json_object *node)
{
    for (size_t i = 1; smew_node_argument(node, i); i++) {
        json_object *bound = smew_node_argument(node, i);
        put(printer, i == 1 ? "[" : ":");
        if (!smew_node_calls(bound, " list_value "))
            put_operand(printer, bound, PRODUCT);
        else if (i == 2 && smew_node_argument(node, 3))
            put(printer, "-");
    }
    put(printer, "]");
}

static void put_operator(const Printer *printer, json_object *node)
{
    const char *type = text_of(node, "type"), *word = spelling(type, type);
    json_object *first = smew_node_argument(node, 0);
    if (g_str_equal(type, "OPERATOR_NOT")) {
        put(printer, "NOT ");
        put_operand(printer, first, NEGATION);
    } else if (binding_of(node) == TEST) {
        put_operand(printer, first, TEST);
        put(printer, word);
        if (smew_node_argument(node, 1))
            put_rest(printer, node, 1, "(", ")");
    } else if (g_str_equal(type, "ARRAY_CONSTRUCTOR")) {
        put_rest(printer, node, 0, "ARRAY[", "]");
    } else if (g_str_has_prefix(type, "ARRAY_")) {
        put_operand(printer, first, PRODUCT);
        put_slice(printer, node);
    } else if (g_str_equal(type, "STRUCT_EXTRACT")) {
        put_clause(printer, "(", first, ").");
        put_name(printer, text_of(smew_json_get(smew_node_argument(node, 1), "literal"), "text"));
    } else {
        put(printer, word);
        put_rest(printer, node, 0, "(", ")");
    }
}

static void put_between(const Printer *printer, json_object *node)
{
    put_operand(printer, smew_json_get(node, "input"), OPERATION);
    put(printer, " BETWEEN ");
    put_operand(printer, smew_json_get(node, "lower"), OPERATION);
    put(printer, " AND ");
    put_operand(printer, smew_json_get(node, "upper"), OPERATION);
}

static void put_case(const Printer *printer, json_object *node)
{
    put(printer, "CASE");
    SMEW_JSON_EACH (branch, smew_json_get(node, "case_checks")) {
        put_clause(printer, " WHEN ", smew_json_get(branch, "when_expr"), "");
        put_clause(printer, " THEN ", smew_json_get(branch, "then_expr"), "");
    }
    if (!smew_node_is_null(smew_json_get(node, "else_expr")))
        put_clause(printer, " ELSE ", smew_json_get(node, "else_expr"), "");
    put(printer, " END");
}

static void put_member(const Printer *printer, json_object *node)
{
    if (smew_node_alias(node) != NULL) {
        put_name(printer, smew_node_alias(node));
        put(printer, " ");
    }
    put_expression(printer, node);
}

static void put_type(const Printer *printer, json_object *node)
{
    const char *name = text_of(node, "type_name");
    if (g_str_equal(name, "list") || g_str_equal(name, "array")) {
        put_expression(printer, smew_node_argument(node, 0));
        put_rest(printer, node, 1, "[", "]");
        return;
    }
    put(printer, name);
    put_list(printer, "(", smew_json_get(node, "children"), put_member, ")");
}

static void put_cast(const Printer *printer, json_object *node)
{
    put_clause(printer, smew_json_bool(node, "try_cast") ? "TRY_CAST(" : "CAST(",
               smew_json_get(node, "child"), " AS ");
    put_clause(printer, "", smew_json_get(node, "type_expr"), ")");
}

static void put_collate(const Printer *printer, json_object *node)
{
    put_operand(printer, smew_json_get(node, "child"), PRODUCT);
    g_string_append_printf(printer->out, " COLLATE %s", text_of(node, "collation"));
}

static void put_lambda(const Printer *printer, json_object *node)
{
    json_object *names = smew_json_get(node, "lhs");
    gboolean is_arrow = smew_json_is(node, "syntax_type", "SINGLE_ARROW");
    put(printer, is_arrow ? "" : "lambda ");
    if (smew_node_calls(names, " row "))
        put_rest(printer, names, 0, is_arrow ? "(" : "", is_arrow ? ")" : "");
    else
        put_operand(printer, names, PRODUCT);
    put(printer, is_arrow ? " -> " : ": ");
    put_operand(printer, smew_json_get(node, "expr"), is_arrow ? PRODUCT : LOOSE);
}

static void put_inner_query(const Printer *printer, json_object *node)
{
    if (smew_json_is(node, "subquery_type", "ANY")) {
        put_operand(printer, smew_json_get(node, "child"), OPERATION);
        if (smew_node_is_in_subquery(node))
            put(printer, " IN ");
        else
            g_string_append_printf(printer->out, "%sANY ",
                                   spelling(text_of(node, "comparison_type"), ""));
    }
    put(printer, smew_json_is(node, "subquery_type", "EXISTS") ? "EXISTS " : "");
    if (printer->is_plain)
        put(printer, "(…)");
    else
        put_subquery(printer, smew_node_query(node));
}

/* A name in EXCLUDE or RENAME, which is a text or {table, column}. */
static void put_starred_name(const Printer *printer, json_object *name)
{
    put_qualifier(printer, text_of(name, "table"));
    const char *column = smew_json_text(name, "column");
    put_name(printer, column ? column : json_object_get_string(name));
}

static void put_replaced(const Printer *printer, json_object *entry)
{
    put_clause(printer, "", smew_json_get(entry, "value"), " AS ");
    put_name(printer, text_of(entry, "key"));
}

static void put_renamed(const Printer *printer, json_object *entry)
{
    put_starred_name(printer, smew_json_get(entry, "key"));
    put(printer, " AS ");
    put_name(printer, text_of(entry, "value"));
}

static void put_star(const Printer *printer, json_object *node)
{
    json_object *plain = smew_json_get(node, "exclude_list");
    json_object *qualified = smew_json_get(node, "qualified_exclude_list");
    if (smew_json_get(node, "expr")) {
        put_clause(printer, "COLUMNS(", smew_json_get(node, "expr"), ")");
        return;
    }
    put(printer, smew_json_bool(node, "columns") ? "COLUMNS(" : "");
    put_qualifier(printer, text_of(node, "relation_name"));
    put(printer, "*");
    put_list(printer, " EXCLUDE (", plain, put_starred_name,
             smew_json_length(qualified) ? "" : ")");
    put_list(printer, smew_json_length(plain) ? ", " : " EXCLUDE (", qualified, put_starred_name,
             ")");
    put_list(printer, " REPLACE (", smew_json_get(node, "replace_list"), put_replaced, ")");
    put_list(printer, " RENAME (", smew_json_get(node, "rename_list"), put_renamed, ")");
    put(printer, smew_json_bool(node, "columns") ? ")" : "");
}

static void put_parameter(const Printer *printer, json_object *node)
{
    g_string_append_printf(printer->out, "$%s", text_of(node, "identifier"));
}

static void put_position(const Printer *printer, json_object *node)
{
    g_string_append_printf(printer->out, "#%d", (int)smew_json_int(node, "index", 0));
}

/* NULL is TRUE, as a missing condition is. */
static void put_expression(const Printer *printer, json_object *node)
{
    static const struct {
        const char *class;
        PrintFunc print;
    } classes[] = {
        {"COLUMN_REF", put_column},   {"CONSTANT", put_constant},
        {"FUNCTION", put_function},   {"COMPARISON", put_comparison},
        {"PATTERN", put_pattern},     {"CONJUNCTION", put_conjunction},
        {"OPERATOR", put_operator},   {"CAST", put_cast},
        {"TYPE", put_type},           {"CASE", put_case},
        {"BETWEEN", put_between},     {"SUBQUERY", put_inner_query},
        {"WINDOW", put_window},       {"STAR", put_star},
        {"LAMBDA", put_lambda},       {"COLLATE", put_collate},
        {"PARAMETER", put_parameter}, {"POSITIONAL_REFERENCE", put_position},
    };
    const char *class = text_of(node, "class");
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (g_str_equal(classes[i].class, class)) {
            classes[i].print(printer, node);
            return;
        }
    }
    put(printer, node ? class : "TRUE");
}

static void put_sample(const Printer *printer, const char *keyword, json_object *sample)
{
    if (sample == NULL)
        return;
    g_string_append_printf(
        printer->out, " %s %s(%s %s)", keyword, text_of(sample, "method"),
        json_object_get_string(smew_json_get(smew_json_get(sample, "sample_size"), "value")),
        smew_json_bool(sample, "is_percentage") ? "PERCENT" : "ROWS");
    if (smew_json_int(sample, "seed", -1) >= 0)
        g_string_append_printf(printer->out, " REPEATABLE (%" G_GINT64_FORMAT ")",
                               smew_json_int(sample, "seed", 0));
}

static void put_join(const Printer *printer, json_object *node)
{
    const char *way = text_of(node, "ref_type"), *type = text_of(node, "join_type");
    json_object *right = smew_json_get(node, "right");
    gboolean has_type = !g_str_equal(way, "CROSS") && !g_str_equal(way, "POSITIONAL");
    gboolean has_way = !g_str_equal(way, "REGULAR") && !g_str_equal(way, "NEAREST");
    put_table(printer, smew_json_get(node, "left"));
    g_string_append_printf(printer->out, " %s %s JOIN %s", has_way ? way : "",
                           has_type ? spelling(type, type) : "",
                           smew_node_is(right, "JOIN") ? "(" : "");
    put_table(printer, right);
    put(printer, smew_node_is(right, "JOIN") ? ")" : "");
    put_clause(printer, " ON ", smew_json_get(node, "condition"), "");
    put_list(printer, " USING (", smew_json_get(node, "using_columns"), put_listed_name, ")");
    if (smew_json_get(node, "ranking_expression")) {
        g_string_append_printf(
            printer->out, " NEAREST %d BY %s ", (int)smew_json_int(node, "nearest_count", 1),
            smew_json_is(node, "nearest_order_type", "ASCENDING") ? "DISTANCE" : "SIMILARITY");
        put_expression(printer, smew_json_get(node, "ranking_expression"));
    }
}

static void put_pivot_entry(const Printer *printer, json_object *entry)
{
    json_object *value = smew_json_get(entry, "star_expr");
    if (smew_node_calls(value, " row "))
        put_rest(printer, value, 0, "(", ")");
    else
        put_expression(printer, value);
    put_alias(printer, entry);
}

static void put_pivot(const Printer *printer, json_object *node)
{
    json_object *source = smew_json_get(node, "source");
    json_object *values = smew_json_get(node, "unpivot_names");
    put(printer, smew_node_is(source, "JOIN") ? "(" : "");
    put_table(printer, source);
    put(printer, smew_node_is(source, "JOIN") ? ")" : "");
    if (smew_json_length(values) > 0)
        put_list(printer,
                 smew_json_bool(node, "include_nulls") ? " UNPIVOT INCLUDE NULLS (("
                                                       : " UNPIVOT ((",
                 values, put_listed_name, ") FOR ");
    else if (smew_json_length(smew_json_get(node, "aggregates")) > 0)
        put_list(printer, " PIVOT (", smew_json_get(node, "aggregates"), put_item, " FOR ");
    else
        put(printer, " PIVOT (count(*) FOR ");
    SMEW_JSON_EACH (column, smew_json_get(node, "pivots")) {
        put_list(printer, "(", smew_json_get(column, "pivot_expressions"), put_expression, ")");
        put_list(printer, "", smew_json_get(column, "unpivot_names"), put_listed_name, "");
        put_list(printer, " IN (", smew_json_get(column, "entries"), put_pivot_entry, ") ");
    }
    put_list(printer, "GROUP BY ", smew_json_get(node, "groups"), put_listed_name, "");
    put(printer, ")");
}

static void put_row(const Printer *printer, json_object *row)
{
    put_list(printer, "(", row, put_expression, ")");
}

static void put_table(const Printer *printer, json_object *node)
{
    const char *type = text_of(node, "type");
    if (g_str_equal(type, "JOIN")) {
        put_join(printer, node);
    } else if (g_str_equal(type, "BASE_TABLE")) {
        put_qualifier(printer, text_of(node, "catalog_name"));
        put_qualifier(printer, text_of(node, "schema_name"));
        put_name(printer, text_of(node, "table_name"));
    } else if (g_str_equal(type, "SUBQUERY")) {
        put_subquery(printer, smew_node_query(node));
    } else if (g_str_equal(type, "TABLE_FUNCTION")) {
        put_expression(printer, smew_json_get(node, "function"));
        if (smew_json_is(node, "with_ordinality", "WITH_ORDINALITY"))
            put(printer, " WITH ORDINALITY");
    } else if (g_str_equal(type, "EXPRESSION_LIST")) {
        put_list(printer, "(VALUES ", smew_json_get(node, "values"), put_row, ")");
    } else if (g_str_equal(type, "PIVOT")) {
        put_pivot(printer, node);
    } else if (g_str_equal(type, "SHOW_REF")) {
        put(printer, smew_json_is(node, "show_type", "SUMMARY") ? "(SUMMARIZE " : "(DESCRIBE ");
        put_query(printer, smew_json_get(node, "query"));
        put(printer, ")");
    } else {
        put(printer, "(SELECT 1)");
    }
    put_alias(printer, node);
    put_list(printer, "(", smew_json_get(node, "column_name_alias"), put_listed_name, ")");
    put_sample(printer, "TABLESAMPLE", smew_json_get(node, "sample"));
}

static void put_groups(const Printer *printer, json_object *node)
{
    json_object *sets = smew_json_get(node, "group_sets");
    json_object *keys = smew_json_get(node, "group_expressions");
    if (smew_json_is(node, "aggregate_handling", "FORCE_AGGREGATES")) {
        put(printer, " GROUP BY ALL");
    } else if (smew_json_length(sets) <= 1 && smew_json_length(keys) > 0) {
        put_list(printer, " GROUP BY ", keys, put_expression, "");
    } else if (smew_json_length(sets) > 0) {
        SMEW_JSON_EACH (set, sets) {
            put(printer, set_index ? "), (" : " GROUP BY GROUPING SETS ((");
            SMEW_JSON_EACH (key, set)
                put_clause(printer, key_index ? ", " : "",
                           smew_json_at(keys, json_object_get_int(key)), "");
        }
        put(printer, "))");
    }
}

static void put_select(const Printer *printer, json_object *node)
{
    json_object *distinct = smew_node_modifier(node, "DISTINCT_MODIFIER");
    put(printer, distinct ? "SELECT DISTINCT " : "SELECT ");
    put_list(printer, "ON (", smew_json_get(distinct, "distinct_on_targets"), put_expression, ") ");
    put_list(printer, "", smew_json_get(node, "select_list"), put_item, "");
    if (!smew_node_is(smew_json_get(node, "from_table"), "EMPTY")) {
        put(printer, " FROM ");
        put_table(printer, smew_json_get(node, "from_table"));
    }
    put_clause(printer, " WHERE ", smew_json_get(node, "where_clause"), "");
    put_groups(printer, node);
    put_clause(printer, " HAVING ", smew_json_get(node, "having"), "");
    put_clause(printer, " QUALIFY ", smew_json_get(node, "qualify"), "");
    put_sample(printer, "USING SAMPLE", smew_json_get(node, "sample"));
}

static json_object *ctes_of(json_object *query)
{
    return smew_json_get(smew_json_get(query, "cte_map"), "map");
}

static void put_set_operation(const Printer *printer, json_object *node)
{
    json_object *left = smew_json_get(node, "left");
    const char *type = smew_json_text(node, "setop_type");
    /* A long chain in brackets would be too deep for the parser. */
    gboolean is_chain = type && smew_json_is(left, "setop_type", type) &&
                        smew_json_length(smew_json_get(left, "modifiers")) == 0 &&
                        smew_json_length(ctes_of(left)) == 0;
    (is_chain ? put_query : put_subquery)(printer, left);
    g_string_append_printf(printer->out, " %s%s%s ", type ? spelling(type, type) : "UNION",
                           smew_json_bool(node, type ? "setop_all" : "union_all") ? " ALL" : "",
                           g_strcmp0(type, "UNION_BY_NAME") == 0 ? " BY NAME" : "");
    put_subquery(printer, smew_json_get(node, "right"));
}

static void put_cte(const Printer *printer, json_object *entry)
{
    json_object *definition = smew_json_get(entry, "value");
    put_name(printer, text_of(entry, "key"));
    put_list(printer, "(", smew_json_get(definition, "aliases"), put_listed_name, ")");
    put_list(printer, " USING KEY (", smew_json_get(definition, "key_targets"), put_expression,
             ")");
    put(printer, " AS ");
    put_subquery(printer, smew_json_get(definition, "query_node"));
}

static void put_modifiers(const Printer *printer, json_object *node)
{
    json_object *limit = smew_node_modifier(node, "LIMIT_MODIFIER");
    put_list(printer, " ORDER BY ",
             smew_json_get(smew_node_modifier(node, "ORDER_MODIFIER"), "orders"), put_order, "");
    if (smew_json_get(limit, "limit")) {
        put(printer, " LIMIT ");
        put_operand(printer, smew_json_get(limit, "limit"), PRODUCT);
        put(printer, smew_json_is(limit, "limit_type", "PERCENTAGE") ? " PERCENT" : "");
    }
    put_clause(printer, " OFFSET ", smew_json_get(limit, "offset"), "");
}

static void put_query(const Printer *printer, json_object *node)
{
    if (smew_node_is(node, "PATTERN_NODE")) {
        put_pattern(printer, node);
        return;
    }
    gboolean recurs = FALSE;
    SMEW_JSON_EACH (entry, ctes_of(node))
        recurs |= smew_node_is(smew_json_get(smew_json_get(entry, "value"), "query_node"),
                               "RECURSIVE_CTE_NODE");
    put_list(printer, recurs ? "WITH RECURSIVE " : "WITH ", ctes_of(node), put_cte, " ");
    (smew_node_is(node, "SELECT_NODE") ? put_select : put_set_operation)(printer, node);
    put_modifiers(printer, node);
}

void smew_print_query(GString *out, json_object *query)
{
    put_query(&(Printer){out, FALSE}, query);
}

void smew_print_expression(GString *out, json_object *expression, gboolean is_plain)
{
    put_expression(&(Printer){out, is_plain}, expression);
}
