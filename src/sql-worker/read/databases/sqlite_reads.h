/* sqlite_reads.h: which tables and views a view draws on, so that it is hidden with any of them. */
#pragma once
#include "base/json.h"
#include <sqlite3.h>

/* Gives `reads`, the names of other `parts` ([{name, type}]), to each view and virtual table. */
void smew_sqlite_trace_reads(sqlite3 *handle, json_object *parts);
