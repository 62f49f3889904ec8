/* batches.h: work on many tables, a workerful at a time. */
#pragma once
#include "host/session/session.h"

/* Gets the table's index, and a session that holds it; or NULL and the reason why none can, which
 * is borrowed. It has no row of a connection. FALSE says that the session is not to be used
 * further. */
typedef gboolean (*SmewBatchFunc)(guint index, SmewSession *session, const GError *failure,
                                  gpointer data);

/* Calls `visit` for each of `wanted` (SmewTable), in order, until the call is cancelled or `until`
 * has passed (0: never). Gives how many it reached. */
guint smew_batches_visit(SmewTables *tables, const GPtrArray *wanted, gint64 until,
                         SmewBatchFunc visit, gpointer data);
