/* fetch.h: a server's rows, gathered in a file with no name. No use is made of them until the last
 * has come, so part of an answer never passes for the whole. */
#pragma once
#include "host/remote/render.h"
#include "host/session/session.h"

/* Runs `job` on the connection of `table`. It sets the job's time limit from `deadline` (0: none).
 */
SmewBrought *smew_remote_fetch(SmewTables *tables, const SmewTable *table, const SmewFetchJob *job,
                               gint64 deadline, GError **error);

/* The same for smew_remote_select(), as the input of a local query. `bytes` is as in the job. */
SmewBrought *smew_remote_fetch_part(SmewTables *tables, const char *list, const SmewTable *table,
                                    const char *rest, gint64 bytes, gint64 deadline,
                                    GError **error);

/* The deadline of work that starts now under `options`, which may be NULL. */
gint64 smew_remote_deadline(SmewTables *tables, const SmewSessionOptions *options);

/* The quoted names of a table's columns that the account may read; "*" for a query. With `wanted`,
 * a set of names in lower case, only those, or else the first. Owned. */
char *smew_remote_columns(SmewTables *tables, const SmewTable *table, GHashTable *wanted,
                          GError **error);

/* A session that holds `rows` (moved) as `table`. */
SmewSession *smew_remote_hold(SmewTables *tables, const SmewTable *table, SmewBrought *rows,
                              const SmewSessionOptions *options, GError **error);
