/* parse.h: the engine's parse tree, in the one shape that the checks read, edit and print.
 *
 *   a call's arguments      its `children`; `parameters` names the last of them
 *   a set operation         `left` and `right`
 *   NOT a = b, NOT a IN …   a <> b, a NOT IN …
 *
 * Positions in the text and empty members are left out, so that equal expressions are equal JSON.
 */
#pragma once
#include "base/json.h"

/* Owned. NULL unless `sql` is one SELECT. */
json_object *smew_parse_query(const char *sql);
