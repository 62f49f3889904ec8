/* parts.h: the sheets or tables of a file, as the `parts` of a reader's inspection. */
#pragma once
#include "sql-worker/read/reader.h"

/* Adds {name} to `parts`, and returns it, borrowed. */
json_object *smew_parts_add(json_object *parts, const char *name);

/* {parts}, owned by the caller. Moves `parts`; with NULL, gives NULL. */
json_object *smew_parts_inspection(json_object *parts);

/* The part that `input` wants of `file`, borrowed: the one of that name, or else one in another
 * letter case. If none is named it is the first, with a note when there is a choice. `noun` is such
 * as "sheet". */
json_object *smew_parts_choose(json_object *parts, const SmewInput *input,
                               const SmewInputFile *file, const char *noun, json_object *notes,
                               GError **error);
