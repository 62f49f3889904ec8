/* What the workbook targets share: any bytes give sheets of cells, or an error in UTF-8. */
#pragma once
#include "os/files.h"
#include "sql-worker/read/books/cells.h"
#include <sys/mman.h>
#include <zlib.h>

static inline void read_every_sheet(const void *data, size_t size)
{
    g_auto(SmewFd) fd = memfd_create("book", MFD_CLOEXEC);
    smew_fd_write(fd, data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(SmewBook) book = smew_book_open(fd, "book", NULL, &error);
    g_assert((book == NULL) == (error != NULL));
    for (guint i = 0; book != NULL && i < book->sheets->len; i++) {
        const SmewSheet *sheet = book->sheets->pdata[i];
        g_assert(g_utf8_validate(sheet->name, -1, NULL));
        g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, NULL);
        book->format->read(book, sheet, cells);
        smew_cells_end_row(cells, cells->row, 1, FALSE);
        smew_book_check(book, NULL);
    }
}

static inline void append_number(GString *out, guint32 number, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        g_string_append_c(out, (char)((guint64)number >> 8 * i));
}

/* The fields that an entry's own header shares with the directory. */
static inline void append_entry(GString *out, const char *name, const char *content, size_t size)
{
    append_number(out, 20, 6);
    append_number(out, 0, 4);
    append_number(out, crc32(0, (const Bytef *)content, size), 4);
    append_number(out, size, 4);
    append_number(out, size, 4);
    append_number(out, strlen(name), 4);
}

/* Reads `data`, cut at each form feed, as the parts `names` of a zip file. A checksum would
 * otherwise stop nearly every mutation before it reached the XML. */
static inline void read_as_parts(const char *const *names, const char *data, size_t size)
{
    g_autoptr(GString) archive = g_string_new(NULL);
    g_autoptr(GString) directory = g_string_new(NULL);
    size_t count = 0;
    for (size_t start = 0; names[count] != NULL && start < size; count++) {
        const char *part = data + start, *end = memchr(part, '\f', size - start);
        size_t length = end ? (size_t)(end - part) : size - start;
        append_entry(g_string_append(directory, "PK\1\2\x14\3"), names[count], part, length);
        append_number(directory, 0, 6);
        append_number(directory, 0, 4);
        append_number(directory, archive->len, 4);
        g_string_append(directory, names[count]);
        append_entry(g_string_append(archive, "PK\3\4"), names[count], part, length);
        g_string_append_len(g_string_append(archive, names[count]), part, (gssize)length);
        start += length + 1;
    }
    size_t directory_start = archive->len;
    g_string_append_len(archive, directory->str, (gssize)directory->len);
    append_number(g_string_append(archive, "PK\5\6"), 0, 4);
    append_number(archive, count << 16 | count, 4);
    append_number(archive, directory->len, 4);
    append_number(archive, directory_start, 6);
    read_every_sheet(archive->str, archive->len);
}
