/* set.h: what a set of tables is made of, shared by tables.c, lookup.c and routes.c. */
#pragma once
#include "host/catalog/shelf.h"
#include "host/catalog/tables.h"

struct SmewTables {
    SmewShelf shelf;
    json_object *sources, *notes;
    GPtrArray *steps;     /* of SmewTable: not yet on the shelf */
    GPtrArray *found;     /* of SmewFound */
    GHashTable *by_place; /* the index of each of those */
    guint named;          /* how many of them have their names */
    GPtrArray *waiting;   /* of SmewFound: named, and not yet on the shelf */
    GPtrArray *series;    /* likewise, each a GPtrArray of SmewFound */
    gboolean has_views;   /* those of _smew/ are on the shelf */
    GPtrArray *listed;
    GError *unavailable; /* why the first source that could not be added was not */
};

/* Opens `path` through the fence, and reads the knowledge that covers it. Gives the true path,
 * owned, and sets `file` unless it is a folder. A file whose name tells no format is refused, or
 * read as if it had the extension `assumed`. */
char *smew_tables_locate(SmewTables *tables, const char *path, const char *assumed,
                         SmewFound **file, GError **error);

/* Puts on the shelf whatever could be called `name`; with NULL, all that is listed. */
void smew_tables_shelve(SmewTables *tables, const char *name);
