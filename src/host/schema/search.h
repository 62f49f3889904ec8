/* search.h: where a word or value occurs, in any letter case. */
#pragma once
#include "host/catalog/tables.h"

/* [{table, column?, value?, count?}], best first; owned. A hit in a name has no `value`, and only
 * one in cells has a `count`. `notes`
 * says what was not searched. */
json_object *smew_search(SmewTables *tables, const char *text, json_object *notes, GError **error);
