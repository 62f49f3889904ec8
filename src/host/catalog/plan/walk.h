/* walk.h: the data files under a folder, found by a bounded walk that opens none of them. */
#pragma once
#include "host/catalog/plan/found.h"
#include "host/fence/fence.h"

typedef struct {
    GPtrArray *found;     /* of SmewFound: the shallowest first, and then by name */
    GPtrArray *strays;    /* of SmewFound: those passed over that may hold rows */
    GPtrArray *ruled;     /* the paths of the folders that may have a _smew */
    GPtrArray *watched;   /* those of the folders that it went through, and of the links it met */
    json_object *skipped; /* [{path, reason}]: all that was passed over */
    char *cut;            /* why the walk ended early, or NULL */
} SmewWalk;

/* `folder` is a true path. With NULL for `fence`, it need not be granted: the result is then only
 * for working out names, and none of it may be shown. */
SmewWalk smew_walk(const SmewFence *fence, const char *folder);

/* The same for an archive, from what its inspection gave. */
SmewWalk smew_walk_archive(const SmewFound *archive, json_object *inspection);

void smew_walk_clear(SmewWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewWalk, smew_walk_clear)

/* Whether a stray looks like data, and so deserves a word in a listing. */
gboolean smew_walk_is_missed(const SmewFound *stray);
