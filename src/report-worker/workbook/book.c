#include "report-worker/workbook/book.h"

#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sandbox/job.h"
#include "sandbox/send_file.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { NAME_CHARACTERS = 31, SPARE_BYTES = 1 << 16, BYTES_A_CELL = 1 << 12, COLUMNS_LISTED = 5 };

gboolean smew_workbook_fail(int cause, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                     "Nothing was written. A workbook is put together in smew's cache folder, and "
                     "that failed: %s.",
                     g_strerror(cause));
}

static lxw_format *new_header(lxw_workbook *workbook)
{
    lxw_format *format = workbook_add_format(workbook);
    format_set_bold(format);
    format_set_bg_color(format, 0xE3EEF8);
    format_set_bottom(format, LXW_BORDER_THIN);
    return format;
}

SmewWorkbook *smew_workbook_new(json_object *notes, GError **error)
{
    char *scratch = (char *)smew_granted()->scratch_dir;
    if (scratch == NULL)
        return smew_workbook_fail(ENOENT, error), NULL;
    g_autoptr(SmewWorkbook) book = g_new(SmewWorkbook, 1);
    *book = (SmewWorkbook){.path = g_build_filename(scratch, "book.xlsx", NULL),
                           .notes = notes,
                           .sheets = g_ptr_array_new(),
                           .formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .as_text = g_ptr_array_new_with_free_func(g_free)};
    book->workbook = workbook_new_opt(
        book->path, &(lxw_workbook_options){.constant_memory = TRUE, .tmpdir = scratch});
    if (book->workbook == NULL)
        return smew_workbook_fail(errno, error), NULL;
    book->header = new_header(book->workbook);
    book->number_header = new_header(book->workbook);
    format_set_align(book->number_header, LXW_ALIGN_RIGHT);
    format_set_indent(book->number_header, 2); /* clear of the filter's button */
    return g_steal_pointer(&book);
}

void smew_workbook_free(SmewWorkbook *book)
{
    if (book == NULL)
        return;
    g_clear_pointer(&book->workbook, lxw_workbook_free);
    g_free(book->path);
    g_ptr_array_unref(book->sheets);
    g_hash_table_unref(book->formats);
    g_ptr_array_unref(book->as_text);
    g_free(book);
}

/* Excel keeps the name History for itself. */
static gboolean is_taken(const SmewWorkbook *book, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    for (guint i = 0; i < book->sheets->len; i++) {
        g_autofree char *other =
            g_utf8_casefold(((lxw_worksheet *)book->sheets->pdata[i])->name, -1);
        if (g_str_equal(folded, other))
            return TRUE;
    }
    return g_str_equal(folded, "history");
}

lxw_worksheet *smew_workbook_add_sheet(SmewWorkbook *book, const char *wanted, GError **error)
{
    g_autofree char *name = NULL;
    for (int copy = 1; name == NULL || is_taken(book, name); copy++) {
        g_autofree char *number = copy > 1 ? g_strdup_printf(" %d", copy) : g_strdup("");
        glong kept = MIN(g_utf8_strlen(wanted, -1), NAME_CHARACTERS - (glong)strlen(number));
        g_autofree char *start = g_utf8_substring(wanted, 0, kept);
        g_free(name);
        name = g_strdelimit(g_strconcat(start, number, NULL), "[]:*?/\\'", '_');
    }
    lxw_worksheet *sheet = workbook_add_worksheet(book->workbook, name);
    if (sheet == NULL)
        return smew_workbook_fail(errno, error), NULL;
    g_ptr_array_add(book->sheets, sheet);
    return sheet;
}

lxw_format *smew_workbook_format(SmewWorkbook *book, const char *code)
{
    lxw_format *format = code ? g_hash_table_lookup(book->formats, code) : NULL;
    if (code != NULL && format == NULL) {
        format_set_num_format(format = workbook_add_format(book->workbook), code);
        g_hash_table_insert(book->formats, g_strdup(code), format);
    }
    return format;
}

/* As it closes, the library copies the spooled rows and packs the copy. It ignores a failed write
 * to that copy, and would pack half a sheet, so the room for both is proved first. */
static gboolean has_room_to_close(const SmewWorkbook *book, GError **error)
{
    off_t needed = 0;
    for (guint i = 0; i < book->sheets->len; i++) {
        const lxw_worksheet *sheet = book->sheets->pdata[i];
        if (fflush(sheet->optimize_tmpfile) != 0 || ferror(sheet->optimize_tmpfile))
            return smew_workbook_fail(errno, error);
        off_t last_row = (off_t)(sheet->dim_colmax + 1) * BYTES_A_CELL;
        needed += ftello(sheet->optimize_tmpfile) * 5 / 4 + last_row + SPARE_BYTES;
    }
    g_auto(SmewFd) fd = open(book->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int cause = fd < 0 ? errno : posix_fallocate(fd, 0, MAX(needed, 1));
    unlink(book->path);
    return cause == 0 || smew_workbook_fail(cause, error);
}

gboolean smew_workbook_send(SmewWorkbook *book, GError **error)
{
    g_autofree char *names = smew_text_list(book->as_text, COLUMNS_LISTED);
    if (book->as_text->len > 0)
        smew_notes_add(book->notes, "numbers_as_text",
                       "Numbers that a spreadsheet would change are text cells, in: %s.", names);
    if (!has_room_to_close(book, error))
        return FALSE;
    lxw_error fault = workbook_close(g_steal_pointer(&book->workbook));
    if (fault != LXW_NO_ERROR)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written. %s",
                         lxw_strerror(fault));
    return smew_job_send_file(book->path) || smew_workbook_fail(errno, error);
}
