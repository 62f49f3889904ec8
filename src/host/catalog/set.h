/* set.h: what a set of tables is made of, shared by the files that implement tables.h.
 *
 * A table's way:  sources -> plan/ (files, and their names) -> make/ (tables, when asked for)
 * with knowledge/ saying which are excluded and how each is read. */
#pragma once
#include "host/catalog/make/shelf.h"
#include "host/catalog/spare.h"

struct SmewTables {
    SmewShelf shelf;
    json_object *notes;
    GHashTable *by_place; /* the files of the unnamed sources; NULL until there are two sources */
    GPtrArray *steps;     /* of SmewTable: not yet on the shelf */
    GPtrArray *listed;
    GError *unavailable;  /* why the first source that could not be added was not */
    gboolean has_queries; /* the views and steps are on the shelf */

    /* For servers/servers.c. */
    GPtrArray *connections; /* of SmewConnection */
    const char *const *ruling;
    gboolean has_servers; /* their tables are on the shelf */

    /* For spare.c. */
    SmewSpare *spare;   /* that it goes back to, or NULL */
    GPtrArray *watched; /* the paths of the folders, archives and links that the walk went by */
    char *description;
    gint64 walked_at;
    size_t walk_skipped; /* how much of `skipped` the walk gave */
};

/* Opens `path` through the fence, and reads the knowledge that covers it. Gives the true path,
 * owned, and sets `file` unless it is a folder. A file whose name tells no format is refused, or
 * read as if it had the extension `assumed`, or as SQLite if it is that. */
char *smew_tables_locate(SmewTables *tables, const char *path, const char *assumed,
                         SmewFound **file, GError **error);

/* Names the files, and shelves the views and steps. No source can be added afterwards. */
void smew_tables_plan(SmewTables *tables);

/* The table of exactly this name, made if need be; or NULL. */
SmewTable *smew_tables_get(SmewTables *tables, const char *name);

/* The tables that a shorter or other spelling could mean; the array is the caller's. */
GPtrArray *smew_tables_meant_by(SmewTables *tables, const char *name);

/* Sets `error` to why there is no table `name`, and gives NULL. */
SmewTable *smew_tables_fail_unknown(SmewTables *tables, const char *name, GError **error);
