/* Unpacking costs about as much as parsing, so once a reader is well into a part, a second thread
 * unpacks blocks ahead of it. */
#include "sql-worker/read/books/archive.h"

#include "os/files.h"
#include "sandbox/job.h"
#include "sql-worker/modules/zip.h"

enum {
    BLOCK_BYTES = 256 << 10,
    BLOCKS_AHEAD = 16,
    AHEAD_AFTER_BYTES = 512 << 10,
    /* Sheets pack 5 to 50 times, and a bomb about 1000. */
    MAX_RATIO = 400,
    ANY_RATIO_BELOW_BYTES = 128 << 20,
};

struct SmewArchive {
    SmewBook *book;
    const SmewZipModule *zip;
    zip_t *file;
    GHashTable *indexes; /* a plain name → its index */
};

typedef struct {
    gint64 length, taken; /* a length of 0 is the end, and -1 a failure */
    char bytes[BLOCK_BYTES];
} Block;

struct SmewPart {
    SmewArchive *archive;
    char *name;
    zip_file_t *entry; /* the thread's alone while it runs */
    guint64 size, given;
    GThread *thread;
    GAsyncQueue *spare, *filled; /* of Block */
    Block *current;
    int stopping;
};

static char *plain_name(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name + strspn(name, "/\\"), -1), "\\", '/');
}

SmewArchive *smew_archive_open(SmewBook *book)
{
    const SmewZipModule *zip = smew_book_module(book, "smew-zip.so");
    g_autofree char *path = smew_fd_path(book->fd);
    zip_t *file = zip ? zip->open(path, ZIP_RDONLY, NULL) : NULL;
    if (file == NULL) {
        smew_book_damaged(book, "its zip archive is cut short or corrupt");
        return NULL;
    }
    SmewArchive *archive = g_new(SmewArchive, 1);
    *archive = (SmewArchive){book, zip, file,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    zip_stat_t entry;
    for (gint64 i = 0, count = zip->count(file, 0); i < count; i++)
        if (zip->stat(file, i, 0, &entry) == 0 && entry.name != NULL)
            g_hash_table_insert(archive->indexes, plain_name(entry.name), GSIZE_TO_POINTER(i));
    return archive;
}

void smew_archive_free(SmewArchive *archive)
{
    if (archive == NULL)
        return;
    archive->zip->discard(archive->file);
    g_hash_table_unref(archive->indexes);
    g_free(archive);
}

gboolean smew_archive_has(const SmewArchive *archive, const char *name)
{
    g_autofree char *plain = plain_name(name);
    return g_hash_table_contains(archive->indexes, plain);
}

static gboolean find_entry(SmewArchive *archive, const char *name, zip_stat_t *entry)
{
    SmewBook *book = archive->book;
    g_autofree char *plain = plain_name(name);
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(archive->indexes, plain, NULL, &index) ||
        archive->zip->stat(archive->file, GPOINTER_TO_SIZE(index), 0, entry) != 0)
        return smew_book_damaged(book, "its part %s is missing", name);
    if (entry->encryption_method != ZIP_EM_NONE)
        return smew_book_protected(book);
    if (entry->size > SMEW_BOOK_MAX_BYTES)
        return smew_book_too_large(book, "its part %s unpacks to more than %d GB", name,
                                   (int)(SMEW_BOOK_MAX_BYTES >> 30));
    guint64 packed = MIN(entry->comp_size, (guint64)book->size);
    if (entry->size > ANY_RATIO_BELOW_BYTES && entry->size / MAX_RATIO > packed)
        return smew_book_too_large(book, "its part %s unpacks to %d MB, over %d times its size",
                                   name, (int)(entry->size >> 20), MAX_RATIO);
    return book->fault == NULL;
}

SmewPart *smew_part_open(SmewArchive *archive, const char *name)
{
    zip_stat_t entry = {0};
    if (!find_entry(archive, name, &entry))
        return NULL;
    zip_file_t *opened = archive->zip->open_entry(archive->file, entry.index, 0);
    if (opened == NULL) {
        smew_book_damaged(archive->book, "its part %s does not unpack (%s)", name,
                          archive->zip->describe(archive->file));
        return NULL;
    }
    SmewPart *part = g_new(SmewPart, 1);
    *part =
        (SmewPart){.archive = archive, .name = g_strdup(name), .entry = opened, .size = entry.size};
    return part;
}

static gpointer unpack_ahead(gpointer data)
{
    SmewPart *part = data;
    for (gint64 length = 1; length > 0;) {
        Block *block = g_async_queue_pop(part->spare);
        length = g_atomic_int_get(&part->stopping)
                     ? 0
                     : part->archive->zip->read_entry(part->entry, block->bytes, BLOCK_BYTES);
        block->length = length;
        block->taken = 0;
        g_async_queue_push(part->filled, block);
    }
    return NULL;
}

static void start_thread(SmewPart *part)
{
    part->spare = g_async_queue_new_full(g_free);
    part->filled = g_async_queue_new_full(g_free);
    for (int i = 0; i < BLOCKS_AHEAD; i++)
        g_async_queue_push(part->spare, g_new(Block, 1));
    part->thread = g_thread_try_new(NULL, unpack_ahead, part, NULL);
}

static gint64 take_from_thread(SmewPart *part, char *out, size_t capacity)
{
    if (part->current == NULL)
        part->current = g_async_queue_pop(part->filled);
    Block *block = part->current;
    if (block->length <= 0)
        return block->length;
    gint64 length = MIN((gint64)capacity, block->length - block->taken);
    memcpy(out, block->bytes + block->taken, length);
    block->taken += length;
    if (block->taken == block->length)
        g_async_queue_push(part->spare, g_steal_pointer(&part->current));
    return length;
}

size_t smew_part_read(SmewPart *part, char *out, size_t capacity)
{
    if (part->spare == NULL && part->given >= AHEAD_AFTER_BYTES && smew_granted()->threads > 1)
        start_thread(part);
    gint64 length = part->thread ? take_from_thread(part, out, capacity)
                                 : part->archive->zip->read_entry(part->entry, out, capacity);
    SmewBook *book = part->archive->book;
    if (length < 0)
        return smew_book_damaged(book, "its part %s is corrupt", part->name);
    part->given += length;
    /* The limits were checked against the declared size, which can lie. */
    if (part->given > part->size)
        return smew_book_damaged(book, "its part %s unpacks to more than its stated size",
                                 part->name);
    return length;
}

double smew_part_progress(const SmewPart *part)
{
    return (double)part->given / (double)MAX(part->size, 1);
}

void smew_part_free(SmewPart *part)
{
    if (part == NULL)
        return;
    if (part->thread != NULL) {
        g_atomic_int_set(&part->stopping, TRUE);
        g_async_queue_push(part->spare, g_new(Block, 1));
        g_thread_join(part->thread);
    }
    g_clear_pointer(&part->spare, g_async_queue_unref);
    g_clear_pointer(&part->filled, g_async_queue_unref);
    part->archive->zip->close_entry(part->entry);
    g_free(part->current);
    g_free(part->name);
    g_free(part);
}
