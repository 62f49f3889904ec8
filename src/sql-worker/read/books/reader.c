/* The readers of workbooks. They are one and the same, since a file's extension may lie. */
#include "base/notes.h"
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/parts.h"
#include <sys/stat.h>

/* A second sheet of one file suggests that the rest will follow, so from then on its book stays
 * open. Otherwise each sheet would pay for listing them all, and for their shared strings. */
static struct {
    char *version; /* of the file that was last read */
    SmewBook *book;
} last;

void smew_readers_rest(void)
{
    g_clear_pointer(&last.version, g_free);
    g_clear_pointer(&last.book, smew_book_free);
}

static SmewBook *take_book(const SmewInputFile *file, const char *wanted, GError **error)
{
    struct stat status = {0};
    fstat(file->fd, &status);
    g_autofree char *version =
        g_strdup_printf("%ju %ju %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    if (g_strcmp0(version, last.version) != 0) {
        smew_readers_rest();
        last.version = g_steal_pointer(&version);
        return smew_book_open(file->fd, file->label, wanted, error);
    }
    if (last.book == NULL)
        return smew_book_open(file->fd, file->label, NULL, error);
    last.book->fd = file->fd;
    last.book->label = file->label;
    return g_steal_pointer(&last.book);
}

/* Hidden sheets come last, so that the first is one that people see. */
static json_object *list_sheets(const SmewBook *book)
{
    json_object *parts = json_object_new_array();
    for (gboolean hidden = FALSE; hidden <= TRUE; hidden++) {
        for (guint i = 0; i < book->sheets->len; i++) {
            const SmewSheet *sheet = book->sheets->pdata[i];
            if (!sheet->empty && sheet->hidden == hidden)
                smew_json_set_int(smew_parts_add(parts, sheet->name), "index", i);
        }
    }
    if (book->format == NULL)
        smew_parts_add(parts, "Sheet1");
    return parts;
}

static json_object *inspect_book(const SmewInput *input, G_GNUC_UNUSED SmewDb db, GError **error)
{
    g_autoptr(SmewBook) book =
        smew_book_open(input->files[0].fd, input->files[0].label, NULL, error);
    return book ? smew_parts_inspection(list_sheets(book)) : NULL;
}

/* The notes wait here, since the grid starts the table's notes afresh when it finishes. */
typedef struct {
    SmewLoad *load;
    json_object *notes;
} Reading;

static void note_count(const Reading *reading, const char *code, gint64 count, const char *noun,
                       const char *what)
{
    if (count > 0)
        smew_notes_add(reading->notes, code, "%s: %" G_GINT64_FORMAT " %s%s %s",
                       reading->load->name, count, noun, count == 1 ? "" : "s", what);
}

static void write_notes(const Reading *reading, const SmewSheet *sheet, const SmewCells *cells)
{
    if (sheet->hidden)
        smew_notes_add(reading->notes, "hidden_sheet", "%s: its sheet \"%s\" is hidden in %s.",
                       reading->load->name, sheet->name, cells->book->label);
    note_count(reading, "hidden_rows", cells->hidden_rows, "row",
               "hidden or filtered out in the sheet: read like any other.");
    note_count(reading, "padded_numbers", cells->padded_numbers, "number",
               "formatted with leading zeros or dashes: read as shown.");
    note_count(reading, "formulas_not_calculated", cells->formulas_unsaved, "formula",
               "with no saved result: read as empty. Open the workbook in a spreadsheet program "
               "and save it, to calculate them.");
    /* A library that cannot calculate stores a blank, and asks the next program to do it. */
    if (cells->book->asks_to_recalculate && cells->formulas_blank == cells->formulas)
        note_count(reading, "formulas_not_calculated", cells->formulas, "formula",
                   "probably never calculated: each saved result is 0 or empty. Open the "
                   "workbook in a spreadsheet program and save it, to calculate them.");
}

static gboolean read_sheet(const Reading *reading, SmewBook *book, const SmewInputFile *file,
                           SmewGrid *grid, GError **error)
{
    g_autoptr(json_object) parts = list_sheets(book);
    json_object *part =
        smew_parts_choose(parts, reading->load->input, file, "sheet", reading->notes, error);
    if (part == NULL)
        return FALSE;
    const SmewSheet *sheet = book->sheets->pdata[smew_json_int(part, "index", 0)];
    g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, grid);
    smew_grid_begin(grid, file, sheet->name);
    book->format->read(book, sheet, cells);
    smew_cells_end_row(cells, cells->row, 1, FALSE);
    write_notes(reading, sheet, cells);
    return smew_book_check(book, error);
}

static gboolean load_as_text(SmewLoad *load, GError **error)
{
    const SmewReader *reader = smew_reader_for("csv", error);
    const SmewInput *input = load->input;
    SmewInput as_text = *input;
    as_text.kind = "csv";
    as_text.part = NULL;
    load->input = &as_text;
    load->copy = TRUE;
    gboolean loaded = reader != NULL && reader->load(load, error);
    load->input = input;
    smew_notes_add(smew_notes_of(load->facts), "other_format",
                   "%s: %s is not a workbook but plain text, and was read as that.", load->name,
                   input->files[0].label);
    return loaded;
}

static gboolean load_book(SmewLoad *load, GError **error)
{
    g_autoptr(SmewGrid) grid = NULL;
    g_autoptr(json_object) notes = json_object_new_array();
    for (size_t i = 0; i < load->input->file_count; i++) {
        const SmewInputFile *file = &load->input->files[i];
        g_autoptr(SmewBook) book = take_book(file, load->input->part, error);
        if (book == NULL)
            return FALSE;
        if (book->format == NULL && i == 0)
            return load_as_text(load, error);
        if (book->format == NULL)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "%s is plain text, unlike the other files of %s. Name it .csv.",
                             file->label, load->name);
        if (grid == NULL)
            grid = smew_grid_new(load, SMEW_GRID_LOOSE, error);
        if (grid == NULL || !read_sheet(&(Reading){load, notes}, book, file, grid, error))
            return FALSE;
        if (book->wanted == NULL && book->sheets->len > 1)
            last.book = g_steal_pointer(&book);
    }
    if (!smew_grid_finish(grid, error))
        return FALSE;
    smew_notes_merge(smew_notes_of(load->facts), notes);
    return TRUE;
}

const SmewReader smew_reader_xlsx = {"xlsx", inspect_book, load_book};
const SmewReader smew_reader_xls = {"xls", inspect_book, load_book};
const SmewReader smew_reader_ods = {"ods", inspect_book, load_book};
