/* knowledge.h: what a team wrote in _smew/ folders. Each governs the files beside and below it, by
 * whatever grant, name or route they are reached. */
#pragma once
#include "host/catalog/knowledge/sections.h"
#include "host/fence/fence.h"

typedef struct SmewKnowledge SmewKnowledge;

/* Reads nothing yet. `fence` is borrowed. */
SmewKnowledge *smew_knowledge_new(const SmewFence *fence);
void smew_knowledge_free(SmewKnowledge *knowledge);

/* Reads the knowledge of `path`, a true one, and of every folder above it. The functions below
 * know only what was visited. */
void smew_knowledge_visit(SmewKnowledge *knowledge, const char *path);

/* When a tables.ini cannot be read, neither can the files that it might have excluded. A NULL
 * `path` is governed by them all. */
gboolean smew_knowledge_admit(const SmewKnowledge *knowledge, const char *path, GError **error);

/* Whether every tables.ini could be read. */
gboolean smew_knowledge_is_sound(const SmewKnowledge *knowledge);

/* The keys for a table of `found`, the nearest folder's last. Owned; NULL for none. Sets
 * `hides_inside` if some other table of that file may be excluded. */
json_object *smew_knowledge_section(SmewKnowledge *knowledge, const SmewFound *found,
                                    const SmewInner *inner, gboolean *hides_inside);

/* The set of endings, such as "wages" of [club_wages], by which a heading excludes what no file is
 * called, and so what may be inside `found`. Owned; its texts are borrowed. */
GHashTable *smew_knowledge_inner_endings(SmewKnowledge *knowledge, const SmewFound *found);

/* The keys under `heading` in any folder, borrowed: one that excludes, or else the last. */
json_object *smew_knowledge_under(const SmewKnowledge *knowledge, const char *heading);

/* The views are SmewTable, owned; the text is borrowed. */
GPtrArray *smew_knowledge_views(SmewKnowledge *knowledge, json_object *skipped);
const char *smew_knowledge_definitions(SmewKnowledge *knowledge, json_object *skipped);
