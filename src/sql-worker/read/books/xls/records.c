#include "sql-worker/read/books/xls/records.h"

enum { HEAD_BYTES = 4, IS_WIDE = 1, HAS_PHONETICS = 4, HAS_RUNS = 8, RUN_BYTES = 4 };

gboolean smew_records_is_bof(guint type)
{
    return type == 0x0009 || type == 0x0209 || type == 0x0409 || type == 0x0809;
}

gboolean smew_records_start(const guint8 *head)
{
    guint length = smew_le16(head + 2);
    return smew_records_is_bof(smew_le16(head)) && length >= 4 && length <= 20;
}

SmewRecords smew_records_at(SmewBook *book, size_t offset)
{
    SmewXls *xls = book->state;
    size_t length = 0;
    const guint8 *start = g_bytes_get_data(xls->stream, &length);
    const guint8 *at = start + MIN(offset, length);
    return (SmewRecords){book, xls, .at = at, .end = at};
}

/* Moves to the next record, if it is whole and, when `only` is not 0, of that type. */
static gboolean advance(SmewRecords *records, guint only)
{
    size_t length = 0;
    const guint8 *start = g_bytes_get_data(records->xls->stream, &length), *head = records->end;
    size_t left = start + length - head;
    if (left < HEAD_BYTES || smew_le16(head + 2) > left - HEAD_BYTES ||
        (only != 0 && smew_le16(head) != only))
        return FALSE;
    records->type = smew_le16(head);
    records->offset = head - start;
    records->at = head + HEAD_BYTES;
    records->end = records->at + smew_le16(head + 2);
    return TRUE;
}

gboolean smew_records_next(SmewRecords *records)
{
    return records->book->fault == NULL &&
           (advance(records, 0) || smew_book_damaged(records->book, "it is cut short"));
}

gboolean smew_records_more(SmewRecords *records)
{
    while (records->at == records->end)
        if (!advance(records, SMEW_BIFF_CONTINUE))
            return FALSE;
    return records->book->fault == NULL;
}

static gboolean need_more(SmewRecords *records)
{
    return smew_records_more(records) ||
           smew_book_damaged(records->book, "its record at byte %zu is too short", records->offset);
}

guint32 smew_records_take(SmewRecords *records, size_t bytes)
{
    guint32 number = 0;
    for (size_t i = 0; i < bytes && need_more(records); i++)
        number |= (guint32)*records->at++ << (8 * i);
    return number;
}

void smew_records_skip(SmewRecords *records, size_t bytes)
{
    while (bytes > 0 && smew_records_more(records)) {
        size_t step = MIN(bytes, (size_t)(records->end - records->at));
        records->at += step;
        bytes -= step;
    }
}

static void append_unit(GString *out, gunichar unit, gunichar *high)
{
    gboolean pairs = *high != 0 && unit >> 10 == 0x37;
    if (pairs)
        unit = 0x10000 + ((*high & 0x3FF) << 10) + (unit & 0x3FF);
    else if (*high != 0)
        g_string_append_unichar(out, 0xFFFD);
    *high = unit >> 10 == 0x36 ? unit : 0;
    if (*high == 0)
        g_string_append_unichar(out, unit >> 10 == 0x37 ? 0xFFFD : unit);
}

/* UTF-16, or its low bytes alone. Each CONTINUE record says again which. */
static void append_unicode(SmewRecords *records, size_t count, GString *out)
{
    /* Some writers leave out the flags of an empty string. */
    guint flags = count > 0 || records->at < records->end ? smew_records_take(records, 1) : 0;
    size_t extra = flags & HAS_RUNS ? smew_records_take(records, 2) * RUN_BYTES : 0;
    extra += flags & HAS_PHONETICS ? smew_records_take(records, 4) : 0;
    gunichar high = 0;
    while (count > 0 && records->book->fault == NULL) {
        if (records->at == records->end) {
            flags = smew_records_take(records, 1);
        } else {
            append_unit(out, smew_records_take(records, flags & IS_WIDE ? 2 : 1), &high);
            count--;
        }
    }
    smew_records_skip(records, extra);
}

static char *charset_of(guint codepage)
{
    if (codepage == 10000 || codepage == 32768)
        return g_strdup("MACINTOSH");
    if (codepage == 65001)
        return g_strdup("UTF-8");
    gboolean western = codepage == 0 || codepage == 367 || codepage == 1200 || codepage == 32769;
    return g_strdup_printf("CP%u", western ? 1252 : codepage);
}

static void append_bytes(SmewRecords *records, size_t count, GString *out)
{
    SmewXls *xls = records->xls;
    size_t start = out->len;
    guint seen = 0;
    for (; count > 0 && need_more(records); count--) {
        seen |= *records->at;
        g_string_append_c(out, (char)*records->at++);
    }
    if (seen < 0x80)
        return;
    g_autofree char *charset = charset_of(xls->codepage);
    gsize length = 0;
    g_autofree char *text = g_convert(out->str + start, (gssize)(out->len - start), "UTF-8",
                                      charset, NULL, &length, NULL);
    if (text == NULL)
        smew_book_damaged(records->book, "its text at byte %zu is not %s", records->offset,
                          charset);
    else
        g_string_append_len(g_string_truncate(out, start), text, (gssize)length);
}

void smew_records_string(SmewRecords *records, size_t length_bytes, GString *out)
{
    size_t count = smew_records_take(records, length_bytes);
    if (records->xls->version == 8)
        append_unicode(records, count, out);
    else
        append_bytes(records, count, out);
}
