#include "sql-worker/read/json/shape.h"

#include "base/text.h"
#include "sql-worker/duckdb/amounts.h"

enum { MAX_DEPTH = 100, MAP_FROM_KEYS = 200, MAX_STRUCT_KEYS = 1024, MAX_SHAPES = 50000 };
enum {
    AMOUNT_SCALE = 4,
    FINE_SCALE = SMEW_AMOUNT_MAX_DECIMALS,
    DOUBLE_DIGITS = 15,
    PRINTED_DIGITS = 17
};

static void free_member(gpointer data)
{
    g_free(((SmewJsonKey *)data)->name);
    g_free(data);
}

static void free_shape(gpointer data)
{
    SmewJsonShape *shape = data;
    g_clear_pointer(&shape->by_name, g_hash_table_unref);
    g_clear_pointer(&shape->spellings, g_hash_table_unref);
    g_ptr_array_unref(shape->members);
    g_free(shape);
}

GPtrArray *smew_json_shape_pool(void)
{
    return g_ptr_array_new_with_free_func(free_shape);
}

SmewJsonShape *smew_json_shape_new(GPtrArray *pool)
{
    SmewJsonShape *shape = g_new0(SmewJsonShape, 1);
    shape->members = g_ptr_array_new_with_free_func(free_member);
    g_ptr_array_add(pool, shape);
    return shape;
}

static guint hash_span(gconstpointer data)
{
    const SmewSpan *span = data;
    guint hash = 0;
    for (const char *at = span->at; at < span->end; at++)
        hash = hash * 131 + (guchar)*at;
    return hash;
}

static gboolean spans_equal(gconstpointer a, gconstpointer b)
{
    const SmewSpan *first = a, *second = b;
    return first->end - first->at == second->end - second->at &&
           memcmp(first->at, second->at, first->end - first->at) == 0;
}

static SmewSpelling *add_spelling(SmewJsonShape *shape, SmewSpan text)
{
    if (shape->spellings == NULL) {
        shape->spellings = g_hash_table_new_full(hash_span, spans_equal, g_free, NULL);
        shape->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    }
    size_t length = text.end - text.at;
    g_autofree char *name = memcpy(g_malloc0(length + 16), text.at + 1, length - 2);
    *smew_token_unescape(name, name + length - 2) = '\0';
    SmewJsonKey *member = g_hash_table_lookup(shape->by_name, name);
    if (member == NULL) {
        member = g_new(SmewJsonKey, 1);
        *member = (SmewJsonKey){g_strdup(name), shape->members->len, NULL};
        g_ptr_array_add(shape->members, member);
        g_hash_table_insert(shape->by_name, member->name, member);
    }
    SmewSpelling *spelling = g_malloc0(sizeof *spelling + length + 16);
    char *copy = memcpy(spelling + 1, text.at, length);
    *spelling = (SmewSpelling){{copy, copy + length}, member, NULL};
    g_hash_table_add(shape->spellings, spelling);
    return spelling;
}

static char *take_key_text(char *at, SmewJsonFault *fault)
{
    if (*at == '"')
        return smew_token_string(at, &(gboolean){FALSE}, fault);
    return smew_token_fail(fault, at,
                           *at == '}'   ? "a comma has no key after it"
                           : *at == '/' ? "JSON has no comments"
                                        : "a key needs double quotes");
}

static SmewSpelling *find_spelling(SmewJsonShape *shape, SmewSpan text, gboolean learns)
{
    SmewSpelling *spelling = shape->spellings ? g_hash_table_lookup(shape->spellings, &text) : NULL;
    return spelling == NULL && learns ? add_spelling(shape, text) : spelling;
}

SmewSpelling *smew_json_shape_look_up(SmewJsonWalk *walk, SmewJsonShape *shape, char **at)
{
    const char *start = *at;
    *at = take_key_text(*at, &walk->fault);
    return *at ? find_spelling(shape, (SmewSpan){start, *at}, walk->pool != NULL) : NULL;
}

static SmewJsonShape *made(GPtrArray *pool, SmewJsonShape **shape)
{
    if (*shape == NULL && pool != NULL)
        *shape = smew_json_shape_new(pool);
    return *shape;
}

static void merge(GPtrArray *pool, SmewJsonShape *into, SmewJsonShape *from);

static void make_map(GPtrArray *pool, SmewJsonShape *shape)
{
    if (shape->values != NULL)
        return;
    made(pool, &shape->values);
    for (guint i = 0; i < shape->members->len; i++)
        merge(pool, shape->values, ((SmewJsonKey *)shape->members->pdata[i])->shape);
}

/* The engine's STRUCT has no field with an empty name, nor two that differ only in case. */
static gboolean must_be_map(const GPtrArray *pool, const SmewJsonShape *shape,
                            const SmewJsonKey *added)
{
    guint kinds = 0;
    for (guint i = 0; i < added->index; i++) {
        const SmewJsonKey *other = shape->members->pdata[i];
        if (g_ascii_strcasecmp(other->name, added->name) == 0)
            return TRUE;
        kinds |= other->shape ? other->shape->holds : 0;
    }
    gboolean alike = !(kinds & ~SMEW_HOLDS_STRINGS) || !(kinds & ~SMEW_HOLDS_NUMBERS) ||
                     (kinds & (kinds - 1)) == 0;
    return *added->name == '\0' || pool->len > MAX_SHAPES ||
           added->index >= (alike ? MAP_FROM_KEYS : MAX_STRUCT_KEYS);
}

/* The shape for the values under a key, which a new key may turn into that of a map. */
static SmewJsonShape *shape_under(GPtrArray *pool, SmewJsonShape *shape, const SmewSpelling *key)
{
    SmewJsonKey *member = (SmewJsonKey *)key->member;
    if (member->shape == NULL && shape->values == NULL &&
        (must_be_map(pool, shape, member) || strstr(key->text.at, "\\u0000") != NULL))
        make_map(pool, shape);
    return shape->values ? shape->values : made(pool, &member->shape);
}

static void merge(GPtrArray *pool, SmewJsonShape *into, SmewJsonShape *from)
{
    if (into == NULL || from == NULL)
        return;
    into->holds |= from->holds;
    if (from->items != NULL)
        merge(pool, made(pool, &into->items), from->items);
    if (from->values != NULL) {
        make_map(pool, into);
        merge(pool, into->values, from->values);
        return;
    }
    for (guint i = 0; i < from->members->len; i++) {
        const SmewJsonKey *member = from->members->pdata[i];
        g_autoptr(GString) text = g_string_new(NULL);
        smew_json_append_string(text, member->name, strlen(member->name));
        SmewSpan span = {text->str, text->str + text->len};
        merge(pool,
              into->values ? into->values
                           : shape_under(pool, into, find_spelling(into, span, TRUE)),
              member->shape);
    }
}

static char *take_plain_key(SmewJsonWalk *walk, char *at)
{
    if ((at = take_key_text(at, &walk->fault)) == NULL)
        return NULL;
    at = smew_token_skip_space(at);
    return *at == ':' ? smew_token_skip_space(at + 1)
                      : smew_token_fail(&walk->fault, at, "a colon must follow a key");
}

static char *take_object(SmewJsonWalk *walk, SmewJsonShape *shape, char *at, int depth)
{
    guint64 seen[MAX_STRUCT_KEYS / 64] = {0};
    SmewSpelling *key = NULL;
    at = smew_token_skip_space(at + 1);
    for (gboolean is_end = *at == '}'; !is_end;) {
        const char *start = at;
        gboolean is_struct = shape != NULL && shape->values == NULL;
        at = is_struct ? smew_json_shape_take_key(walk, shape, at, &key) : take_plain_key(walk, at);
        if (at == NULL)
            return NULL;
        SmewJsonShape *inner = is_struct ? shape_under(walk->pool, shape, key)
                               : shape   ? shape->values
                                         : NULL;
        if (is_struct && shape->values == NULL) {
            guint index = key->member->index;
            if (seen[index / 64] >> index % 64 & 1)
                return smew_token_fail(&walk->fault, start, "one object has this key twice");
            seen[index / 64] |= 1ULL << index % 64;
        }
        if ((at = smew_json_shape_take(walk, inner, at, depth)) == NULL ||
            (at = smew_json_shape_take_comma(walk, at, '}', &is_end)) == NULL)
            return NULL;
    }
    return at + 1;
}

static char *take_list(SmewJsonWalk *walk, SmewJsonShape *shape, char *at, int depth)
{
    SmewJsonShape *items = shape ? made(walk->pool, &shape->items) : NULL;
    at = smew_token_skip_space(at + 1);
    for (gboolean is_end = *at == ']'; !is_end;)
        if ((at = smew_json_shape_take(walk, items, at, depth)) == NULL ||
            (at = smew_json_shape_take_comma(walk, at, ']', &is_end)) == NULL)
            return NULL;
    return at + 1;
}

/* Only spellings that the engine reads as smew does. */
static guint kind_of_string(const char *at, const char *end)
{
    SmewValue value = {0};
    if (smew_is_digit(*at))
        smew_value_read(&(SmewCell){SMEW_CELL_TEXT, end - at, {at}}, SMEW_SENSE_BLANK, &value);
    gboolean is_iso = end - at > 19 && at[4] == '-' && at[10] == 'T' && at[16] == ':' &&
                      at + strspn(at, "0123456789-T:.+Z") == end;
    if ((value.sense != SMEW_SENSE_DATE && value.sense != SMEW_SENSE_TIME) ||
        (value.dressed && !is_iso) || value.moment.nanos != 0)
        return SMEW_HOLDS_TEXT;
    return value.sense == SMEW_SENSE_TIME ? SMEW_HOLDS_TIME
           : value.moment.has_zone        ? SMEW_HOLDS_ZONED
           : value.moment.has_clock       ? SMEW_HOLDS_TIMESTAMP
                                          : SMEW_HOLDS_DATE;
}

static guint kind_of_number(char *at, const char *end)
{
    char *first = at + (*at == '-'), *point = smew_token_digits(first);
    if (point == end)
        return end - first <= DOUBLE_DIGITS                  ? SMEW_HOLDS_WHOLE
               : end - first <= SMEW_NUMBER_MAX_WHOLE_DIGITS ? SMEW_HOLDS_LONG_WHOLE
                                                             : SMEW_HOLDS_HUGE_WHOLE;
    char *last = *point == '.' ? smew_token_digits(point + 1) : point;
    gboolean has_exponent = last < end;
    while (last > point + 1 && last[-1] == '0')
        last--;
    if (!has_exponent && last - first <= DOUBLE_DIGITS + 1 && last - point <= FINE_SCALE + 1)
        return last - point <= AMOUNT_SCALE + 1 ? SMEW_HOLDS_AMOUNT : SMEW_HOLDS_FINE_AMOUNT;
    first += strspn(first, "0.");
    return last - first > PRINTED_DIGITS + 1 ? SMEW_HOLDS_LONG_FRACTION : SMEW_HOLDS_REAL;
}

char *smew_json_shape_take(SmewJsonWalk *walk, SmewJsonShape *shape, char *at, int depth)
{
    guint holds = 0;
    char *end = NULL;
    if (*at == '"') {
        end = smew_token_string(at, &(gboolean){FALSE}, &walk->fault);
        if (end != NULL && shape != NULL && !(shape->holds & SMEW_HOLDS_TEXT))
            holds = kind_of_string(at + 1, end - 1);
    } else if (smew_token_starts_number(at)) {
        end = smew_token_number(at, &walk->fault);
        holds = end && shape ? kind_of_number(at, end) : 0;
    } else if (*at != '{' && *at != '[') {
        SmewCell cell = {0};
        end = smew_token_word(at, &cell, &walk->fault);
        holds = cell.kind == SMEW_CELL_BOOL ? SMEW_HOLDS_BOOL : cell.kind ? SMEW_HOLDS_REAL : 0;
    } else if (depth == MAX_DEPTH) {
        walk->fault =
            (SmewJsonFault){at, "it is nested more than 100 deep, which is the limit", TRUE};
    } else if (shape == NULL ||
               smew_json_shape_see(walk, shape, *at == '{' ? SMEW_HOLDS_OBJECT : SMEW_HOLDS_LIST)) {
        return (*at == '{' ? take_object : take_list)(walk, shape, at, depth + 1);
    }
    return end != NULL && (shape == NULL || smew_json_shape_see(walk, shape, holds)) ? end : NULL;
}

static void append_number_type(GString *sql, guint holds)
{
    guint fractions = SMEW_HOLDS_AMOUNT | SMEW_HOLDS_FINE_AMOUNT;
    gboolean is_real = (holds & (SMEW_HOLDS_REAL | SMEW_HOLDS_LONG_FRACTION)) != 0;
    g_autofree char *amount =
        holds & fractions && !is_real
            ? smew_amount_type(holds & SMEW_HOLDS_LONG_WHOLE ? SMEW_NUMBER_MAX_WHOLE_DIGITS
                                                             : DOUBLE_DIGITS,
                               holds & SMEW_HOLDS_FINE_AMOUNT ? FINE_SCALE : AMOUNT_SCALE)
            : NULL;
    g_string_append(sql, holds & SMEW_HOLDS_HUGE_WHOLE      ? "VARCHAR"
                         : amount                           ? amount
                         : !is_real && !(holds & fractions) ? "BIGINT"
                         : holds & SMEW_HOLDS_LONG_WHOLE    ? "VARCHAR"
                                                            : "DOUBLE");
}

static const char *string_type(guint holds)
{
    return holds == SMEW_HOLDS_DATE                                   ? "DATE"
           : holds == SMEW_HOLDS_TIME                                 ? "TIME"
           : holds == SMEW_HOLDS_ZONED                                ? "TIMESTAMPTZ"
           : (holds & ~(SMEW_HOLDS_DATE | SMEW_HOLDS_TIMESTAMP)) == 0 ? "TIMESTAMP"
                                                                      : "VARCHAR";
}

/* Unless `is_final`, amounts and moments are text: the engine would take an amount through a
 * DOUBLE, and make NULL of a moment that it cannot read. */
static void append_type(GString *sql, const SmewJsonShape *shape, gboolean is_final)
{
    guint holds = shape ? shape->holds : 0;
    if (holds == SMEW_HOLDS_LIST) {
        append_type(sql, shape->items, is_final);
        g_string_append(sql, "[]");
    } else if (holds == SMEW_HOLDS_OBJECT && (shape->values || shape->members->len == 0)) {
        append_type(g_string_append(sql, "MAP(VARCHAR, "), shape->values, is_final);
        g_string_append_c(sql, ')');
    } else if (holds == SMEW_HOLDS_OBJECT) {
        for (guint i = 0; i < shape->members->len; i++) {
            const SmewJsonKey *member = shape->members->pdata[i];
            g_autofree char *name = smew_sql_name(member->name);
            g_string_append_printf(sql, "%s%s ", i ? ", " : "STRUCT(", name);
            append_type(sql, member->shape, is_final);
        }
        g_string_append_c(sql, ')');
    } else if (holds != 0 && (holds & ~SMEW_HOLDS_NUMBERS) == 0) {
        if (is_final || !(holds & (SMEW_HOLDS_AMOUNT | SMEW_HOLDS_FINE_AMOUNT)) ||
            holds & SMEW_HOLDS_REAL)
            append_number_type(sql, holds);
        else
            g_string_append(sql, "VARCHAR");
    } else if (holds != 0 && (holds & ~SMEW_HOLDS_STRINGS) == 0) {
        g_string_append(sql, is_final ? string_type(holds) : "VARCHAR");
    } else {
        g_string_append(sql, holds == SMEW_HOLDS_BOOL ? "BOOLEAN" : "JSON");
    }
}

char *smew_json_shape_cast(const SmewJsonShape *shape, const char *column)
{
    g_autoptr(GString) first = g_string_new(NULL), final = g_string_new(NULL);
    g_autoptr(GString) structure = g_string_new(NULL);
    append_type(first, shape, FALSE);
    append_type(final, shape, TRUE);
    smew_json_append_string(structure, first->str, first->len);
    g_autofree char *quoted = smew_sql_text(structure->str);
    return g_strdup_printf("json_transform(%s, %s)::%s", column, quoted, final->str);
}

gboolean smew_json_shape_rounds(const SmewJsonShape *shape)
{
    if (shape == NULL)
        return FALSE;
    gboolean rounds = shape->holds & SMEW_HOLDS_LONG_FRACTION ||
                      smew_json_shape_rounds(shape->items) || smew_json_shape_rounds(shape->values);
    for (guint i = 0; !rounds && shape->values == NULL && i < shape->members->len; i++)
        rounds = smew_json_shape_rounds(((SmewJsonKey *)shape->members->pdata[i])->shape);
    return rounds;
}
