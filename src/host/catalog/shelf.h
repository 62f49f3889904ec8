/* shelf.h: the tables that have been made so far from the files of one call. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/knowledge.h"
#include "host/catalog/names.h"

typedef struct {
    SmewAccess access;
    SmewKnowledge *knowledge;
    SmewNames *names;
    GPtrArray *tables;    /* of SmewTable */
    GHashTable *by_name;  /* those, by their SQL names in lower case */
    GHashTable *failures; /* GError, by the name that a file would have had */
    GHashTable *rivals;   /* a GPtrArray of SmewFound, by the name that they wanted */
    GHashTable *merged;   /* the set of SmewFound that a merged table holds */
    json_object *skipped;
} SmewShelf;

void smew_shelf_init(SmewShelf *shelf, const SmewAccess *access);
void smew_shelf_clear(SmewShelf *shelf);

/* Moves `table` in. It hides any other of its name. */
SmewTable *smew_shelf_put(SmewShelf *shelf, SmewTable *table);

/* Borrowed, or NULL. `database` and `schema` may be NULL. */
SmewTable *smew_shelf_get(const SmewShelf *shelf, const char *database, const char *schema,
                          const char *name);

/* A table of one file or `part` of it, with its reading keys; owned, and not on the shelf.
 * NULL when it is excluded or disconnected. */
SmewTable *smew_shelf_table_of(SmewShelf *shelf, const SmewFound *found, const char *part,
                               const char *name);

/* Makes the tables of `files` (SmewFound, named), looking inside those that have parts. */
void smew_shelf_add_files(SmewShelf *shelf, const GPtrArray *files);

/* Claims `wanted` for `table`, with a note if it gets a suffix. */
void smew_shelf_claim(SmewShelf *shelf, SmewTable *table, const char *wanted);
