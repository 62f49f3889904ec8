#include "sql-worker/gate/gate.h"

#include "sql-worker/duckdb/syntax.h"
#include "sql-worker/gate/pivot.h"
#include "sql-worker/gate/tree.h"

enum { MAX_PIVOT_NESTING = 8 };

typedef struct {
    SmewGateWalk walk;
    gboolean pivots; /* it finds a PIVOT's columns */
} Gate;

static gboolean check_select(Gate *gate, const char *sql, int nesting, GError **error);

/* FALSE with no error when `sql` is no such PIVOT. */
static gboolean check_pivot(Gate *gate, const char *sql, int nesting, GError **error)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    g_auto(SmewStandIn) stand_in = smew_pivot_stand_in((SmewWord *)words->data);
    g_autoptr(json_object) tree = stand_in.markers > 0 && nesting < MAX_PIVOT_NESTING
                                      ? smew_syntax_outline(stand_in.sql, NULL)
                                      : NULL;
    SmewGateWalk walk = gate->walk;
    walk.marker = stand_in.marker;
    /* With each marker in a PIVOT's list, the two texts differ by nothing else. */
    if (tree == NULL || !smew_gate_walk(&walk, tree, error) ||
        walk.markers_seen != stand_in.markers)
        return FALSE;
    gate->walk.reads_clock = walk.reads_clock;
    gate->walk.is_random = walk.is_random;
    for (guint i = 0; i < stand_in.subqueries->len; i++)
        if (!check_select(gate, stand_in.subqueries->pdata[i], nesting + 1, error))
            return FALSE;
    gate->pivots = TRUE;
    return TRUE;
}

static gboolean check_select(Gate *gate, const char *sql, int nesting, GError **error)
{
    g_autoptr(GError) no_tree = NULL, refusal = NULL;
    g_autoptr(json_object) tree = smew_syntax_outline(sql, &no_tree);
    if (tree != NULL)
        return smew_gate_walk(&gate->walk, tree, error);
    if (check_pivot(gate, sql, nesting, &refusal))
        return TRUE;
    g_propagate_error(error, refusal ? g_steal_pointer(&refusal) : g_steal_pointer(&no_tree));
    return FALSE;
}

/* Spells the options of EXPLAIN anew into `prefix`, and gives the first word after them. */
static const SmewWord *take_explain(const SmewWord *word, GString *prefix)
{
    if (!smew_word_is(word, " explain "))
        return word;
    g_autoptr(GString) options = g_string_new(NULL);
    gboolean bracketed =
        smew_word_is(word + 1, " ( ") && smew_word_is(word + 2, " analyze format ");
    for (word += bracketed ? 2 : 1;; word++) {
        if (smew_word_is(word, " analyze analyse ")) {
            g_string_append(options, ", ANALYZE");
        } else if (bracketed && smew_word_is(word, " format ") &&
                   smew_word_is(word + 1, " text json html graphviz yaml mermaid ")) {
            word++;
            g_string_append_printf(options, ", FORMAT %.*s", (int)(word->end - word->start),
                                   word->start);
        } else if (!bracketed || !smew_word_is(word, " , ")) {
            break;
        }
    }
    g_string_assign(prefix, "EXPLAIN ");
    if (options->len > 0)
        g_string_append_printf(prefix, "(%s) ", options->str + 2);
    return bracketed && smew_word_is(word, " ) ") ? word + 1 : word;
}

static gboolean is_change(const SmewWord *word)
{
    for (const SmewWord *other = word; other->depth >= 0; other++)
        if (smew_word_is(other, " ; "))
            return FALSE;
    if (smew_word_is(word, " with "))
        while (word->depth > 0 || (word->depth == 0 && !smew_word_is(word, " insert update delete "
                                                                           "select from pivot ")))
            word++;
    if (!smew_word_is(word, " create "))
        return smew_word_is(word, " insert update delete ");
    do
        word++;
    while (smew_word_is(word, " or replace temp temporary "));
    return smew_word_is(word, " table view ");
}

static char *without_closing_semicolons(const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *first = (SmewWord *)words->data, *end = first + words->len - 1;
    while (end > first && smew_word_is(end - 1, " ; "))
        end--;
    return g_strndup(sql, end->start - sql);
}

/* Sets the kind of statement, and puts its text in `passed`. */
static gboolean classify(Gate *gate, const char *sql, gboolean what_if, GString *passed,
                         SmewStatement *kind, GError **error)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *first = (SmewWord *)words->data;
    const SmewWord *query = gate->walk.strict ? first : take_explain(first, passed);
    const char *text = query == first ? sql : query->start;
    g_string_append(passed, text);

    g_autoptr(GError) refusal = NULL;
    if (check_select(gate, text, 0, &refusal)) {
        *kind = query != first ? SMEW_STATEMENT_EXPLAIN
                : gate->pivots ? SMEW_STATEMENT_PIVOT
                               : SMEW_STATEMENT_SELECT;
        return TRUE;
    }
    *kind = SMEW_STATEMENT_CHANGE;
    if (what_if && is_change(first) && refusal->code == SMEW_ERROR_NOT_A_QUERY)
        return TRUE;
    if (what_if && refusal->code == SMEW_ERROR_NOT_A_QUERY)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, SMEW_GATE_WHAT_IF_RULE);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
}

static gboolean check(const char *sql, SmewPolicy policy, GError **objection, SmewGated *verdict,
                      GError **error)
{
    verdict->tables = json_object_new_array();
    Gate gate = {.walk = {.strict = policy == SMEW_POLICY_STRICT,
                          .tables = verdict->tables,
                          .objection = objection}};
    g_autofree char *statement = without_closing_semicolons(sql);
    g_autoptr(GString) passed = g_string_new(NULL);
    if (!classify(&gate, statement, policy == SMEW_POLICY_WHAT_IF, passed, &verdict->statement,
                  error))
        return FALSE;
    verdict->reads_clock = gate.walk.reads_clock;
    verdict->is_random = gate.walk.is_random;
    verdict->stays_here = gate.walk.stays_here || gate.pivots;
    verdict->sql = g_strdup(passed->str);
    return TRUE;
}

gboolean smew_gate_check(const char *sql, SmewPolicy policy, SmewGated *verdict, GError **error)
{
    return check(sql, policy, NULL, verdict, error);
}

gboolean smew_gate_for_server_job(const SmewGateJob *job, SmewGated *verdict, GError **error)
{
    g_autoptr(GError) objection = NULL;
    gboolean passes = check(job->sql, job->policy, &objection, verdict, error);
    if (objection != NULL)
        verdict->objection = (SmewObjection){g_strdup(objection->message),
                                             objection->code == SMEW_ERROR_QUERY_REFUSED};
    return passes;
}

gboolean smew_gate_is_pure(const char *sql)
{
    g_auto(SmewGated) verdict = {0};
    return smew_gate_check(sql, SMEW_POLICY_READ, &verdict, NULL) &&
           verdict.statement == SMEW_STATEMENT_SELECT && smew_json_length(verdict.tables) == 0;
}
