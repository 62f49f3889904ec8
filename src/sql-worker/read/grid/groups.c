/* A row of words alone is a heading, or else a record that lacks its other values. It takes a sign
 * to make it a heading, and then the rows like it are headings too. Each level becomes a column. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "base/text.h"

enum { MOST_LEVELS = 8 };

static int compare_places(const SmewLine *a, const SmewLine *b)
{
    if (a->shape.first != b->shape.first)
        return a->shape.first < b->shape.first ? -1 : 1;
    return (a->shape.depth > b->shape.depth) - (a->shape.depth < b->shape.depth);
}

/* The first row with values under a bare line, past the headings between; or NULL. */
static const SmewLine *first_member(const SmewLedger *ledger, int index)
{
    for (int i = index + 1; i < MIN(ledger->foot, index + MOST_LEVELS); i++)
        if (!smew_line_is_bare(&ledger->lines[i]))
            return &ledger->lines[i];
    return NULL;
}

static gboolean is_candidate(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    return line->role == SMEW_ROLE_RECORD && smew_line_is_bare(line) &&
           first_member(ledger, index) != NULL;
}

static gboolean is_in_capitals(const SmewLine *line)
{
    int capitals = 0;
    SmewSpan words = smew_cell_words(&line->lead);
    while (words.at < words.end) {
        gunichar letter = smew_span_take(&words);
        if (g_unichar_islower(letter))
            return FALSE;
        capitals += g_unichar_isupper(letter);
    }
    return capitals > 3;
}

/* "--- Bar ---", "[Bar]" or "【Bar】". */
static gboolean is_framed(SmewSpan words)
{
    return smew_span_starts(words, "--|==|**|[|【|■|●") &&
           (smew_span_ends(words, "--|==|**|]|】") || smew_span_starts(words, "■|●"));
}

static SmewSense sense_of(const SmewLine *line)
{
    SmewValue value;
    smew_value_read(&line->lead, SMEW_SENSE_BLANK, &value);
    return value.sense;
}

typedef enum { NO_SIGN, WEAK_SIGN, SURE_SIGN } Sign;

static Sign sign_of(const SmewLedger *ledger, int index, const guint8 *closed)
{
    const SmewLine *line = &ledger->lines[index], *member = first_member(ledger, index);
    SmewSpan words = smew_cell_words(&line->lead);
    gboolean is_caption = words.at < words.end && words.end[-1] == ':';
    if (line->before_header || is_caption)
        return SURE_SIGN;
    if (closed[member - ledger->lines] && line + 1 == member && line->shape.filled > 1)
        return WEAK_SIGN;
    if (closed[member - ledger->lines] && line->shape.filled == 1)
        return SURE_SIGN;
    if (line->shape.filled == 1 && is_in_capitals(line) && !is_in_capitals(member) &&
        !member->shape.starts_with_words)
        return WEAK_SIGN;
    /* Further right, it is the rest of a cell of the row above. */
    if (line->shape.first > member->shape.first && !line->shape.starts_as_misfit)
        return NO_SIGN;
    if (line->shape.filled > 1)
        return line->shape.starts_as_misfit ? WEAK_SIGN : NO_SIGN;
    if (line->shape.starts_as_misfit && line->shape.gaps > 1)
        return SURE_SIGN;
    if (compare_places(line, line + 1) < 0)
        return line->shape.first == line[1].shape.first && ledger->section->nestings->len > 0
                   ? SURE_SIGN
                   : WEAK_SIGN;
    if (line->shape.words == 0)
        return sense_of(line) != sense_of(member) ? WEAK_SIGN : NO_SIGN;
    gboolean is_apart = line->shape.after_gap && !member->shape.after_gap;
    gboolean is_named = strstr(line->text, ": ") != NULL && strstr(member->text, ": ") == NULL;
    return is_apart || is_named || is_framed(words) || line->shape.starts_as_misfit ||
                   (line->shape.is_short && !member->shape.is_short && line->shape.gaps > 1) ||
                   (is_in_capitals(line) && !is_in_capitals(member))
               ? WEAK_SIGN
               : NO_SIGN;
}

/* With no sign at all: the table starts with one, each has rows under it, and they break the order
 * that a sorted list with gaps would keep. */
static gboolean is_regular_pattern(const SmewLedger *ledger)
{
    const SmewLine *first = first_member(ledger, 0);
    int levels = first ? (int)(first - ledger->lines) : 0, headings = 0, descents = 0;
    gint64 records = 0;
    for (int i = 0; i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        gboolean is_bare = smew_line_is_bare(line);
        if (is_bare && (line->shape.gaps < 2 || line->shape.words != 1 || line->shape.filled != 1 ||
                        line->shape.first != ledger->lines->shape.first ||
                        !first_member(ledger, i) || first_member(ledger, i) - line > levels))
            return FALSE;
        headings += is_bare && !smew_line_is_bare(line + 1);
        records += is_bare ? 0 : line->records;
        descents += i > 0 && g_ascii_strcasecmp(line[-1].text, line->text) > 0;
    }
    return headings > 1 && smew_line_is_bare(ledger->lines) && records >= 2 * headings &&
           descents > 0;
}

static void mark_remarks(SmewLedger *ledger)
{
    for (int i = 0; i < ledger->foot; i++) {
        SmewLine *line = &ledger->lines[i];
        if (line->role == SMEW_ROLE_RECORD && line->is_footnote && smew_line_is_bare(line) &&
            line->shape.filled == 1 && smew_label_is_footnote(smew_cell_words(&line->lead)) &&
            strchr(line->text, ' ') != NULL && !is_framed(smew_cell_words(&line->lead)) &&
            (line->shape.starts_as_misfit || strchr(line->text, ':') || line->before_header ||
             !g_ascii_isalpha(line->text[0])))
            line->role = SMEW_ROLE_REMARK;
    }
}

static int compare_to_line(const void *row, const void *line)
{
    gint64 one = *(const gint64 *)row, other = ((const SmewLine *)line)->row;
    return (one > other) - (one < other);
}

/* For each line, whether it has a cell that is merged across the table. Owned. */
static guint8 *find_banners(const SmewLedger *ledger)
{
    const SmewSection *section = ledger->section;
    guint8 *banners = g_malloc0(ledger->count);
    for (guint i = 0; i < section->merges->len; i++) {
        const SmewMerge *merge = &g_array_index(section->merges, SmewMerge, i);
        gint64 row = merge->first_row;
        const SmewLine *line =
            bsearch(&row, ledger->lines, ledger->count, sizeof *line, compare_to_line);
        if (line != NULL && merge->first_column <= section->left &&
            merge->last_column + 1 >= section->fields->len)
            banners[line - ledger->lines] = TRUE;
    }
    return banners;
}

static void mark_headings(SmewLedger *ledger)
{
    g_autofree guint8 *closed = g_malloc0(ledger->count);
    /* A total closes a heading only where most groups have one: a first record may lack its values.
     */
    int groups = 0, headed = 0;
    for (const SmewLine *line = ledger->lines; line < ledger->lines + ledger->count; line++) {
        if (line->role != SMEW_ROLE_TOTAL || line->from < 0 || closed[line->from])
            continue;
        const SmewLine *above = line->from > 0 ? &ledger->lines[line->from - 1] : NULL;
        gboolean is_headed = above != NULL && smew_line_is_bare(above);
        closed[line->from] = TRUE;
        groups++;
        headed += is_headed + (is_headed && smew_line_echoes(line, above));
    }
    if (headed < 2 || headed * 2 <= groups)
        memset(closed, 0, ledger->count);
    g_autofree guint8 *signs = g_malloc0(ledger->count), *banners = find_banners(ledger);
    int candidates = 0, signed_ones = 0, sure = 0, deepest = 0;
    for (int i = 0; i < ledger->foot; i++) {
        if (!is_candidate(ledger, i))
            continue;
        signs[i] = MAX(sign_of(ledger, i, closed), banners[i] ? WEAK_SIGN : NO_SIGN);
        if (signs[i] == NO_SIGN && i > 0 && signs[i - 1] != NO_SIGN &&
            ledger->lines[i].shape.filled == 1 && ledger->lines[i].shape.depth == 0)
            signs[i] = WEAK_SIGN;
        candidates++;
        signed_ones += signs[i] != NO_SIGN;
        sure += signs[i] == SURE_SIGN;
        deepest = signs[i] != NO_SIGN ? MAX(deepest, ledger->lines[i].shape.depth) : deepest;
    }
    gboolean opens = candidates > 0 && is_candidate(ledger, 0);
    gboolean all = (signed_ones * 2 >= candidates &&
                    (sure > 0 || signed_ones > 1 || (opens && signed_ones > 0))) ||
                   is_regular_pattern(ledger);
    for (int i = 0; i < ledger->foot; i++) {
        SmewLine *line = &ledger->lines[i];
        if (!is_candidate(ledger, i))
            continue;
        /* Under a heading that is closed or indents its rows, a bare row is an empty record. */
        gboolean is_like = line->shape.filled == 1 && line->shape.depth <= deepest &&
                           line->shape.first <= first_member(ledger, i)->shape.first &&
                           (i == 0 || sure < signed_ones || line[-1].role != SMEW_ROLE_RECORD) &&
                           (line->shape.words > 0 || i == 0);
        if (signs[i] == SURE_SIGN || (all && (signs[i] != NO_SIGN || is_like)) ||
            (all && signed_ones == 0))
            line->role = SMEW_ROLE_HEADING;
    }
}

typedef struct {
    const SmewLine *line;
    int start;        /* its first member */
    gboolean indents; /* its rows lie deeper than it does */
} Open;

typedef struct {
    SmewLedger *ledger;
    Open open[MOST_LEVELS];
    int depth, levels;
    GArray *labels[MOST_LEVELS]; /* of SmewCarried */
    gssize homes[MOST_LEVELS];   /* the column that a level's headings stand in, or -1 */
} Outline;

static void close_to(Outline *outline, int depth, gint64 row)
{
    for (; outline->depth > MAX(depth, 0); outline->depth--) {
        GArray *labels = outline->labels[outline->depth - 1];
        g_array_index(labels, SmewCarried, labels->len - 1).last_row = row - 1;
    }
}

static void open_group(Outline *outline, const SmewLine *line, int start, gboolean indents)
{
    close_to(outline, MOST_LEVELS - 1, line->row);
    int level = outline->depth++;
    outline->open[level] = (Open){line, start, indents};
    if (level == outline->levels) {
        outline->labels[outline->levels++] = g_array_new(FALSE, FALSE, sizeof(SmewCarried));
        outline->homes[level] = (gssize)line->shape.first;
    }
    if (outline->homes[level] != (gssize)line->shape.first)
        outline->homes[level] = -1;
    SmewCell cell = line->lead;
    if (smew_cell_has_text(&cell) || (line->role == SMEW_ROLE_HEADING && line->shape.filled > 1)) {
        SmewSpan words = line->role == SMEW_ROLE_HEADING
                             ? (SmewSpan){line->text, line->text + strlen(line->text)}
                             : smew_cell_words(&cell);
        words.end -= words.end - words.at > 1 && words.end[-1] == ':';
        cell = (SmewCell){SMEW_CELL_TEXT, words.end - words.at, .text = words.at};
    }
    g_array_append_vals(outline->labels[level], &(SmewCarried){line->row, G_MAXINT64, cell}, 1);
}

/* Headings in one place nest only when they follow each other: a run of two replaces two levels. */
static void place_heading(Outline *outline, int index, gboolean after_closing)
{
    const SmewLedger *ledger = outline->ledger;
    const SmewLine *line = &ledger->lines[index], *member = first_member(ledger, index);
    int depth = outline->depth, run = 1;
    while (depth > 0 && compare_places(outline->open[depth - 1].line, line) > 0)
        depth--;
    while (line + run < member && compare_places(line + run, line) == 0)
        run++;
    gboolean is_nested = after_closing || (index > 0 && line[-1].role == SMEW_ROLE_HEADING);
    while (depth > 0 && compare_places(outline->open[depth - 1].line, line) == 0 &&
           (outline->open[depth - 1].indents || (!is_nested && run-- > 0)))
        depth--;
    close_to(outline, depth, line->row);
    /* A first row may start further right only for lack of a value. */
    gboolean indents = compare_places(line, line + 1) < 0 &&
                       (line[1].shape.first == line->shape.first ||
                        !smew_section_field(ledger->section, line->shape.first)->constant);
    open_group(outline, line, (int)(member - ledger->lines), indents);
}

/* Whether the line ends the open group without being in it. */
static gboolean has_left(const Outline *outline, int index)
{
    const SmewLine *line = &outline->ledger->lines[index];
    const Open *open = &outline->open[outline->depth - 1];
    if (open->line->role == SMEW_ROLE_PARENT)
        return index >= open->line->end;
    return open->indents && line->role != SMEW_ROLE_TOTAL && line->role != SMEW_ROLE_REMARK &&
           compare_places(line, open->line) <= 0;
}

static gboolean close_by_total(Outline *outline, const SmewLine *total)
{
    int depth = outline->depth;
    while (depth > 0 && outline->open[depth - 1].start > total->from)
        depth--;
    depth -= depth > 0 && outline->open[depth - 1].start == total->from;
    gboolean closes = depth < outline->depth;
    close_to(outline, depth, total->row);
    return closes;
}

/* Where the header comes again under each heading, the first heading passed for a title. */
static gboolean starts_with_title(const SmewLedger *ledger, SmewLine *title)
{
    const char *text = ledger->section->last_title;
    for (int i = 0; text != NULL && i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->role != SMEW_ROLE_HEADING)
            continue;
        *title = *line;
        title->row = 0;
        title->text = text;
        title->lead = (SmewCell){SMEW_CELL_TEXT, strlen(text), .text = text};
        return i > 0 && line->before_header;
    }
    return FALSE;
}

static void trace_outline(Outline *outline, SmewLine *title)
{
    const SmewLedger *ledger = outline->ledger;
    if (starts_with_title(ledger, title))
        open_group(outline, title, 0, FALSE);
    gboolean after_closing = FALSE;
    for (int i = 0; i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        while (outline->depth > 0 && has_left(outline, i))
            close_to(outline, outline->depth - 1, line->row);
        if (line->role == SMEW_ROLE_PARENT)
            open_group(outline, line, i + 1, TRUE);
        else if (line->role == SMEW_ROLE_HEADING)
            place_heading(outline, i, after_closing);
        if (line->role != SMEW_ROLE_TOTAL)
            after_closing = FALSE;
        else if (line->from >= 0)
            after_closing |= close_by_total(outline, line);
    }
}

static gboolean is_vacant(const SmewLedger *ledger, gssize column)
{
    for (int i = 0; column >= 0 && i < ledger->foot; i++)
        if (ledger->lines[i].role == SMEW_ROLE_RECORD &&
            (gssize)ledger->lines[i].shape.first <= column)
            return FALSE;
    return column >= 0 && !smew_carrier_has(ledger->section->blocks->carrier, column);
}

void smew_ledger_find_groups(SmewLedger *ledger)
{
    SmewSection *section = ledger->section;
    mark_remarks(ledger);
    mark_headings(ledger);
    Outline outline = {.ledger = ledger};
    SmewLine title;
    trace_outline(&outline, &title);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int level = 0; level < outline.levels; level++) {
        g_autoptr(GArray) labels = outline.labels[level];
        size_t column = is_vacant(ledger, outline.homes[level])
                            ? (size_t)outline.homes[level]
                            : MAX(section->fields->len, section->census.tallies->len);
        if (column >= SMEW_TABLE_MAX_COLUMNS)
            continue;
        g_ptr_array_add(names, (char *)smew_section_name_groups(section, column));
        smew_carrier_add(&section->blocks->carrier, column, labels);
    }
    if (names->len == 0)
        return;
    for (int i = 0; i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->shape.depth > 0)
            smew_carrier_unindent(section->blocks->carrier, line->shape.first);
        else if (line->shape.inset > 0 && i > 0 && line[-1].role == SMEW_ROLE_PARENT)
            smew_carrier_unindent(section->blocks->carrier, line->shape.inset_column);
    }
    const SmewLine *first = ledger->lines;
    while (first->role != SMEW_ROLE_HEADING && first->role != SMEW_ROLE_PARENT)
        first++;
    g_autofree char *quote = smew_text_quote(first->text);
    g_autofree char *listed = smew_text_list(names, names->len);
    smew_notes_add(section->notes, "group_column",
                   "rows that head a group, such as row %" G_GINT64_FORMAT " (%s), are no records. "
                   "Their rows have their words in the column%s %s.",
                   first->row, quote, names->len > 1 ? "s" : "", listed);
}
