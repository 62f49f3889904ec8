/* Binary workbooks. The stream opens with the records that all sheets share, and each sheet follows
 * at an offset that they give. Before Excel 5, and from many simple writers, it is one sheet.
 * FreeXL is not used: it passes over formulas, and gives neither merged cells nor hidden sheets. */
#include "sandbox/job.h"
#include "sql-worker/read/books/xls/records.h"
#include <unistd.h>

enum {
    FORMAT_2 = 0x001E,
    DATEMODE = 0x0022,
    FILEPASS = 0x002F,
    CODEPAGE = 0x0042,
    BOUNDSHEET = 0x0085,
    XF = 0x00E0,
    SST = 0x00FC,
    RECALCID = 0x01C1,
    XF_3 = 0x0243,
    FORMAT = 0x041E,
    XF_4 = 0x0443,

    OF_WORKBOOK = 0x0005,
    OF_WORKSHEET = 0x0010,
    BIFF8 = 0x0600,
};

static GBytes *read_file(SmewBook *book)
{
    gint64 megabytes = MIN(smew_granted()->memory_mb / 3, 2047);
    if (book->size > megabytes << 20) {
        smew_book_too_large(book, "an .xls file may take a third of memory_mb, which is %d MB",
                            (int)megabytes);
        return NULL;
    }
    guint8 *bytes = g_malloc0(book->size + 8);
    ssize_t length = pread(book->fd, bytes, book->size, 0);
    return g_bytes_new_take(bytes, MAX(length, 0));
}

static void read_boundsheet(SmewRecords *records, GString *text)
{
    size_t position = smew_records_take(records, 4);
    guint state = smew_records_take(records, 1), kind = smew_records_take(records, 1);
    smew_records_string(records, 1, text);
    if (kind != 0) /* a chart, or macros */
        return;
    SmewSheet *sheet = smew_book_add_sheet(records->book, text->str);
    sheet->position = position;
    sheet->hidden = (state & 3) != 0;
}

/* Before version 5, formats are numbered in their order. */
static void read_format(SmewRecords *records, guint *count, GString *text)
{
    int version = records->xls->version;
    guint id = records->type == FORMAT ? smew_records_take(records, 2) : 0;
    smew_records_string(records, version == 8 ? 2 : 1, text);
    /* Files that Excel opens have broken formats. Such a one leaves its cells plain numbers. */
    if (smew_book_check(records->book, NULL))
        smew_styles_add_format(records->xls->styles, version >= 5 ? id : *count, text->str);
    ++*count;
}

/* The count that it states is sometimes wrong, so it is read to its end. */
static void read_strings(SmewRecords *records)
{
    SmewStrings *strings = records->xls->strings;
    smew_records_skip(records, 8);
    while (smew_records_more(records)) {
        smew_records_string(records, 2, strings->texts);
        /* A broken last string matters only if a cell names it. */
        if (!smew_book_check(records->book, NULL))
            return;
        smew_strings_end(strings, records->book);
    }
}

static void read_style(SmewRecords *records)
{
    enum { FLAGS_BYTE = 4, HAS_QUOTE_PREFIX = 0x08, INDENT_BYTE = 8 };
    SmewXls *xls = records->xls;
    SmewTextStyle style = {0};
    if (xls->version == 8 && records->end - records->at > INDENT_BYTE)
        style = (SmewTextStyle){records->at[INDENT_BYTE] & 0x0F,
                                (records->at[FLAGS_BYTE] & HAS_QUOTE_PREFIX) != 0};
    g_array_append_val(xls->text_styles, style);
    size_t bytes = records->type == XF ? 2 : 1;
    smew_records_skip(records, bytes);
    smew_styles_add_style(xls->styles, smew_records_take(records, bytes));
}

static void read_shared_records(SmewRecords *records)
{
    SmewXls *xls = records->xls;
    g_autoptr(GString) text = g_string_new(NULL);
    guint formats = 0;
    records->book->asks_to_recalculate = TRUE; /* unless it names the engine that calculated it */
    records->book->may_be_calculated = TRUE;
    while (smew_records_next(records) && records->type != SMEW_BIFF_EOF) {
        guint type = records->type;
        g_string_truncate(text, 0);
        if (type == FILEPASS) {
            smew_book_protected(records->book);
        } else if (type == CODEPAGE) {
            xls->codepage = smew_records_take(records, 2);
        } else if (type == DATEMODE) {
            records->book->from_1904 = smew_records_take(records, 1) == 1;
        } else if (type == RECALCID) {
            records->book->asks_to_recalculate = FALSE;
        } else if (type == BOUNDSHEET) {
            read_boundsheet(records, text);
        } else if (type == FORMAT || type == FORMAT_2) {
            read_format(records, &formats, text);
        } else if (type == XF || type == XF_3 || type == XF_4) {
            read_style(records);
        } else if (type == SST) {
            read_strings(records);
        }
    }
}

static void read_stream(SmewBook *book, SmewXls *xls)
{
    SmewRecords records = smew_records_at(book, 0);
    if (!smew_records_next(&records) || !smew_records_is_bof(records.type)) {
        smew_book_damaged(book, "it does not start as a workbook does");
        return;
    }
    guint generation = records.type >> 8, version = smew_records_take(&records, 2);
    guint content = smew_records_take(&records, 2);
    xls->version = generation < 8 ? (int)generation / 2 + 2 : version == BIFF8 ? 8 : 5;
    if (content == OF_WORKSHEET)
        smew_book_add_sheet(book, NULL);
    else if (content != OF_WORKBOOK || xls->version < 5)
        smew_book_refuse(book, "it is an old kind of Excel file. Save it as .xlsx");
    read_shared_records(&records);
    smew_book_find_empty(book);
}

static void open_xls(SmewBook *book)
{
    g_autoptr(GBytes) file = read_file(book);
    if (file == NULL)
        return;
    SmewXls *xls = book->state = g_new0(SmewXls, 1);
    xls->strings = smew_strings_new();
    xls->styles = smew_styles_new();
    xls->text_styles = g_array_new(FALSE, FALSE, sizeof(SmewTextStyle));
    xls->stream = g_bytes_get_size(file) >= 8 && smew_compound_starts(g_bytes_get_data(file, NULL))
                      ? smew_compound_workbook(book, file)
                      : g_bytes_ref(file);
    if (xls->stream != NULL && g_bytes_get_size(xls->stream) > 0)
        read_stream(book, xls);
    else
        smew_book_damaged(book, "it is cut short");
}

static void free_xls(gpointer state)
{
    SmewXls *xls = state;
    g_bytes_unref(xls->stream);
    smew_strings_free(xls->strings);
    smew_styles_free(xls->styles);
    g_array_unref(xls->text_styles);
    g_free(xls);
}

const SmewBookFormat smew_book_xls = {open_xls, smew_xls_read_sheet, free_xls};
