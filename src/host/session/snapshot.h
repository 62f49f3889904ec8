/* snapshot.h: a private columnar copy of a table, named by the version of its files, so that a
 * stale one is never found. It is built behind the answer, by smew-snapshot. A step's is written by
 * the worker that computed it. */
#pragma once
#include "host/session/mounted.h"

/* Opens the snapshot of this very version or, for a file that may only have grown, an earlier one.
 */
void smew_snapshot_open(const SmewSession *session, SmewMounted *one);

/* Removes the table's snapshot, of whichever version. */
void smew_snapshot_remove(const SmewSettings *settings, const SmewMounted *one);

/* Keeps the steps that the session's worker has computed. */
void smew_snapshot_save_steps(SmewSession *session);

/* Starts a builder for the tables that are worth a snapshot, and have neither one nor a builder.
 * Does not wait for it. */
void smew_snapshot_request(const SmewSession *session);
