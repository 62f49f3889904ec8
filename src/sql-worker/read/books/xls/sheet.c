/* A sheet's records. Some writers go column by column, so one pass finds the records of cells, and
 * a second reads them in the order of their rows. */
#include "sql-worker/read/books/xls/records.h"

enum {
    INTEGER_2 = 0x0002,
    NUMBER_2 = 0x0003,
    LABEL_2 = 0x0004,
    BOOLERR_2 = 0x0005,
    FORMULA = 0x0006,
    STRING_2 = 0x0007,
    MULRK = 0x00BD,
    RSTRING = 0x00D6,
    MERGECELLS = 0x00E5,
    LABELSST = 0x00FD,
    NUMBER = 0x0203,
    LABEL = 0x0204,
    BOOLERR = 0x0205,
    FORMULA_3 = 0x0206,
    STRING = 0x0207,
    ROW = 0x0208,
    RK = 0x027E,
    FORMULA_4 = 0x0406,

    ROWS = 1 << 16,
    ROW_IS_HIDDEN = 0x20,
    ROW_OUTLINE_LEVEL = 0x07,
    MAX_RECORDS_BEFORE_STRING = 8,
};

typedef struct {
    guint32 row, offset;
} Place;

typedef struct {
    SmewRecords records;
    SmewCells *cells;
    GString *text;
} Reader;

static gboolean is_formula(guint type)
{
    return type == FORMULA || type == FORMULA_3 || type == FORMULA_4;
}

static gboolean is_cell(guint type)
{
    return (type >= INTEGER_2 && type <= BOOLERR_2) || (type >= NUMBER && type <= BOOLERR) ||
           type == MULRK || type == RSTRING || type == LABELSST || type == RK || is_formula(type);
}

static SmewCell cell_of_bits(guint64 bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return smew_cell_of_number(number);
}

/* 30 bits of a whole number or of a double, and a flag for hundredths. */
static SmewCell cell_of_rk(guint32 packed)
{
    SmewCell cell = packed & 2 ? (SmewCell){SMEW_CELL_INTEGER, .whole = (gint32)packed >> 2}
                               : cell_of_bits((guint64)(packed & ~3U) << 32);
    if (!(packed & 1))
        return cell;
    return smew_cell_of_number((cell.kind == SMEW_CELL_INTEGER ? (double)cell.whole : cell.real) /
                               100);
}

static SmewCell cell_of_flag(guint value, gboolean is_error)
{
    static const char *const errors[] = {[0x00] = "#NULL!", [0x07] = "#DIV/0!", [0x0F] = "#VALUE!",
                                         [0x17] = "#REF!",  [0x1D] = "#NAME?",  [0x24] = "#NUM!"};
    if (!is_error)
        return (SmewCell){SMEW_CELL_BOOL, .whole = value != 0};
    const char *name = value < G_N_ELEMENTS(errors) && errors[value] ? errors[value] : "#N/A";
    return smew_cell_of_text(SMEW_CELL_ERROR, name, strlen(name));
}

static guint64 take_bits(SmewRecords *records)
{
    guint64 low = smew_records_take(records, 4);
    return low | (guint64)smew_records_take(records, 4) << 32;
}

static SmewCell take_text(Reader *reader)
{
    guint type = reader->records.type;
    smew_records_string(&reader->records, type == LABEL_2 || type == STRING_2 ? 1 : 2,
                        g_string_truncate(reader->text, 0));
    return smew_cell_of_text(SMEW_CELL_TEXT, reader->text->str, reader->text->len);
}

/* A result that is no number has all of its top 16 bits set. A text follows in a later record. */
static SmewCell take_result(Reader *reader)
{
    enum { IS_TEXT, IS_BOOL, IS_ERROR };
    SmewRecords *records = &reader->records;
    guint64 bits = take_bits(records);
    guint kind = bits & 0xFF;
    if (bits >> 48 != 0xFFFF)
        return cell_of_bits(bits);
    if (kind == IS_BOOL || kind == IS_ERROR)
        return cell_of_flag(bits >> 16 & 0xFF, kind == IS_ERROR);
    for (int i = 0; kind == IS_TEXT && i < MAX_RECORDS_BEFORE_STRING; i++) {
        if (!smew_records_next(records) || is_cell(records->type) || records->type == SMEW_BIFF_EOF)
            break;
        if (records->type == STRING || records->type == STRING_2)
            return take_text(reader);
    }
    return smew_cell_of_text(SMEW_CELL_TEXT, "", 0);
}

static SmewCell take_value(Reader *reader, gint64 column)
{
    SmewRecords *records = &reader->records;
    switch (records->type) {
    case INTEGER_2:
        return smew_cell_of_number(smew_records_take(records, 2));
    case NUMBER_2:
    case NUMBER:
        return cell_of_bits(take_bits(records));
    case RK:
    case MULRK:
        return cell_of_rk(smew_records_take(records, 4));
    case BOOLERR_2:
    case BOOLERR: {
        guint both = smew_records_take(records, 2);
        return cell_of_flag(both & 0xFF, both >> 8 != 0);
    }
    case LABEL_2:
    case LABEL:
    case RSTRING:
        return take_text(reader);
    default:
        return smew_cells_formula(reader->cells, column, take_result(reader));
    }
}

/* The records of version 2 name a format themselves, and later ones a style. */
static SmewShown take_style(SmewRecords *records, SmewTextStyle *text)
{
    SmewXls *xls = records->xls;
    if (records->type <= BOOLERR_2 || (records->type == FORMULA && xls->version == 2))
        return smew_styles_format(xls->styles, smew_records_take(records, 3) >> 8 & 0x3F);
    guint style = smew_records_take(records, 2);
    if (style < xls->text_styles->len)
        *text = g_array_index(xls->text_styles, SmewTextStyle, style);
    return smew_styles_shown(xls->styles, style);
}

static void read_cells(Reader *reader)
{
    enum { MULRK_CELL_BYTES = 6 };
    SmewRecords *records = &reader->records;
    gint64 row = smew_records_take(records, 2) + 1, column = smew_records_take(records, 2) + 1;
    do {
        SmewTextStyle text = {0};
        SmewShown shown = take_style(records, &text);
        if (records->type == LABELSST)
            smew_strings_put(records->xls->strings, smew_records_take(records, 4), reader->cells,
                             row, column);
        else
            smew_cells_put_shown(reader->cells, row, column, take_value(reader, column), shown);
        text.is_text |= shown.kind == SMEW_SHOWN_TEXT;
        smew_cells_style(reader->cells, row, column++, text);
    } while (records->type == MULRK && records->end - records->at >= MULRK_CELL_BYTES &&
             records->book->fault == NULL);
}

static void read_merges(SmewRecords *records, SmewCells *cells)
{
    smew_records_skip(records, 2);
    for (const guint8 *at = records->at; records->end - at >= 8; at += 8)
        smew_cells_merge(cells, smew_le16(at) + 1, smew_le16(at + 2) + 1, smew_le16(at + 4) + 1,
                         smew_le16(at + 6) + 1);
}

/* A chart inside the sheet has its own BOF and EOF, and cells of its own between them. */
static void find_cells(SmewRecords *records, SmewCells *cells, GArray *places, guint8 *row_flags)
{
    if (smew_records_next(records) && !smew_records_is_bof(records->type))
        smew_book_damaged(records->book, "sheet \"%s\" is not where it should be", cells->sheet);
    for (gint64 depth = 1; depth > 0 && smew_records_next(records);) {
        guint type = records->type;
        depth += smew_records_is_bof(type) - (type == SMEW_BIFF_EOF);
        if (depth != 1)
            continue;
        if (is_cell(type)) {
            Place place = {.offset = records->offset};
            place.row = smew_records_take(records, 2);
            g_array_append_val(places, place);
        } else if (type == MERGECELLS) {
            read_merges(records, cells);
        } else if (type == ROW && records->end - records->at > 12) {
            row_flags[smew_le16(records->at)] = records->at[12];
        }
    }
}

static int compare_places(const void *a, const void *b)
{
    const Place *first = a, *second = b;
    if (first->row != second->row)
        return first->row < second->row ? -1 : 1;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

void smew_xls_read_sheet(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autofree guint8 *row_flags = g_malloc0(ROWS);
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {smew_records_at(book, sheet->position), cells, text};
    find_cells(&reader.records, cells, places, row_flags);
    if (!cells->probing)
        g_array_sort(places, compare_places);
    for (guint i = 0; i < places->len && !smew_cells_done(cells); i++) {
        const Place *place = &g_array_index(places, Place, i);
        reader.records = smew_records_at(book, place->offset);
        smew_records_next(&reader.records);
        cells->outline_level = row_flags[place->row] & ROW_OUTLINE_LEVEL;
        read_cells(&reader);
        if (i + 1 == places->len || place[1].row != place->row)
            smew_cells_end_row(cells, place->row + 1, 1,
                               (row_flags[place->row] & ROW_IS_HIDDEN) != 0);
    }
}
