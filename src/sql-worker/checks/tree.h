/* tree.h: reading, building and editing the parse trees of parse.h.
 * A SmewTree owns all that is made for one query, so every pointer here is borrowed from it. */
#pragma once
#include "sql-worker/duckdb/db.h"

typedef struct SmewTree SmewTree;

/* Borrows `db`. */
SmewTree *smew_tree_new(SmewDb db);
void smew_tree_free(SmewTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewTree, smew_tree_free)

/* Moves `data` into the tree, and returns it. */
gpointer smew_tree_keep(SmewTree *tree, gpointer data, GDestroyNotify destroy);
json_object *smew_tree_keep_json(SmewTree *tree, json_object *value);
#define smew_tree_alloc(tree, type) ((type *)smew_tree_keep(tree, g_new0(type, 1), g_free))
GPtrArray *smew_tree_array(SmewTree *tree);
GPtrArray *smew_tree_array_of(SmewTree *tree, gpointer item);
const char *smew_tree_printf(SmewTree *tree, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "name" and 'text', quoted for SQL. */
const char *smew_tree_name(SmewTree *tree, const char *name);
const char *smew_tree_text(SmewTree *tree, const char *text);
/* A name that no query uses. */
const char *smew_tree_new_name(SmewTree *tree);

/* Reading. Each accepts NULL. */

gboolean smew_node_is(json_object *node, const char *class_or_type);
/* Whether `word`, in any case, is in `list`, which has a space before and after each word. */
gboolean smew_node_is_among(const char *word, const char *list);
/* Whether it calls one of `functions`, which is such a list. */
gboolean smew_node_calls(json_object *node, const char *functions);
/* Whether it calls an aggregate, and not as a window. */
gboolean smew_node_is_aggregate(json_object *node);
/* Whether an aggregate or a window is any part of it, outside its subqueries. */
gboolean smew_node_has_aggregate(json_object *expression);
/* Whether it is x IN (subquery), or x = ANY (subquery). */
gboolean smew_node_is_in_subquery(json_object *node);
/* Whether `node` itself is a part of `value`. */
gboolean smew_node_holds(json_object *value, json_object *node);
json_object *smew_node_argument(json_object *node, size_t index);
/* The FILTER of an aggregate or a window, or NULL. */
json_object *smew_node_filter(json_object *call);
/* The query of a subquery, as a table or as an expression. */
json_object *smew_node_query(json_object *node);
/* The text of a string literal, or NULL. */
const char *smew_node_literal(json_object *node);
/* The value of any number, with or without a cast; else NAN. */
double smew_node_number(json_object *node);
/* The value of a whole number, or `otherwise`. */
gint64 smew_node_integer(json_object *node, gint64 otherwise);
gboolean smew_node_is_null(json_object *node);
/* Whether it is a cast to one of `types`, a list as above. */
gboolean smew_node_casts_to(json_object *node, const char *types);
/* Its alias, or NULL. */
const char *smew_node_alias(json_object *node);
/* A query's modifier of this type, or NULL. */
json_object *smew_node_modifier(json_object *query, const char *type);
/* Whether they are the same but for aliases. */
gboolean smew_node_equal(json_object *a, json_object *b);

/* Calls `visit` for each object in `value`, parents first. FALSE passes over its members. */
typedef gboolean (*SmewVisitFunc)(json_object *node, gpointer data);
void smew_node_walk(json_object *value, SmewVisitFunc visit, gpointer data);

/* Building. Parts are shared, not copied. */

/* The tree of one SELECT, or NULL. It costs a call of the engine. */
json_object *smew_tree_parse(SmewTree *tree, const char *sql);

/* [{name, type}] of something in FROM, as the engine binds it; or NULL. */
json_object *smew_tree_columns(SmewTree *tree, json_object *table);

/* A pattern is smew's own SQL, in which $1 is the first of `parts`: an expression (TRUE for NULL),
 * a table or a query. It is not parsed, so it can be printed but not looked into. */
#define SMEW_PARTS(...) ((json_object *const[]){__VA_ARGS__})
json_object *smew_tree_query(SmewTree *tree, const char *pattern, json_object *const *parts);
json_object *smew_tree_expr(SmewTree *tree, const char *pattern, json_object *const *parts);
/* `relation` may be NULL. */
json_object *smew_tree_column(SmewTree *tree, const char *relation, const char *column);
json_object *smew_tree_subquery(SmewTree *tree, json_object *query, const char *alias);
json_object *smew_tree_select_all(SmewTree *tree, json_object *table);
/* `kind` is "STRING", "INTEGER" or "BOOLEAN". */
json_object *smew_tree_constant(SmewTree *tree, const char *kind, const char *text);
/* `type` is such as "COMPARE_EQUAL". */
json_object *smew_tree_compare(SmewTree *tree, const char *type, json_object *left,
                               json_object *right);
/* A clone of `expression` for a select list. */
json_object *smew_tree_named(SmewTree *tree, json_object *expression, const char *alias);
/* `function`(each of `arguments`). */
json_object *smew_tree_call(SmewTree *tree, const char *function, const GPtrArray *arguments);
json_object *smew_tree_operator(SmewTree *tree, const char *type, const GPtrArray *operands);
/* Each of `conditions` joined by AND; TRUE for none. */
json_object *smew_tree_all(SmewTree *tree, const GPtrArray *conditions);
/* A new object or array with the same members. */
json_object *smew_tree_clone(SmewTree *tree, json_object *value);
/* A clone of `node` that has `with` in place of its operand or argument `part`. */
json_object *smew_tree_swap(SmewTree *tree, json_object *node, json_object *part,
                            json_object *with);

const char *smew_tree_print(SmewTree *tree, json_object *query);

/* For a note, and cut if long: an expression, a quoted text, and "a, b and 3 more". */
const char *smew_tree_show(SmewTree *tree, json_object *expression);
const char *smew_tree_show_text(SmewTree *tree, const char *text);
const char *smew_tree_list(SmewTree *tree, const GPtrArray *items, guint limit);

/* Editing, in place. */

void smew_tree_set(SmewTree *tree, json_object *node, const char *key, json_object *value);
void smew_tree_set_text(SmewTree *tree, json_object *node, const char *key, const char *text);
/* Puts `item` into the array `key` of `node`, before `index`, or last for SMEW_LAST. */
#define SMEW_LAST G_MAXSIZE
void smew_tree_insert(SmewTree *tree, json_object *node, const char *key, size_t index,
                      json_object *item);
/* Keeps the node's alias. For the node as a part of its own replacement, use a clone. */
void smew_tree_replace(SmewTree *tree, json_object *node, json_object *replacement);
/* Replaces a table by `SELECT columns FROM` that table, under the same alias. */
void smew_tree_wrap_table(SmewTree *tree, json_object *table, const char *columns);

/* Takes back every edit since the last smew_tree_commit(). */
void smew_tree_undo(SmewTree *tree);
void smew_tree_commit(SmewTree *tree);
