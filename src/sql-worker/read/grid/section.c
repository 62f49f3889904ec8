#include "sql-worker/read/grid/section.h"

#include "base/notes.h"
#include "base/text.h"
#include <math.h>

enum { QUOTED_BYTES = 60 };

/* 1930 and 2060, in days since 1970. */
enum { FIRST_LIKELY_DAY = -14610, LAST_LIKELY_DAY = 32872 };

static void clear_field(gpointer data)
{
    SmewField *field = data;
    g_free(field->name);
    g_free(field->label);
}

static void clear_declared(gpointer data)
{
    g_free((char *)((SmewDeclaredTable *)data)->name);
}

SmewSection *smew_section_new(const SmewInputFile *file, const char *sheet, SmewGridLayout layout,
                              const SmewKeys *keys, SmewBlocks *blocks)
{
    SmewSection *section = g_new(SmewSection, 1);
    *section = (SmewSection){
        .file = file,
        .where = sheet ? g_strdup_printf("%s (%s)", file->label, sheet) : g_strdup(file->label),
        .layout = layout,
        .keys = keys,
        .blocks = blocks,
        .merges = g_array_new(FALSE, FALSE, sizeof(SmewMerge)),
        .declared = g_array_new(FALSE, FALSE, sizeof(SmewDeclaredTable)),
        .nestings = g_array_new(FALSE, FALSE, sizeof(SmewNesting)),
        .notes = json_object_new_array(),
        .fields = g_array_new(FALSE, TRUE, sizeof(SmewField)),
        .first_row = 1,
        .last_row = G_MAXINT64,
        .left_out = g_array_new(FALSE, FALSE, sizeof(gint64)),
    };
    g_array_set_clear_func(section->fields, clear_field);
    g_array_set_clear_func(section->declared, clear_declared);
    return section;
}

void smew_section_free(SmewSection *section)
{
    if (section == NULL)
        return;
    g_free(section->where);
    smew_blocks_free(section->blocks);
    g_array_unref(section->merges);
    g_array_unref(section->declared);
    g_array_unref(section->nestings);
    json_object_put(section->notes);
    g_array_unref(section->fields);
    g_array_unref(section->left_out);
    g_clear_pointer(&section->census.tallies, g_array_unref);
    g_free(section);
}

const SmewField *smew_section_field(const SmewSection *section, size_t column)
{
    static const SmewField empty = {.mark = SMEW_WAY_POINT};
    return column < section->fields->len ? &g_array_index(section->fields, SmewField, column)
                                         : &empty;
}

char *smew_section_name(const SmewSection *section, size_t column)
{
    const char *name = smew_section_field(section, column)->name;
    size_t left = column >= section->left ? section->left : 0;
    return name ? g_strdup(name) : g_strdup_printf("column_%zu", column - left + 1);
}

static int compare_rows(const void *a, const void *b)
{
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

gboolean smew_section_leaves_out(const SmewSection *section, gint64 row)
{
    return bsearch(&row, section->left_out->data, section->left_out->len, sizeof row,
                   compare_rows) != NULL;
}

char *smew_rows_phrase(gint64 first, gint64 last)
{
    return first == last
               ? g_strdup_printf("row %" G_GINT64_FORMAT, first)
               : g_strdup_printf("rows %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, first, last);
}

char *smew_row_quote(const SmewCell *cells, size_t count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count && text->len <= QUOTED_BYTES; i++) {
        SmewSpare spare;
        SmewSpan words = smew_span_trim(smew_cell_print(&cells[i], &spare));
        if (words.at < words.end)
            g_string_append_printf(text, "%s%.*s", text->len ? ", " : "",
                                   (int)MIN(words.end - words.at, 2 * QUOTED_BYTES), words.at);
    }
    g_autofree char *cut = smew_text_shorten(g_strdelimit(text->str, "\r\n\t", ' '), QUOTED_BYTES);
    return g_strdup_printf("\"%s\"", cut);
}

char *smew_column_letters(size_t column)
{
    GString *letters = g_string_new(NULL);
    for (column++; column > 0; column = (column - 1) / 26)
        g_string_prepend_c(letters, (char)('A' + (column - 1) % 26));
    return g_string_free(letters, FALSE);
}

static gboolean is_numbered_day(const SmewCell *cell)
{
    SmewValue value;
    smew_value_read(cell, SMEW_SENSE_DATE, &value);
    return value.sense <= SMEW_SENSE_MISSING ||
           (value.sense == SMEW_SENSE_DATE && value.moment.days[0] > FIRST_LIKELY_DAY &&
            value.moment.days[0] < LAST_LIKELY_DAY);
}

static double usual_size(const SmewHead *head, int first, size_t column, guint mark)
{
    double sum = 0, count = 0;
    for (const SmewHeadRow *row = head->rows + first; row < head->rows + head->count; row++) {
        if (smew_head_sense(row, column) != SMEW_SENSE_NUMBER)
            continue;
        SmewValue value;
        smew_value_read(&row->cells[column], SMEW_SENSE_BLANK, &value);
        sum += fabs(smew_value_real(&value, mark));
        count++;
    }
    return count > 0 ? sum / count : 0;
}

static void describe_field(SmewField *field, const SmewHead *head, int first, size_t column,
                           guint usual_mark)
{
    SmewTally tally = {0};
    field->numbered_days = TRUE;
    for (const SmewHeadRow *row = head->rows + first; row < head->rows + head->count; row++) {
        if (column >= row->count)
            continue;
        if (smew_tally_add(&tally, &row->cells[column], row->number) == SMEW_SENSE_NUMBER)
            field->numbered_days = field->numbered_days && is_numbered_day(&row->cells[column]);
        if (row->filled > 1 && row->senses[column] == SMEW_SENSE_WORDS)
            field->longest = MAX(field->longest, row->cells[column].length);
    }
    int full_rows = 0, filled = 0;
    SmewHeadMix mix = {0};
    /* A row of one cell may be a footnote, and tells nothing about the column. */
    for (int i = first; i < head->count; i++) {
        SmewSense sense = head->rows[i].filled > 1 ? smew_head_sense(&head->rows[i], column) : 0;
        full_rows += head->rows[i].filled > 1;
        filled += sense != SMEW_SENSE_BLANK;
        mix.words += sense == SMEW_SENSE_WORDS;
        mix.values += sense > SMEW_SENSE_WORDS;
    }
    if (full_rows == 0)
        mix = smew_head_mix(head, column, first, head->count);
    field->figureless = !smew_tally_has_figures(&tally);
    field->valued = mix.values > 0 && mix.values >= mix.words;
    field->wordy = mix.words > mix.values;
    field->constant = filled > 1 && filled + 1 + full_rows / 10 >= full_rows;
    field->mark = tally.ruled_out & usual_mark ? SMEW_WAYS_OF_NUMBERS & ~usual_mark : usual_mark;
    field->usual_size = field->valued ? usual_size(head, first, column, field->mark) : 0;
}

/* Names that the header has once come first, so that a suffix never takes one of them. */
static void name_fields(SmewSection *section, const GPtrArray *names)
{
    g_autoptr(GHashTable) taken = smew_names_new();
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < names->len; i++) {
            SmewField *field = &g_array_index(section->fields, SmewField, i);
            if (names->pdata[i] == NULL || field->name != NULL)
                continue;
            g_autofree char *lower = g_ascii_strdown(names->pdata[i], -1);
            if (pass == 1 || !g_hash_table_contains(taken, lower))
                field->name = smew_names_take(taken, names->pdata[i]);
        }
    }
}

/* R writes no name for its column of row names, and so a header that is one field short. */
static gboolean lacks_first_name(const SmewSection *section, const SmewHead *head,
                                 SmewHeaderRows header)
{
    if (!section->blocks->is_text || header.end != header.first + 1 || head->count < header.end + 2)
        return FALSE;
    const SmewHeadRow *names = &head->rows[header.first];
    for (int i = header.end; i < head->count; i++) {
        const SmewHeadRow *row = &head->rows[i];
        g_autofree char *ordinal = g_strdup_printf("%d", i - header.end + 1);
        if (row->count != names->count + 1 || row->end != row->count ||
            !smew_span_is(smew_cell_words(&row->cells[0]), ordinal))
            return FALSE;
    }
    return !smew_span_among(smew_cell_words(&names->cells[0]), "id|n|no|#|index|row|rank");
}

static void describe_fields(SmewSection *section, const SmewHead *head, SmewHeaderRows header)
{
    g_autoptr(GPtrArray) names = smew_header_names(head, header, section->merges);
    const SmewHeadRow *lowest = &head->rows[header.end - section->has_header];
    gboolean shifted = lacks_first_name(section, head, header);
    if (shifted) {
        g_ptr_array_insert(names, 0, NULL);
        smew_notes_add(
            section->notes, "header_short",
            "the header is one name short, so the first column was taken as row numbers.");
    }
    section->field_count = lowest->count + shifted;
    section->left = lowest->first;
    size_t width = names->len;
    for (int i = header.first; i < head->count; i++) {
        width = MAX(width, head->rows[i].end);
        if (head->rows[i].filled > 1)
            section->left = MIN(section->left, head->rows[i].first);
    }
    g_array_set_size(section->fields, width);
    name_fields(section, names);
    guint mark = section->blocks->dialect.separator == ';' ? SMEW_WAY_COMMA : SMEW_WAY_POINT;
    for (size_t column = 0; column < width; column++) {
        SmewField *field = &g_array_index(section->fields, SmewField, column);
        describe_field(field, head, header.end, column, mark);
        if (section->has_header && smew_head_sense(lowest, column) != SMEW_SENSE_BLANK) {
            SmewSpare spare;
            SmewSpan label = smew_span_trim(smew_cell_print(&lowest->cells[column], &spare));
            field->label = g_strndup(label.at, label.end - label.at);
        }
    }
}

static void take_names(SmewSection *section, const SmewHead *head)
{
    section->has_header = TRUE;
    section->field_count = section->names->len;
    g_array_set_size(section->fields, section->names->len);
    name_fields(section, section->names);
    for (size_t column = 0; column < section->fields->len; column++)
        describe_field(&g_array_index(section->fields, SmewField, column), head, 0, column,
                       SMEW_WAY_POINT);
}

static void note_header(SmewSection *section, const SmewHead *head, SmewHeaderRows header)
{
    const SmewHeadRow *rows = head->rows;
    if (header.first > 0) {
        g_autofree char *titles = smew_rows_phrase(rows[0].number, rows[header.first - 1].number);
        g_autofree char *quote = smew_row_quote(rows[0].cells, rows[0].count);
        smew_notes_add(
            section->notes, "title_rows",
            "left out %s as a title above the table: %s. If that is wrong, set header_row.", titles,
            quote);
    }
    if (header.end == header.first) {
        smew_notes_add(section->notes, "no_header",
                       "row %" G_GINT64_FORMAT " looks like a record, not a header, so the columns "
                       "are numbered. If that is wrong, set header_row=%" G_GINT64_FORMAT ".",
                       rows[header.first].number, rows[header.first].number);
    } else if (header.end > header.first + 1) {
        g_autofree char *joined =
            smew_rows_phrase(rows[header.first].number, rows[header.end - 1].number);
        smew_notes_add(section->notes, "header_joined",
                       "joined %s into one header. If that is wrong, set header_row.", joined);
    }
}

gboolean smew_section_read_header(SmewSection *section, GError **error)
{
    const SmewKeys *keys = section->keys;
    gboolean loose = section->layout == SMEW_GRID_LOOSE, told = loose && keys->has_header_row;
    g_auto(SmewHead) head = {0};
    if (!smew_blocks_seal(section->blocks, error) ||
        !smew_head_read(&head, section->blocks, keys,
                        MAX(told ? keys->header_first : 0, section->first_row), error))
        return FALSE;
    if (section->names != NULL) {
        take_names(section, &head);
        return TRUE;
    }
    SmewHeaderRows header = {0, told ? 0 : 1};
    while (told && header.end < head.count && head.rows[header.end].number <= keys->header_last)
        header.end++;
    if (told && keys->header_first > 0 && header.end == 0)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "header_row is %" G_GINT64_FORMAT ", but that row is empty or outside the "
                         "range. Rows count from 1, blank ones too.",
                         keys->header_first);
    if (head.count == 0)
        return TRUE;
    if (loose && !told) {
        header = smew_header_find(&head, section->merges);
        note_header(section, &head, header);
    }
    section->has_header = header.end > header.first;
    section->first_row =
        section->has_header ? head.rows[header.end - 1].number + 1 : head.rows[header.first].number;
    describe_fields(section, &head, header);
    return TRUE;
}

static void note_census(SmewSection *section)
{
    const SmewCensus *census = &section->census;
    gint64 blank = census->last_row - census->first_row + 1 - census->records;
    for (guint i = 0; i < section->left_out->len; i++) {
        gint64 row = g_array_index(section->left_out, gint64, i);
        blank -= row > census->first_row && row < census->last_row;
    }
    if (census->records > 0 && blank > 0 && section->layout == SMEW_GRID_LOOSE)
        smew_notes_add(section->notes, "blank_rows",
                       "left out %" G_GINT64_FORMAT " blank row%s between records.", blank,
                       blank == 1 ? "" : "s");
    if (census->long_rows > 0)
        smew_notes_add(
            section->notes, "long_rows",
            "%" G_GINT64_FORMAT " row%s more fields than the header, first row %" G_GINT64_FORMAT
            ". The extra values are in numbered columns; a separator that is not in quotes "
            "may have shifted the others.",
            census->long_rows, census->long_rows == 1 ? " has" : "s have", census->first_long_row);
    if (census->stray_quotes > 0)
        smew_notes_add(
            section->notes, "stray_quote",
            "%" G_GINT64_FORMAT " row%s a quote that opens a field and does not close it, "
            "first row %" G_GINT64_FORMAT ". Such a quote was kept as text. The file may be "
            "damaged or cut short.",
            census->stray_quotes, census->stray_quotes == 1 ? " has" : "s have",
            census->first_stray_row);
}

gboolean smew_section_read(SmewSection *section, GError **error)
{
    if (!smew_section_read_header(section, error) || !smew_section_census(section, error))
        return FALSE;
    /* A range with a last row says which rows are records. */
    if (section->layout == SMEW_GRID_LOOSE && section->keys->last_row == G_MAXINT64) {
        if (!smew_section_sift(section, error))
            return FALSE;
        gboolean fewer = section->left_out->len > 0 || section->last_row < G_MAXINT64;
        if (fewer && !smew_section_census(section, error))
            return FALSE;
    }
    note_census(section);
    return TRUE;
}
