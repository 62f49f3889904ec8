/* origins.c: which columns each name in a query takes its unit from. Scopes are not told apart, so
 * a name that is given twice has the origins of both. */
#include "sql-worker/write/jobs.h"

#include "sql-worker/checks/parse.h"
#include "sql-worker/checks/tree.h"

enum { MAX_DEPTH = 50 };

/* The first argument of each of these gives the result its unit. */
#define KEEPS_UNIT                                                                                 \
    " sum avg mean min max median first last any_value arg_min arg_max quantile_cont "             \
    "quantile_disc round abs nullif lag lead first_value last_value "

static void add_origins(json_object *node, json_object *origins, int depth)
{
    json_object *names = smew_json_get(node, "column_names");
    if (node == NULL || smew_node_is(node, "CONSTANT"))
        return;
    if (depth > MAX_DEPTH) {
        smew_json_push(origins, NULL);
        return;
    }
    if (names != NULL) {
        g_autofree char *name =
            g_ascii_strdown(smew_json_text_at(names, smew_json_length(names) - 1), -1);
        smew_json_push_text(origins, name);
    } else if (smew_node_calls(node, KEEPS_UNIT " + - ")) {
        add_origins(smew_node_argument(node, 0), origins, depth + 1);
        if (smew_node_calls(node, " + - "))
            add_origins(smew_node_argument(node, 1), origins, depth + 1);
    } else if (smew_node_is(node, "CAST")) {
        add_origins(smew_json_get(node, "child"), origins, depth + 1);
    } else if (smew_node_is(node, "OPERATOR_COALESCE")) {
        SMEW_JSON_EACH (child, smew_json_get(node, "children"))
            add_origins(child, origins, depth + 1);
    } else if (smew_node_is(node, "CASE")) {
        SMEW_JSON_EACH (check, smew_json_get(node, "case_checks"))
            add_origins(smew_json_get(check, "then_expr"), origins, depth + 1);
        add_origins(smew_json_get(node, "else_expr"), origins, depth + 1);
    } else {
        smew_json_push(origins, NULL);
    }
}

/* With no alias, sum(amount) is named by its text. Owned; NULL for any other item. */
static char *name_of(json_object *item)
{
    json_object *names = smew_json_get(smew_node_argument(item, 0), "column_names");
    if (smew_node_alias(item) != NULL)
        return g_ascii_strdown(smew_node_alias(item), -1);
    if (smew_json_length(names) != 1 || !smew_node_calls(item, KEEPS_UNIT))
        return NULL;
    g_autofree char *text = g_strdup_printf("%s(%s)", smew_json_text(item, "function_name"),
                                            smew_json_text_at(names, 0));
    return g_ascii_strdown(text, -1);
}

static gboolean add_names(json_object *node, gpointer all)
{
    SMEW_JSON_EACH (item, smew_json_get(node, "select_list")) {
        g_autofree char *name = name_of(item);
        if (name == NULL)
            continue;
        json_object *origins = smew_json_get(all, name);
        origins = origins ? origins : smew_json_set(all, name, json_object_new_array());
        size_t before = smew_json_length(origins);
        add_origins(item, origins, 0);
        if (smew_json_length(origins) == before) /* a constant */
            smew_json_push(origins, NULL);
    }
    return TRUE;
}

gboolean smew_origins_job(const SmewSql *job, SmewOrigins *reply, G_GNUC_UNUSED GError **error)
{
    g_autoptr(json_object) tree = smew_parse_query(job->sql);
    reply->is_known = tree != NULL;
    reply->names = json_object_new_object();
    if (tree != NULL)
        smew_node_walk(tree, add_names, reply->names);
    return TRUE;
}
