/* Reads the body in order. Drawn lines, comments and the header again are left out at once; every
 * other row goes into the ledger, whose stages give it a role. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "sql-worker/read/grid/suspect.h"
#include "sql-worker/read/values/marks.h"

enum { SENTENCE_WORDS = 4, LAST_ROWS = 100, LEAST_INDENT = 2, RESULTS_IN_A_ROW = 3 };

typedef struct {
    gint64 count, first;
    char *quote; /* of the first */
} Rows;

typedef struct {
    SmewSection *section;
    SmewLedger ledger;
    SmewFigure figures[SMEW_LEDGER_COLUMNS]; /* of the current row */
    gint64 previous_row, records;
    guint nesting;     /* the next of the section's */
    size_t key_column; /* the first that records seldom leave blank */
    gboolean in_foot;  /* the last row looked like a total or a footnote */
    gboolean overflowed;
    SmewSums group;      /* the records since the last row with a total's label */
    GArray *late_totals; /* of gint64: subtotals that added up after the ledger was full */
    gint64 late_doubts;  /* and how many did not */
    Rows headers, rules, comments, rest;
} Sift;

static void clear_rows(Rows *rows)
{
    g_free(rows->quote);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, clear_rows)

static void start_sift(Sift *sift, SmewSection *section)
{
    *sift = (Sift){.section = section, .key_column = section->left};
    smew_ledger_init(&sift->ledger, section);
    sift->late_totals = g_array_new(FALSE, FALSE, sizeof(gint64));
    while (sift->key_column < section->left + SMEW_LEDGER_STUBS &&
           !smew_section_field(section, sift->key_column)->constant)
        sift->key_column++;
}

static void clear_sift(Sift *sift)
{
    smew_ledger_clear(&sift->ledger);
    g_array_unref(sift->late_totals);
    clear_rows(&sift->headers);
    clear_rows(&sift->rules);
    clear_rows(&sift->comments);
    clear_rows(&sift->rest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sift, clear_sift)

static void add_row(Rows *rows, const SmewCursor *cursor)
{
    if (rows->count++ == 0) {
        rows->first = cursor->row;
        rows->quote = smew_row_quote(cursor->cells, cursor->count);
    }
}

static int declared_depth(Sift *sift, gint64 row)
{
    const GArray *nestings = sift->section->nestings;
    int depth = 0;
    for (; sift->nesting < nestings->len; sift->nesting++) {
        const SmewNesting *nesting = &g_array_index(nestings, SmewNesting, sift->nesting);
        if (nesting->row > row)
            break;
        depth = nesting->row == row ? nesting->depth : 0;
    }
    return depth;
}

static void add_indent(const Sift *sift, SmewRowShape *shape, const SmewCell *cell, size_t column)
{
    if (cell->kind != SMEW_CELL_TEXT || g_ascii_isalnum(cell->text[0]) ||
        (shape->depth + shape->inset > 0 && column > shape->first))
        return;
    int indent = smew_label_indent((SmewSpan){cell->text, cell->text + cell->length});
    if (column == shape->first && indent >= LEAST_INDENT) {
        shape->depth += indent;
    } else if (column - sift->section->left < SMEW_LEDGER_STUBS) {
        shape->inset = indent;
        shape->inset_column = column;
    }
}

/* Deep in a long table, a cell among words is read only if it may be a total's label. */
static gboolean is_surely_plain(const Sift *sift, const SmewCursor *cursor, const SmewField *field,
                                const SmewCell *cell)
{
    return !sift->ledger.is_detailed && field->wordy && cell->kind == SMEW_CELL_TEXT &&
           cursor->row < sift->section->census.last_row - LAST_ROWS && !smew_cell_is_blank(cell) &&
           cell->text[0] != ' ' && !smew_label_may_be_total(cell->text, cell->length);
}

/* Fills the current row's figures, too. */
static SmewRowShape shape_of(Sift *sift, const SmewCursor *cursor)
{
    static const SmewCell nothing = {0};
    const SmewSection *section = sift->section;
    const SmewLedger *ledger = &sift->ledger;
    SmewRowShape shape = {
        .after_gap = sift->previous_row > 0 && cursor->row > sift->previous_row + 1,
        .is_short = section->blocks->is_text && cursor->count < section->field_count,
        .is_large = section->census.has_sums && smew_suspect_large_row(section, cursor)};
    memset(sift->figures, 0, ledger->width * sizeof *sift->figures);
    int figure = 0;
    for (size_t column = 0; column < MAX(cursor->count, section->fields->len); column++) {
        const SmewCell *cell = column < cursor->count ? &cursor->cells[column] : &nothing;
        const SmewField *field = smew_section_field(section, column);
        figure += figure < ledger->width && ledger->columns[figure] < column;
        SmewValue value = {.sense = SMEW_SENSE_WORDS};
        gboolean is_plain = is_surely_plain(sift, cursor, field, cell);
        if (!is_plain)
            smew_value_read(cell, SMEW_SENSE_BLANK, &value);
        if (value.sense == SMEW_SENSE_BLANK) {
            shape.gaps += field->constant;
            shape.lacks_words |= field->wordy;
            shape.key_gaps += field->constant && (field->wordy || column == section->left);
            continue;
        }
        if (shape.filled++ == 0) {
            shape.first = column;
            shape.starts_with_words = value.sense == SMEW_SENSE_WORDS;
            shape.starts_as_misfit = shape.starts_with_words && field->valued;
            shape.depth = declared_depth(sift, cursor->row);
        }
        if (value.sense == SMEW_SENSE_WORDS)
            add_indent(sift, &shape, cell, column);
        SmewSpare spare;
        if (field->label != NULL && shape.echoes + 1 == shape.filled)
            shape.echoes +=
                smew_span_is(smew_span_trim(smew_cell_print(cell, &spare)), field->label);
        shape.values += value.sense > SMEW_SENSE_WORDS;
        shape.strays += value.sense == SMEW_SENSE_DATE && field->wordy;
        gboolean is_clock = value.sense == SMEW_SENSE_TIME || value.sense == SMEW_SENSE_DURATION;
        if (figure < ledger->width &&
            (ledger->of_clocks[figure] ? is_clock : value.sense == SMEW_SENSE_NUMBER) &&
            ledger->columns[figure] == column && (column > section->left || field->valued)) {
            sift->figures[figure] = smew_figure_of(&value, field->mark);
            shape.figures++;
        }
        if (value.sense != SMEW_SENSE_WORDS ||
            (field->valued && shape.filled > 1 && smew_marker_is_evident(smew_cell_words(cell))))
            continue;
        shape.misfits += field->valued;
        /* After a figure, a phrase is a remark on it: "58% of total". */
        SmewLabel label = shape.words++ < 3 && !is_plain ? smew_label_of(smew_cell_words(cell))
                                                         : SMEW_LABEL_PLAIN;
        if (label == SMEW_LABEL_TOTAL || !field->valued || shape.figures == 0)
            shape.label = MAX(shape.label, label);
    }
    if (shape.starts_with_words && (shape.lacks_words || cursor->row == section->census.last_row))
        shape.may_sum_up = smew_label_may_sum_up(smew_cell_words(&cursor->cells[shape.first]));
    return shape;
}

static gboolean repeats_header(const Sift *sift, const SmewRowShape *shape,
                               const SmewCursor *cursor)
{
    const SmewSection *section = sift->section;
    if (shape->echoes < shape->filled) {
        /* The upper rows of a header, and the titles of a printed page. */
        if (section->top_rows->len == 0 || shape->gaps + shape->misfits == 0 || sift->records == 0)
            return FALSE;
        g_autofree char *text = smew_row_text(cursor->cells, cursor->count);
        return g_ptr_array_find_with_equal_func(section->top_rows, text, g_str_equal, NULL);
    }
    int labels = 0;
    for (guint column = 0; column < section->fields->len; column++)
        labels += smew_section_field(section, column)->label != NULL;
    return shape->echoes == labels && (labels > 1 || shape->misfits > 0);
}

static gboolean starts_other_table(const Sift *sift, const SmewRowShape *shape)
{
    const SmewSection *section = sift->section;
    return (shape->after_gap || sift->in_foot) && sift->records > 0 &&
           shape->words == shape->filled && shape->filled > 1 &&
           shape->label <= SMEW_LABEL_RESULT && shape->misfits > 0 &&
           (sift->in_foot || shape->misfits > 1 || shape->gaps > 0 || shape->echoes > 0 ||
            shape->filled > (int)section->field_count);
}

static gboolean is_sentence(SmewSpan words)
{
    int count = 1 + (words.at < words.end && words.end[-1] == '.');
    for (const char *at = words.at; at < words.end; at++)
        count += *at == ' ' ? 1 : *at == ':' ? 2 : 0;
    return count >= SENTENCE_WORDS || smew_span_ends(words, "。") ||
           memmem(words.at, words.end - words.at, "：", strlen("：")) != NULL;
}

/* Names capitalize their words. */
static gboolean is_prose(SmewSpan words)
{
    for (gunichar before = 0, letter; words.at < words.end; before = letter)
        if (g_unichar_islower(letter = smew_span_take(&words)) && before == ' ')
            return TRUE;
    return FALSE;
}

static gboolean is_footnote(const Sift *sift, const SmewRowShape *shape, SmewSpan words)
{
    const SmewField *field = smew_section_field(sift->section, shape->first);
    gboolean lone = shape->filled == 1, apart = shape->after_gap || sift->in_foot;
    if (shape->words == 0)
        return lone && shape->gaps > 1 && sift->in_foot;
    gboolean is_narrow = sift->section->fields->len - sift->section->left == 1;
    if (!is_narrow && !apart && !lone && shape->gaps + shape->misfits == 0)
        return FALSE;
    gboolean marked = smew_label_is_footnote(words);
    /* In a table of one column, only a mark and a change of kind or a gap tell a footnote. */
    if (is_narrow)
        return (marked || is_sentence(words)) && (field->valued || (marked && shape->after_gap));
    gboolean odd =
        field->valued || (size_t)(words.end - words.at) > field->longest + field->longest / 2;
    if (lone && (sift->in_foot || (marked && is_sentence(words))))
        return TRUE;
    if (lone && shape->gaps > 0)
        return (marked && (odd || apart || !g_ascii_isalpha(*words.at))) ||
               (apart && (odd || shape->gaps > 1 || is_sentence(words))) ||
               (odd && (field->valued || is_sentence(words))) ||
               ((size_t)(words.end - words.at) > 3 * field->longest && is_prose(words));
    /* A count of the records: "2, record(s) downloaded". */
    if (shape->after_gap && shape->filled == 2 && shape->figures == 1 && shape->gaps > 1 &&
        !shape->starts_with_words && sift->figures[0].sum == (double)sift->records)
        return TRUE;
    if (apart && shape->starts_as_misfit && shape->filled == 2 && shape->gaps > 0)
        return TRUE;
    /* Numbered, under their heading: "1, Estimates are final." */
    if (sift->in_foot && shape->filled == 2 && !shape->starts_with_words && shape->misfits > 0 &&
        smew_section_field(sift->section, shape->first)->wordy)
        return TRUE;
    /* A key to the markers: "x, withheld". */
    if (apart && shape->filled == 2 && shape->values == 0 && smew_marker_is_evident(words) &&
        smew_section_field(sift->section, shape->first + 1)->valued)
        return TRUE;
    gboolean caption = words.at < words.end && words.end[-1] == ':';
    if (marked || caption)
        return shape->misfits > 0 || (apart && (shape->gaps > 0 || caption)) ||
               (shape->gaps > 0 && (caption || is_sentence(words)));
    return shape->values == 0 && shape->misfits > 0 && is_sentence(words) && (odd || apart);
}

static gboolean is_comment(const SmewRowShape *shape, SmewSpan words)
{
    return words.end - words.at > 2 && memcmp(words.at, "# ", 2) == 0 && shape->values == 0 &&
           shape->gaps + shape->misfits > 0;
}

static void leave_out(Sift *sift, Rows *rows, const SmewCursor *cursor)
{
    add_row(rows, cursor);
    g_array_append_val(sift->section->left_out, cursor->row);
}

static gboolean is_plain(const SmewLine *line)
{
    const SmewRowShape *shape = &line->shape;
    return shape->label == SMEW_LABEL_PLAIN && shape->key_gaps == 0 && !shape->starts_as_misfit &&
           !shape->is_large && !line->is_footnote && !line->is_declared_total &&
           !smew_line_is_bare(line);
}

/* A long table's first and last rows keep their own lines, since totals stand there. */
static gboolean joins_last_line(const Sift *sift, const SmewLine *line)
{
    const SmewLedger *ledger = &sift->ledger;
    if (ledger->is_detailed || ledger->count < 2 ||
        line->row > sift->section->census.last_row - LAST_ROWS)
        return FALSE;
    const SmewLine *last = &ledger->lines[ledger->count - 1];
    return sift->overflowed ||
           (is_plain(line) && is_plain(last) && !line->shape.after_gap &&
            line->shape.first == last->shape.first && line->shape.depth == last->shape.depth &&
            line->shape.depth >= last[-1].shape.depth && line->shape.first >= sift->key_column);
}

static void enter_line(Sift *sift, SmewLine *line, const SmewCursor *cursor)
{
    SmewLedger *ledger = &sift->ledger;
    gboolean joins = joins_last_line(sift, line),
             is_labelled = line->shape.label >= SMEW_LABEL_PHRASE;
    gboolean is_late_total =
        sift->overflowed && is_labelled &&
        smew_proof_holds(smew_figures_prove(ledger, sift->figures, &sift->group));
    if (is_late_total)
        g_array_append_val(sift->late_totals, line->row);
    else if (joins && (is_labelled || line->shape.is_large))
        sift->late_doubts++;
    else if (joins)
        smew_ledger_extend(ledger, cursor->row, sift->figures);
    if (is_labelled)
        sift->group = (SmewSums){0};
    else
        smew_sums_add_row(&sift->group, ledger, sift->figures);
    if (joins || is_late_total)
        return;
    line->lead = smew_ledger_keep(ledger, &cursor->cells[line->shape.first]);
    for (size_t i = 0, column = sift->section->left; i < SMEW_LEDGER_STUBS; i++, column++)
        if (column < cursor->count)
            line->stubs[i] = column == line->shape.first
                                 ? line->lead
                                 : smew_ledger_keep(ledger, &cursor->cells[column]);
    /* What follows a total or a gap may be a result, whose figures the description will need. */
    gboolean follows_total = line->shape.after_gap;
    for (int i = MAX(ledger->count - RESULTS_IN_A_ROW, 0); i < ledger->count; i++)
        follows_total |=
            ledger->lines[i].shape.label != SMEW_LABEL_PLAIN || ledger->lines[i].shape.after_gap;
    g_autofree char *text = is_plain(line) && !follows_total
                                ? smew_row_text(&line->lead, 1)
                                : smew_row_text(cursor->cells, cursor->count);
    line->text = g_string_chunk_insert(ledger->texts, text);
    smew_ledger_add(ledger, line, sift->figures);
    /* The rest will share the last line, which must be a record. */
    sift->overflowed |= !is_labelled && smew_ledger_is_full(ledger);
}

/* A lone word is a short record, unless a footnote goes on from it. */
static void follow_stray(SmewLine *last, const SmewLine *line)
{
    const SmewRowShape *shape = &last->shape;
    last->is_footnote |= line->is_footnote && !line->shape.after_gap && shape->filled == 1 &&
                         shape->words == 1 && shape->gaps > 2 && !shape->after_gap &&
                         shape->label == SMEW_LABEL_PLAIN;
}

static void sift_row(Sift *sift, const SmewCursor *cursor)
{
    SmewSection *section = sift->section;
    SmewLedger *ledger = &sift->ledger;
    SmewLine line = {cursor->row, cursor->row, 1, shape_of(sift, cursor), .from = -1};
    SmewLine *last = ledger->count > 0 ? &ledger->lines[ledger->count - 1] : NULL;
    SmewSpan words = smew_cell_words(&cursor->cells[line.shape.first]);
    if (smew_label_is_rule(cursor->cells, cursor->count)) {
        leave_out(sift, &sift->rules, cursor);
        return;
    }
    if (is_comment(&line.shape, words)) {
        leave_out(sift, &sift->comments, cursor);
        g_autofree char *text = smew_row_text(cursor->cells, cursor->count);
        smew_section_describe(section, text);
        return;
    }
    sift->previous_row = cursor->row;
    if (repeats_header(sift, &line.shape, cursor)) {
        leave_out(sift, &sift->headers, cursor);
        if (last != NULL)
            last->before_header = last->last_row >= cursor->row - 2;
        sift->in_foot = FALSE;
        return;
    }
    const SmewDeclaredTable *declared = section->declared_as;
    gboolean is_declared = declared != NULL && cursor->row <= declared->last_row;
    line.is_declared_total = is_declared && cursor->row > declared->last_row - declared->total_rows;
    line.is_footnote = last != NULL && !is_declared && is_footnote(sift, &line.shape, words);
    if (!line.is_footnote && !is_declared &&
        (cursor->row > section->surveyed_end || !smew_line_is_bare(&line)) &&
        starts_other_table(sift, &line.shape)) {
        add_row(&sift->rest, cursor);
        return;
    }
    if (ledger->count > 1)
        follow_stray(last, &line);
    sift->in_foot = line.is_footnote || line.is_declared_total ||
                    (line.shape.label == SMEW_LABEL_TOTAL && line.shape.words == 1) ||
                    (line.shape.label >= SMEW_LABEL_PHRASE && line.shape.gaps > 0);
    sift->records += !smew_line_is_bare(&line);
    enter_line(sift, &line, cursor);
}

static void note_rows(Sift *sift, const char *code, const Rows *rows, const char *what)
{
    if (rows->count == 0)
        return;
    g_autofree char *which =
        rows->count == 1
            ? smew_rows_phrase(rows->first, rows->first)
            : g_strdup_printf("%" G_GINT64_FORMAT " rows from row %" G_GINT64_FORMAT " on",
                              rows->count, rows->first);
    smew_notes_add(sift->section->notes, code,
                   "left out %s as %s: %s. data_peek shows the rows; to choose them, set range.",
                   which, what, rows->quote);
}

static void add_line(Rows *rows, const SmewLine *line)
{
    if (rows->count++ == 0) {
        rows->first = line->row;
        rows->quote = smew_text_quote(line->text);
    }
}

static int compare_rows(gconstpointer a, gconstpointer b)
{
    return *(const gint64 *)a < *(const gint64 *)b ? -1 : 1;
}

/* A total that no sum of the records gives, as a profit or an amount with tax is. */
static gboolean is_result(const SmewLine *line)
{
    return line->role == SMEW_ROLE_TOTAL && line->from < 0 && line->end == 0 &&
           line->shape.words > 0 && line->shape.figures > 0;
}

static void act_on_roles(Sift *sift)
{
    SmewSection *section = sift->section;
    const SmewLedger *ledger = &sift->ledger;
    g_auto(Rows) subtotals = {0};
    g_auto(Rows) remarks = {0};
    g_auto(Rows) foot = {0};
    gint64 totals = 0;
    for (int i = 0; i < ledger->count; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->role == SMEW_ROLE_REMARK || is_result(line))
            smew_section_describe(section, line->text);
        if (i >= ledger->foot) {
            add_line(&foot, line);
            totals += line->role == SMEW_ROLE_TOTAL;
        } else if (line->role != SMEW_ROLE_RECORD) {
            g_array_append_val(section->left_out, line->row);
            if (line->role != SMEW_ROLE_HEADING)
                add_line(line->role == SMEW_ROLE_REMARK ? &remarks : &subtotals, line);
        }
    }
    g_array_append_vals(section->left_out, sift->late_totals->data, sift->late_totals->len);
    subtotals.count += subtotals.count > 0 ? sift->late_totals->len : 0;
    if (foot.count + sift->rest.count > 0)
        section->last_row = (foot.count > 0 ? foot.first : sift->rest.first) - 1;
    g_array_sort(section->left_out, compare_rows);
    note_rows(sift, "total_rows", &subtotals, subtotals.count > 1 ? "subtotals" : "a total");
    note_rows(sift, "header_repeated", &sift->headers, "the header again");
    note_rows(sift, "ruled_rows", &sift->rules, "a drawn line");
    note_rows(sift, "comment_rows", &sift->comments, "a comment");
    note_rows(sift, "comment_rows", &remarks, "a remark");
    note_rows(sift, totals > 0 ? "total_rows" : "footnote_rows", &foot,
              totals == 0           ? "a footnote below the table"
              : totals < foot.count ? "totals and footnotes below the table"
                                    : "a total below the table");
    note_rows(sift, "other_table", &sift->rest, "another table below this one");
}

/* With too many odd rows to hold, subtotals go only if each adds up by itself. */
static void keep_the_body(Sift *sift)
{
    SmewLedger *ledger = &sift->ledger;
    const SmewLine *kept = NULL;
    g_array_set_size(sift->late_totals, 0);
    for (SmewLine *line = ledger->lines; line < ledger->lines + ledger->foot; line++) {
        if (!kept && (line->role == SMEW_ROLE_TOTAL || line->shape.label >= SMEW_LABEL_PHRASE))
            kept = line;
        line->role = SMEW_ROLE_RECORD;
    }
    if (kept != NULL)
        smew_notes_add(sift->section->notes, "total_rows_kept",
                       "kept row %" G_GINT64_FORMAT " and any like it as records, since there are "
                       "too many to check within memory_mb. If they are totals, filter them out "
                       "of sums.",
                       kept->row);
}

static void give_roles(Sift *sift)
{
    SmewLedger *ledger = &sift->ledger;
    if (!sift->overflowed)
        smew_ledger_find_parents(ledger);
    smew_ledger_find_summary(ledger);
    if (!sift->overflowed) {
        smew_ledger_find_running(ledger);
        smew_ledger_find_openings(ledger);
    }
    smew_ledger_find_totals(ledger);
    if (sift->late_doubts > 0)
        keep_the_body(sift);
    if (sift->overflowed)
        return;
    smew_ledger_find_afterwords(ledger);
    smew_ledger_find_closings(ledger);
    smew_ledger_find_groups(ledger);
    smew_ledger_warn_of_indents(ledger);
    smew_ledger_warn_of_unmarked(ledger);
    smew_ledger_fill_labels(ledger);
}

static gboolean has_record(const SmewLedger *ledger)
{
    for (int i = 0; i < ledger->foot; i++)
        if (ledger->lines[i].role == SMEW_ROLE_RECORD)
            return TRUE;
    return FALSE;
}

/* Spares a large, plain file the pass. */
static gboolean ends_plainly(SmewSection *section)
{
    const SmewCensus *census = &section->census;
    g_auto(Sift) sift = {0};
    start_sift(&sift, section);
    SmewSums sums = {0};
    guint block = census->last_block;
    SmewCursor cursor;
    smew_cursor_start(&cursor, section->blocks, section->keys, &block);
    gboolean plain = FALSE;
    while (smew_cursor_next(&cursor) && cursor.row <= census->last_row) {
        if (cursor.row < census->last_row - LAST_ROWS ||
            smew_row_is_blank(cursor.cells, cursor.count))
            continue;
        SmewLine line = {.records = 1, .shape = shape_of(&sift, &cursor)};
        const SmewRowShape *shape = &line.shape;
        smew_ledger_add(&sift.ledger, &line, sift.figures);
        SmewProof proof = smew_ledger_prove(&sift.ledger, sift.ledger.count - 1, &sums);
        gboolean may_add_up =
            shape->starts_with_words &&
            ((proof.beyond * 2 > proof.numbers && proof.highest > 0) || sums.records == 0);
        plain = shape->label == SMEW_LABEL_PLAIN && shape->key_gaps == 0 && !may_add_up &&
                !shape->may_sum_up &&
                !is_footnote(&sift, shape, smew_cell_words(&cursor.cells[shape->first]));
        smew_sums_add(&sums, &sift.ledger, sift.ledger.count - 1);
    }
    /* A failure to read will come again in the pass. */
    return smew_cursor_end(&cursor, NULL) && plain;
}

gboolean smew_section_sift(SmewSection *section, GError **error)
{
    const SmewCensus *census = &section->census;
    gboolean has_cause = census->last_block == 0 || census->suspect || census->has_sums ||
                         (section->declared_as && section->declared_as->total_rows > 0) ||
                         section->nestings->len > 0 ||
                         census->last_row - census->first_row + 1 > census->records;
    if (census->records == 0 || (!has_cause && ends_plainly(section)))
        return TRUE;

    g_auto(Sift) sift = {0};
    start_sift(&sift, section);
    SmewCursor cursor;
    smew_cursor_start(&cursor, section->blocks, section->keys, NULL);
    while (smew_cursor_next(&cursor)) {
        if (cursor.row < section->first_row || smew_row_is_blank(cursor.cells, cursor.count))
            continue;
        if (sift.rest.count > 0)
            add_row(&sift.rest, &cursor);
        else
            sift_row(&sift, &cursor);
    }
    if (!smew_cursor_end(&cursor, error))
        return FALSE;
    if (sift.ledger.count > 0)
        give_roles(&sift);
    /* With neither a header nor a record, nothing would be left of the table. */
    if (section->has_header || has_record(&sift.ledger))
        act_on_roles(&sift);
    else
        g_array_set_size(section->left_out, 0);
    return TRUE;
}
