/* watch.h: a thread that reports a connection's progress, and interrupts it at a set time.
 * An interrupt leaves the worker usable, but a single function call ignores it: the host's kill at
 * the request's deadline is what always holds. */
#pragma once
#include "sql-worker/duckdb/db.h"

typedef struct SmewWatch SmewWatch;

/* `db` is borrowed until the watch is freed. */
SmewWatch *smew_watch_new(SmewDb db);
/* The same with no progress, even if the job is followed. */
SmewWatch *smew_watch_new_silent(SmewDb db);
void smew_watch_free(SmewWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewWatch, smew_watch_free)

/* From `microseconds` after now, every statement on the connection is interrupted. */
void smew_watch_stop_in(SmewWatch *watch, gint64 microseconds);

/* Whether that time has come. */
gboolean smew_watch_expired(SmewWatch *watch);
