/* params.h: the value of a parameter that was typed as text. */
#pragma once
#include "base/json.h"

/* A number for plain digits with no leading zero, and otherwise text, without any quotes that are
 * around it. Owned. */
json_object *smew_param_from_text(const char *text);
