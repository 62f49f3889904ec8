/* inputs.h: a session for work that runs here, and reads connections.
 *
 * It brings each table, view or step that one server can give whole, and of a table only the part
 * that is needed. With no connection among its tables, it is an ordinary session. */
#pragma once
#include "host/remote/fetch.h"

/* The most that is brought of one table, view or step. */
enum { SMEW_REMOTE_ROWS = 1000000, SMEW_REMOTE_MIB = 256 };
/* The same for the answer checks. */
enum { SMEW_COPIED_ROWS = 10000, SMEW_COPIED_MIB = 16 };

typedef enum {
    SMEW_BRING_NEEDED,
    SMEW_BRING_COLUMNS, /* and no row */
    SMEW_BRING_COPIES,  /* of small tables, whole; every view and step then runs here */
} SmewBringing;

/* `query` is gated, and its `reads` are what the work names; its SQL may be NULL, to need them
 * whole. `wanted` and `options` are as for smew_session_open(). Past a limit, it fails with
 * SMEW_ERROR_QUERY_REFUSED. */
SmewSession *smew_remote_session(SmewTables *tables, const SmewTable *query,
                                 const GPtrArray *wanted, SmewBringing bringing,
                                 const SmewSessionOptions *options, GError **error);

/* Whether any of `tables` (SmewTable) is a connection's. */
gboolean smew_remote_is_among(const GPtrArray *tables);
