/* match.h: a test of stored text against literals: =, <>, IN, IS DISTINCT FROM and their like. */
#pragma once
#include "sql-worker/checks/trace.h"

typedef struct {
    json_object *node, *subject;
    GPtrArray *origins;  /* of the subject */
    GPtrArray *literals; /* texts */
} SmewMatch;

/* Whether `node` is such a test. */
gboolean smew_match_read(const SmewPlan *plan, json_object *node, SmewMatch *match);

/* Edits the test to look at `pattern`, in which $1 is its subject. */
void smew_match_mend(SmewTree *tree, const SmewBlock *block, const SmewMatch *match,
                     const char *pattern);
