/* blocks.h: the rows of one file, in blocks that any thread can read again. Separated text stays
 * as it is and is cut as reading reaches it; a reader's cells are packed into a spool. */
#pragma once
#include "sql-worker/read/grid/carried.h"
#include "sql-worker/read/keys.h"
#include "sql-worker/read/spool.h"
#include "sql-worker/read/text/fields.h"

enum { SMEW_BLOCK_BYTES = 256 * 1024, SMEW_MAX_ROW_MB = 32, SMEW_TABLE_MAX_COLUMNS = 4096 };

typedef struct {
    SmewExtent extent;
    gboolean is_text;
    SmewDialect dialect;

    /* What the cutting of text has seen. */
    SmewWholeRows seen;
    size_t longest_block;
    gboolean not_utf8;

    SmewCarrier *carrier; /* labels to put in the rows that are read; owned, or NULL */

    GMutex lock;
    GArray *places;
    SmewSpool *spool; /* of packed rows; borrowed */
    GString *open;    /* packed rows that are in no block yet */
} SmewBlocks;

/* Both borrow their argument's spool. Text starts at row 1. */
SmewBlocks *smew_blocks_of_text(const SmewExtent *text, SmewDialect dialect);
SmewBlocks *smew_blocks_of_cells(SmewSpool *spool);
void smew_blocks_free(SmewBlocks *blocks);

gboolean smew_blocks_add(SmewBlocks *blocks, gint64 row, const SmewCell *cells, size_t count,
                         GError **error);
/* Ends the adding. */
gboolean smew_blocks_seal(SmewBlocks *blocks, GError **error);

/* Says that the limit on columns is passed, and returns FALSE. */
gboolean smew_blocks_fail_wide_row(gint64 row, GError **error);

/* Reads rows that lie in the `range` key. Eight bytes past any cell's text may be read. */
typedef struct {
    gint64 row;
    SmewCell *cells; /* until the next row */
    size_t count;
    SmewFields fields;
    GError *error;

    SmewBlocks *blocks;
    const SmewKeys *keys;
    guint block, *next_block, own_next_block;
    char *buffer;
    size_t capacity;
} SmewCursor;

/* Cursors that share `next_block`, which may be NULL, share out the blocks. */
void smew_cursor_start(SmewCursor *cursor, SmewBlocks *blocks, const SmewKeys *keys,
                       guint *next_block);
/* FALSE at the end, and on a failure. */
gboolean smew_cursor_next(SmewCursor *cursor);
/* Frees what the cursor holds, and gives its failure if it had one. */
gboolean smew_cursor_end(SmewCursor *cursor, GError **error);

static inline gboolean smew_row_is_blank(const SmewCell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!smew_cell_is_blank(&cells[i]))
            return FALSE;
    return TRUE;
}
