/* text.h: the grid's entrance for separated text, which it reads where it lies. */
#pragma once
#include "sql-worker/read/grid/table.h"

/* Less text than this is copied into a table; more is read in place. */
enum { SMEW_LARGE_TEXT_BYTES = 2 << 20 };

/* Borrowed. The spool lasts as long as the grid's rows may be read. */
SmewGridTable *smew_grid_table(SmewGrid *grid);
SmewSpool *smew_grid_spool(SmewGrid *grid);

/* Moves a section that has been read into the grid. */
void smew_grid_add_section(SmewGrid *grid, SmewSection *section);

/* The two halves of smew_grid_finish(). Between them, the columns and their types are known. */
gboolean smew_grid_settle(SmewGrid *grid, GError **error);
gboolean smew_grid_write(SmewGrid *grid, GError **error);

/* Puts the file's name before the message, and returns FALSE. */
gboolean smew_grid_blame(const char *where, GError **error);
