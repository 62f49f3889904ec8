#include "sql-worker/checks/checks.h"

#include "base/months.h"
#include "sql-worker/checks/values.h"

/* Of two that read the same values, the earlier wins. */
static const char *const date_formats[] = {
    "%m/%d/%y",
    "%d/%m/%y",
    "%d.%m.%y",
    "%d-%b-%y",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
    "%m-%d-%Y",
    "%d-%m-%Y",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%b %Y",
    "%B %Y",
    "%b-%y",
    "%b-%Y",
    "%Y-%b",
    "%Y %b",
    "%Y %B",
    "%m/%Y",
    "%m-%Y",
    "%Y-%m",
    "%m/%d/%Y %H:%M",
    "%d/%m/%Y %H:%M",
    "%d.%m.%Y %H:%M",
    "%m/%d/%Y %H:%M:%S",
    "%d/%m/%Y %H:%M:%S",
    "%d.%m.%Y %H:%M:%S",
    "%m/%d/%Y %I:%M %p",
    "%m/%d/%Y %I:%M:%S %p",
};
static const char *const number_readings[] = {
    "TRY_CAST(@ AS DOUBLE)",
    "TRY_CAST(regexp_replace(@, '[$€£¥%\\s]|,(\\d\\d\\d)', '\\1', 'g') AS DOUBLE)",
    "TRY_CAST(replace(regexp_replace(@, '[$€£¥%.\\s]', '', 'g'), ',', '.') AS DOUBLE)",
};

/* SQL that reads the text @ as a number or a date, for each way of doing so. */
static GPtrArray *all_readings(SmewTree *tree)
{
    GPtrArray *readings = smew_tree_array(tree);
    g_ptr_array_add(readings, (gpointer)number_readings[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(date_formats); i++)
        g_ptr_array_add(readings,
                        (gpointer)smew_tree_printf(tree, "try_strptime(@, '%s')", date_formats[i]));
    for (size_t i = 1; i < G_N_ELEMENTS(number_readings); i++)
        g_ptr_array_add(readings, (gpointer)number_readings[i]);
    return readings;
}

static const char *applied(SmewTree *tree, const char *reading, const char *text)
{
    const char *mark = strchr(reading, '@');
    return smew_tree_printf(tree, "%.*s%s%s", (int)(mark - reading), reading, text, mark + 1);
}

/* Every number and date has two digits or is one, and at most a month's name in letters. */
static gboolean could_be_read(const char *text)
{
    guint digits = 0, letters = 0;
    for (; *text; text++) {
        digits += g_ascii_isdigit(*text);
        letters += g_ascii_isalpha(*text);
    }
    return digits > 0 && letters <= strlen("September");
}

static gboolean mostly_could_be_read(const GPtrArray *values)
{
    double balance = 0;
    for (guint i = 0; values && i < values->len; i++) {
        const SmewValue *value = values->pdata[i];
        balance += could_be_read(value->text) ? value->rows : -value->rows;
    }
    return balance > 0;
}

/* If all the values name months, the reading that puts them in the year's order. Else NULL. */
static const char *month_reading(SmewTree *tree, const GPtrArray *values)
{
    const char *names[1 + 12] = {NULL};
    for (guint i = 0; values && i < values->len; i++) {
        const SmewValue *value = values->pdata[i];
        int month = smew_month_of(value->folded, strlen(value->folded));
        if (month == 0)
            return NULL;
        const char *name = smew_tree_text(tree, value->text);
        names[month] = names[month] ? smew_tree_printf(tree, "%s, %s", names[month], name) : name;
    }
    GPtrArray *ordered = smew_tree_array(tree);
    for (size_t month = 1; month < G_N_ELEMENTS(names); month++)
        if (names[month] != NULL)
            g_ptr_array_add(ordered, (gpointer)names[month]);
    return ordered->len > 1 ? smew_tree_printf(tree, "list_position([%s], @)",
                                               smew_tree_list(tree, ordered, ordered->len))
                            : NULL;
}

/* The reading that fits more than half of the first values, or NULL. */
static const char *find_reading(SmewProbe *probe, const GPtrArray *origins)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *head = smew_values_head(probe, origins);
    /* The first rows of a table in date order show few of its months. */
    gboolean has_months = head && head->len > 0 &&
                          smew_month_of(((SmewValue *)head->pdata[0])->folded,
                                        strlen(((SmewValue *)head->pdata[0])->folded));
    if (has_months)
        return month_reading(tree, smew_values_all(probe, origins));
    if (!mostly_could_be_read(head))
        return NULL;
    const GPtrArray *readings = all_readings(tree);
    g_autoptr(GString) sql = g_string_new("SELECT count(*)");
    for (guint i = 0; i < readings->len; i++) {
        /* %Y would also take the day of 01/31 for a year. */
        gboolean has_long_year = strstr(readings->pdata[i], "%Y") != NULL;
        g_string_append_printf(sql, ", count(%s)%s", applied(tree, readings->pdata[i], "v"),
                               has_long_year ? " FILTER (regexp_matches(v, '\\d{4}'))" : "");
    }
    g_string_append_printf(sql, " FROM %s", smew_values_head_sql(probe, origins));
    json_object *counts =
        smew_json_at(smew_probe_head(probe, smew_tree_query(tree, sql->str, NULL)), 0);
    const char *best = NULL;
    double most = smew_probe_number(counts, 0) / 2;
    for (guint i = 0; i < readings->len; i++) {
        if (smew_probe_number(counts, i + 1) > most) {
            most = smew_probe_number(counts, i + 1);
            best = readings->pdata[i];
        }
    }
    return best;
}

/* ", so '10' sorts before '9'", or "" when the first values hold no such pair. */
static const char *example(SmewProbe *probe, const GPtrArray *origins, const char *reading)
{
    SmewTree *tree = probe->tree;
    const char *sql = smew_tree_printf(
        tree,
        "SELECT lag(v) OVER w, v FROM (SELECT v, %s AS r FROM %s WHERE r IS NOT NULL) "
        "WINDOW w AS (ORDER BY v) QUALIFY lag(r) OVER w > r ORDER BY v LIMIT 1",
        applied(tree, reading, "v"), smew_values_head_sql(probe, origins));
    json_object *pair = smew_json_at(smew_probe_head(probe, smew_tree_query(tree, sql, NULL)), 0);
    if (pair == NULL)
        return "";
    return smew_tree_printf(tree, ", so %s sorts before %s",
                            smew_tree_show_text(tree, smew_json_text_at(pair, 0)),
                            smew_tree_show_text(tree, smew_json_text_at(pair, 1)));
}

typedef struct {
    json_object *text, *value; /* the expression, and the same read as a number or date */
    const GPtrArray *origins;
    const char *reading;
} Suspect;

static gboolean find_suspect(SmewProbe *probe, json_object *text, Suspect *suspect)
{
    const GPtrArray *origins = text ? smew_trace(probe->plan, text) : NULL;
    gboolean is_stored = smew_trace_field(origins) != NULL;
    *suspect = (Suspect){.text = text,
                         .origins = is_stored ? smew_trace_any_text(probe->plan, text) : origins};
    if (!suspect->origins || !(suspect->reading = find_reading(probe, suspect->origins)))
        return FALSE;
    /* The query's own labels are suspect as names of periods, as an UNPIVOT makes them. */
    if (!is_stored && g_str_has_prefix(suspect->reading, "TRY_CAST"))
        return FALSE;
    suspect->value = smew_tree_expr(probe->tree, applied(probe->tree, suspect->reading, "$1"),
                                    SMEW_PARTS(smew_tree_clone(probe->tree, text)));
    return TRUE;
}

/* The tree has been mended. */
static void report(SmewProbe *probe, const Suspect *suspect, const char *use)
{
    SmewTree *tree = probe->tree;
    SmewVerdict verdict = smew_probe_compare(probe);
    if (verdict == SMEW_ANSWER_SAME)
        return;
    const char *pair = example(probe, suspect->origins, suspect->reading);
    if (verdict == SMEW_ANSWER_UNKNOWN && *pair == '\0')
        return;
    const char *name = smew_tree_show(tree, suspect->text);
    smew_probe_note(probe, "%s goes by the text of %s, which mostly holds %s%s. Use %s there.", use,
                    name,
                    strstr(suspect->reading, "strptime")        ? "dates"
                    : strstr(suspect->reading, "list_position") ? "names of months"
                                                                : "numbers",
                    pair, applied(tree, suspect->reading, name));
}

static void insert_order(SmewTree *tree, json_object *holder, size_t index, json_object *key,
                         const char *direction)
{
    json_object *order = smew_tree_keep_json(tree, json_object_new_object());
    smew_json_set_text(order, "type", direction);
    smew_json_set_text(order, "null_order", "NULLS LAST");
    smew_json_set(order, "expression", json_object_get(key));
    smew_tree_insert(tree, holder, "orders", index, order);
}

/* `holder` is an ORDER BY clause or a window. */
static void check_orders(SmewProbe *probe, const SmewBlock *block, json_object *holder)
{
    static const char side_of_digits[] =
        "CASE WHEN $1 IS NOT NULL THEN 0 WHEN $2 < '0' THEN -1 WHEN $2 IS NOT NULL THEN 1 END";
    SmewTree *tree = probe->tree;
    gboolean lists_all = block == probe->plan->root && smew_node_is(holder, "ORDER_MODIFIER") &&
                         smew_json_length(smew_json_get(block->node, "modifiers")) == 1;
    json_object *orders = smew_json_get(holder, "orders");
    SMEW_JSON_EACH (order, orders) {
        Suspect suspect;
        if (smew_json_bool(order, "breaks_tie") || smew_probe_is_done(probe) ||
            !find_suspect(probe,
                          smew_block_key(probe->plan, block, smew_json_get(order, "expression")),
                          &suspect))
            continue;
        /* The text stays on as the next key. What cannot be read must not come first where the
         * first is picked, but in a full listing it may stay at its end. */
        const char *direction = smew_json_text(order, "type");
        insert_order(tree, holder, order_index, suspect.value, direction);
        if (lists_all)
            insert_order(
                tree, holder, order_index,
                smew_tree_expr(tree, side_of_digits, SMEW_PARTS(suspect.value, suspect.text)),
                direction);
        if (smew_json_is(order, "null_order", "NULLS FIRST"))
            insert_order(tree, holder, order_index,
                         smew_tree_expr(tree, "$1 IS NULL", &suspect.text), "DESCENDING");
        report(probe, &suspect, "ORDER BY");
    }
}

static void check_extreme(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    SmewTree *tree = probe->tree;
    gboolean is_plain = smew_node_calls(call, " min max ");
    json_object *text = smew_node_argument(call, is_plain ? 0 : 1);
    Suspect suspect;
    if (!find_suspect(probe, text, &suspect))
        return;
    const char *function = smew_tree_printf(tree, "%s", smew_json_text(call, "function_name"));
    /* Ranked as check_orders() ranks, and by the text among equals. */
    const char *rank =
        strstr(function, "max") ? "row($1 IS NOT NULL, $1, $2)" : "row($1 IS NULL, $1, $2)";
    json_object *key =
        smew_tree_expr(tree, smew_tree_printf(tree, "CASE WHEN $2 IS NOT NULL THEN %s END", rank),
                       SMEW_PARTS(suspect.value, text));
    json_object *mended = smew_tree_swap(tree, call, text, key);
    if (is_plain) {
        smew_tree_insert(tree, mended, "children", 0, text);
        smew_json_set_text(mended, "function_name", smew_tree_printf(tree, "arg_%s", function));
    }
    smew_block_rewrite(tree, block, call, mended);
    report(probe, &suspect, smew_tree_printf(tree, "%s()", function));
}

void smew_check_text_order(SmewProbe *probe, SmewBlock *block)
{
    if (block->left != NULL || smew_probe_had_no_rows(probe, block))
        return;
    check_orders(probe, block, smew_node_modifier(block->node, "ORDER_MODIFIER"));
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++) {
        json_object *node = block->expressions->pdata[i];
        if (smew_node_is(node, "WINDOW"))
            check_orders(probe, block, node);
        check_orders(probe, block, smew_json_get(node, "order_bys"));
        if (smew_node_calls(node, " min max arg_min arg_max argmin argmax min_by max_by "))
            check_extreme(probe, block, node);
    }
}
