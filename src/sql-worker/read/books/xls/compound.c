/* A stream is a chain of sectors, and a table gives the sector after each. Streams below 4096 bytes
 * lie in 64-byte sectors inside one stream of the root, with a table of their own. */
#include "sql-worker/read/books/xls/compound.h"

enum {
    HEADER_BYTES = 512,
    AT_SHIFT = 30,
    AT_TABLE_COUNT = 44,
    AT_DIRECTORY = 48,
    AT_SMALL_BELOW = 56,
    AT_SMALL_TABLE = 60,
    AT_INDEX = 68,
    AT_FIRST_TABLES = 76,
    FIRST_TABLES = 109,
    SMALL_SECTOR_BYTES = 64,

    ENTRY_BYTES = 128,
    ENTRY_TYPE = 66,
    ENTRY_LEFT = 68,
    ENTRY_RIGHT = 72,
    ENTRY_CHILD = 76,
    ENTRY_START = 116,
    ENTRY_SIZE = 120,
    TYPE_STREAM = 2,
};

typedef struct {
    const guint8 *bytes; /* from sector 0 */
    size_t length, sector_bytes;
    GByteArray *table;
} Sectors;

gboolean smew_compound_starts(const guint8 *head)
{
    return memcmp(head, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", 8) == 0;
}

/* FALSE past the end of the file. Some writers leave the last sector short. */
static gboolean append_sector(const Sectors *sectors, guint32 sector, GByteArray *out)
{
    size_t start = sector * sectors->sector_bytes;
    if (start >= sectors->length || out->len >= sectors->length)
        return FALSE;
    g_byte_array_append(out, sectors->bytes + start,
                        MIN(sectors->sector_bytes, sectors->length - start));
    return TRUE;
}

/* Up to `limit` bytes. A chain that loops ends at the size of the file. */
static GByteArray *read_chain(const Sectors *sectors, guint32 sector, size_t limit)
{
    GByteArray *out = g_byte_array_new();
    while (out->len < limit && append_sector(sectors, sector, out) &&
           sector < sectors->table->len / 4)
        sector = smew_le32(sectors->table->data + sector * (size_t)4);
    return g_byte_array_set_size(out, MIN(out->len, limit));
}

/* The header lists the table's first sectors, and a chain of index sectors lists the rest. */
static void read_table(Sectors *sectors, const guint8 *header)
{
    g_autoptr(GByteArray) index = g_byte_array_new();
    g_byte_array_append(index, header + AT_FIRST_TABLES, FIRST_TABLES * 4);
    size_t count = smew_le32(header + AT_TABLE_COUNT);
    count = MIN(count, sectors->length / sectors->sector_bytes + 1);
    guint32 next = smew_le32(header + AT_INDEX);
    for (size_t i = 0; i < count && index->len / 4 < count; i++) {
        if (!append_sector(sectors, next, index))
            break;
        next = smew_le32(index->data + index->len - 4);
        g_byte_array_set_size(index, index->len - 4);
    }
    for (size_t i = 0; i < MIN(count, index->len / 4); i++)
        if (!append_sector(sectors, smew_le32(index->data + i * 4), sectors->table))
            break;
}

static gboolean is_stream_named(const guint8 *entry, const char *name)
{
    for (size_t i = 0; i <= strlen(name); i++)
        if (entry[2 * i + 1] != 0 || g_ascii_tolower((char)entry[2 * i]) != name[i])
            return FALSE;
    return entry[ENTRY_TYPE] == TYPE_STREAM;
}

/* Looks only among the root's children, since an embedded workbook has the same name. */
static const guint8 *find_stream(const GByteArray *directory, const char *name)
{
    size_t count = directory->len / ENTRY_BYTES;
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 first = smew_le32(directory->data + ENTRY_CHILD);
    g_array_append_val(queue, first);
    for (size_t i = 0; i < MIN(queue->len, 2 * count); i++) {
        size_t at = g_array_index(queue, guint32, i);
        if (at >= count)
            continue;
        const guint8 *entry = directory->data + at * ENTRY_BYTES;
        if (is_stream_named(entry, name))
            return entry;
        guint32 siblings[] = {smew_le32(entry + ENTRY_LEFT), smew_le32(entry + ENTRY_RIGHT)};
        g_array_append_vals(queue, siblings, 2);
    }
    return NULL;
}

static GByteArray *read_stream(const Sectors *sectors, const guint8 *header, const guint8 *root,
                               const guint8 *entry)
{
    guint32 start = smew_le32(entry + ENTRY_START), size = smew_le32(entry + ENTRY_SIZE);
    if (size >= smew_le32(header + AT_SMALL_BELOW))
        return read_chain(sectors, start, size);
    g_autoptr(GByteArray) store = read_chain(sectors, smew_le32(root + ENTRY_START), G_MAXSIZE);
    g_autoptr(GByteArray) table =
        read_chain(sectors, smew_le32(header + AT_SMALL_TABLE), G_MAXSIZE);
    return read_chain(&(Sectors){store->data, store->len, SMALL_SECTOR_BYTES, table}, start, size);
}

static const guint8 *find_workbook(SmewBook *book, const GByteArray *directory)
{
    if (directory->len < ENTRY_BYTES) {
        smew_book_damaged(book, "it is cut short, or its directory is corrupt");
        return NULL;
    }
    const guint8 *entry = find_stream(directory, "workbook");
    if (entry == NULL)
        entry = find_stream(directory, "book");
    if (find_stream(directory, "encryptedpackage") != NULL)
        smew_book_protected(book);
    else if (entry == NULL)
        smew_book_refuse(book, "it is an Office document with no workbook in it");
    return entry;
}

GBytes *smew_compound_workbook(SmewBook *book, GBytes *file)
{
    size_t length = 0;
    const guint8 *header = g_bytes_get_data(file, &length);
    guint shift = length > HEADER_BYTES ? smew_le16(header + AT_SHIFT) : 0;
    if ((shift != 9 && shift != 12) || length <= 1U << shift) {
        smew_book_damaged(book, "it is cut short, or its header is corrupt");
        return NULL;
    }
    g_autoptr(GByteArray) table = g_byte_array_new();
    Sectors sectors = {header + (1U << shift), length - (1U << shift), 1U << shift, table};
    read_table(&sectors, header);
    g_autoptr(GByteArray) directory =
        read_chain(&sectors, smew_le32(header + AT_DIRECTORY), G_MAXSIZE);
    const guint8 *entry = find_workbook(book, directory);
    if (entry == NULL)
        return NULL;
    return g_byte_array_free_to_bytes(read_stream(&sectors, header, directory->data, entry));
}
