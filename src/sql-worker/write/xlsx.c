/* xlsx.c: a result as a workbook of one sheet. Text is always a text cell, never a formula, and a
 * value that a sheet would change is text too. The library spools rows to the scratch folder. */
#include "sql-worker/write/jobs.h"

#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/duckdb/watch.h"
#include "sql-worker/modules/xlsx.h"
#include "sql-worker/write/scratch.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { KEPT_DIGITS = 15, MIN_WIDTH = 10, MAX_WIDTH = 50, WIDTH_ROWS = 100, SPARE_BYTES = 1 << 16 };

/* Sheets count a 29 February 1900 that never was, so their days are true from March on. */
enum { JULIAN_DAY_ZERO = 693594, FIRST_TRUE_DAY = 61, SECONDS_A_DAY = 86400 };

typedef struct {
    lxw_format *format; /* for a date or a time; else NULL */
    size_t width;
    gboolean has_long_number;
} Column;

typedef struct {
    const SmewXlsxModule *lib;
    lxw_workbook *book;
    lxw_worksheet *sheet;
    SmewRows *rows;
    Column *columns;
    GString *text, *escaped;
    lxw_row_t row;
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    if (sheet->book != NULL)
        sheet->lib->discard(sheet->book);
    g_free(sheet->columns);
    g_string_free(sheet->text, TRUE);
    g_string_free(sheet->escaped, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

/* The format spells a character that XML lacks as _xHHHH_, so text of that shape needs it too. */
static const char *escape(GString *out, const GString *text)
{
    g_string_truncate(out, 0);
    const char *end = text->str + text->len;
    for (const char *at = text->str; at < end; at++) {
        if (*at == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 &&
            at[6] == '_') {
            g_string_append(out, "_x005F_");
        } else if (*at == '\xef' && at[1] == '\xbf' && (at[2] == '\xbe' || at[2] == '\xbf')) {
            g_string_append(out, at[2] == '\xbe' ? "_xFFFE_" : "_xFFFF_");
            at += 2;
        } else if (*at == '\0') {
            g_string_append(out, "_x0000_");
        } else {
            g_string_append_c(out, *at);
        }
    }
    return out->str;
}

/* From ISO 8601 with no zone, to days since 1900. FALSE for a date that a sheet cannot hold. */
static gboolean to_serial(const char *text, double *serial)
{
    gboolean has_date = text[2] != ':';
    *serial = 0;
    if (has_date) {
        if (strspn(text, "0123456789") != 4 || atoi(text) < 1900)
            return FALSE;
        GDate date = {0};
        g_date_set_dmy(&date, atoi(text + 8), atoi(text + 5), atoi(text));
        *serial = (double)g_date_get_julian(&date) - JULIAN_DAY_ZERO;
        text += MIN(strlen(text), strlen("2000-01-01T"));
    }
    if (*text != '\0')
        *serial += (atoi(text) * 3600 + atoi(text + 3) * 60 + g_ascii_strtod(text + 6, NULL)) /
                   SECONDS_A_DAY;
    return !has_date || *serial >= FIRST_TRUE_DAY;
}

static const char *time_format(const char *type)
{
    if (g_str_equal(type, "DATE"))
        return "yyyy-mm-dd";
    if (!g_str_has_prefix(type, "TIME") || strchr(type, ' ') != NULL) /* WITH TIME ZONE */
        return NULL;
    return g_str_has_prefix(type, "TIMESTAMP") ? "yyyy-mm-dd hh:mm:ss" : "hh:mm:ss";
}

static gboolean is_long_integer(const GString *number)
{
    const char *digits = number->str + (number->str[0] == '-');
    size_t count = strspn(digits, "0123456789");
    return count > KEPT_DIGITS && digits[count] == '\0';
}

static lxw_error write_cell(Sheet *sheet, lxw_col_t index)
{
    const SmewXlsxModule *lib = sheet->lib;
    Column *column = &sheet->columns[index];
    GString *text = g_string_truncate(sheet->text, 0);
    SmewValueKind kind = smew_rows_text(sheet->rows, index, text);
    if (sheet->row <= WIDTH_ROWS)
        column->width = MAX(column->width, text->len);
    double serial = 0;
    if (text->len == 0)
        return LXW_NO_ERROR;
    if (kind == SMEW_VALUE_BOOL)
        return lib->write_boolean(sheet->sheet, sheet->row, index, text->str[0] == 't', NULL);
    if (kind == SMEW_VALUE_NUMBER && !is_long_integer(text))
        return lib->write_number(sheet->sheet, sheet->row, index, g_ascii_strtod(text->str, NULL),
                                 NULL);
    if (kind == SMEW_VALUE_TIME && column->format != NULL && to_serial(text->str, &serial))
        return lib->write_number(sheet->sheet, sheet->row, index, serial, column->format);
    column->has_long_number |= kind == SMEW_VALUE_NUMBER || kind == SMEW_VALUE_EXACT;
    return lib->write_text(sheet->sheet, sheet->row, index, escape(sheet->escaped, text), NULL);
}

static gboolean check_cell(const Sheet *sheet, size_t column, lxw_error fault, GError **error)
{
    if (fault == LXW_NO_ERROR)
        return TRUE;
    if (sheet->row >= LXW_ROW_MAX || column >= LXW_COL_MAX)
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "Nothing was written: a sheet ends at %d rows and %d columns, and the "
                         "result has more. Export it as CSV or Parquet.",
                         LXW_ROW_MAX - 1, LXW_COL_MAX);
    return smew_fail(
        error, SMEW_ERROR_WRITE_REFUSED,
        "Nothing was written: row %u of column %.80s does not fit in a cell. %s Export "
        "it as CSV or Parquet.",
        sheet->row, smew_rows_name(sheet->rows, column), sheet->lib->describe(fault));
}

static gboolean write_header(Sheet *sheet, GError **error)
{
    const SmewXlsxModule *lib = sheet->lib;
    lxw_format *bold = lib->add_format(sheet->book);
    lib->set_bold(bold);
    lib->freeze(sheet->sheet, 1, 0);
    for (size_t i = 0; i < smew_rows_width(sheet->rows); i++) {
        const char *format = time_format(smew_rows_type(sheet->rows, i));
        if (format != NULL)
            lib->set_number_format(sheet->columns[i].format = lib->add_format(sheet->book), format);
        g_string_assign(sheet->text, smew_rows_name(sheet->rows, i));
        sheet->columns[i].width = sheet->text->len;
        const char *name = escape(sheet->escaped, sheet->text);
        if (!check_cell(sheet, i, lib->write_text(sheet->sheet, 0, i, name, bold), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_rows(Sheet *sheet, GError **error)
{
    GError *failure = NULL;
    while (smew_rows_next(sheet->rows, &failure)) {
        if (++sheet->row >= LXW_ROW_MAX)
            return check_cell(sheet, 0, LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE, error);
        for (size_t i = 0; i < smew_rows_width(sheet->rows); i++)
            if (!check_cell(sheet, i, write_cell(sheet, i), error))
                return FALSE;
        if (ferror(sheet->sheet->optimize_tmpfile))
            return smew_scratch_fail(errno, error);
    }
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}

/* As it closes, the library copies the spooled rows and packs the copy. It ignores a failed write
 * to that copy, and would pack half a sheet, so the room for both is proved first. */
static gboolean has_room_to_close(const Sheet *sheet, const char *path, GError **error)
{
    FILE *spool = sheet->sheet->optimize_tmpfile;
    if (fflush(spool) != 0)
        return smew_scratch_fail(errno, error);
    off_t last_row = (off_t)smew_rows_width(sheet->rows) * SPARE_BYTES / 16;
    g_auto(SmewFd) fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int cause =
        fd < 0 ? errno : posix_fallocate(fd, 0, ftello(spool) * 5 / 4 + last_row + SPARE_BYTES);
    unlink(path);
    return cause == 0 || smew_scratch_fail(cause, error);
}

static gboolean finish(Sheet *sheet, const char *path, SmewWritten *reply, GError **error)
{
    reply->row_count = sheet->row;
    reply->notes = json_object_new_array();
    g_autoptr(GPtrArray) as_text = g_ptr_array_new();
    for (size_t i = 0; i < smew_rows_width(sheet->rows); i++) {
        double width = CLAMP(sheet->columns[i].width + 2, MIN_WIDTH, MAX_WIDTH);
        sheet->lib->set_column(sheet->sheet, i, i, width, NULL);
        if (sheet->columns[i].has_long_number)
            g_ptr_array_add(as_text, (gpointer)smew_rows_name(sheet->rows, i));
    }
    g_autofree char *names = smew_text_list(as_text, 5);
    if (as_text->len > 0)
        smew_notes_add(reply->notes, "numbers_as_text",
                       "Numbers that a spreadsheet would change are text cells, in: %s.", names);
    if (!has_room_to_close(sheet, path, error))
        return FALSE;
    lxw_error fault = sheet->lib->close(g_steal_pointer(&sheet->book));
    if (fault != LXW_NO_ERROR)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written. %s",
                         sheet->lib->describe(fault));
    return smew_scratch_send(path, error);
}

static const SmewXlsxModule *load(GError **error)
{
    g_autofree char *path = smew_files_private("smew-xlsx.so");
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const SmewXlsxModule *module = library ? dlsym(library, "smew_module") : NULL;
    if (module == NULL)
        smew_fail(error, SMEW_ERROR_SERVICE_MISSING,
                  "An xlsx export needs libxlsxwriter (%s). Install it, or use CSV.", dlerror());
    return module;
}

gboolean smew_xlsx_job(const SmewSql *job, SmewWritten *reply, GError **error)
{
    const SmewXlsxModule *lib = load(error);
    if (lib == NULL)
        return FALSE;
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch G_GNUC_UNUSED = smew_watch_new(db);
    g_autoptr(SmewRows) rows = smew_rows_open(db, job->sql, error);
    if (rows == NULL)
        return FALSE;

    g_autofree char *path = smew_scratch_path("export.xlsx");
    lxw_workbook_options options = {.constant_memory = TRUE,
                                    .tmpdir = (char *)smew_granted()->scratch_dir};
    g_auto(Sheet) sheet = {.lib = lib,
                           .book = lib->new_book(path, &options),
                           .rows = rows,
                           .columns = g_new0(Column, smew_rows_width(rows)),
                           .text = g_string_new(NULL),
                           .escaped = g_string_new(NULL)};
    sheet.sheet = sheet.book != NULL ? lib->add_sheet(sheet.book, NULL) : NULL;
    if (sheet.sheet == NULL)
        return smew_scratch_fail(errno, error);
    return write_header(&sheet, error) && write_rows(&sheet, error) &&
           finish(&sheet, path, reply, error);
}
