/* records.h: a run of JSON values as rows of cells, which the grid reads in place. */
#pragma once
#include "sql-worker/read/json/shape.h"
#include "sql-worker/read/spool.h"
#include "sql-worker/read/text/fields.h"

typedef enum {
    SMEW_ROWS_OF_OBJECTS, /* a column for each key */
    SMEW_ROWS_OF_LISTS,   /* a column for each place */
    SMEW_ROWS_OF_VALUES,  /* one column, json */
} SmewRowKind;

/* What the files of one table share. */
typedef struct {
    GPtrArray *pool;
    GHashTable *shapes; /* by a column's name in lower case */
} SmewJsonColumns;

SmewJsonColumns *smew_json_columns_new(void);
void smew_json_columns_free(gpointer data);

typedef struct {
    SmewSplitter splitter;
    SmewExtent text; /* from the first row to the end of the last */
    SmewRowKind kind;
    SmewJsonColumns *columns; /* borrowed */
    GPtrArray *names;         /* of its own columns; none for lists */

    gint64 learnt; /* the rows before this offset have been learnt */
    int surprised; /* splitting met a row that is at fault, or unlike those; it gave no cells */
    gboolean is_checked; /* all the rows have been split with no surprise */

    SmewJsonShape *keys;
    GHashTable *taken;
} SmewRecords;

SmewRecords *smew_records_new(const SmewExtent *text, SmewJsonColumns *columns);
void smew_records_free(gpointer data);

#define SMEW_JSON_CUT_SHORT "it ends before its brackets close, so it may be cut short"

typedef struct {
    gint64 offset;
    const char *problem; /* a clause; NULL for text that is not UTF-8 */
    gboolean is_limit;
} SmewRecordsFault;

/* Learns the rows up to about the offset `until`. A fault of the text goes to `fault`, and only
 * another failure sets `error`. */
gboolean smew_records_learn(SmewRecords *records, gint64 until, SmewRecordsFault *fault,
                            GError **error);
