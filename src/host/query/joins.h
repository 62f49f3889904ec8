/* joins.h: the known references around a query's tables, for the check of its join keys. */
#pragma once
#include "host/session/session.h"

/* The `joins` of protocol/checks.h, owned. NULL when the call was cancelled. */
json_object *smew_joins_known(SmewTables *tables, SmewSession *session);

/* The size of a table's files, counted no further than `enough`. */
gint64 smew_joins_table_bytes(const SmewTable *table, gint64 enough);
