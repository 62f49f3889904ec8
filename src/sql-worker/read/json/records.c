#include "sql-worker/read/json/records.h"

#include "sandbox/job.h"
#include "sql-worker/read/grid/blocks.h"
#include "sql-worker/read/json/brackets.h"
#include "sql-worker/read/text/decode.h"

enum { MOST_KEYS = 4000 };

static const char other_kind[] = "its rows are of several kinds";

SmewJsonColumns *smew_json_columns_new(void)
{
    SmewJsonColumns *columns = g_new(SmewJsonColumns, 1);
    *columns = (SmewJsonColumns){smew_json_shape_pool(),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return columns;
}

void smew_json_columns_free(gpointer data)
{
    SmewJsonColumns *columns = data;
    g_hash_table_unref(columns->shapes);
    g_ptr_array_unref(columns->pool);
    g_free(columns);
}

/* An empty key is named by its place, and one that differs only in case gets a number. */
static SmewJsonShape *add_column(SmewRecords *records, const char *key)
{
    g_autofree char *stem = *key ? g_strdup(key) : g_strdup_printf("C%u", records->names->len);
    char *name = g_strdup(stem);
    for (int suffix = 1; !g_hash_table_add(records->taken, g_ascii_strdown(name, -1)); suffix++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", stem, suffix);
    }
    g_ptr_array_add(records->names, name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    SmewJsonShape *shape = g_hash_table_lookup(records->columns->shapes, lower);
    if (shape == NULL) {
        shape = smew_json_shape_new(records->columns->pool);
        g_hash_table_insert(records->columns->shapes, g_steal_pointer(&lower), shape);
    }
    return shape;
}

/* A column's first string that is no missing value tells whether it may be one of moments. */
static guint kind_of_string(const SmewCell *cell)
{
    SmewValue value;
    smew_value_read(cell, SMEW_SENSE_BLANK, &value);
    return value.sense <= SMEW_SENSE_MISSING ? SMEW_HOLDS_MISSING
           : value.sense == SMEW_SENSE_DATE || value.sense == SMEW_SENSE_TIME ||
                   value.sense == SMEW_SENSE_DURATION
               ? SMEW_HOLDS_DATE
               : SMEW_HOLDS_TEXT;
}

/* NULL for a value with escapes, since parsing may have to mend one. */
static char *skip_nested(char *at, const char *end)
{
    SmewBrackets state = {0};
    int depth = 0;
    for (char *window = at; window < end; window += WINDOW_BYTES) {
        for (guint64 rest = smew_brackets_next(&state, window, end - window); rest != 0;
             rest &= rest - 1) {
            char *bracket = window + __builtin_ctzll(rest);
            depth += smew_bracket_opens(*bracket) ? 1 : -1;
            if (depth == 0)
                return memchr(at, '\\', bracket - at) ? NULL : bracket + 1;
        }
    }
    return NULL;
}

/* With no shape, it only checks the syntax. A list or an object stays JSON text. */
G_ALWAYS_INLINE static inline char *take_cell(SmewJsonWalk *walk, SmewJsonShape *shape, char *at,
                                              SmewCell *cell)
{
    char *end = NULL;
    guint holds = 0;
    if (*at == '"') {
        gboolean has_escapes = FALSE;
        if ((end = smew_token_string(at, &has_escapes, &walk->fault)) == NULL)
            return NULL;
        char *last = has_escapes ? smew_token_unescape(at + 1, end - 1) : end - 1;
        *cell = (SmewCell){SMEW_CELL_TEXT, last - at - 1, {at + 1}};
        if (shape == NULL || shape->holds & (SMEW_HOLDS_TEXT | SMEW_HOLDS_DATE))
            return end;
        holds = kind_of_string(cell);
    } else if (smew_token_starts_number(at)) {
        if ((end = smew_token_number(at, &walk->fault)) == NULL)
            return NULL;
        *cell = (SmewCell){SMEW_CELL_TEXT, end - at, {at}};
        holds = SMEW_HOLDS_WHOLE; /* the grid tells which kind of number */
    } else if (smew_bracket_opens(*at)) {
        end = walk->checked_end ? skip_nested(at, walk->checked_end) : NULL;
        end = end ? end : smew_json_shape_take(walk, shape, at, 1);
        *cell = (SmewCell){SMEW_CELL_TEXT, end ? end - at : 0, {at}};
        return end;
    } else {
        if ((end = smew_token_word(at, cell, &walk->fault)) == NULL)
            return NULL;
        holds = cell->kind == SMEW_CELL_BOOL ? SMEW_HOLDS_BOOL : cell->kind ? SMEW_HOLDS_WHOLE : 0;
    }
    return shape == NULL || smew_json_shape_see(walk, shape, holds) ? end : NULL;
}

static char *fail_limit(SmewJsonWalk *walk, const char *at, const char *problem)
{
    walk->fault = (SmewJsonFault){at, problem, TRUE};
    return NULL;
}

static char *take_object(SmewRecords *records, SmewJsonWalk *walk, char *at, SmewCell *cells,
                         size_t *width)
{
    SmewSpelling *key = NULL;
    size_t count = 0;
    gboolean is_checked = records->is_checked;
    at = smew_token_skip_space(at + 1);
    for (gboolean is_end = *at == '}'; !is_end;) {
        const char *start = at;
        if ((at = smew_json_shape_take_key(walk, records->keys, at, &key)) == NULL)
            return NULL;
        SmewJsonKey *member = (SmewJsonKey *)key->member;
        if (G_UNLIKELY(member->shape == NULL)) {
            if (member->index >= MOST_KEYS)
                return fail_limit(walk, start,
                                  "its records have more than 4000 different keys, which is the "
                                  "limit for columns. If the keys are ids, save it as an array of "
                                  "records");
            member->shape = add_column(records, member->name);
        }
        if (G_UNLIKELY(member->index != count)) {
            if (member->index > count)
                memset(cells + count, 0, (member->index - count) * sizeof *cells);
            else if (cells[member->index].kind != SMEW_CELL_EMPTY)
                return smew_token_fail(&walk->fault, start, "one object has this key twice");
        }
        count = MAX(count, member->index + 1);
        if (!(at = take_cell(walk, is_checked ? NULL : member->shape, at, cells + member->index)) ||
            !(at = smew_json_shape_take_comma(walk, at, '}', &is_end)))
            return NULL;
    }
    *width = count;
    return at + 1;
}

static char *take_list(SmewJsonWalk *walk, char *at, SmewCell *cells, size_t *width)
{
    at = smew_token_skip_space(at + 1);
    for (gboolean is_end = *at == ']'; !is_end; ++*width) {
        if (*width == SMEW_TABLE_MAX_COLUMNS)
            return fail_limit(walk, at, "a row has more than 4096 values, which is the limit");
        if (!(at = take_cell(walk, NULL, at, cells + *width)) ||
            !(at = smew_json_shape_take_comma(walk, at, ']', &is_end)))
            return NULL;
    }
    return at + 1;
}

/* Commas between rows are optional, since a row's end is never in doubt. */
static char *skip_between(char *at)
{
    while (*at == ',' || smew_token_is_space(*at))
        at++;
    return at;
}

/* Gives the count of cells, or 0 at a fault. */
static size_t take_row(SmewRecords *records, SmewJsonWalk *walk, SmewFields *fields,
                       SmewCell *cells)
{
    *fields->end = '\0';
    char *at = skip_between(fields->at), *end = NULL;
    size_t count = 0;
    if (records->kind == SMEW_ROWS_OF_OBJECTS && *at == '{') {
        end = take_object(records, walk, at, cells, &count);
    } else if (records->kind == SMEW_ROWS_OF_LISTS && *at == '[') {
        end = take_list(walk, at, cells, &count);
    } else {
        gboolean is_value = records->kind == SMEW_ROWS_OF_VALUES;
        end = take_cell(walk, is_value ? records->keys : NULL, at, &cells[count++]);
        if (end != NULL && !is_value && cells[0].kind != SMEW_CELL_EMPTY)
            end = smew_token_fail(&walk->fault, at, other_kind);
    }
    fields->at = end ? skip_between(end) : fields->end;
    if (end == NULL || count == 0)
        cells[0] = (SmewCell){.text = ""};
    return end ? MAX(count, 1) : 0;
}

static size_t split_row(SmewFields *fields, SmewCell *cells)
{
    SmewRecords *records = (SmewRecords *)fields->dialect.splitter;
    SmewJsonWalk walk = {.checked_end = records->is_checked ? fields->end : NULL};
    size_t count = take_row(records, &walk, fields, cells);
    if (count == 0)
        g_atomic_int_set(&records->surprised, TRUE);
    return MAX(count, 1);
}

static SmewWholeRows measure_brackets(const SmewFields *fields)
{
    SmewWholeRows whole = {0};
    SmewBrackets state = {0};
    gint64 depth = 0;
    for (const char *window = fields->at; window < fields->end; window += WINDOW_BYTES) {
        for (guint64 rest = smew_brackets_next(&state, window, fields->end - window); rest != 0;
             rest &= rest - 1) {
            const char *at = window + __builtin_ctzll(rest);
            depth += smew_bracket_opens(*at) ? 1 : -1;
            whole.rows += depth <= 0;
            whole.length = depth <= 0 ? (size_t)(at + 1 - fields->at) : whole.length;
        }
    }
    return whole;
}

/* A value that reaches the end may go on past it. Measuring must not change the text. */
static SmewWholeRows measure_values(const SmewFields *fields)
{
    size_t length = fields->end - fields->at;
    g_autofree char *copy = memcpy(g_malloc0(length + SMEW_FIELDS_PADDING), fields->at, length);
    SmewWholeRows whole = {0};
    for (char *at = copy;
         (at = smew_json_shape_take(&(SmewJsonWalk){0}, NULL, skip_between(at), 0)) &&
         at + 8 < copy + length;
         whole.rows++)
        whole.length = at - copy;
    return whole;
}

static SmewWholeRows measure(const SmewFields *fields, gboolean is_last)
{
    const SmewRecords *records = (const SmewRecords *)fields->dialect.splitter;
    SmewWholeRows whole =
        records->kind == SMEW_ROWS_OF_VALUES ? measure_values(fields) : measure_brackets(fields);
    /* After a surprise the rest is passed over, and a fault must not make it one long row. */
    if ((is_last || g_atomic_int_get(&records->surprised)) &&
        whole.length < (size_t)(fields->end - fields->at)) {
        whole.length = fields->end - fields->at;
        whole.rows++;
    }
    return whole;
}

static void start_as(SmewRecords *records, SmewRowKind kind)
{
    records->kind = kind;
    records->learnt = records->text.start;
    g_ptr_array_set_size(records->names, 0);
    g_hash_table_remove_all(records->taken);
    records->keys = kind == SMEW_ROWS_OF_VALUES ? add_column(records, "json")
                                                : smew_json_shape_new(records->columns->pool);
}

SmewRecords *smew_records_new(const SmewExtent *text, SmewJsonColumns *columns)
{
    SmewRecords *records = g_new(SmewRecords, 1);
    *records = (SmewRecords){
        .splitter = {split_row, measure},
        .text = *text,
        .columns = columns,
        .names = g_ptr_array_new_with_free_func(g_free),
        .taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    char head[256] = {0}, *first = head;
    smew_extent_read(text, text->start, head, MIN(text->end - text->start, 255), NULL);
    while (g_str_has_prefix(first, "null"))
        first = skip_between(first + strlen("null"));
    gboolean is_flat = *first == '[' && !smew_bracket_opens(*smew_token_skip_space(first + 1));
    start_as(records, *first == '{' ? SMEW_ROWS_OF_OBJECTS
                      : is_flat     ? SMEW_ROWS_OF_LISTS
                                    : SMEW_ROWS_OF_VALUES);
    return records;
}

void smew_records_free(gpointer data)
{
    SmewRecords *records = data;
    g_ptr_array_unref(records->names);
    g_hash_table_unref(records->taken);
    g_free(records);
}

/* Reads the next whole rows or, if there are none within the limit, that much of a row. */
static gboolean read_block(SmewRecords *records, GString *block, SmewFields *fields,
                           gboolean *is_whole, GError **error)
{
    SmewDialect dialect = {.splitter = &records->splitter};
    size_t left = records->text.end - records->learnt, length = 0, whole = 0;
    for (size_t wanted = SMEW_BLOCK_BYTES; whole == 0 && wanted <= (size_t)SMEW_MAX_ROW_MB << 20;
         wanted *= 2) {
        length = MIN(wanted, left);
        g_string_set_size(block, length + SMEW_FIELDS_PADDING);
        if (!smew_extent_read(&records->text, records->learnt, block->str, length, error))
            return FALSE;
        smew_fields_start(fields, dialect, block->str, length);
        whole = measure(fields, length == left).length;
    }
    *is_whole = whole > 0;
    smew_fields_start(fields, dialect, block->str, whole ? whole : length);
    return TRUE;
}

static SmewRecordsFault place_fault(const SmewRecords *records, const SmewJsonFault *fault,
                                    const char *block, const char *end, gboolean is_whole)
{
    if (fault->at < end)
        return (SmewRecordsFault){records->learnt + (fault->at - block), fault->problem,
                                  fault->is_limit};
    if (is_whole)
        return (SmewRecordsFault){records->learnt + (end - block), SMEW_JSON_CUT_SHORT, FALSE};
    return (SmewRecordsFault){records->learnt,
                              "a record is longer than 32 MB, which is the limit for a row", TRUE};
}

gboolean smew_records_learn(SmewRecords *records, gint64 until, SmewRecordsFault *fault,
                            GError **error)
{
    g_autoptr(GString) block = g_string_new(NULL);
    g_autofree SmewCell *cells = g_new(SmewCell, SMEW_TABLE_MAX_COLUMNS);
    records->surprised = FALSE;
    *fault = (SmewRecordsFault){0};
    while (records->learnt < MIN(until, records->text.end)) {
        SmewFields fields;
        gboolean is_whole = FALSE;
        if (!read_block(records, block, &fields, &is_whole, error) ||
            (is_whole && !smew_decode_is_utf8(fields.at, fields.end - fields.at)))
            return FALSE;
        SmewJsonWalk walk = {.pool = records->columns->pool};
        while (fields.at < fields.end)
            take_row(records, &walk, &fields, cells);
        if (walk.fault.problem == other_kind) {
            start_as(records, SMEW_ROWS_OF_VALUES);
        } else if (walk.fault.problem != NULL) {
            *fault = place_fault(records, &walk.fault, block->str, fields.end, is_whole);
            return FALSE;
        } else {
            records->learnt += fields.end - block->str;
        }
        smew_job_progress((double)records->learnt / (double)records->text.end);
    }
    if (records->kind != SMEW_ROWS_OF_OBJECTS || records->names->len > 0)
        return TRUE;
    if (records->learnt == records->text.end)
        start_as(records, SMEW_ROWS_OF_VALUES);
    return smew_records_learn(records, records->text.end, fault, error);
}
