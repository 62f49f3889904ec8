/* A gutter is a run of places that is blank in every line of the table. The middle lines of the
 * sample give a first set. The others join them from the inside out, unless they would close a
 * wide gutter, as a title does. Gutters of one space must then be borne out by the header. */
#include "sql-worker/read/text/fixed.h"

#include "sql-worker/read/values/span.h"

enum { MAX_LINES = 400, MAX_PLACES = 4096 };

typedef struct {
    int start, end;
} Run;

/* What a place counts. Programs pad by any of them. */
typedef enum { LETTERS, SCREEN_CELLS, BYTES } Unit;

typedef struct {
    SmewSplitter splitter;
    Unit unit;
    guint count;
    Run gutters[];
} Columns;

typedef struct {
    SmewSpan text;
    guint8 *inked; /* for each place */
    int width;
    gboolean has_gap, is_rule, in_table;
} Line;

/* Takes one character, and gives the places that it fills. */
static inline int take_letter(SmewSpan *text, Unit unit)
{
    if ((guchar)*text->at < 0x80 || unit == BYTES) {
        text->at++;
        return 1;
    }
    gunichar letter = smew_span_take(text);
    return unit == LETTERS ? 1 : g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
}

static SmewSpan without_spaces(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\f'))
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return (SmewSpan){start, end};
}

static gboolean has_gap(SmewSpan line)
{
    line = without_spaces(line.at, line.end);
    return memmem(line.at, line.end - line.at, "  ", 2) != NULL;
}

static gboolean is_rule(SmewSpan line)
{
    gboolean has_run = FALSE;
    for (const char *at = line.at; at < line.end; at++) {
        if (*at != ' ' && *at != '-' && *at != '=' && *at != '_')
            return FALSE;
        has_run |= *at != ' ' && line.end - at > 2 && at[1] == *at && at[2] == *at;
    }
    return has_run;
}

static SmewCell cell_of(const char *start, const char *end)
{
    SmewSpan text = without_spaces(start, end);
    return (SmewCell){.kind = text.at < text.end ? SMEW_CELL_TEXT : SMEW_CELL_EMPTY,
                      .length = (guint32)(text.end - text.at),
                      .text = text.at};
}

/* A value may be longer than any in the sample, so a row is cut at the longest run of spaces that
 * touches the gutter. Gives NULL when there is none. */
static const char *find_cut(SmewSpan *rest, int *place, Run gutter, Unit unit, const char *floor)
{
    while (rest->at < rest->end && *place < gutter.start)
        *place += take_letter(rest, unit);
    const char *best = rest->at == rest->end ? rest->end : NULL;
    ptrdiff_t longest = 0;
    while (rest->at < rest->end && *place < gutter.end) {
        const char *start = rest->at, *end = rest->at, *first = rest->at;
        while (end < rest->end && *end == ' ')
            end++;
        if (end == start) {
            *place += take_letter(rest, unit);
            continue;
        }
        while (first > floor && first[-1] == ' ')
            first--;
        if (end - first > longest) {
            longest = end - first;
            best = start;
        }
        int step = (int)MIN(end - start, gutter.end - *place);
        rest->at += step;
        *place += step;
    }
    return best == NULL && rest->at == rest->end ? rest->end : best;
}

static size_t split_row(SmewFields *fields, SmewCell *cells)
{
    const Columns *columns = (const Columns *)fields->dialect.splitter;
    char *end = fields->at;
    while (*end != '\n' && *end != '\r')
        end++;
    SmewSpan line = {fields->at + (*fields->at == '\f'), end}, rest = line;
    fields->at = end + 1 + (end[0] == '\r' && end[1] == '\n');
    const char *start = line.at;
    size_t open = 0;
    gboolean crosses = FALSE;
    int place = 0;
    for (size_t i = 0; i < columns->count; i++) {
        const char *cut = find_cut(&rest, &place, columns->gutters[i], columns->unit, start);
        cells[i + 1] = cell_of(end, end);
        crosses |= cut == NULL;
        if (cut != NULL) {
            cells[open] = cell_of(start, cut);
            open = i + 1;
            start = cut;
        }
    }
    cells[open] = cell_of(start, end);
    /* A sentence across the columns is a title or a footnote. */
    if ((crosses && !has_gap(line)) || is_rule(line)) {
        cells[0] = cell_of(line.at, end);
        return 1;
    }
    return columns->count + 1;
}

static void clear_line(gpointer data)
{
    g_free(((Line *)data)->inked);
}

static GArray *read_lines(const char *sample, size_t length, Unit unit)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, clear_line);
    for (const char *at = sample, *end = at; at < sample + length && lines->len < MAX_LINES;
         at = ++end) {
        while (end < sample + length && *end != '\n' && *end != '\r')
            end++;
        Line line = {.text = {at + (*at == '\f'), end}};
        SmewSpan words = without_spaces(line.text.at, end), rest = {line.text.at, words.end};
        if (words.at == words.end)
            continue;
        line.has_gap = has_gap(words);
        line.is_rule = is_rule(words);
        line.inked = g_malloc0(2 * (end - at));
        while (rest.at < rest.end && line.width < MAX_PLACES - 2) {
            gboolean is_ink = *rest.at != ' ';
            for (int places = take_letter(&rest, unit); places > 0; places--)
                line.inked[line.width++] = is_ink;
        }
        g_array_append_val(lines, line);
    }
    return lines;
}

static gboolean inks(const Line *line, int start, int end)
{
    end = MIN(end, line->width);
    return start < end && memchr(line->inked + start, TRUE, end - start) != NULL;
}

static GArray *gutters_of(const Line *line)
{
    GArray *gutters = g_array_new(FALSE, FALSE, sizeof(Run));
    for (int place = 1, start = 0; place < line->width; place++) {
        if (line->inked[place - 1] && !line->inked[place])
            start = place;
        else if (start > 0 && !line->inked[place - 1] && line->inked[place])
            g_array_append_val(gutters, ((Run){start, place}));
    }
    return gutters;
}

static void join(Line *all, Line *line)
{
    line->in_table = TRUE;
    all->width = MAX(all->width, line->width);
    for (int place = 0; place < line->width; place++)
        all->inked[place] |= line->inked[place];
}

/* Whether the line leaves each wide gutter open, and has text in several columns. */
static gboolean fits(const Line *all, const Line *line)
{
    g_autoptr(GArray) gutters = gutters_of(all);
    int start = 0, columns = 1, filled = 0;
    for (guint i = 0; i < gutters->len; i++) {
        Run gutter = g_array_index(gutters, Run, i);
        if (gutter.end - gutter.start < 2)
            continue;
        if (gutter.end <= line->width &&
            !memchr(line->inked + gutter.start, FALSE, gutter.end - gutter.start))
            return FALSE;
        columns++;
        filled += inks(line, start, gutter.start);
        start = gutter.end;
    }
    filled += inks(line, start, MAX_PLACES);
    return line->has_gap || (filled > 1 && filled == columns);
}

/* Marks the table's lines, and gives their sum in `all`. FALSE when too many do not fit. */
static gboolean find_table(GArray *lines, Line *all)
{
    g_autoptr(GPtrArray) gapped = g_ptr_array_new();
    Line *first = (Line *)lines->data, *end = first + lines->len;
    for (Line *line = first; line < end; line++)
        if (line->has_gap && !line->is_rule)
            g_ptr_array_add(gapped, line);
    if (gapped->len < 2)
        return FALSE;
    Line *middle = gapped->pdata[gapped->len / 2];
    join(all, middle);
    guint misfits = 0, joined = 1;
    for (int i = 2; i < 2 * (int)lines->len; i++) {
        ptrdiff_t index = middle - first + (i % 2 ? i / 2 : -i / 2);
        Line *line = index >= 0 && index < lines->len ? first + index : NULL;
        if (line == NULL || line->is_rule)
            continue;
        if (fits(all, line))
            join(all, line);
        joined += line->in_table;
        misfits += line->has_gap && !line->in_table;
    }
    return misfits * 3 <= joined &&
           (joined * 2 > lines->len || joined >= 5 || joined * 2 >= gapped->len + 3);
}

/* The first of the table's lines that has text in most of its columns. */
static const Line *find_header(const GArray *lines, const GArray *gutters)
{
    for (const Line *line = (Line *)lines->data; line < (Line *)lines->data + lines->len; line++) {
        int start = 0, columns = 0, filled = 0;
        for (guint i = 0; line->in_table && i <= gutters->len; i++) {
            Run gutter = i < gutters->len ? g_array_index(gutters, Run, i) : (Run){MAX_PLACES, 0};
            if (gutter.end - gutter.start == 1)
                continue;
            columns++;
            filled += inks(line, start, gutter.start);
            start = gutter.end;
        }
        if (filled * 2 > columns)
            return line;
    }
    return NULL;
}

/* Whether the header and most lines below it have text between these places. */
static gboolean is_column(const GArray *lines, const Line *header, int start, int end)
{
    int count = 0, filled = 0;
    for (const Line *line = header + 1; line < (Line *)lines->data + lines->len; line++) {
        count += line->in_table;
        filled += line->in_table && inks(line, start, end);
    }
    return inks(header, start, end) && filled > 0 && filled * 4 >= count * 3;
}

/* Drops the gutters that are only a space between words. */
static void confirm(GArray *gutters, const GArray *lines, const Line *header)
{
    for (guint i = 0; i < gutters->len;) {
        const Run *gutter = &g_array_index(gutters, Run, i);
        int start = i > 0 ? gutter[-1].end : 0;
        int end = i + 1 < gutters->len ? gutter[1].start : MAX_PLACES;
        if (gutter->end - gutter->start > 1 || (is_column(lines, header, start, gutter->start) &&
                                                is_column(lines, header, gutter->end, end)))
            i++;
        else
            g_array_remove_index(gutters, i);
    }
}

/* A line of dashes under the header, with a run for each column, declares them. */
static GArray *ruled_gutters(const GArray *lines, const Line **header)
{
    for (guint i = 1; i + 1 < MIN(lines->len, 20); i++) {
        const Line *line = &g_array_index(lines, Line, i);
        g_autoptr(GArray) gutters = line->is_rule ? gutters_of(line) : NULL;
        gboolean holds = gutters != NULL && gutters->len > 0 && line->width > 3 * (int)gutters->len;
        for (guint j = 0; holds && j < gutters->len; j++) {
            Run gutter = g_array_index(gutters, Run, j);
            for (int side = -1; side <= 1; side += 2)
                holds &= gutter.end > line[side].width ||
                         memchr(line[side].inked + gutter.start, FALSE, gutter.end - gutter.start);
        }
        if (holds) {
            *header = line - 1;
            return g_steal_pointer(&gutters);
        }
    }
    return NULL;
}

/* Other than inside a number, or before a space as in "Lee, Ann". */
static gboolean is_separated(SmewSpan header, char separator)
{
    for (const char *at = header.at; at < header.end; at++) {
        gboolean follows = at > header.at && at[-1] != ' ' && header.end - at > 2;
        gboolean in_number = follows && smew_is_digit(at[-1]) && smew_is_digit(at[1]);
        gboolean in_words = follows && at[1] == ' ' && at[2] != ' ';
        if (*at == '\t' || (*at == separator && (separator != ',' || !(in_number || in_words))))
            return TRUE;
    }
    return FALSE;
}

/* How well the lines' words start and end at the same places, which is best in the right unit. */
static gint64 alignment(const GArray *lines)
{
    guint16 edges[MAX_PLACES] = {0};
    gint64 pairs = 1;
    for (const Line *line = (Line *)lines->data; line < (Line *)lines->data + lines->len; line++)
        for (int place = 1; place <= line->width; place++)
            if (line->inked[place - 1] != (place < line->width && line->inked[place]))
                pairs += edges[place]++;
    return pairs;
}

static GArray *find_gutters(const char *sample, size_t length, Unit unit, char rival, gint64 *score)
{
    g_autoptr(GArray) lines = read_lines(sample, length, unit);
    guint8 inked[MAX_PLACES] = {0};
    Line all = {.inked = inked};
    const Line *header = NULL;
    gboolean has_table = find_table(lines, &all);
    *score = alignment(lines);
    g_autoptr(GArray) gutters = ruled_gutters(lines, &header);
    if (gutters == NULL && has_table) {
        gutters = gutters_of(&all);
        header = find_header(lines, gutters);
        if (header != NULL)
            confirm(gutters, lines, header);
    }
    return header != NULL && gutters->len > 0 && !(rival && is_separated(header->text, rival))
               ? g_steal_pointer(&gutters)
               : NULL;
}

gboolean smew_fixed_sniff(const char *sample, size_t length, gboolean told, SmewSpool *keeper,
                          SmewDialect *dialect)
{
    if (memmem(sample, length, "  ", 2) == NULL)
        return FALSE;
    g_autoptr(GArray) best = NULL;
    Unit best_unit = LETTERS;
    gint64 best_score = 0, score = 0;
    Unit last = g_str_is_ascii(sample) ? LETTERS : BYTES;
    for (Unit unit = LETTERS; unit <= last; unit++) {
        g_autoptr(GArray) gutters =
            find_gutters(sample, length, unit, told ? 0 : dialect->separator, &score);
        if (gutters != NULL && score > best_score) {
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&gutters);
            best_unit = unit;
            best_score = score;
        }
    }
    if (best == NULL)
        return FALSE;
    Columns *columns = g_malloc(sizeof *columns + best->len * sizeof(Run));
    *columns = (Columns){{.row = split_row}, best_unit, best->len};
    memcpy(columns->gutters, best->data, best->len * sizeof(Run));
    smew_spool_keep(keeper, columns, g_free);
    *dialect = (SmewDialect){
        .separator = ' ', .spaced = TRUE, .quote = SMEW_NO_QUOTE, .splitter = &columns->splitter};
    return TRUE;
}
