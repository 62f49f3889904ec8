/* refusal.h: what a provider says when it will not answer. Each server has a shape of its own. */
#pragma once
#include "base/json.h"

/* The object that describes the failure in a body or an event, borrowed. NULL if it tells of none.
 */
json_object *smew_refusal_problem(json_object *body);

/* The provider's reason, from a list, a flat object or a nested one. Owned; NULL if it gives none.
 */
char *smew_refusal_reason(json_object *body);

/* Whether it has the name of a request's member as a word. Few servers fill in `param`. */
gboolean smew_refusal_names(json_object *body, const char *member);
