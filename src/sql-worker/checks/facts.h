/* facts.h: what a stored column holds. The SQL of these probes owes nothing to the query, so each
 * is run once for a version of its table. */
#pragma once
#include "sql-worker/checks/probe.h"

/* The first row of `SELECT items FROM` the field's table, where $1 is its column; or NULL. */
json_object *smew_facts_row(SmewProbe *probe, const SmewField *field, const char *items);

/* Whether `value` comes from a column that has NULLs, or from the side of a join that may. */
gboolean smew_facts_may_be_null(SmewProbe *probe, json_object *value);

/* Whether no two rows share these fields (SmewField, of one table). FALSE if that is not known. */
gboolean smew_facts_unique(SmewProbe *probe, const GPtrArray *fields);

/* Whether comparing the two needs no cast that could fail, as smew_facts_misses() requires. */
gboolean smew_facts_compare_safely(const SmewField *a, const SmewField *b);
/* [rows of `from` whose value is not in `to`, those of them that are NULL, all rows], or NULL. */
json_object *smew_facts_misses(SmewProbe *probe, const SmewField *from, const SmewField *to);

/* What the reader noted of it, such as {percent: true}; or NULL. */
json_object *smew_facts_traits(const SmewField *field);

/* Its table and its column, as SQL. */
const char *smew_facts_table(const SmewField *field);
const char *smew_facts_column(SmewTree *tree, const SmewField *field);

/* Whether its table is known to have at most this many rows. */
gboolean smew_facts_is_within(json_object *table, gint64 rows);

/* As smew_facts_row(), for `items` that do not depend on how often a value occurs. */
json_object *smew_facts_extremes(SmewProbe *probe, const SmewField *field, const char *items);

/* What follows FROM in a query for the first `rows` of the field's table. */
const char *smew_facts_head(SmewTree *tree, const SmewField *field, int rows);
