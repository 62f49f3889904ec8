/* shelf.h: the tables that have been made so far in one call, and what they are made from. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/knowledge/knowledge.h"
#include "host/catalog/plan/plan.h"

typedef struct {
    SmewAccess access;
    SmewKnowledge *knowledge;
    GPtrArray *ruled;          /* the paths whose knowledge the sources need */
    json_object *defaults;     /* reading keys for every table, or NULL */
    json_object *corrections;  /* reading keys by a table's identity, or NULL */
    GPtrArray *sources;        /* of SmewSource */
    GPtrArray *found, *strays; /* of SmewFound */
    SmewPlan *plan;            /* NULL until a name is first asked for */
    GPtrArray *tables;         /* of SmewTable */
    GHashTable *by_name;       /* those, by their SQL names in lower case */
    GHashTable *failures;      /* GError, by the name that a file would have had */
    json_object *skipped;
} SmewShelf;

void smew_shelf_init(SmewShelf *shelf, const SmewAccess *access);
void smew_shelf_clear(SmewShelf *shelf);

/* Reads the knowledge that covers a path of the sources. */
void smew_shelf_visit(SmewShelf *shelf, const char *path);

/* Drops all that was made, and all but the first `skipped` entries. The files and their plan stay.
 */
void smew_shelf_empty(SmewShelf *shelf, size_t skipped);

/* Readies an emptied shelf for another call. FALSE if some knowledge can no longer be read. */
gboolean smew_shelf_reopen(SmewShelf *shelf, const SmewAccess *access);

/* Moves `table` in. It hides any other of its name. */
SmewTable *smew_shelf_put(SmewShelf *shelf, SmewTable *table);

/* Adds an unlisted copy of `table` under another name. */
SmewTable *smew_shelf_alias(SmewShelf *shelf, const SmewTable *table, const char *name);

/* Borrowed, or NULL. `database` and `schema` may be NULL. */
SmewTable *smew_shelf_get(const SmewShelf *shelf, const char *database, const char *schema,
                          const char *name);

/* Whether a table has `name`, or a file or series is to have it. */
gboolean smew_shelf_is_taken(const SmewShelf *shelf, const char *name);

/* Names `table` `wanted`, or else the first free one of wanted_2, wanted_3 and so on. Gives whether
 * it got `wanted`. */
gboolean smew_shelf_claim(SmewShelf *shelf, SmewTable *table, const char *wanted);

/* Records why `found` gives no table. Moves `error`. */
void smew_shelf_fail(SmewShelf *shelf, const SmewFound *found, GError *error);
