/* group.h: files of one table that the engine reads in one scan, since their columns are the same.
 */
#pragma once
#include "sql-worker/read/reader.h"

typedef struct {
    char *relation;       /* for FROM; with several files, it has the column `file_index` */
    GArray *files;        /* of guint: their places in the input, in the order of `file_index` */
    json_object *columns; /* [{name, type}] */
    /* For stand_ins.h, where several files are known to be so. */
    char *head;             /* `relation` for the first file alone, if that has enough rows */
    gboolean all_have_rows; /* no file is empty */
} SmewGroup;

/* An empty list, which frees its SmewGroup. */
GPtrArray *smew_groups_new(void);

/* Adds a group with no files yet. Borrowed. */
SmewGroup *smew_groups_add(GPtrArray *groups);

/* SQL for a value of `type` that depends only on the file that a row is from. `texts` has one for
 * each file of the input, or null. The engine opens no file whose value a filter rules out. Owned.
 */
char *smew_group_value(SmewDb db, const SmewGroup *group, json_object *texts, const char *type);
