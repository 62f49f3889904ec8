/* outlet.h: the rows of a fetch on their way to the host, within the job's limits. */
#pragma once
#include "protocol/remote.h"

typedef struct {
    const SmewFetchJob *job;
    GString *cells;
    gint64 began, count_until;
    gint64 sent, seen, bytes;
    gboolean was_left; /* the query was stopped before its end */
} SmewOutlet;

SmewOutlet smew_outlet_open(const SmewFetchJob *job);
void smew_outlet_clear(SmewOutlet *outlet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewOutlet, smew_outlet_clear)

/* Counts a row, and says whether its cells are to follow. */
gboolean smew_outlet_takes_row(SmewOutlet *outlet);
/* `text` is NULL for NULL. */
void smew_outlet_put(SmewOutlet *outlet, const GString *text);

/* How long to wait for more rows, as poll() takes it. At 0 the client stops the query. `outlet` may
 * be NULL. */
int smew_outlet_patience_ms(SmewOutlet *outlet);

/* Sends what is left, and fills in the counts. */
void smew_outlet_finish(SmewOutlet *outlet, SmewFetched *fetched);
