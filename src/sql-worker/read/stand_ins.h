/* stand_ins.h: smaller relations that answer some questions just as a table of many files would,
 * and spare the engine a look at every file. `table` is the SQL name that it was mounted under. */
#pragma once
#include <glib.h>

enum { SMEW_STAND_IN_ROWS = 2048 };

/* These copy their arguments. */
void smew_stand_in_set_head(const char *table, const char *query);
void smew_stand_in_set_values(const char *table, const char *column, const char *query);

/* A query with the table's columns, and at least its first SMEW_STAND_IN_ROWS rows; or NULL. */
const char *smew_stand_in_head(const char *table);

/* A query whose `column` has the same values as the table's, though not as often; or NULL. */
const char *smew_stand_in_values(const char *table, const char *column);
