/* The readers of workbooks. They are one and the same, since a file's extension may lie. */
#include "base/notes.h"
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/held.h"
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

static void keep_book(SmewBook **book)
{
    if ((*book)->wanted == NULL && (*book)->sheets->len > 1)
        last.book = g_steal_pointer(book);
}

/* The sheet that `part` spells exactly, or that holds the further table "SHEET/TITLE". */
static const SmewSheet *sheet_named(const SmewBook *book, const char *part)
{
    const SmewSheet *holder = NULL;
    for (guint i = 0; part != NULL && i < book->sheets->len; i++) {
        const SmewSheet *sheet = book->sheets->pdata[i];
        if (sheet->empty || !g_str_has_prefix(part, sheet->name))
            continue;
        if (part[strlen(sheet->name)] == '\0')
            return sheet;
        holder = part[strlen(sheet->name)] == '/' ? sheet : holder;
    }
    return holder;
}

static const SmewSheet *choose_sheet(const SmewBook *book, const SmewInput *input,
                                     const SmewInputFile *file, json_object *notes, GError **error)
{
    SmewInput own = *input;
    own.part = file->part ? file->part : input->part;
    const SmewSheet *sheet = sheet_named(book, own.part);
    if (sheet != NULL)
        return sheet;
    g_autoptr(json_object) parts = list_sheets(book);
    json_object *part = smew_parts_choose(parts, &own, file, "sheet", notes, error);
    return part ? book->sheets->pdata[smew_json_int(part, "index", 0)] : NULL;
}

static void read_cells(const SmewSheet *sheet, const SmewInputFile *file, SmewCells *cells)
{
    SmewBook *book = cells->book;
    smew_grid_begin(cells->grid, file, sheet->name);
    for (;;) {
        book->format->read(book, sheet, cells);
        smew_cells_end_row(cells, cells->row, 1, FALSE);
        if (!cells->must_read_again || book->fault != NULL)
            return;
        smew_cells_restart(cells);
    }
}

/* A text file under a workbook's name has one sheet, whose further tables are "Sheet1/TITLE". */
static SmewInput as_text(const SmewInput *input)
{
    SmewInput text = *input;
    const char *slash = input->part ? strchr(input->part, '/') : NULL;
    text.kind = "csv";
    text.part = slash ? slash + 1 : NULL;
    return text;
}

static json_object *inspect_text(const SmewInput *input, SmewDb db, GError **error)
{
    SmewInput text = as_text(input);
    json_object *reply = smew_reader_for(text.kind, NULL)->inspect(&text, db, error);
    SMEW_JSON_EACH (part, smew_json_get(reply, "parts")) {
        g_autofree char *name = g_strconcat(input->part, "/", smew_json_text(part, "title"), NULL);
        smew_json_set_text(part, "name", name);
    }
    return reply;
}

static json_object *inspect_sheet(const SmewInput *input, SmewDb db, GError **error)
{
    g_autoptr(SmewBook) book = take_book(input->files, input->part, error);
    if (book == NULL || book->format == NULL)
        return book ? inspect_text(input, db, error) : NULL;
    const SmewSheet *sheet = choose_sheet(book, input, input->files, NULL, error);
    SmewLoad load = {input, db, .name = input->files->label};
    g_autoptr(SmewGrid) grid = sheet ? smew_grid_new(&load, SMEW_GRID_LOOSE, error) : NULL;
    if (grid == NULL)
        return NULL;
    g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, grid);
    cells->surveying = TRUE;
    read_cells(sheet, input->files, cells);
    if (!smew_book_check(book, error))
        return NULL;
    json_object *reply = smew_grid_inspect(grid, error);
    keep_book(&book);
    return reply;
}

static json_object *inspect_book(const SmewInput *input, SmewDb db, GError **error)
{
    if (input->part != NULL)
        return inspect_sheet(input, db, error);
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
}

static gboolean read_sheet(const Reading *reading, SmewBook *book, const SmewInputFile *file,
                           SmewGrid *grid, GError **error)
{
    const SmewSheet *sheet = choose_sheet(book, reading->load->input, file, reading->notes, error);
    if (sheet == NULL)
        return FALSE;
    g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, grid);
    read_cells(sheet, file, cells);
    write_notes(reading, sheet, cells);
    return smew_book_check(book, error);
}

static gboolean load_as_text(SmewLoad *load, GError **error)
{
    const SmewReader *reader = smew_reader_for("csv", error);
    const SmewInput *input = load->input;
    SmewInput text = as_text(input);
    load->input = &text;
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
        g_auto(SmewHeld) held = smew_file_hold(file, error);
        if (held == NULL)
            return FALSE;
        g_autoptr(SmewBook) book =
            take_book(file, file->part ? file->part : load->input->part, error);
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
        if (!load->input->merged)
            keep_book(&book);
    }
    if (!smew_grid_finish(grid, error))
        return FALSE;
    smew_notes_merge(smew_notes_of(load->facts), notes);
    return TRUE;
}

const SmewReader smew_reader_xlsx = {"xlsx", inspect_book, load_book};
const SmewReader smew_reader_xls = {"xls", inspect_book, load_book};
const SmewReader smew_reader_ods = {"ods", inspect_book, load_book};
