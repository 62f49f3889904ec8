#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "base/naming.h"
#include "sql-worker/checks/carry.h"
#include "sql-worker/checks/facts.h"
#include "sql-worker/read/values/units.h"

enum { HEAD_ROWS = 100, SHOWN_CURRENCIES = 4 };

static gboolean is_currency(const char *text)
{
    g_autofree char *sign = g_strstrip(g_ascii_strup(text, -1));
    return smew_unit_find((SmewSpan){sign, strchr(sign, '\0')}) != 0;
}

/* The text column whose first values all name currencies, or NULL. */
static SmewField *find_currency_column(SmewProbe *probe, const SmewField *amount)
{
    SmewTree *tree = probe->tree;
    GPtrArray *texts = smew_tree_array(tree);
    g_autoptr(GString) items = g_string_new(NULL);
    for (guint i = 0; i < amount->relation->fields->len; i++) {
        SmewField *field = amount->relation->fields->pdata[i];
        if (!smew_type_is(field->type, SMEW_IS_TEXT))
            continue;
        g_ptr_array_add(texts, field);
        g_string_append_printf(items, "left(%s::VARCHAR, 8), ", smew_facts_column(tree, field));
    }
    const char *sql = smew_tree_printf(tree, "SELECT %sFROM %s", items->str,
                                       smew_facts_head(tree, amount, HEAD_ROWS));
    json_object *rows =
        texts->len ? smew_probe_head(probe, smew_tree_query(tree, sql, NULL)) : NULL;
    SmewField *nearest = NULL;
    for (guint i = 0; i < texts->len; i++) {
        SmewField *field = texts->pdata[i];
        size_t named = 0, others = 0;
        SMEW_JSON_EACH (row, rows)
            if (smew_json_at(row, i) != NULL)
                ++*(is_currency(smew_json_text_at(row, i)) ? &named : &others);
        if (named > 3 * others &&
            (nearest == NULL || ABS((int)field->index - (int)amount->index) <
                                    ABS((int)nearest->index - (int)amount->index)))
            nearest = field;
    }
    return nearest;
}

/* As amount_usd does. */
static gboolean names_its_currency(const SmewField *field)
{
    g_auto(GStrv) words = g_strsplit_set(field->stored_name, " _-()[]", -1);
    for (GStrv word = words; *word; word++)
        if (is_currency(*word))
            return TRUE;
    return FALSE;
}

/* A whole number is as often a count, so it must be the best that the table has to offer. */
static gboolean is_amount_in(const SmewField *amount, const SmewField *currency)
{
    if (!smew_type_is(amount->type, SMEW_IS_INTEGER))
        return TRUE;
    const GPtrArray *fields = amount->relation->fields;
    int own = ABS((int)amount->index - (int)currency->index);
    for (guint i = 0; i < fields->len; i++) {
        const SmewField *field = fields->pdata[i];
        g_auto(GStrv) words = smew_naming_words(field->stored_name);
        if (!smew_type_is(field->type, SMEW_IS_NUMBER) || names_its_currency(field) ||
            smew_naming_is_key((const char *const *)words))
            continue;
        int distance = ABS((int)field->index - (int)currency->index);
        if (distance < own || (distance == own && !smew_type_is(field->type, SMEW_IS_INTEGER)))
            return FALSE;
    }
    return TRUE;
}

static SmewField *currency_of(SmewProbe *probe, const SmewField *amount)
{
    json_object *traits = smew_facts_traits(amount);
    if (amount == NULL || !amount->stored_name || !smew_type_is(amount->type, SMEW_IS_NUMBER))
        return NULL;
    for (guint i = 0; i < amount->relation->fields->len; i++) {
        SmewField *field = amount->relation->fields->pdata[i];
        if (smew_json_is(traits, "currency_column", field->stored_name))
            return field;
    }
    if (smew_json_text(traits, "currency") || smew_json_bool(traits, "percent") ||
        names_its_currency(amount))
        return NULL;
    SmewField *currency = find_currency_column(probe, amount);
    return currency && is_amount_in(amount, currency) ? currency : NULL;
}

typedef struct {
    SmewProbe *probe;
    const SmewField *currency;
} Search;

/* A product may be a conversion, unless it is with a whole number. */
static json_object *at_source(SmewPlan *plan, json_object *source, gpointer data)
{
    Search *search = data;
    SmewField *currency = currency_of(search->probe, smew_plan_field(plan, source));
    if (currency != NULL) {
        search->currency = currency;
        return smew_tree_expr(plan->tree, "upper(trim(left($1::VARCHAR, 8)))",
                              SMEW_PARTS(smew_plan_refer(plan, currency)));
    }
    for (size_t i = 0; i < 2 && smew_node_calls(source, " + - * "); i++) {
        const SmewField *other = smew_trace_stored(plan, smew_node_argument(source, !i));
        if (smew_node_calls(source, " * ") &&
            !(other && smew_type_is(other->type, SMEW_IS_INTEGER)))
            continue;
        json_object *label = smew_carry(plan, smew_node_argument(source, i), at_source, data);
        if (label != NULL)
            return label;
    }
    return NULL;
}

static void check_total(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    SmewTree *tree = probe->tree;
    Search search = {probe, NULL};
    json_object *value = smew_node_argument(call, 0);
    json_object *label = smew_carry(probe->plan, value, at_source, &search);
    json_object *rows = NULL;
    if (label && smew_probe_number(
                     smew_facts_extremes(probe, search.currency, "(min($1) <> max($1))::INT"), 0))
        rows = smew_probe_rows(
            probe,
            smew_tree_query(tree,
                            "SELECT label, sum(total) FROM (SELECT g, label, sum(v) AS total FROM "
                            "$1 GROUP BY 1, 2 QUALIFY count(*) OVER (PARTITION BY g) > 1) GROUP BY "
                            "1 ORDER BY 1 LIMIT 200",
                            SMEW_PARTS(smew_carry_rows(probe->plan, block, call, value, label))));
    smew_tree_undo(tree);
    GPtrArray *totals = smew_tree_array(tree);
    SMEW_JSON_EACH (row, rows)
        g_ptr_array_add(
            totals, (gpointer)smew_tree_printf(tree, "%s %s",
                                               smew_probe_figure(probe, smew_probe_number(row, 1)),
                                               smew_json_text_at(row, 0)));
    if (totals->len > 0)
        smew_probe_note(probe,
                        "%s takes in amounts of different currencies: %s. Group by %s, or convert "
                        "them first.",
                        smew_tree_show(tree, call), smew_tree_list(tree, totals, SHOWN_CURRENCIES),
                        smew_trace_field_label(probe->plan, search.currency));
}

void smew_check_currencies(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (guint i = 0; i < calls->len && smew_probe_note_count(probe) == 0; i++)
        if (smew_node_calls(calls->pdata[i], " sum avg mean median "))
            check_total(probe, block, calls->pdata[i]);
}
