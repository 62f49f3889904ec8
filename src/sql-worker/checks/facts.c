#include "sql-worker/checks/facts.h"

#include "base/kinds.h"
#include "sql-worker/read/stand_ins.h"

enum { HEAD_ROWS = 2000, SMALL_ROWS = 100000 };

const char *smew_facts_table(const SmewField *field)
{
    return smew_json_text(field->relation->table, "sql");
}

/* It has the table's name, by which a probe's answer is tied to the table's version. */
static const char *in_its_place(SmewTree *tree, const SmewField *field, const char *stand_in)
{
    const char *name = smew_json_text(field->relation->table, "name");
    return stand_in ? smew_tree_printf(tree, "(%s) AS %s", stand_in, smew_tree_name(tree, name))
                    : smew_facts_table(field);
}

const char *smew_facts_head(SmewTree *tree, const SmewField *field, int rows)
{
    const char *stand_in =
        rows <= SMEW_STAND_IN_ROWS ? smew_stand_in_head(smew_facts_table(field)) : NULL;
    return smew_tree_printf(tree, "%s" SMEW_FIRST_ROWS, in_its_place(tree, field, stand_in), rows);
}

const char *smew_facts_column(SmewTree *tree, const SmewField *field)
{
    return smew_tree_name(tree, field->stored_name);
}

json_object *smew_facts_traits(const SmewField *field)
{
    return field && field->stored_name
               ? smew_json_get(smew_json_get(field->relation->table, "traits"), field->stored_name)
               : NULL;
}

gboolean smew_facts_is_within(json_object *table, gint64 rows)
{
    return smew_json_int(table, "row_count", G_MAXINT64) <= rows;
}

static json_object *row_from(SmewProbe *probe, const SmewField *field, const char *items,
                             const char *from)
{
    SmewTree *tree = probe->tree;
    return smew_probe_row(probe, smew_tree_printf(tree, "SELECT %s FROM %s", items, from),
                          SMEW_PARTS(smew_tree_column(tree, NULL, field->stored_name)));
}

json_object *smew_facts_row(SmewProbe *probe, const SmewField *field, const char *items)
{
    return row_from(probe, field, items, smew_facts_table(field));
}

json_object *smew_facts_extremes(SmewProbe *probe, const SmewField *field, const char *items)
{
    const char *stand_in = smew_stand_in_values(smew_facts_table(field), field->stored_name);
    return row_from(probe, field, items, in_its_place(probe->tree, field, stand_in));
}

gboolean smew_facts_may_be_null(SmewProbe *probe, json_object *value)
{
    const GPtrArray *origins = smew_trace(probe->plan, value);
    const SmewField *own = smew_plan_field(probe->plan, value);
    if (own && smew_block_may_lack(own->relation))
        return TRUE;
    for (guint i = 0; origins && i < origins->len; i++) {
        const SmewField *field = ((SmewOrigin *)origins->pdata[i])->field;
        if (field &&
            (smew_block_may_lack(field->relation) ||
             smew_probe_number(smew_facts_row(probe, field, "count(*) - count($1)"), 0) > 0))
            return TRUE;
    }
    return FALSE;
}

gboolean smew_facts_unique(SmewProbe *probe, const GPtrArray *fields)
{
    SmewTree *tree = probe->tree;
    const SmewField *first = fields->pdata[0];
    const char *key = smew_facts_column(tree, first);
    for (guint i = 1; i < fields->len; i++)
        key =
            smew_tree_printf(tree, "hash(%s, %s)", key, smew_facts_column(tree, fields->pdata[i]));
    static const char repeats[] =
        "SELECT count(k) - count(DISTINCT k) FROM (SELECT %s AS k FROM %s)";
    /* Most columns that are no key show it in their first rows. */
    if (!smew_facts_is_within(first->relation->table, SMALL_ROWS)) {
        const char *head =
            smew_tree_printf(tree, repeats, key, smew_facts_head(tree, first, HEAD_ROWS));
        json_object *rows = smew_probe_head(probe, smew_tree_query(tree, head, NULL));
        if (smew_probe_number(smew_json_at(rows, 0), 0) > 0)
            return FALSE;
    }
    json_object *row =
        smew_probe_row(probe, smew_tree_printf(tree, repeats, key, smew_facts_table(first)), NULL);
    return row && smew_probe_number(row, 0) == 0;
}

gboolean smew_facts_compare_safely(const SmewField *a, const SmewField *b)
{
    return g_str_equal(a->type, b->type) ||
           (smew_type_is(a->type, SMEW_IS_NUMBER) && smew_type_is(b->type, SMEW_IS_NUMBER)) ||
           (smew_type_is(a->type, SMEW_IS_DATED) && smew_type_is(b->type, SMEW_IS_DATED));
}

json_object *smew_facts_misses(SmewProbe *probe, const SmewField *from, const SmewField *to)
{
    SmewTree *tree = probe->tree;
    if (from->relation->table == to->relation->table &&
        g_str_equal(from->stored_name, to->stored_name))
        return smew_facts_row(probe, from, "count(*) - count($1), count(*) - count($1), count(*)");
    const char *sql = smew_tree_printf(
        tree,
        "SELECT count(*) FILTER (is_found IS NOT TRUE), count(*) - count(k), count(*) FROM (SELECT "
        "a.%s AS k, k IN (SELECT b.%s FROM %s b) AS is_found FROM %s a)",
        smew_facts_column(tree, from), smew_facts_column(tree, to), smew_facts_table(to),
        smew_facts_table(from));
    return smew_probe_row(probe, sql, NULL);
}
