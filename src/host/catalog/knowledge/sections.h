/* sections.h: one tables.ini, and which of its sections a table falls under. */
#pragma once
#include "base/error.h"
#include "host/catalog/plan/found.h"

typedef struct SmewSections SmewSections;

/* Which table of its file is meant, each as a table's name or NULL. */
typedef struct {
    const char *sheet; /* or table of a database */
    const char *title; /* of a further table in the text or sheet */
} SmewInner;

/* `folder` is the true path of the one that holds its _smew. Fails with SMEW_ERROR_INPUT. */
SmewSections *smew_sections_parse(const char *folder, const char *text, GError **error);
void smew_sections_free(SmewSections *sections);

/* {key: text} under the heading `name`, borrowed; or NULL. `sections` may be NULL. */
json_object *smew_sections_get(const SmewSections *sections, const char *name);

/* Lays the keys for a table of `found`, seen at `place` under the folder, over `*section`, which
 * it makes if need be. Gives whether some other table of that file may be excluded. */
gboolean smew_sections_apply(SmewSections *sections, const char *place, const SmewFound *found,
                             const SmewInner *inner, json_object **section);

/* Adds to the set `endings` as smew_knowledge_inner_endings() says. */
void smew_sections_add_inner_endings(SmewSections *sections, const char *place,
                                     const SmewFound *found, GHashTable *endings);

/* The length of the count from 1 to 99 that `words` start with, as in "2_pay"; or 0. */
size_t smew_sections_count_length(const char *words);

gboolean smew_sections_exclude(json_object *section);
