/* narrow.h: makes a query follow a filter that it was not written for. Its text is not changed:
 * each table that it reads is hidden behind a view of the same name, which holds the filtered rows.
 */
#pragma once
#include "host/catalog/tables.h"

/* Narrows each of `read` (SmewTable) that has a scope in `scopes`, a list of host/ask/scope.h's
 * scopes. `words` gets the filters that applied, owned; it is left alone when none did. */
gboolean smew_narrow(SmewTables *tables, const GPtrArray *read, json_object *scopes, char **words,
                     GError **error);
