/* value.c: reads one value out of a column's chunk. */
#include "sql-worker/duckdb/values/column.h"
#include "sql-worker/duckdb/values/spell.h"

#define AT(type) (((const type *)column->data)[row])
#define CHILD(index) ((const SmewColumn *)column->children->pdata[index])

static gboolean is_null(const SmewColumn *column, size_t row)
{
    return column->type == DUCKDB_TYPE_SQLNULL ||
           (column->validity != NULL && !(column->validity[row / 64] >> (row % 64) & 1));
}

static __int128 integer_at(const SmewColumn *column, size_t row)
{
    switch (column->stored_as) {
    case DUCKDB_TYPE_TINYINT:
        return AT(gint8);
    case DUCKDB_TYPE_SMALLINT:
        return AT(gint16);
    case DUCKDB_TYPE_INTEGER:
        return AT(gint32);
    case DUCKDB_TYPE_BIGINT:
        return AT(gint64);
    case DUCKDB_TYPE_UTINYINT:
        return AT(guint8);
    case DUCKDB_TYPE_USMALLINT:
        return AT(guint16);
    case DUCKDB_TYPE_UINTEGER:
        return AT(guint32);
    case DUCKDB_TYPE_UBIGINT:
        return AT(guint64);
    default:
        return (__int128)((unsigned __int128)AT(duckdb_uhugeint).upper << 64 |
                          AT(duckdb_uhugeint).lower);
    }
}

static SmewValueKind append_integer(const SmewColumn *column, size_t row, GString *out)
{
    unsigned __int128 bits = integer_at(column, row);
    gboolean negative = (__int128)bits < 0 && column->type != DUCKDB_TYPE_UHUGEINT;
    return (column->is_amount ? smew_spell_amount : smew_spell_decimal)(
        out, negative, negative ? -bits : bits, column->scale);
}

static const char *bytes_at(const SmewColumn *column, size_t row, size_t *length)
{
    const duckdb_string_t *text = &AT(duckdb_string_t);
    *length = text->value.inlined.length;
    return *length <= sizeof text->value.inlined.inlined ? text->value.inlined.inlined
                                                         : text->value.pointer.ptr;
}

/* Three bytes of header, whose top bit is the sign, then the size; all inverted when negative. */
static duckdb_value bignum_of(const guint8 *bytes, size_t length)
{
    g_autofree guint8 *size = g_memdup2(bytes + 3, length - 3);
    gboolean negative = !(bytes[0] & 0x80);
    for (size_t i = 0; negative && i < length - 3; i++)
        size[i] = ~size[i];
    return duckdb_create_bignum((duckdb_bignum){size, length - 3, negative});
}

/* Rare types, which the engine spells. */
static SmewValueKind append_rare(const SmewColumn *column, size_t row, GString *out)
{
    duckdb_value value = NULL;
    size_t length = 0;
    if (column->type == DUCKDB_TYPE_UUID) {
        duckdb_uhugeint stored = AT(duckdb_uhugeint);
        value = duckdb_create_uuid((duckdb_uhugeint){stored.lower, stored.upper ^ 1ULL << 63});
    } else {
        guint8 *bytes = (guint8 *)bytes_at(column, row, &length);
        value = column->type == DUCKDB_TYPE_BLOB  ? duckdb_create_blob(bytes, length)
                : column->type == DUCKDB_TYPE_BIT ? duckdb_create_bit((duckdb_bit){bytes, length})
                                                  : bignum_of(bytes, length);
    }
    char *text = duckdb_get_varchar(value);
    g_string_append(out, text);
    length = strlen(text);
    duckdb_free(text);
    duckdb_destroy_value(&value);
    if (column->type != DUCKDB_TYPE_BIGNUM)
        return SMEW_VALUE_TEXT;
    return length <= 15 ? SMEW_VALUE_NUMBER : SMEW_VALUE_EXACT;
}

static gboolean append_time(const SmewColumn *column, size_t row, GString *out)
{
    static const gint64 per_second[] = {
        [DUCKDB_TYPE_TIME] = 1000000,      [DUCKDB_TYPE_TIME_NS] = 1000000000,
        [DUCKDB_TYPE_TIMESTAMP] = 1000000, [DUCKDB_TYPE_TIMESTAMP_S] = 1,
        [DUCKDB_TYPE_TIMESTAMP_MS] = 1000, [DUCKDB_TYPE_TIMESTAMP_NS] = 1000000000,
    };
    switch (column->type) {
    case DUCKDB_TYPE_DATE:
        smew_spell_date(out, AT(gint32));
        return TRUE;
    case DUCKDB_TYPE_TIME:
    case DUCKDB_TYPE_TIME_NS:
        smew_spell_time(out, AT(gint64), per_second[column->type]);
        return TRUE;
    case DUCKDB_TYPE_TIME_TZ: {
        duckdb_time_tz_struct time = duckdb_from_time_tz(AT(duckdb_time_tz));
        smew_spell_time(out, duckdb_to_time(time.time).micros, per_second[DUCKDB_TYPE_TIME]);
        smew_spell_offset(out, time.offset);
        return TRUE;
    }
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_S:
    case DUCKDB_TYPE_TIMESTAMP_MS:
    case DUCKDB_TYPE_TIMESTAMP_NS:
        smew_spell_timestamp(out, AT(gint64), per_second[column->type]);
        return TRUE;
    case DUCKDB_TYPE_TIMESTAMP_TZ:
        smew_spell_instant(out, AT(gint64));
        return TRUE;
    case DUCKDB_TYPE_INTERVAL:
        smew_spell_interval(out, AT(duckdb_interval));
        return TRUE;
    default:
        return FALSE;
    }
}

static void append_key(const SmewColumn *column, size_t row, GString *out)
{
    g_autoptr(GString) key = g_string_new(NULL);
    smew_column_text(column, row, key);
    smew_json_append_string(out, key->str, key->len);
    g_string_append_c(out, ':');
}

static SmewValueKind append_items(const SmewColumn *column, duckdb_list_entry items, GString *out)
{
    const SmewColumn *item = CHILD(0);
    gboolean is_map = column->type == DUCKDB_TYPE_MAP;
    g_string_append_c(out, is_map ? '{' : '[');
    for (size_t row = items.offset; row < items.offset + items.length; row++) {
        if (row > items.offset)
            g_string_append_c(out, ',');
        if (is_map)
            append_key(item->children->pdata[0], row, out);
        smew_column_json(is_map ? item->children->pdata[1] : item, row, out);
    }
    g_string_append_c(out, is_map ? '}' : ']');
    return SMEW_VALUE_NESTED;
}

static SmewValueKind append_members(const SmewColumn *column, size_t row, GString *out)
{
    gboolean is_named = column->children->len == 0 || CHILD(0)->name[0] != '\0';
    g_string_append_c(out, is_named ? '{' : '[');
    for (guint i = 0; i < column->children->len; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        if (is_named) {
            smew_json_append_string(out, CHILD(i)->name, strlen(CHILD(i)->name));
            g_string_append_c(out, ':');
        }
        smew_column_json(CHILD(i), row, out);
    }
    g_string_append_c(out, is_named ? '}' : ']');
    return SMEW_VALUE_NESTED;
}

SmewValueKind smew_column_text(const SmewColumn *column, size_t row, GString *out)
{
    if (is_null(column, row))
        return SMEW_VALUE_NULL;
    switch (column->type) {
    case DUCKDB_TYPE_VARCHAR: {
        size_t length = 0;
        const char *text = bytes_at(column, row, &length);
        g_string_append_len(out, text, length);
        return SMEW_VALUE_TEXT;
    }
    case DUCKDB_TYPE_ENUM:
        g_string_append(out, column->labels->pdata[integer_at(column, row)]);
        return SMEW_VALUE_TEXT;
    case DUCKDB_TYPE_BOOLEAN:
        g_string_append(out, AT(guint8) ? "true" : "false");
        return SMEW_VALUE_BOOL;
    case DUCKDB_TYPE_FLOAT:
        return smew_spell_real(out, AT(float), TRUE);
    case DUCKDB_TYPE_DOUBLE:
        return smew_spell_real(out, AT(double), FALSE);
    case DUCKDB_TYPE_LIST:
    case DUCKDB_TYPE_MAP:
        return append_items(column, AT(duckdb_list_entry), out);
    case DUCKDB_TYPE_ARRAY:
        return append_items(column,
                            (duckdb_list_entry){row * column->array_size, column->array_size}, out);
    case DUCKDB_TYPE_STRUCT:
        return append_members(column, row, out);
    case DUCKDB_TYPE_UNION:
        return smew_column_text(CHILD(1 + integer_at(CHILD(0), row)), row, out);
    case DUCKDB_TYPE_UUID:
    case DUCKDB_TYPE_BLOB:
    case DUCKDB_TYPE_BIT:
    case DUCKDB_TYPE_BIGNUM:
        return append_rare(column, row, out);
    default:
        return append_time(column, row, out) ? SMEW_VALUE_TIME : append_integer(column, row, out);
    }
}

SmewValueKind smew_column_json(const SmewColumn *column, size_t row, GString *out)
{
    size_t start = out->len;
    if (column->type == DUCKDB_TYPE_VARCHAR && !is_null(column, row)) {
        size_t length = 0;
        const char *text = bytes_at(column, row, &length);
        smew_json_append_string(out, text, length);
        return SMEW_VALUE_TEXT;
    }
    SmewValueKind kind = smew_column_text(column, row, out);
    if (kind == SMEW_VALUE_NULL) {
        g_string_append(out, "null");
    } else if (kind == SMEW_VALUE_TIME || kind == SMEW_VALUE_EXACT) {
        g_string_append_c(g_string_insert_c(out, start, '"'), '"');
    } else if (kind == SMEW_VALUE_TEXT) {
        size_t length = out->len - start;
        g_autofree char *text = g_memdup2(out->str + start, length + 1);
        smew_json_append_string(g_string_truncate(out, start), text, length);
    }
    return kind;
}
