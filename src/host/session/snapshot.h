/* snapshot.h: a private columnar copy of a table, named by the version of its files, so that a
 * stale one is never found. It is built behind the answer, by smew-snapshot. */
#pragma once
#include "host/catalog/opened.h"

/* Opens the snapshot of this very version; -1 if there is none. */
int smew_snapshot_open(const SmewSettings *settings, const SmewOpened *opened);

/* Removes it, as when it is damaged. */
void smew_snapshot_discard(const SmewSettings *settings, const SmewOpened *opened);

/* Starts a builder for those of `opened` (SmewOpened) that are worth a snapshot and have neither
 * one nor a builder. `facts` has an entry for each. Does not wait for it. */
void smew_snapshot_request(const SmewSettings *settings, const GPtrArray *opened,
                           json_object *facts);
