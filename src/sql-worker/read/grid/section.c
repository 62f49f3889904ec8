#include "sql-worker/read/grid/section.h"

#include "base/notes.h"
#include "sql-worker/read/grid/labels.h"
#include <math.h>

enum { DESCRIPTION_BYTES = 4000, HEAD_ROWS = 300, HEAD_CELLS = 250000, MOST_TOP_ROWS = 20 };

/* How many figures must part into groups and their sums, to be more than chance. */
enum { SUMMED_FIGURES = 20 };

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
    smew_labels_prepare();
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
        .further = g_ptr_array_new_with_free_func(g_free),
        .further_facts = json_object_new_array(),
        .main_titles = g_ptr_array_new_with_free_func(g_free),
        .description = g_string_new(NULL),
        .top_rows = g_ptr_array_new_with_free_func(g_free),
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
    g_ptr_array_unref(section->further);
    json_object_put(section->further_facts);
    g_ptr_array_unref(section->main_titles);
    g_string_free(section->description, TRUE);
    g_ptr_array_unref(section->top_rows);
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

const char *smew_section_name_groups(SmewSection *section, size_t column)
{
    g_array_set_size(section->fields, MAX(section->fields->len, column + 1));
    g_autoptr(GHashTable) taken = smew_names_new();
    for (guint i = 0; i < section->fields->len; i++)
        if (smew_section_field(section, i)->name != NULL)
            g_free(smew_names_take(taken, smew_section_field(section, i)->name));
    SmewField *field = &g_array_index(section->fields, SmewField, column);
    /* Not "group", which SQL would need in quotes. */
    field->name = field->name ? field->name : smew_names_take(taken, "section");
    return field->name;
}

void smew_section_describe(SmewSection *section, const char *text)
{
    GString *description = section->description;
    g_autofree char *line = g_strconcat("\n", text, "\n", NULL);
    if (*text != '\0' && description->len < DESCRIPTION_BYTES &&
        strstr(description->str, line) == NULL)
        g_string_append(description, line + (description->len > 0));
}

static gboolean is_numbered_day(const SmewCell *cell)
{
    SmewValue value;
    smew_value_read(cell, SMEW_SENSE_DATE, &value);
    return value.sense <= SMEW_SENSE_MISSING ||
           (value.sense == SMEW_SENSE_DATE && value.moment.days[0] > FIRST_LIKELY_DAY &&
            value.moment.days[0] < LAST_LIKELY_DAY);
}

static void describe_figures(SmewField *field, const SmewHead *head, int first, size_t column)
{
    double sizes = 0, group = 0;
    int count = 0, addends = 0, summed = 0;
    for (const SmewHeadRow *row = head->rows + first; row < head->rows + head->count; row++) {
        if (smew_head_sense(row, column) != SMEW_SENSE_NUMBER)
            continue;
        SmewValue value;
        smew_value_read(&row->cells[column], SMEW_SENSE_BLANK, &value);
        double figure = smew_value_real(&value, field->mark);
        gboolean closes = addends > 1 && figure != 0 && fabs(figure - group) <= fabs(group) * 1e-9;
        summed += closes ? addends : 0;
        addends = closes ? 0 : addends + (figure != 0);
        group = closes ? 0 : group + figure;
        sizes += fabs(figure);
        count++;
    }
    field->usual_size = count > 0 ? sizes / count : 0;
    field->has_sums = summed >= SUMMED_FIGURES;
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
    /* A row of one cell may be a footnote, and like a total it tells nothing about the column. */
    for (int i = first; i < head->count; i++) {
        gboolean tells = head->rows[i].filled > 1 && !head->rows[i].is_unusual;
        SmewSense sense = tells ? smew_head_sense(&head->rows[i], column) : 0;
        full_rows += tells;
        filled += sense != SMEW_SENSE_BLANK;
        mix.words += sense == SMEW_SENSE_WORDS;
        mix.values += sense > SMEW_SENSE_WORDS;
    }
    if (full_rows == 0)
        mix = smew_head_mix(head, column, first, head->count);
    field->figureless = !smew_tally_has_figures(&tally);
    field->valued = mix.values > 0 && mix.values >= mix.words;
    field->wordy = mix.words > mix.values;
    field->constant =
        filled > 1 ? filled + 1 + full_rows / 10 >= full_rows : filled == 1 && full_rows == 1;
    field->mark = tally.ruled_out & usual_mark ? SMEW_WAYS_OF_NUMBERS & ~usual_mark : usual_mark;
    if (field->valued)
        describe_figures(field, head, first, column);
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

static gboolean is_cents(const SmewCell *cell)
{
    return cell->length == 2 && smew_is_digit(cell->text[0]) && smew_is_digit(cell->text[1]);
}

/* R writes no name for its column of row names, and so a header that is one field short. */
static gboolean lacks_first_name(const SmewSection *section, const SmewHead *head,
                                 SmewHeaderRows header)
{
    if (!section->blocks->is_text || header.end != header.first + 1 || head->count < header.end + 2)
        return FALSE;
    const SmewHeadRow *names = &head->rows[header.first];
    g_autoptr(GHashTable) seen = smew_names_new();
    int ended = 0, split_numbers = 0, rows = head->count - header.end;
    for (const SmewHeadRow *row = names + 1; row < head->rows + head->count; row++) {
        if (row->count != names->count + 1 || row->first > 0 ||
            !g_hash_table_add(seen, smew_row_text(row->cells, 1)))
            return FALSE;
        ended += row->end == row->count;
        split_numbers += row->count > 2 && row->senses[row->count - 2] == SMEW_SENSE_NUMBER &&
                         row->senses[0] == SMEW_SENSE_WORDS &&
                         is_cents(&row->cells[row->count - 1]);
    }
    /* A comma that is a decimal mark makes each row one field longer too. */
    return ended * 2 > rows &&
           !(section->blocks->dialect.separator == ',' && split_numbers == rows) &&
           !smew_span_among(smew_cell_words(&names->cells[0]),
                            "id|n|no|#|index|row|rank|name|date");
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
            "the header is one name short, so the first column was taken as the rows' names.");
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
        describe_field(field, head, header.end + header.labels, column, mark);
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
    } else if (header.likeness == SMEW_LIKE_ANY_WORD) {
        g_autofree char *quote = smew_row_quote(rows[header.first].cells, rows[header.first].count);
        smew_notes_add(section->notes, "header_assumed",
                       "took row %" G_GINT64_FORMAT
                       " (%s) as the name of its list. If it is an item, set header_row=0.",
                       rows[header.first].number, quote);
    } else if (header.likeness == SMEW_LIKE_EITHER) {
        g_autofree char *quote = smew_row_quote(rows[header.first].cells, rows[header.first].count);
        smew_notes_add(section->notes, "header_in_doubt",
                       "took row %" G_GINT64_FORMAT
                       " (%s) as the header, though it is like the rows "
                       "under it. If it is a record, answers lack it: set header_row=0.",
                       rows[header.first].number, quote);
    } else if (header.end > header.first + 1) {
        g_autofree char *joined =
            smew_rows_phrase(rows[header.first].number, rows[header.end - 1].number);
        smew_notes_add(section->notes, "header_joined",
                       "joined %s into one header. If that is wrong, set header_row.", joined);
    }
    if (header.labels > 0) {
        g_autofree char *labels =
            smew_rows_phrase(rows[header.end].number, rows[header.end + header.labels - 1].number);
        smew_notes_add(section->notes, "label_rows",
                       "left out %s as more about the columns, which the table's description has. "
                       "If that is wrong, set header_row.",
                       labels);
    }
}

static SmewHeaderRows guess_header(const SmewSection *section, const SmewHead *head)
{
    /* Of drawn lines, the head keeps only one that opens it. */
    int rules = head->count > 1 && smew_label_is_rule(head->rows->cells, head->rows->count);
    const SmewHead rest = {head->rows + rules, head->count - rules, head->is_cut};
    SmewHeaderRows header =
        smew_header_pass_labels(&rest, smew_header_find(&rest, section->merges));
    header.first += rules;
    header.end += rules;
    if (header.end != header.first + 1 || header.labels > 0)
        return header;
    header.likeness = smew_header_likeness(head, header.first);
    header.end -= header.likeness == SMEW_LIKE_RECORD;
    return header;
}

static SmewHeaderRows find_header(const SmewSection *section, const SmewHead *head)
{
    const SmewDeclaredTable *declared = section->declared_as;
    SmewHeaderRows header = {0};
    gint64 top = declared ? declared->first_row : section->first_pair;
    while (header.first < head->count && head->rows[header.first].number < top)
        header.first++;
    /* One name over the figures is a header, and one over the labels a title. */
    const SmewHeadRow *row = head->rows + header.first;
    if (declared == NULL && header.first > 0 && header.first < head->count &&
        row[-1].first <= row->first)
        return (SmewHeaderRows){header.first, header.first, .labels = 0};
    if (declared == NULL || declared->header_rows < 0 || header.first == head->count)
        return guess_header(section, head);
    header.end = header.first;
    while (header.end < head->count &&
           head->rows[header.end].number < declared->first_row + declared->header_rows)
        header.end++;
    return header;
}

/* "Q1: How old are you?", for each label that says more than its column's name. */
static void describe_labels(SmewSection *section, const SmewHeadRow *names, const SmewHeadRow *row)
{
    for (size_t column = row->first; column < MIN(row->end, names->end); column++) {
        g_autofree char *name = smew_row_text(&names->cells[column], 1);
        g_autofree char *label = smew_row_text(&row->cells[column], 1);
        g_autofree char *line = g_strconcat(name, ": ", label, NULL);
        if (*label != '\0' && *label != '{' && strcmp(name, label) != 0)
            smew_section_describe(section, line);
    }
}

static void describe_top(SmewSection *section, const SmewHead *head, SmewHeaderRows header)
{
    for (int i = 0; i < MAX(header.first, header.end - 1); i++) {
        g_autofree char *text = smew_head_text(&head->rows[i]);
        if (i < header.first)
            smew_section_describe(section, text);
        if (i + 1 == header.first && head->rows[i].filled <= 2)
            section->last_title = text;
        if (i + MOST_TOP_ROWS >= header.first)
            g_ptr_array_add(section->top_rows, g_steal_pointer(&text));
    }
    for (int i = header.end; i < header.end + header.labels; i++)
        describe_labels(section, &head->rows[header.end - 1], &head->rows[i]);
}

gboolean smew_section_read_header(SmewSection *section, GError **error)
{
    if (!smew_blocks_seal(section->blocks, error) || !smew_section_choose_table(section, error))
        return FALSE;
    const SmewKeys *keys = section->keys;
    gboolean loose = section->layout == SMEW_GRID_LOOSE, told = loose && keys->has_header_row;
    g_auto(SmewHead) head = {0};
    if (!smew_head_read(&head, section->blocks, keys,
                        MAX(told ? keys->header_first : 0, section->first_row),
                        (SmewHeadLimits){HEAD_ROWS, HEAD_CELLS, G_MAXUINT}, error))
        return FALSE;
    if (section->names != NULL) {
        take_names(section, &head);
        return TRUE;
    }
    SmewHeaderRows header = {0, told ? 0 : 1, .labels = 0};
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
        header = find_header(section, &head);
        if (section->main_titles->len == 0)
            smew_head_add_titles(&head, section->main_titles);
        describe_top(section, &head, header);
        note_header(section, &head, header);
    }
    if (loose)
        smew_head_mark_unusual(&head);
    section->has_header = header.end > header.first;
    section->first_row = section->has_header ? head.rows[header.end + header.labels - 1].number + 1
                                             : head.rows[header.first].number;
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

/* A total of 1.600.000 shows what the 790.000 above it is, though it is no record. */
static void keep_marks(GArray *tallies, const GArray *all_rows)
{
    for (guint i = 0; i < MIN(tallies->len, all_rows->len); i++) {
        SmewTally *tally = &g_array_index(tallies, SmewTally, i);
        guint shown = g_array_index(all_rows, SmewTally, i).ruled_out & SMEW_WAYS_OF_NUMBERS;
        if (shown != SMEW_WAYS_OF_NUMBERS && tally->counts[SMEW_SENSE_NUMBER] > 0)
            tally->ruled_out |= shown;
    }
}

/* So that totals are tested on the figures as ways.c will read them. */
static void find_points(SmewSection *section)
{
    const GArray *tallies = section->census.tallies;
    SmewPoints least = SMEW_POINTS_LIKELY;
    for (guint i = 0; i < tallies->len; i++)
        if (smew_tally_may_hold(&g_array_index(tallies, SmewTally, i), SMEW_SENSE_NUMBER) &&
            g_array_index(tallies, SmewTally, i).ruled_out & SMEW_WAY_COMMA)
            least = SMEW_POINTS_SURE;
    for (guint i = 0; i < MIN(tallies->len, section->fields->len); i++)
        if (smew_tally_points(&g_array_index(tallies, SmewTally, i)) >= least)
            g_array_index(section->fields, SmewField, i).mark = SMEW_WAY_COMMA;
}

gboolean smew_section_read(SmewSection *section, GError **error)
{
    /* A range with a last row says which rows are records. */
    gboolean sifts = section->layout == SMEW_GRID_LOOSE && section->keys->last_row == G_MAXINT64;
    if (!smew_section_read_header(section, error) || !smew_section_census(section, error))
        return FALSE;
    if (sifts) {
        find_points(section);
        if (!smew_section_sift(section, error))
            return FALSE;
        gboolean carries = section->blocks->carrier != NULL;
        SmewCensus saved = section->census;
        g_autoptr(GArray) all_rows = g_array_ref(saved.tallies);
        if ((carries || section->left_out->len > 0 || section->last_row < G_MAXINT64) &&
            !smew_section_census(section, error))
            return FALSE;
        keep_marks(section->census.tallies, all_rows);
        /* The labels that rows now carry are not in the file, and make no row a long one. */
        if (carries) {
            section->census.long_rows = saved.long_rows;
            section->census.first_long_row = saved.first_long_row;
            section->census.irregular = TRUE;
        }
    }
    note_census(section);
    return TRUE;
}
