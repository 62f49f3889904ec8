/* walk.h: the data files under a folder, found by a bounded walk that opens none of them. */
#pragma once
#include "base/formats.h"
#include "base/json.h"
#include "host/fence/fence.h"

typedef struct {
    char *place; /* where it was found, which may be a link */
    char *path;  /* its true path */
    char *label; /* its path under the folder */
    char *stem;
    const SmewFormat *format;

    /* Set by host/catalog/names.h. */
    char *name, *wanted_name;
    char *series, *wanted_series; /* the name of the table that it may be merged into, or NULL */
    json_object *partition;

    json_object *source; /* borrowed: the record of what it was connected with, or NULL */
} SmewFound;

/* NULL when `place` is not named as a data file is. */
SmewFound *smew_found_new(const char *place, const char *path, const char *label);
void smew_found_free(SmewFound *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewFound, smew_found_free)

/* Gives SmewFound, the shallowest first and then by name; owned. `folder` is a true path. What is
 * passed over goes to `skipped`, as {path, reason}, and a walk that was cut short to `notes`. */
GPtrArray *smew_walk(const SmewFence *fence, const char *folder, json_object *skipped,
                     json_object *notes);

void smew_skipped_add(json_object *skipped, const char *path, const char *reason);
