#include "sql-worker/read/books/book.h"

#include "sql-worker/read/books/archive.h"
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/books/xls/compound.h"
#include "sql-worker/read/books/xls/records.h"
#include "sql-worker/read/html/page.h"
#include "sql-worker/read/module.h"
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 4096 };

static gboolean set_fault(SmewBook *book, const char *lead, const char *format, va_list arguments,
                          const char *advice) G_GNUC_PRINTF(3, 0);

static gboolean set_fault(SmewBook *book, const char *lead, const char *format, va_list arguments,
                          const char *advice)
{
    if (book->fault != NULL)
        return FALSE;
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    return smew_fail(&book->fault, SMEW_ERROR_SOURCE_UNREADABLE, "%s %s: %s.%s", book->label, lead,
                     cause, advice);
}

gboolean smew_book_refuse(SmewBook *book, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_fault(book, "cannot be read", format, arguments, "");
    va_end(arguments);
    return FALSE;
}

gboolean smew_book_damaged(SmewBook *book, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_fault(book, "is damaged", format, arguments,
              " Get a new copy, or open it in a spreadsheet program and save it again.");
    va_end(arguments);
    return FALSE;
}

gboolean smew_book_too_large(SmewBook *book, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_fault(book, "is too large, past a limit", format, arguments,
              " Split it, or save the sheet as CSV.");
    va_end(arguments);
    return FALSE;
}

gboolean smew_book_protected(SmewBook *book)
{
    return smew_book_refuse(book, "it is encrypted with a password. Open it in a spreadsheet "
                                  "program, and save a copy without one");
}

gboolean smew_book_check(SmewBook *book, GError **error)
{
    if (book->fault == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&book->fault));
    return FALSE;
}

const void *smew_book_module(SmewBook *book, const char *name)
{
    return smew_module_load(name, book->fault ? NULL : &book->fault);
}

static void free_sheet(gpointer data)
{
    SmewSheet *sheet = data;
    g_free(sheet->name);
    g_free(sheet->part);
    g_free(sheet);
}

SmewSheet *smew_book_add_sheet(SmewBook *book, const char *name)
{
    if (book->sheets->len >= SMEW_BOOK_MAX_SHEETS)
        smew_book_too_large(book, "it has more than %d sheets", SMEW_BOOK_MAX_SHEETS);
    SmewSheet *sheet = g_new0(SmewSheet, 1);
    sheet->name = name && *name ? g_utf8_make_valid(name, -1)
                                : g_strdup_printf("Sheet%u", book->sheets->len + 1);
    g_ptr_array_add(book->sheets, sheet);
    return sheet;
}

void smew_book_find_empty(SmewBook *book)
{
    for (guint i = 0; i < book->sheets->len; i++)
        if (g_strcmp0(((SmewSheet *)book->sheets->pdata[i])->name, book->wanted) == 0)
            return;
    for (guint i = 0; i < book->sheets->len && book->fault == NULL; i++) {
        SmewSheet *sheet = book->sheets->pdata[i];
        g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, NULL);
        cells->probing = TRUE;
        book->format->read(book, sheet, cells);
        sheet->empty = smew_book_check(book, NULL) && cells->row == 0;
    }
}

static const SmewBookFormat *format_of_archive(SmewBook *book)
{
    book->archive = smew_archive_open(book);
    if (book->archive == NULL)
        return NULL;
    gboolean is_ods = smew_archive_has(book->archive, "content.xml") ||
                      smew_archive_has(book->archive, "encrypted-package");
    return is_ods ? &smew_book_ods : &smew_book_xlsx;
}

/* Reporting tools save markup and plain text under a workbook's name, since Excel opens them. */
static const SmewBookFormat *format_of_text(SmewBook *book, const char *head, size_t length)
{
    static const char gzip[] = "\x1f\x8b", utf16le[] = "\xff\xfe", utf16be[] = "\xfe\xff";
    if (smew_html_starts(head, length))
        return &smew_book_html;
    if (g_str_has_prefix(head, utf16le) || g_str_has_prefix(head, utf16be) ||
        g_str_has_prefix(head, gzip))
        return NULL;
    const char *first = head + strspn(head, "\xef\xbb\xbf \t\r\n");
    if (strlen(head) < length || g_str_has_prefix(head, "%PDF"))
        smew_book_damaged(book, "its content is not a workbook");
    else if (*first == '<')
        return &smew_book_xml2003;
    return NULL;
}

static const SmewBookFormat *format_of(SmewBook *book)
{
    char head[HEAD_BYTES + 1] = {0};
    ssize_t length = pread(book->fd, head, HEAD_BYTES, 0);
    if (length <= 0)
        smew_book_refuse(book, "%s", length == 0 ? "the file is empty" : g_strerror(errno));
    else if (head[0] == 'P' && head[1] == 'K' && head[2] < '\t')
        return format_of_archive(book);
    else if (smew_compound_starts((guint8 *)head) || smew_records_start((guint8 *)head))
        return &smew_book_xls;
    else
        return format_of_text(book, head, length);
    return NULL;
}

SmewBook *smew_book_open(int fd, const char *label, const char *wanted, GError **error)
{
    struct stat status = {0};
    fstat(fd, &status);
    g_autoptr(SmewBook) book = g_new(SmewBook, 1);
    *book = (SmewBook){.fd = fd,
                       .size = status.st_size,
                       .label = label,
                       .wanted = wanted,
                       .sheets = g_ptr_array_new_with_free_func(free_sheet)};
    book->format = format_of(book);
    if (book->format != NULL)
        book->format->open(book);
    return smew_book_check(book, error) ? g_steal_pointer(&book) : NULL;
}

void smew_book_free(SmewBook *book)
{
    if (book == NULL)
        return;
    if (book->state != NULL)
        book->format->free_state(book->state);
    smew_archive_free(book->archive);
    g_ptr_array_unref(book->sheets);
    g_clear_error(&book->fault);
    g_free(book);
}
