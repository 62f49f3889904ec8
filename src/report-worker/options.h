/* options.h: the YAML of a report's front matter, and of a block's options. */
#pragma once
#include "base/error.h"

/* The mapping in `text`, as an object; owned. `first_line` is that of `text` in the report. */
json_object *smew_options_parse(const char *text, gint64 first_line, GError **error);
