/* documents.h: the shapes of the JSON that passes from a worker into the replies of tools. */
#pragma once
#include "base/shape.h"

extern const SmewShape smew_shape_column[]; /* {name, type} */
extern const SmewShape smew_shape_table[];  /* a result's Table */
extern const SmewShape smew_shape_note[];   /* of base/notes.h */
