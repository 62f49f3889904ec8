#include "sql-worker/read/text/fields.h"

#include "sql-worker/read/text/window.h"
#include <string.h>

#ifdef __SSE2__
/* A bit for each of 16 bytes that is `a`, `b`, CR or LF. */
static inline int match(const char *at, char a, char b)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    return _mm_movemask_epi8(
        _mm_cmpeq_epi8(bytes, sixteen_of(a)) | _mm_cmpeq_epi8(bytes, sixteen_of(b)) |
        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\r')) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
}
#endif

/* The first `a`, `b`, CR or LF. The padding holds one. */
static inline char *find(char *at, char a, char b)
{
#ifdef __SSE2__
    for (;; at += 16) {
        int found = match(at, a, b);
        if (found != 0)
            return at + __builtin_ctz(found);
    }
#else
    while (*at != a && *at != b && *at != '\r' && *at != '\n')
        at++;
    return at;
#endif
}

/* A bit for each quote, CR and LF in the window. */
static inline guint64 places_of_stops(const char *window, char quote)
{
#ifdef __SSE2__
    guint64 places = 0;
#pragma GCC unroll 4
    for (int i = 0; i < WINDOW_BYTES; i += 16)
        places |= (guint64)match(window + i, quote, quote) << i;
    return places;
#else
    return places_of(window, quote) | places_of(window, '\r') | places_of(window, '\n');
#endif
}

static inline SmewCell text_cell(const char *start, const char *end)
{
    return (SmewCell){
        end > start ? SMEW_CELL_TEXT : SMEW_CELL_EMPTY, (guint32)(end - start), {start}};
}

void smew_fields_start(SmewFields *fields, SmewDialect dialect, char *text, size_t length)
{
    memset(text + length, '\n', SMEW_FIELDS_PADDING);
    dialect.quote = dialect.quote ? dialect.quote : '"';
    *fields = (SmewFields){.dialect = dialect, .at = text, .end = text + length};
}

typedef struct {
    char *close; /* the closing quote, or the text's end */
    char *after; /* the separator or line end that follows it; NULL when something else does */
    gboolean escapes, breaks;
} Quoted;

static inline Quoted find_close(const SmewFields *fields, char *open)
{
    const SmewDialect *dialect = &fields->dialect;
    Quoted quoted = {.close = fields->end};
    for (char *at = open + 1; at < fields->end;) {
        at = find(at, dialect->quote, dialect->backslash ? '\\' : dialect->quote);
        if (*at == '\n' || *at == '\r') {
            quoted.breaks = TRUE;
            at++;
        } else if (*at == '\\' || at[1] == dialect->quote) {
            quoted.escapes = TRUE;
            at += 2;
        } else if (*at == '\'' && !quoted.breaks && g_ascii_isalpha(at[1])) {
            at++; /* as in 'O'Brien' */
        } else {
            quoted.close = at++;
            while (*at == ' ' && dialect->separator != ' ')
                at++;
            if (*at == dialect->separator || *at == '\n' || *at == '\r')
                quoted.after = at;
            break;
        }
    }
    return quoted;
}

static char *unescape(char *at, const char *end, const SmewDialect *dialect)
{
    char *out = at;
    while (at < end) {
        gboolean escapes = dialect->backslash && *at == '\\';
        at += at[1] == dialect->quote ? escapes || *at == dialect->quote : escapes && at[1] == '\\';
        *out++ = *at++;
    }
    return out;
}

/* A field that may have quotes or spaces around it. Gives the byte after it. */
static char *read_uncommon(SmewFields *fields, char *start, SmewCell *cell)
{
    char *first = start, separator = fields->dialect.separator;
    while (*first == ' ')
        first++;
    if (*first == fields->dialect.quote) {
        Quoted quoted = find_close(fields, first);
        fields->loose_quote |= first != start || quoted.after != quoted.close + 1;
        if (quoted.after != NULL) {
            char *end =
                quoted.escapes ? unescape(first + 1, quoted.close, &fields->dialect) : quoted.close;
            *cell = (SmewCell){.text = first + 1, .length = (guint32)(end - first - 1)};
            return quoted.after;
        }
        fields->stray_quote = TRUE;
    }
    char *after = find(first, separator, separator), *end = after;
    if (fields->dialect.spaced)
        for (start = first; end > start && end[-1] == ' ';)
            end--;
    *cell = text_cell(start, end);
    return after;
}

/* Takes the fields before the row's last one or its first quote, and gives their count. */
static inline size_t read_bare(SmewFields *fields, SmewCell *cells)
{
    char *start = fields->at;
    size_t count = 0;
    guint64 stops = 0;
    for (char *window = start; stops == 0 && count + WINDOW_BYTES < SMEW_GRID_MAX_COLUMNS;
         window += WINDOW_BYTES) {
        stops = places_of_stops(window, fields->dialect.quote);
        guint64 rest = places_of(window, fields->dialect.separator) & ~stops & (stops - 1);
        for (; rest != 0; rest &= rest - 1) {
            char *end = window + __builtin_ctzll(rest);
            cells[count++] = text_cell(start, end);
            start = end + 1;
        }
    }
    fields->at = start;
    return count;
}

size_t smew_fields_row(SmewFields *fields, SmewCell *cells)
{
    if (fields->dialect.splitter != NULL)
        return fields->dialect.splitter->row(fields, cells);
    char quote = fields->dialect.quote;
    size_t count = fields->dialect.spaced || *fields->at == quote ? 0 : read_bare(fields, cells);
    char *at = fields->at, separator = fields->dialect.separator;
    gboolean too_wide = FALSE;
    fields->stray_quote = fields->loose_quote = FALSE;
    for (;; at++) {
        SmewCell cell = {.text = at};
        if (*at == quote || *at == ' ' || fields->dialect.spaced) {
            at = read_uncommon(fields, at, &cell);
        } else {
            at = find(at, separator, separator);
            cell.length = (guint32)(at - cell.text);
        }
        if (G_LIKELY(count < SMEW_GRID_MAX_COLUMNS)) {
            cells[count].kind = cell.length > 0 ? SMEW_CELL_TEXT : SMEW_CELL_EMPTY;
            cells[count].length = cell.length;
            cells[count++].text = cell.text;
        } else {
            too_wide |= cell.length > 0;
        }
        if (*at == '\n' || *at == '\r')
            break;
    }
    fields->at = at + 1 + (at[0] == '\r' && at[1] == '\n');
    return count + too_wide;
}

/* For text without quotes or CRs. The inner loop has a fixed length so that it is vectorised. */
static SmewWholeRows measure_lines(const SmewFields *fields)
{
    const char *last = memrchr(fields->at, '\n', fields->end - fields->at);
    SmewWholeRows whole = {.length = last ? last + 1 - fields->at : 0,
                           .ends = last ? SMEW_END_LF : 0};
    size_t done = 0;
    for (; done + 128 <= whole.length; done += 128) {
        guint8 count = 0;
        for (size_t i = 0; i < 128; i++)
            count += fields->at[done + i] == '\n';
        whole.rows += count;
    }
    for (; done < whole.length; done++)
        whole.rows += fields->at[done] == '\n';
    return whole;
}

/* A window at a time. FALSE at a quote or a CR that RFC 4180 does not allow. */
static gboolean measure_regular(const SmewFields *fields, gboolean is_last, SmewWholeRows *whole)
{
    guint64 inside = 0, last_edge = 1, last_close = 0, last_cr = 0;
    for (const char *at = fields->at; at < fields->end; at += WINDOW_BYTES) {
        guint64 text = fields->end - at >= WINDOW_BYTES ? ~0ULL : (1ULL << (fields->end - at)) - 1;
        guint64 quotes = places_of(at, fields->dialect.quote), crs = places_of(at, '\r');
        guint64 lfs = places_of(at, '\n') & text;
        guint64 edges = quotes | crs | lfs | places_of(at, fields->dialect.separator);
        inside = running_parity(quotes) ^ (0 - (inside >> 63));
        guint64 closes = quotes & ~inside, ends = lfs & ~inside;
        guint64 after_cr = (crs & ~inside) << 1 | last_cr;
        if (((quotes & inside & ~(edges << 1 | last_edge)) | ((closes << 1 | last_close) & ~edges) |
             (after_cr & ~lfs)) &
            text)
            return FALSE;
        last_edge = edges >> 63;
        last_close = closes >> 63;
        last_cr = (crs & ~inside) >> 63;
        whole->ends |= (ends & after_cr ? SMEW_END_CRLF : 0) |
                       (ends & ~after_cr ? SMEW_END_LF : 0) |
                       ((lfs | crs) & inside ? SMEW_END_IN_QUOTES : 0);
        whole->rows += __builtin_popcountll(ends);
        if (ends != 0)
            whole->length = at - fields->at + 64 - __builtin_clzll(ends);
    }
    return !is_last || (inside >> 63 == 0 && fields->end[-1] != '\r');
}

static gboolean starts_field(const SmewFields *fields, const char *at)
{
    char separator = fields->dialect.separator;
    while (at > fields->at && at[-1] == ' ' && separator != ' ')
        at--;
    return at == fields->at || at[-1] == separator || at[-1] == '\n' || at[-1] == '\r';
}

static SmewWholeRows measure_loose(const SmewFields *fields, gboolean is_last)
{
    SmewWholeRows whole = {0};
    char quote = fields->dialect.quote;
    for (char *at = fields->at; (at = find(at, quote, quote)) < fields->end;) {
        if (*at == quote) {
            Quoted quoted = starts_field(fields, at) ? find_close(fields, at) : (Quoted){0};
            if (!is_last && quoted.close == fields->end)
                break;
            whole.ends |= quoted.breaks ? SMEW_END_IN_QUOTES : 0;
            at = quoted.after ? quoted.after : at + 1;
            continue;
        }
        if (*at == '\r' && at + 1 == fields->end && !is_last)
            break;
        gboolean both = *at == '\r' && at + 1 < fields->end && at[1] == '\n';
        whole.ends |= both ? SMEW_END_CRLF : *at == '\r' ? SMEW_END_CR : SMEW_END_LF;
        whole.rows++;
        at += 1 + both;
        whole.length = at - fields->at;
    }
    return whole;
}

SmewWholeRows smew_fields_measure(const SmewFields *fields, gboolean is_last)
{
    if (fields->dialect.splitter != NULL && fields->dialect.splitter->measure != NULL)
        return fields->dialect.splitter->measure(fields, is_last);
    size_t length = fields->end - fields->at;
    gboolean simple =
        !memchr(fields->at, fields->dialect.quote, length) && !memchr(fields->at, '\r', length);
    SmewWholeRows whole = {0};
    if (simple)
        whole = measure_lines(fields);
    else if (fields->dialect.backslash || !measure_regular(fields, is_last, &whole))
        whole = measure_loose(fields, is_last);
    if (is_last && whole.length < length) {
        whole.length = length;
        whole.rows++;
    }
    return whole;
}
