/* spare.h: one set of tables that a catalog keeps for its next call, so that a burst of questions
 * about a large folder walks it once. Only the files and their names are kept: knowledge is read,
 * and tables are made, anew. Any thread may use it. */
#pragma once
#include "host/catalog/tables.h"

typedef struct SmewSpare SmewSpare;

SmewSpare *smew_spare_new(void);
/* Every set that it gave must have been freed. */
void smew_spare_free(SmewSpare *spare);

/* A set with the sources of `records` and no step, owned. Freeing it may hand it back. */
SmewTables *smew_spare_tables(SmewSpare *spare, const SmewAccess *access, json_object *records);

/* For smew_tables_free(): takes `tables`, if they are worth keeping. */
gboolean smew_spare_keep(SmewSpare *spare, SmewTables *tables);
