/* compound.h: the compound file (MS-CFB), a small file system that holds an .xls workbook. */
#pragma once
#include "sql-worker/read/books/book.h"

/* Whether these 8 bytes start one. */
gboolean smew_compound_starts(const guint8 *head);

/* The workbook's stream out of the whole `file`, owned by the caller; NULL with the book's fault.
 */
GBytes *smew_compound_workbook(SmewBook *book, GBytes *file);

static inline guint smew_le16(const guint8 *at)
{
    return at[0] | at[1] << 8;
}

static inline guint32 smew_le32(const guint8 *at)
{
    return smew_le16(at) | smew_le16(at + 2) << 16;
}
