/* Each thread tallies the blocks that it takes. The commonest cells are judged right here, since
 * this pass stands before the first answer on a large file. */
#include "sql-worker/read/grid/section.h"

#include "sandbox/job.h"
#include "sql-worker/read/grid/labels.h"
#include "sql-worker/read/grid/suspect.h"

enum { BYTES_PER_THREAD = 1 << 20, MAX_THREADS = 8 };

typedef struct {
    const SmewSection *section;
    SmewCursor cursor;
    SmewCensus census;
    GThread *thread;
} Counter;

static void widen(Counter *counter, size_t width)
{
    GArray *tallies = counter->census.tallies;
    for (size_t column = tallies->len; column < width; column++) {
        g_autofree char *name = smew_section_name(counter->section, column);
        const SmewTypeKey *key = smew_keys_type(counter->section->keys, name);
        SmewTally tally = {.wanted = key ? key->sense : SMEW_SENSE_BLANK};
        tally.wordy = key ? key->sense == SMEW_SENSE_WORDS
                          : smew_section_field(counter->section, column)->wordy;
        tally.figureless = tally.wordy && smew_section_field(counter->section, column)->figureless;
        g_array_append_val(tallies, tally);
        counter->census.has_sums |= smew_section_field(counter->section, column)->has_sums;
    }
}

/* What a column must have seen, for one more short fraction to tell nothing new. */
enum { SEEN_FRACTIONS = SMEW_SAW_FRACTION | SMEW_SAW_LARGE | SMEW_SAW_NO_PERCENT };

/* Counts up to eight digits, with a point or without and after a minus or not, if one like it has
 * been tallied in full. */
static inline gboolean count_short_number(SmewTally *tally, const SmewCell *cell, gboolean is_text)
{
    guint negative = cell->text[0] == '-', length = cell->length - negative;
    if (length - 1 >= MIN(tally->longest, 8))
        return FALSE;
    const char *text = cell->text + negative;
    guint64 bytes;
    memcpy(&bytes, text, sizeof bytes);
    guint64 digits = (GUINT64_FROM_LE(bytes) ^ 0x3030303030303030) << (64 - 8 * length);
    guint64 others = ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
    guint whole_digits = length;
    if (others == 0) {
        guint size = length > 3                     ? SMEW_SAW_UNGROUPED
                     : length == 3 && text[0] > '1' ? SMEW_SAW_HUNDREDS
                                                    : SMEW_SAW_BARE_WHOLE;
        if (!(tally->saw & size))
            return FALSE;
    } else {
        guint decimals = (guint)__builtin_clzll(others) / 8;
        whole_digits -= decimals + 1;
        /* Only other sources care for the zeros at the end. 1.234 may be a whole number. */
        if (!is_text || (others & (others - 1)) != 0 || text[whole_digits] != '.' ||
            whole_digits == 0 || decimals == 0 || decimals == 3 ||
            !(tally->scales >> decimals & 1) || (tally->saw & SEEN_FRACTIONS) != SEEN_FRACTIONS ||
            !(tally->spelled & SMEW_SPELLED_PART) || !(tally->ruled_out & SMEW_WAY_COMMA))
            return FALSE;
    }
    if ((text[0] == '0') & (whole_digits > 1))
        return FALSE;
    if (!(tally->saw & SMEW_SAW_LARGE) || !(tally->saw & SMEW_SAW_NO_PERCENT))
        tally->saw |= (GUINT64_SWAP_LE_BE(digits) >= SMEW_TALLY_LARGE / 10 << 8) * SMEW_SAW_LARGE |
                      (digits != 0) * SMEW_SAW_NO_PERCENT;
    tally->counts[SMEW_SENSE_NUMBER]++;
    return TRUE;
}

/* Among words, whether it is wrapped or may be a number: most of the column might be. */
static inline gboolean needs_reading(const SmewCell *cell)
{
    enum { LONGEST_NUMBER = 12 };
    char first = cell->text[0], last = cell->text[cell->length - (cell->length > 0)];
    return (first == '=') |
           ((cell->length <= LONGEST_NUMBER) & smew_is_digit(first) & smew_is_digit(last));
}

/* Whether eight bytes have `pattern`'s marks, with a digit wherever it has a 0. */
static inline gboolean fits_pattern(const char *text, const char *pattern)
{
    guint64 bytes, wanted, slack = 0;
    memcpy(&bytes, text, sizeof bytes);
    memcpy(&wanted, pattern, sizeof wanted);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        slack |= (guint64)(pattern[i] == '0' ? 0x76 : 0x7F) << 8 * i;
    guint64 off = GUINT64_FROM_LE(bytes ^ wanted);
    return (((off + slack) | off) & 0x8080808080808080) == 0;
}

static inline int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

/* 2025-01-28 09:05:00, or with `has_clock` unset its date alone: near today, and in any month. */
static inline gboolean is_ordinary_date(const SmewCell *cell, gboolean has_clock)
{
    const char *text = cell->text;
    if (cell->length == 19 && has_clock) {
        if ((text[10] != ' ' && text[10] != 'T') || !fits_pattern(text + 11, "00:00:00") ||
            two_digits(text + 11) > 23 || text[14] > '5' || text[17] > '5')
            return FALSE;
    } else if (cell->length != 10) {
        return FALSE;
    }
    return fits_pattern(text, "0000-00-") && fits_pattern(text + 2, "00-00-00") &&
           (guint)two_digits(text) - 19 < 2 && (guint)two_digits(text + 5) - 1 < 12 &&
           (guint)two_digits(text + 8) - 1 < 28;
}

static void count_words(Counter *counter, size_t column, const SmewCell *cell)
{
    if (cell->kind != SMEW_CELL_TEXT)
        return;
    SmewSpan words = smew_cell_words(cell);
    const char *label = smew_section_field(counter->section, column)->label;
    counter->census.suspect |= smew_label_may_be_total(words.at, words.end - words.at) ||
                               (label != NULL && smew_span_is(words, label));
}

/* The sum of a long run of figures is longer than any of them, so few need a look. */
static void watch_number(Counter *counter, SmewTally *tally, const SmewCell *cell)
{
    if (cell->kind == SMEW_CELL_TEXT) {
        guint length = cell->length - (cell->text[0] == '-');
        if (length <= tally->longest)
            return;
        tally->longest = length;
    }
    const SmewCursor *cursor = &counter->cursor;
    counter->census.has_sums |=
        counter->section->layout == SMEW_GRID_LOOSE &&
        smew_suspect_first_sum(counter->section, cursor, cell - cursor->cells);
}

static inline void count_cells(Counter *counter)
{
    const SmewCursor *cursor = &counter->cursor;
    SmewTally *tally = (SmewTally *)counter->census.tallies->data;
    gboolean is_text = counter->section->blocks->is_text;
    gboolean sparse = cursor->count < counter->section->field_count;
    for (const SmewCell *cell = cursor->cells, *end = cell + cursor->count; cell < end;
         cell++, tally++) {
        if (cell->kind == SMEW_CELL_EMPTY) {
            sparse = TRUE;
            continue;
        }
        if (cell->kind == SMEW_CELL_TEXT) {
            if (tally->wordy && tally->word.row != 0 && !needs_reading(cell)) {
                tally->counts[SMEW_SENSE_WORDS]++;
                if (smew_label_may_be_total(cell->text, cell->length) && !counter->census.suspect)
                    counter->census.suspect |=
                        smew_label_of(smew_cell_words(cell)) >= SMEW_LABEL_PHRASE;
                continue;
            }
            if (count_short_number(tally, cell, is_text))
                continue;
            if (tally->saw & SMEW_SAW_NO_ZONE &&
                is_ordinary_date(cell, (tally->saw & SMEW_SAW_TIME_OF_DAY) != 0)) {
                tally->counts[SMEW_SENSE_DATE]++;
                continue;
            }
        }
        SmewSense sense = smew_tally_add(tally, cell, cursor->row);
        if (sense == SMEW_SENSE_WORDS)
            count_words(counter, cell - cursor->cells, cell);
        else if (sense == SMEW_SENSE_NUMBER)
            watch_number(counter, tally, cell);
    }
    if (G_UNLIKELY(sparse) && !counter->census.suspect &&
        counter->section->layout == SMEW_GRID_LOOSE)
        counter->census.suspect = smew_suspect_sparse_row(counter->section, cursor);
}

/* Whether the row starts as a rule, a comment or the header does. */
static inline gboolean starts_oddly(const SmewCell *first, const char *label)
{
    if (first->kind != SMEW_CELL_TEXT || first->length < 2)
        return FALSE;
    const char *text = first->text;
    return memcmp(text, "--", 2) == 0 || memcmp(text, "==", 2) == 0 || memcmp(text, "# ", 2) == 0 ||
           (label != NULL && text[0] == label[0] && text[1] == label[1] &&
            smew_span_is(smew_cell_words(first), label));
}

static void count_odd_row(Counter *counter)
{
    const SmewCursor *cursor = &counter->cursor;
    SmewCensus *census = &counter->census;
    size_t width = counter->section->field_count;
    census->irregular = TRUE;
    if (cursor->fields.stray_quote && census->stray_quotes++ == 0)
        census->first_stray_row = cursor->row;
    if (counter->section->has_header && cursor->count > width &&
        !smew_row_is_blank(cursor->cells + width, cursor->count - width) &&
        census->long_rows++ == 0)
        census->first_long_row = cursor->row;
}

static gpointer count_blocks(gpointer data)
{
    Counter *counter = data;
    const SmewSection *section = counter->section;
    SmewCursor *cursor = &counter->cursor;
    SmewCensus *census = &counter->census;
    gboolean is_text = section->blocks->is_text;
    const char *first_label = smew_section_field(section, section->left)->label;
    while (smew_cursor_next(cursor)) {
        if (!smew_section_is_record(section, cursor)) {
            gboolean empty_line = is_text && cursor->count == 1 && cursor->cells[0].length == 0 &&
                                  cursor->cells[0].text[0] != '"' && section->field_count > 1;
            census->irregular |=
                cursor->row >= section->first_row ? !empty_line : cursor->fields.loose_quote;
            continue;
        }
        if (G_UNLIKELY(is_text &&
                       (cursor->count != section->field_count || cursor->fields.loose_quote)))
            count_odd_row(counter);
        if (G_UNLIKELY(cursor->count > census->tallies->len))
            widen(counter, cursor->count);
        count_cells(counter);
        if (section->left < cursor->count &&
            starts_oddly(&cursor->cells[section->left], first_label))
            census->suspect = TRUE;
        if (census->records++ == 0)
            census->first_row = cursor->row;
        census->last_row = cursor->row;
        census->last_block = cursor->block;
    }
    return NULL;
}

static gint64 earlier(gint64 row, gint64 other)
{
    return row == 0 || other == 0 ? row + other : MIN(row, other);
}

static void merge(Counter *counter, const SmewCensus *other)
{
    SmewCensus *census = &counter->census;
    widen(counter, other->tallies->len);
    for (guint i = 0; i < other->tallies->len; i++)
        smew_tally_merge(&g_array_index(census->tallies, SmewTally, i),
                         &g_array_index(other->tallies, SmewTally, i));
    census->records += other->records;
    census->first_row = earlier(census->first_row, other->first_row);
    census->last_row = MAX(census->last_row, other->last_row);
    census->last_block = MAX(census->last_block, other->last_block);
    census->long_rows += other->long_rows;
    census->first_long_row = earlier(census->first_long_row, other->first_long_row);
    census->stray_quotes += other->stray_quotes;
    census->first_stray_row = earlier(census->first_stray_row, other->first_stray_row);
    census->irregular |= other->irregular;
    census->suspect |= other->suspect;
    census->has_sums |= other->has_sums;
}

gboolean smew_section_census(SmewSection *section, GError **error)
{
    const SmewBlocks *blocks = section->blocks;
    gint64 bytes = MAX(blocks->extent.end - blocks->extent.start,
                       (gint64)blocks->places->len * SMEW_BLOCK_BYTES);
    gint64 threads = CLAMP(MIN(bytes / BYTES_PER_THREAD, smew_granted()->threads), 1, MAX_THREADS);
    g_assert(threads >= 1);
    /* Kept apart, so that no two threads write to one cache line. */
    struct {
        _Alignas(128) Counter counter;
    } slots[MAX_THREADS];
    guint next_block = 0;
    for (gint64 i = threads - 1; i >= 0; i--) {
        Counter *counter = &slots[i].counter;
        *counter =
            (Counter){section, .census.tallies = g_array_new(FALSE, FALSE, sizeof(SmewTally))};
        widen(counter, section->fields->len);
        smew_cursor_start(&counter->cursor, section->blocks, section->keys, &next_block);
        /* The others take the share of a thread that does not start. */
        if (i > 0)
            counter->thread = g_thread_try_new("census", count_blocks, counter, NULL);
    }
    Counter *first = &slots[0].counter;
    count_blocks(first);
    gboolean counted = smew_cursor_end(&first->cursor, error);
    for (gint64 i = 1; i < threads; i++) {
        Counter *counter = &slots[i].counter;
        if (counter->thread != NULL)
            g_thread_join(counter->thread);
        counted &= smew_cursor_end(&counter->cursor, counted ? error : NULL);
        merge(first, &counter->census);
        g_array_unref(counter->census.tallies);
    }
    g_clear_pointer(&section->census.tallies, g_array_unref);
    section->census = first->census;
    return counted;
}
