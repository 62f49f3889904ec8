#include "sql-worker/read/parquet/footer.h"

enum { STOP, TRUE_VALUE, FALSE_VALUE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT };
enum { SCHEMA_FIELD = 2, ROWS_FIELD = 3 };
enum { MAX_DEPTH = 32, LONG_LIST = 15 };

typedef struct {
    const guint8 *at, *end;
    gboolean failed;
} Cursor;

static void skip(Cursor *cursor, guint64 length)
{
    cursor->failed |= length > (guint64)(cursor->end - cursor->at);
    cursor->at = cursor->failed ? cursor->end : cursor->at + length;
}

static guint8 take_byte(Cursor *cursor)
{
    skip(cursor, 1);
    return cursor->failed ? 0 : cursor->at[-1];
}

static guint64 take_varint(Cursor *cursor)
{
    guint64 value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        guint8 byte = take_byte(cursor);
        value |= (guint64)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = TRUE;
    return 0;
}

/* Gives the type of a struct's next field. `id` is that of the last, and becomes its own. */
static int take_field(Cursor *cursor, guint64 *id)
{
    guint8 header = take_byte(cursor);
    if (header != STOP)
        *id = header >> 4 ? *id + (header >> 4) : take_varint(cursor) >> 1;
    return cursor->failed ? STOP : header & 0x0F;
}

static void skip_value(Cursor *cursor, int type, int depth)
{
    guint64 id = 0;
    cursor->failed |= depth > MAX_DEPTH;
    if (cursor->failed || type == TRUE_VALUE || type == FALSE_VALUE)
        return;
    if (type == BYTE || type == DOUBLE) {
        skip(cursor, type == BYTE ? 1 : sizeof(double));
    } else if (type == I16 || type == I32 || type == I64) {
        take_varint(cursor);
    } else if (type == BINARY) {
        skip(cursor, take_varint(cursor));
    } else if (type == LIST) {
        guint8 header = take_byte(cursor);
        guint64 count = header >> 4 == LONG_LIST ? take_varint(cursor) : header >> 4;
        /* A boolean is in its field's header, but takes a byte in a list. */
        int item = (header & 0x0F) <= FALSE_VALUE ? BYTE : header & 0x0F;
        for (; count > 0 && !cursor->failed; count--)
            skip_value(cursor, item, depth + 1);
    } else if (type == STRUCT) {
        for (int field; (field = take_field(cursor, &id)) != STOP;)
            skip_value(cursor, field, depth + 1);
    } else {
        cursor->failed = TRUE; /* Parquet has no set or map */
    }
}

gboolean smew_footer_parse(const guint8 *bytes, size_t length, SmewFooter *footer)
{
    Cursor cursor = {bytes, bytes + length, FALSE};
    *footer = (SmewFooter){.rows = -1};
    guint64 id = 0;
    for (int type; (footer->rows < 0 || footer->schema_length == 0) &&
                   (type = take_field(&cursor, &id)) != STOP;) {
        size_t start = cursor.at - bytes;
        if (id == ROWS_FIELD && type == I64)
            footer->rows = (gint64)(take_varint(&cursor) >> 1);
        else
            skip_value(&cursor, type, 0);
        if (id == SCHEMA_FIELD && type == LIST)
            *footer = (SmewFooter){start, cursor.at - bytes - start, footer->rows};
    }
    return !cursor.failed && footer->rows >= 0 && footer->schema_length > 0;
}
