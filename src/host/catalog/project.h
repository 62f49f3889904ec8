/* project.h: what a catalog is made of, shared by the files that implement catalog.h. */
#pragma once
#include "host/catalog/catalog.h"
#include "host/catalog/spare.h"

struct SmewCatalog {
    SmewState *state;
    SmewSpare *spare;
    GRecMutex lock;          /* for the rest; never held while the state's is waited for */
    GStrv addresses, ruling; /* as in servers/servers.h */
    json_object *options;
    json_object *paths; /* this run's, each as the record of a source */
    json_object *steps; /* this run's, by name in lower case; null hides a remembered one */
};

/* The sources, as records for smew_tables_add_source(): the PATHs, and then the remembered ones,
 * oldest first. Each also has `real`, where its path leads, and its `id` in the state. Owned. When
 * the state fails, it sets `error` and gives the PATHs as they are. */
json_object *smew_catalog_sources(SmewCatalog *catalog, GError **error);

/* Removes a source by its record. One of the PATHs goes for this run. */
gboolean smew_catalog_remove(SmewCatalog *catalog, json_object *record, GError **error);

/* The keys of every correction, by identity; owned. NULL for none. */
json_object *smew_catalog_corrections(SmewCatalog *catalog);
