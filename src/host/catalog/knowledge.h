/* knowledge.h: what a team wrote in _smew/, at the top of each granted folder. A section of
 * tables.ini follows its file, by whatever name or route that file is reached. */
#pragma once
#include "base/error.h"
#include "host/catalog/table.h"
#include "host/fence/fence.h"

typedef struct SmewKnowledge SmewKnowledge;

/* Reads nothing yet. `fence` is borrowed. */
SmewKnowledge *smew_knowledge_new(const SmewFence *fence);
void smew_knowledge_free(SmewKnowledge *knowledge);

/* Reads the knowledge that covers `path`, a true one. When a tables.ini cannot be read, neither can
 * the files that it might have excluded. */
gboolean smew_knowledge_admit(SmewKnowledge *knowledge, const char *path, GError **error);

/* The keys for the table `name`, which is `part` (may be NULL) of the admitted file `path`.
 * Owned; NULL for none. */
json_object *smew_knowledge_section(SmewKnowledge *knowledge, const char *path, const char *part,
                                    const char *name);

gboolean smew_knowledge_excludes(json_object *section);

/* Of all that was admitted. The views are SmewTable, owned; the text is borrowed. */
GPtrArray *smew_knowledge_views(SmewKnowledge *knowledge, json_object *skipped);
const char *smew_knowledge_definitions(SmewKnowledge *knowledge, json_object *skipped);
