/* plan.h: gives each file, and each group of files, a name of its own without opening any. */
#pragma once
#include "host/catalog/plan/found.h"

enum { SMEW_FAMILY_SIZE = 5 };

typedef struct {
    GPtrArray *series, *families; /* of SmewGroup */
    GHashTable *by_name;          /* the SmewNamed of files and series */
    GHashTable *rivals;           /* the first of those that want each name */
    /* Whether a folder is a family shows only in its columns, so it takes no name from others. */
    GHashTable *family_by_name;
} SmewPlan;

/* Names `found` (SmewFound, borrowed, which must outlive the plan). */
SmewPlan *smew_plan_new(const GPtrArray *found);
void smew_plan_free(SmewPlan *plan);

/* Whether a file or series has or wants `name`. */
gboolean smew_plan_has(const SmewPlan *plan, const char *name);
