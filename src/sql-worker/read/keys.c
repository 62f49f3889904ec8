#include "sql-worker/read/keys.h"

#include "base/keys.h"
#include "base/notes.h"
#include "base/text.h"

static const SmewTypeKey type_keys[] = {
    {"text|varchar|string", SMEW_SENSE_WORDS, SMEW_TYPE_TEXT, FALSE, 0},
    {"integer|bigint|int", SMEW_SENSE_NUMBER, SMEW_TYPE_INTEGER, FALSE, 0},
    {"double|float|real", SMEW_SENSE_NUMBER, SMEW_TYPE_DOUBLE, FALSE, 0},
    {"decimal|numeric", SMEW_SENSE_NUMBER, SMEW_TYPE_DECIMAL, FALSE, 0},
    {"number", SMEW_SENSE_NUMBER, SMEW_TYPE_DOUBLE, TRUE, 0},
    {"decimal_point", SMEW_SENSE_NUMBER, SMEW_TYPE_DOUBLE, TRUE, SMEW_WAY_POINT},
    {"decimal_comma", SMEW_SENSE_NUMBER, SMEW_TYPE_DOUBLE, TRUE, SMEW_WAY_COMMA},
    {"boolean|bool", SMEW_SENSE_BOOL, SMEW_TYPE_BOOL, FALSE, 0},
    {"date", SMEW_SENSE_DATE, SMEW_TYPE_DATE, FALSE, 0},
    {"timestamp|datetime", SMEW_SENSE_DATE, SMEW_TYPE_TIMESTAMP, FALSE, 0},
    {"time", SMEW_SENSE_TIME, SMEW_TYPE_TIME, FALSE, 0},
};

static gboolean read_header_row(SmewSpan text, SmewKeys *keys)
{
    keys->has_header_row = TRUE;
    if (smew_span_among(text, "0|none"))
        return TRUE;
    int first = 0, last = 0;
    smew_span_number(&text, 9, &first);
    if (smew_span_skip(&text, '-') || smew_span_skip(&text, ':'))
        smew_span_number(&text, 9, &last);
    else
        last = first;
    keys->header_first = first;
    keys->header_last = last;
    return text.at == text.end && first > 0 && last >= first && last - first < 10;
}

/* B3, B or 3; what is left off stays 0. */
static gboolean take_corner(SmewSpan *text, int *column, int *row)
{
    smew_span_skip(text, '$');
    for (int i = 0; i < 3 && text->at < text->end && g_ascii_isalpha(*text->at); i++)
        *column = *column * 26 + g_ascii_toupper(*text->at++) - 'A' + 1;
    smew_span_skip(text, '$');
    return smew_span_number(text, 9, row) > 0 ? *row > 0 : *column > 0;
}

static gboolean read_range(SmewSpan text, SmewKeys *keys)
{
    int left = 0, top = 0, right = 0, bottom = 0;
    if (!take_corner(&text, &left, &top) ||
        (smew_span_skip(&text, ':') && !take_corner(&text, &right, &bottom)))
        return FALSE;
    keys->has_range = TRUE;
    keys->first_row = top;
    keys->last_row = bottom > 0 ? bottom : G_MAXINT64;
    keys->first_column = MAX(left, 1) - 1;
    keys->end_column = right > 0 ? MIN(right, SMEW_GRID_MAX_COLUMNS) : SMEW_GRID_MAX_COLUMNS;
    return text.at == text.end && keys->last_row >= top && keys->end_column > keys->first_column;
}

static gboolean read_separator(SmewSpan text, SmewKeys *keys)
{
    keys->fixed_width = smew_span_is(text, "fixed");
    if (keys->fixed_width)
        return TRUE;
    int named = smew_span_find(text, "comma|semicolon|tab|\\t|pipe|space|none");
    keys->separator = named >= 0 ? ",;\t\t| \n"[named] : *text.at;
    return named >= 0 || (text.end - text.at == 1 && (signed char)*text.at > 0 &&
                          !g_ascii_isalnum(*text.at) && strchr("\"\r\n", *text.at) == NULL);
}

static gboolean read_encoding(SmewSpan text, SmewKeys *keys)
{
    keys->encoding = g_ascii_strup(text.at, text.end - text.at);
    /* iconv would take "//IGNORE" as leave to drop what it cannot read. */
    return text.at < text.end && strchr(keys->encoding, '/') == NULL;
}

static gboolean read_date_order(SmewSpan text, SmewKeys *keys)
{
    int order = smew_span_find(text, "dmy|mdy|ymd|day|month|year|day_first|month_first|year_first|"
                                     "day-first|month-first|year-first");
    keys->date_order = order < 0 ? 0 : SMEW_WAY_DMY << order % 3;
    return order >= 0;
}

static gboolean (*const plain_keys[])(SmewSpan text, SmewKeys *keys) = {
    [SMEW_KEY_HEADER_ROW] = read_header_row, [SMEW_KEY_RANGE] = read_range,
    [SMEW_KEY_SEPARATOR] = read_separator,   [SMEW_KEY_ENCODING] = read_encoding,
    [SMEW_KEY_DATE_ORDER] = read_date_order,
};

static gboolean read_type(const char *key, SmewSpan text, SmewKeys *keys, GError **error)
{
    /* The sizes in DECIMAL(10, 2) are passed over: the values choose them. */
    SmewSpan name = {text.at, text.at + strcspn(text.at, "(")};
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(type_keys); i++) {
        const char *own = type_keys[i].names;
        if (smew_span_among(name, own)) {
            g_hash_table_insert(keys->types, g_ascii_strdown(strchr(key, '.') + 1, -1),
                                (gpointer)&type_keys[i]);
            return TRUE;
        }
        g_string_append_printf(names, "%s%.*s", i ? ", " : "", (int)strcspn(own, "|"), own);
    }
    return smew_fail(error, SMEW_ERROR_INPUT, "%s cannot be \"%s\". It takes one of: %s.", key,
                     text.at, names->str);
}

static gboolean read_key(const char *key, const char *value, SmewKeys *keys, GError **error)
{
    SmewSpan text = {value, value + strlen(value)};
    SmewKey found = smew_key_find(key, error);
    if (found == SMEW_KEY_TYPE)
        return read_type(key, text, keys, error);
    if (found == SMEW_KEY_UNKNOWN || found == SMEW_KEY_MERGE)
        return found == SMEW_KEY_MERGE; /* which the catalog obeys */
    return plain_keys[found](text, keys) || smew_key_refuse(key, value, error);
}

gboolean smew_keys_read(json_object *options, SmewKeys *keys, GError **error)
{
    *keys = (SmewKeys){.types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    smew_keys_drop_range(keys);
    if (!json_object_is_type(options, json_type_object))
        return TRUE;
    json_object_object_foreach (options, key, value)
        if (!read_key(key, value ? json_object_get_string(value) : "", keys, error))
            return FALSE;
    return TRUE;
}

void smew_keys_drop_range(SmewKeys *keys)
{
    keys->has_range = FALSE;
    keys->first_row = 0;
    keys->last_row = G_MAXINT64;
    keys->first_column = 0;
    keys->end_column = SMEW_GRID_MAX_COLUMNS;
}

void smew_keys_clear(SmewKeys *keys)
{
    g_clear_pointer(&keys->encoding, g_free);
    g_clear_pointer(&keys->types, g_hash_table_unref);
}

const SmewTypeKey *smew_keys_type(const SmewKeys *keys, const char *column)
{
    g_autofree char *lower = g_ascii_strdown(column, -1);
    return g_hash_table_lookup(keys->types, lower);
}

void smew_keys_note_unused(const SmewKeys *keys, GPtrArray *columns, const char *table,
                           json_object *notes)
{
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < columns->len; i++)
        g_hash_table_add(used, g_ascii_strdown(columns->pdata[i], -1));
    GHashTableIter each;
    g_hash_table_iter_init(&each, keys->types);
    for (gpointer name = NULL; g_hash_table_iter_next(&each, &name, NULL);) {
        if (g_hash_table_contains(used, name))
            continue;
        g_autoptr(GPtrArray) nearest = smew_text_nearest(name, columns, 3);
        g_autofree char *list = smew_text_list(nearest->len > 0 ? nearest : columns, 3);
        smew_notes_add(notes, "key_unused", "%s: the key type.%s names no column. The nearest: %s.",
                       table, (const char *)name, list);
    }
}
