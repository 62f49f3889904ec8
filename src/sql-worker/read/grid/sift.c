/* One pass in order, with running sums. A row that may belong to the foot of the table waits: it
 * is a record after all if a plain record follows, and is left out if none does. */
#include "sql-worker/read/grid/section.h"

#include "base/notes.h"
#include "sql-worker/read/grid/labels.h"
#include "sql-worker/read/grid/sums.h"

enum { MAX_WAITING = 200, SENTENCE_WORDS = 4, FEWEST_ADDENDS = 3, LAST_ROWS = 100 };

typedef struct {
    gint64 count, first, last;
    char *quote; /* of the first */
} Rows;

typedef struct {
    SmewSection *section;
    SmewSums *sums;
    gint64 previous_row;
    Rows foot, foot_totals; /* those that wait, and the totals among them */
    gint64 foot_start;      /* the last row before them */
    Rows subtotals, headers, rules, comments, doubtful, rest;
    gint64 unproved; /* rows labelled as totals, inside the table, that do not add up */
    GArray *subtotal_rows;
    Rows top;   /* a first record that is labelled as a total */
    Rows stray; /* the last record, if it is a lone word among many gaps */
    Rows end;   /* the last record, if its one number is the sum of the others */
} Sift;

typedef struct {
    SmewLabel label;
    SmewSpan first_words; /* of the first filled cell */
    size_t first;
    int filled, words, values;
    int gaps;     /* blanks where records have something */
    int key_gaps; /* those among the words, or in the first column */
    int misfits;  /* words where records have values */
    int echoes;   /* cells that say what the header says */
    gboolean after_gap, starts_with_words;
} Shape;

static void add_row(Rows *rows, const SmewCursor *cursor)
{
    if (rows->count++ == 0) {
        rows->first = cursor->row;
        rows->quote = smew_row_quote(cursor->cells, cursor->count);
    }
    rows->last = cursor->row;
}

static void clear_rows(Rows *rows)
{
    g_free(rows->quote);
    *rows = (Rows){0};
}

/* Fills the sums' current row, too. */
static Shape shape_of(Sift *sift, const SmewCursor *cursor)
{
    static const SmewCell nothing = {0};
    const SmewSection *section = sift->section;
    Shape shape = {.after_gap = sift->previous_row > 0 && cursor->row > sift->previous_row + 1};
    smew_sums_start_row(sift->sums);
    for (size_t column = 0; column < MAX(cursor->count, section->fields->len); column++) {
        const SmewCell *cell = column < cursor->count ? &cursor->cells[column] : &nothing;
        const SmewField *field = smew_section_field(section, column);
        SmewValue value;
        smew_value_read(cell, SMEW_SENSE_BLANK, &value);
        if (value.sense == SMEW_SENSE_BLANK) {
            shape.gaps += field->constant;
            shape.key_gaps += field->constant && (field->wordy || column == section->left);
            continue;
        }
        SmewSpare spare;
        SmewSpan words = smew_cell_words(cell);
        if (shape.filled++ == 0) {
            shape.first = column;
            shape.first_words = words;
            shape.starts_with_words = value.sense == SMEW_SENSE_WORDS;
        }
        if (field->label != NULL && shape.echoes + 1 == shape.filled)
            shape.echoes +=
                smew_span_is(smew_span_trim(smew_cell_print(cell, &spare)), field->label);
        shape.values += value.sense > SMEW_SENSE_WORDS;
        if (value.sense == SMEW_SENSE_NUMBER)
            smew_sums_set(sift->sums, column, &value, field->mark);
        if (value.sense != SMEW_SENSE_WORDS)
            continue;
        shape.misfits += field->valued;
        if (shape.words++ < 3)
            shape.label = MAX(shape.label, smew_label_of(words));
    }
    return shape;
}

static gboolean repeats_header(const Sift *sift, const Shape *shape)
{
    if (shape->echoes < shape->filled)
        return FALSE;
    int labels = 0;
    for (guint column = 0; column < sift->section->fields->len; column++)
        labels += smew_section_field(sift->section, column)->label != NULL;
    return shape->echoes == labels && (labels > 1 || shape->misfits > 0);
}

static gboolean starts_other_table(const Sift *sift, const Shape *shape)
{
    gboolean set_apart = shape->after_gap || sift->foot.count > 0;
    return set_apart && smew_sums_rows(sift->sums) > 0 && shape->words == shape->filled &&
           shape->filled > 1 && shape->label == SMEW_LABEL_PLAIN && shape->misfits > 0 &&
           (sift->foot.count > 0 || shape->misfits > 1 || shape->gaps > 0 || shape->echoes > 0 ||
            shape->filled > (int)sift->section->field_count);
}

static gboolean is_sentence(SmewSpan words)
{
    int count = 1 + (words.at < words.end && words.end[-1] == '.');
    for (const char *at = words.at; at < words.end; at++)
        count += *at == ' ' ? 1 : *at == ':' ? 2 : 0;
    return count >= SENTENCE_WORDS;
}

static gboolean is_footnote(const Sift *sift, const Shape *shape)
{
    const SmewField *field = smew_section_field(sift->section, shape->first);
    SmewSpan words = shape->first_words;
    gboolean marked = smew_label_is_footnote(words), lone = shape->filled == 1;
    gboolean apart = shape->after_gap || sift->foot.count > 0;
    if (shape->words == 0)
        return lone && apart && shape->gaps > 1 && sift->foot.count > 0;
    /* In a table of one column, only a mark and a change of kind or a gap tell a footnote. */
    if (sift->section->fields->len - sift->section->left == 1)
        return (marked || is_sentence(words)) && (field->valued || (marked && shape->after_gap));
    gboolean odd =
        field->valued || (size_t)(words.end - words.at) > field->longest + field->longest / 2;
    if (lone && (sift->foot.count > 0 || (marked && is_sentence(words))))
        return TRUE;
    if (lone && shape->gaps > 0)
        return (marked && (odd || apart || !g_ascii_isalpha(*words.at))) ||
               (apart && (odd || shape->gaps > 1 || is_sentence(words))) ||
               (odd && (field->valued || is_sentence(words)));
    gboolean caption = words.at < words.end && words.end[-1] == ':';
    if (marked || caption)
        return shape->misfits > 0 || (apart && (shape->gaps > 0 || caption)) ||
               (shape->gaps > 0 && (caption || is_sentence(words)));
    return shape->values == 0 && shape->misfits > 0 && is_sentence(words) && (odd || apart);
}

/* For a row that no record follows. */
static gboolean is_total(const Sift *sift, const Shape *shape)
{
    gint64 rows = smew_sums_rows(sift->sums);
    gboolean unlike =
        shape->key_gaps > 0 || shape->misfits > 0 || shape->after_gap || sift->foot.count > 0;
    if (rows == 0 || (shape->label == SMEW_LABEL_PLAIN && shape->key_gaps == 0))
        return FALSE;
    SmewProof proof = smew_sums_prove(sift->sums);
    switch (shape->label) {
    case SMEW_LABEL_TOTAL:
        return unlike || proof.sums > 0 || proof.means > 0 || proof.near > 0 ||
               (shape->words == 1 && (proof.highest > 0 || shape->gaps > 0));
    case SMEW_LABEL_PHRASE:
        return (proof.sums > 0 && (rows > 1 || unlike)) || (unlike && shape->gaps > 0) ||
               (unlike && proof.highest + proof.means > 0) || sift->foot_totals.count > 0;
    case SMEW_LABEL_STATISTIC:
        return sift->foot_totals.count > 0 ||
               (rows > 1 && proof.sums > 0 && proof.sums * 2 >= proof.numbers) ||
               (rows > 1 && proof.means > 0 && (unlike || proof.means == proof.numbers));
    default:
        return shape->words == 0 && rows > 1 && proof.sums > 0 &&
               proof.sums + proof.means == proof.numbers &&
               (rows > 2 || proof.sums > 1 || shape->after_gap);
    }
}

/* How many columns add up to a row that no known word calls a total: "Whole year". */
static int unnamed_sums(const Sift *sift, const Shape *shape)
{
    if (!shape->starts_with_words || smew_sums_rows(sift->sums) < FEWEST_ADDENDS)
        return 0;
    SmewProof proof = smew_sums_prove(sift->sums);
    return proof.sums * 2 > proof.numbers && proof.highest > 0 ? proof.sums : 0;
}

/* A record follows the rows that wait, so they lie inside the table. */
static void end_waiting(Sift *sift)
{
    clear_rows(&sift->foot);
    clear_rows(&sift->foot_totals);
}

static gboolean is_comment(const Shape *shape)
{
    SmewSpan words = shape->first_words;
    return words.end - words.at > 2 && memcmp(words.at, "# ", 2) == 0 && shape->values == 0 &&
           shape->gaps + shape->misfits > 0;
}

static void leave_out(Sift *sift, Rows *rows, const SmewCursor *cursor)
{
    add_row(rows, cursor);
    g_array_append_val(sift->section->left_out, cursor->row);
}

/* A lone word is a short record, unless a footnote goes on from it. */
static void follow_stray(Sift *sift, const Shape *shape, gboolean footnote,
                         const SmewCursor *cursor)
{
    if (sift->stray.count > 0 && footnote && !shape->after_gap) {
        sift->foot = sift->stray;
        sift->foot_start = sift->stray.first - 1;
        sift->stray = (Rows){0};
    }
    clear_rows(&sift->stray);
    if (!footnote && shape->filled == 1 && shape->words == 1 && shape->gaps > 2 &&
        shape->label == SMEW_LABEL_PLAIN && !shape->after_gap && smew_sums_rows(sift->sums) > 0)
        add_row(&sift->stray, cursor);
}

static void sift_row(Sift *sift, const SmewCursor *cursor)
{
    Shape shape = shape_of(sift, cursor);
    gboolean rule = smew_label_is_rule(cursor->cells, cursor->count);
    if (rule || is_comment(&shape)) {
        leave_out(sift, rule ? &sift->rules : &sift->comments, cursor);
        return;
    }
    gint64 previous = sift->previous_row;
    sift->previous_row = cursor->row;
    if (repeats_header(sift, &shape)) {
        leave_out(sift, &sift->headers, cursor);
        end_waiting(sift);
        return;
    }
    if (sift->foot.count == 0)
        sift->foot_start = previous;
    gboolean footnote = previous > 0 && is_footnote(sift, &shape);
    if (!footnote && starts_other_table(sift, &shape)) {
        add_row(&sift->rest, cursor);
        return;
    }
    follow_stray(sift, &shape, footnote, cursor);
    gboolean total = is_total(sift, &shape);
    int unnamed = total ? 0 : unnamed_sums(sift, &shape);
    if (!footnote)
        clear_rows(&sift->end);
    if (unnamed == 1)
        add_row(&sift->end, cursor);
    gboolean waits = (total || footnote || unnamed > 1) && sift->foot.count < MAX_WAITING;
    SmewProof proof =
        shape.label >= SMEW_LABEL_PHRASE ? smew_sums_prove(sift->sums) : (SmewProof){0};
    if (total && proof.sums > 0 && proof.sums * 2 >= proof.numbers) {
        add_row(&sift->subtotals, cursor);
        g_array_append_val(sift->subtotal_rows, cursor->row);
        smew_sums_end_group(sift->sums);
    } else if (shape.label == SMEW_LABEL_TOTAL && shape.values > 0) {
        add_row(previous == 0 ? &sift->top : &sift->doubtful, cursor);
        if (previous == 0)
            smew_sums_keep_top(sift->sums);
    } else if (!total) {
        smew_sums_add_row(sift->sums);
    }
    if (!waits) {
        sift->unproved = sift->doubtful.count;
        end_waiting(sift);
        return;
    }
    add_row(&sift->foot, cursor);
    if (total || unnamed > 1)
        add_row(&sift->foot_totals, cursor);
}

static void note_rows(Sift *sift, const char *code, const Rows *rows, gint64 count,
                      const char *what)
{
    if (count == 0)
        return;
    g_autofree char *which =
        count == 1 ? smew_rows_phrase(rows->first, rows->first)
                   : g_strdup_printf("%" G_GINT64_FORMAT " rows from row %" G_GINT64_FORMAT " on",
                                     count, rows->first);
    smew_notes_add(sift->section->notes, code,
                   "left out %s as %s: %s. To choose the rows, set range.", which, what,
                   rows->quote);
}

static int compare_rows(gconstpointer a, gconstpointer b)
{
    return *(const gint64 *)a < *(const gint64 *)b ? -1 : 1;
}

static void conclude(Sift *sift)
{
    SmewSection *section = sift->section;
    if (sift->foot.count > 0 || sift->rest.count > 0)
        section->last_row = sift->foot_start;
    guint inside = 0;
    while (inside < sift->subtotal_rows->len &&
           g_array_index(sift->subtotal_rows, gint64, inside) <= section->last_row)
        inside++;
    if (sift->top.count > 0 && smew_sums_top_adds_up(sift->sums)) {
        g_array_append_val(section->left_out, sift->top.first);
        note_rows(sift, "total_rows", &sift->top, 1, "the total of the rows below");
        sift->top.count = 0;
    }
    /* Where some do not add up, "Total" is one value of a column, and all such rows stay. */
    const Rows *kept = sift->top.count > 0 ? &sift->top : &sift->doubtful;
    if (sift->unproved + sift->top.count > 0) {
        smew_notes_add(section->notes, "total_rows_kept",
                       "kept row %" G_GINT64_FORMAT
                       " (%s) and any like it as records, since other rows do "
                       "not add up to them. If they are totals, filter them out of sums.",
                       kept->first, kept->quote);
    } else {
        g_array_append_vals(section->left_out, sift->subtotal_rows->data, inside);
        note_rows(sift, "total_rows", &sift->subtotals, inside, "subtotals");
    }
    if (sift->end.count > 0 && sift->end.first <= section->last_row)
        smew_notes_add(section->notes, "total_rows_kept",
                       "kept row %" G_GINT64_FORMAT " (%s) as a record, though it is the sum of "
                       "the rows above. If it is a total, set range to leave it out.",
                       sift->end.first, sift->end.quote);
    g_array_sort(section->left_out, compare_rows);
    note_rows(sift, "header_repeated", &sift->headers, sift->headers.count, "the header again");
    note_rows(sift, "ruled_rows", &sift->rules, sift->rules.count, "a drawn line");
    note_rows(sift, "comment_rows", &sift->comments, sift->comments.count, "a comment");
    gint64 totals = sift->foot_totals.count;
    note_rows(sift, totals > 0 ? "total_rows" : "footnote_rows", &sift->foot, sift->foot.count,
              totals == 0                 ? "a footnote below the table"
              : totals < sift->foot.count ? "totals and footnotes below the table"
                                          : "a total below the table");
    note_rows(sift, "other_table", &sift->rest, sift->rest.count, "another table below this one");
}

/* Spares a large, plain file the pass. */
static gboolean ends_plainly(SmewSection *section)
{
    const SmewCensus *census = &section->census;
    g_autoptr(SmewSums) sums = smew_sums_new(census->tallies->len);
    Sift sift = {.section = section, .sums = sums};
    guint block = census->last_block;
    SmewCursor cursor;
    smew_cursor_start(&cursor, section->blocks, section->keys, &block);
    gboolean plain = FALSE;
    while (smew_cursor_next(&cursor) && cursor.row <= census->last_row) {
        if (cursor.row < census->last_row - LAST_ROWS)
            continue;
        Shape shape = shape_of(&sift, &cursor);
        SmewProof proof = smew_sums_prove(sums);
        gboolean may_add_up =
            shape.starts_with_words &&
            ((proof.beyond * 2 > proof.numbers && proof.highest > 0) || smew_sums_rows(sums) == 0);
        plain = shape.label == SMEW_LABEL_PLAIN && shape.key_gaps == 0 && !may_add_up &&
                !is_footnote(&sift, &shape);
        smew_sums_add_row(sums);
    }
    /* A failure to read will come again in the pass. */
    return smew_cursor_end(&cursor, NULL) && plain;
}

gboolean smew_section_sift(SmewSection *section, GError **error)
{
    const SmewCensus *census = &section->census;
    g_autoptr(SmewSums) sums = smew_sums_new(census->tallies->len);
    g_autoptr(GArray) subtotal_rows = g_array_new(FALSE, FALSE, sizeof(gint64));
    Sift sift = {.section = section, .sums = sums, .subtotal_rows = subtotal_rows};
    gboolean has_gaps = census->last_row - census->first_row + 1 > census->records;
    if (census->records == 0 ||
        (census->last_block > 0 && !census->suspect && !has_gaps && ends_plainly(section)))
        return TRUE;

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
    conclude(&sift);
    Rows *all[] = {&sift.foot,  &sift.foot_totals, &sift.subtotals, &sift.headers,
                   &sift.rules, &sift.comments,    &sift.doubtful,  &sift.rest,
                   &sift.top,   &sift.stray,       &sift.end};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        clear_rows(all[i]);
    return smew_cursor_end(&cursor, error);
}
