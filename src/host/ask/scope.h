/* scope.h: the reader's filter, as the table `scope`. It is given as data:
 *
 *   {table, clauses?: [clause…]}                  the rows of `table` that pass every clause
 *   {kind: "pick", column, values}                one of these values; null picks the empty cells
 *   {kind: "range", column, min?, max?}           ends included; a date as `max` is that whole day
 *   {kind: "semi_join", column, values}           one of these keys, such as an answer's
 *   {kind: "semi_join", column, table, key, clauses?}    among the keys of another table's rows
 *
 * The console alone may add `computed`, {sql, type}, to a pick or a range: it then tests that
 * expression, which passes the gate with the view, and `column` is only its name.
 *
 * A value is a string, number or boolean, spelt as in a Table. Failures are SMEW_ERROR_INPUT, or
 * SMEW_ERROR_SOURCE_UNKNOWN for a table. */
#pragma once
#include "host/catalog/tables.h"

/* The SELECT that gives the scope's rows, owned by the caller. `words`, if given, gets the filter
 * for people and models, as `orders where region is 'north'`; or NULL when it has no clause. */
char *smew_scope_sql(SmewTables *tables, json_object *scope, char **words, GError **error);

/* The same, but only the condition of its WHERE. */
char *smew_scope_test(SmewTables *tables, json_object *scope, char **words, GError **error);

/* Refuses a scope that has SQL in it. */
gboolean smew_scope_is_data(json_object *scope, GError **error);

/* Adds the view `scope` to `tables`. Does nothing for a NULL `scope`. */
gboolean smew_scope_add(SmewTables *tables, json_object *scope, char **words, GError **error);
