/* A packed row is its number, its count of cells, and for each cell its kind and then nothing,
 * eight bytes, or a length and that many bytes. A number may have its unit first. */
#include "sql-worker/read/grid/blocks.h"

#include "sandbox/job.h"
#include "sql-worker/read/text/decode.h"

enum { HAS_UNIT = 0x80 };

typedef struct {
    gint64 offset, rows_before;
    size_t length;
} Place;

SmewBlocks *smew_blocks_of_text(const SmewExtent *text, SmewDialect dialect)
{
    SmewBlocks *blocks = g_new(SmewBlocks, 1);
    *blocks = (SmewBlocks){.extent = *text, .is_text = TRUE, .dialect = dialect};
    blocks->places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_mutex_init(&blocks->lock);
    return blocks;
}

SmewBlocks *smew_blocks_of_cells(SmewSpool *spool)
{
    SmewBlocks *blocks = smew_blocks_of_text(&(SmewExtent){.spool = spool}, (SmewDialect){0});
    blocks->is_text = FALSE;
    blocks->spool = spool;
    blocks->open = g_string_new(NULL);
    return blocks;
}

void smew_blocks_free(SmewBlocks *blocks)
{
    if (blocks == NULL)
        return;
    if (blocks->open != NULL)
        g_string_free(blocks->open, TRUE);
    g_array_unref(blocks->places);
    smew_carrier_free(blocks->carrier);
    g_mutex_clear(&blocks->lock);
    g_free(blocks);
}

static gboolean fail_long_row(gint64 row, const char *advice, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "Row %" G_GINT64_FORMAT " is longer than %d MB, which is the limit for a row "
                     "and for a cell. %s",
                     row, SMEW_MAX_ROW_MB, advice);
}

gboolean smew_blocks_fail_wide_row(gint64 row, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "Row %" G_GINT64_FORMAT
                     " has more than %d columns, which is the limit. Choose "
                     "some with the reading key `range`.",
                     row, SMEW_TABLE_MAX_COLUMNS);
}

static gboolean close_block(SmewBlocks *blocks, GError **error)
{
    Place place = {.offset = smew_spool_size(blocks->spool), .length = blocks->open->len};
    if (place.length > 0)
        g_array_append_val(blocks->places, place);
    gboolean added = smew_spool_add(blocks->spool, blocks->open->str, place.length, error);
    g_string_truncate(blocks->open, 0);
    return added;
}

gboolean smew_blocks_add(SmewBlocks *blocks, gint64 row, const SmewCell *cells, size_t count,
                         GError **error)
{
    size_t text_bytes = 0, start = blocks->open->len;
    for (size_t i = 0; i < count; i++)
        text_bytes += smew_cell_has_text(&cells[i]) ? cells[i].length : 0;
    if (text_bytes > (size_t)SMEW_MAX_ROW_MB << 20)
        return fail_long_row(row, "Leave the long values out of the file.", error);

    g_string_set_size(blocks->open, start + sizeof row + sizeof count + count * 13 + text_bytes);
    char *out = mempcpy(blocks->open->str + start, &row, sizeof row);
    out = mempcpy(out, &count, sizeof count);
    for (const SmewCell *cell = cells; cell < cells + count; cell++) {
        *out++ = (char)cell->kind;
        if (smew_cell_has_text(cell)) {
            out = mempcpy(out, &cell->length, sizeof cell->length);
            out = cell->length > 0 ? mempcpy(out, cell->text, cell->length) : out;
        } else if (cell->kind != SMEW_CELL_EMPTY) {
            if (cell->length != 0) {
                out[-1] = (char)(cell->kind | HAS_UNIT);
                out = mempcpy(out, &cell->length, sizeof cell->length);
            }
            out = mempcpy(out, &cell->whole, sizeof cell->whole);
        }
    }
    g_string_truncate(blocks->open, out - blocks->open->str);
    return blocks->open->len < SMEW_BLOCK_BYTES || close_block(blocks, error);
}

gboolean smew_blocks_seal(SmewBlocks *blocks, GError **error)
{
    if (blocks->open == NULL)
        return TRUE;
    gboolean closed = close_block(blocks, error);
    g_string_free(g_steal_pointer(&blocks->open), TRUE);
    return closed;
}

static void unpack_row(SmewCursor *cursor)
{
    char *at = cursor->fields.at;
    memcpy(&cursor->row, at, sizeof cursor->row);
    memcpy(&cursor->count, at + sizeof cursor->row, sizeof cursor->count);
    at += sizeof cursor->row + sizeof cursor->count;
    for (SmewCell *cell = cursor->cells, *end = cell + cursor->count; cell < end; cell++) {
        guchar kind = *at++;
        *cell = (SmewCell){.kind = kind & ~HAS_UNIT};
        if (smew_cell_has_text(cell)) {
            memcpy(&cell->length, at, sizeof cell->length);
            cell->text = at + sizeof cell->length;
            at += sizeof cell->length + cell->length;
        } else if (cell->kind != SMEW_CELL_EMPTY) {
            if (kind & HAS_UNIT) {
                memcpy(&cell->length, at, sizeof cell->length);
                at += sizeof cell->length;
            }
            memcpy(&cell->whole, at, sizeof cell->whole);
            at += sizeof cell->whole;
        }
    }
    cursor->fields.at = at;
}

static gboolean read_place(SmewCursor *cursor, const Place *place)
{
    if (place->length > cursor->capacity) {
        g_free(cursor->buffer);
        cursor->capacity = place->length;
        cursor->buffer = g_malloc(place->length + SMEW_FIELDS_PADDING);
    }
    return smew_extent_read(&cursor->blocks->extent, place->offset, cursor->buffer, place->length,
                            &cursor->error);
}

/* Reads the text's next whole rows. The caller holds the lock. */
static gboolean cut_block(SmewCursor *cursor, Place *place)
{
    SmewBlocks *blocks = cursor->blocks;
    SmewWholeRows *seen = &blocks->seen, whole = {0};
    *place = (Place){blocks->extent.start + (gint64)seen->length, seen->rows, 0};
    size_t left = blocks->extent.end - place->offset;
    if (!blocks->is_text || left == 0 || seen->rows >= cursor->keys->last_row)
        return FALSE;
    for (size_t wanted = SMEW_BLOCK_BYTES; whole.length == 0; wanted *= 2) {
        if (wanted > (size_t)SMEW_MAX_ROW_MB << 20)
            return fail_long_row(seen->rows + 1, "Look there for a quote that is never closed.",
                                 &cursor->error);
        place->length = MIN(wanted, left);
        if (!read_place(cursor, place))
            return FALSE;
        SmewFields fields;
        smew_fields_start(&fields, blocks->dialect, cursor->buffer, place->length);
        whole = smew_fields_measure(&fields, place->length == left);
    }
    if (!smew_decode_is_utf8(cursor->buffer, whole.length)) {
        blocks->not_utf8 = TRUE;
        return smew_fail(&cursor->error, SMEW_ERROR_SOURCE_UNREADABLE, "It is not UTF-8 text.");
    }
    place->length = whole.length;
    g_array_append_val(blocks->places, *place);
    blocks->longest_block = MAX(blocks->longest_block, whole.length);
    seen->length += whole.length;
    seen->rows += whole.rows;
    seen->ends |= whole.ends;
    smew_job_progress((double)place->offset / (double)blocks->extent.end);
    return TRUE;
}

static gboolean next_block(SmewCursor *cursor)
{
    SmewBlocks *blocks = cursor->blocks;
    Place place;
    g_mutex_lock(&blocks->lock);
    gboolean known = *cursor->next_block < blocks->places->len;
    if (known)
        place = g_array_index(blocks->places, Place, *cursor->next_block);
    gboolean found = known || cut_block(cursor, &place);
    cursor->block = *cursor->next_block;
    *cursor->next_block += found;
    g_mutex_unlock(&blocks->lock);
    if (!found || (known && !read_place(cursor, &place)))
        return FALSE;
    smew_fields_start(&cursor->fields, blocks->dialect, cursor->buffer, place.length);
    cursor->row = place.rows_before;
    return TRUE;
}

void smew_cursor_start(SmewCursor *cursor, SmewBlocks *blocks, const SmewKeys *keys,
                       guint *next_block)
{
    *cursor = (SmewCursor){.blocks = blocks, .keys = keys};
    cursor->cells = g_new(SmewCell, SMEW_GRID_MAX_COLUMNS);
    cursor->next_block = next_block ? next_block : &cursor->own_next_block;
}

gboolean smew_cursor_next(SmewCursor *cursor)
{
    const SmewKeys *keys = cursor->keys;
    do {
        if (cursor->fields.at >= cursor->fields.end && !next_block(cursor))
            return FALSE;
        if (cursor->blocks->is_text) {
            cursor->count = smew_fields_row(&cursor->fields, cursor->cells);
            cursor->row++;
        } else {
            unpack_row(cursor);
        }
    } while (cursor->row < keys->first_row);

    if (G_UNLIKELY(cursor->count > keys->end_column)) {
        if (keys->end_column == SMEW_GRID_MAX_COLUMNS)
            return smew_blocks_fail_wide_row(cursor->row, &cursor->error);
        cursor->count = keys->end_column;
    }
    for (size_t i = 0; i < keys->first_column; i++)
        cursor->cells[i] = (SmewCell){.text = ""};
    const SmewCarrier *carrier = cursor->blocks->carrier;
    if (G_UNLIKELY(carrier != NULL) && !smew_row_is_blank(cursor->cells, cursor->count))
        cursor->count = smew_carrier_fill(carrier, cursor->row, cursor->cells, cursor->count);
    return cursor->row <= keys->last_row;
}

gboolean smew_cursor_end(SmewCursor *cursor, GError **error)
{
    g_free(cursor->buffer);
    g_free(cursor->cells);
    if (cursor->error == NULL)
        return TRUE;
    g_propagate_error(error, cursor->error);
    return FALSE;
}
