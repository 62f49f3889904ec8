/* values.h: the values of a stored text column (the `origins` of trace.h), for the checks on text.
 * A short list is fetched whole and then serves every query; a long one is asked each time. */
#pragma once
#include "sql-worker/checks/probe.h"

typedef struct {
    const char *text;
    const char *folded; /* lower case, without the space around it */
    double rows;
} SmewValue;

const char *smew_values_fold(SmewTree *tree, const char *text);

/* A query's FROM item whose one column, v, holds the values that are not NULL, or the first. */
const char *smew_values_sql(SmewProbe *probe, const GPtrArray *origins);
const char *smew_values_head_sql(SmewProbe *probe, const GPtrArray *origins);

/* Each gives SmewValues, commonest first; NULL when the probe could not run. */

/* Every value; also NULL when there are many. */
GPtrArray *smew_values_all(SmewProbe *probe, const GPtrArray *origins);
/* The commonest among the first rows. */
GPtrArray *smew_values_head(SmewProbe *probe, const GPtrArray *origins);
/* At least those that equal one of `literals` (texts) but for case and space. */
GPtrArray *smew_values_like(SmewProbe *probe, const GPtrArray *origins, const GPtrArray *literals);
/* At least the few that are nearest to `literal`. */
GPtrArray *smew_values_near(SmewProbe *probe, const GPtrArray *origins, const char *literal);

/* Whether two values differ only in case or space. */
gboolean smew_values_vary(SmewProbe *probe, const GPtrArray *origins);

/* [rows LIKE `pattern`, rows ILIKE it, one of the latter], or NULL. */
json_object *smew_values_matching(SmewProbe *probe, const GPtrArray *origins, const char *pattern);
