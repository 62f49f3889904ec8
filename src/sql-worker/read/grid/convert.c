#include "sql-worker/read/grid/convert.h"

#include <math.h>

static gboolean put_null(SmewSlot *slot, idx_t index)
{
    if (slot->validity == NULL) {
        duckdb_vector_ensure_validity_writable(slot->vector);
        slot->validity = duckdb_vector_get_validity(slot->vector);
    }
    slot->validity[index / 64] &= ~((uint64_t)1 << index % 64);
    return TRUE;
}

static gboolean put_span(SmewSlot *slot, idx_t index, SmewSpan text)
{
    size_t length = text.end - text.at;
    duckdb_string_t *string = (duckdb_string_t *)slot->data + index;
    if (length > sizeof string->value.inlined.inlined) {
        duckdb_vector_assign_string_element_len(slot->vector, index, text.at, length);
    } else {
        *string = (duckdb_string_t){.value.inlined.length = length};
        memcpy(string->value.inlined.inlined, text.at, length);
    }
    return TRUE;
}

static gboolean put_text(SmewSlot *slot, idx_t index, const SmewCell *cell, gboolean unwraps)
{
    SmewSpare spare;
    SmewSpan text = smew_cell_print(cell, &spare);
    if (G_UNLIKELY(unwraps && smew_cell_is_wrapped(cell)))
        text = (SmewSpan){text.at + 2, text.end - 1};
    return text.at == text.end && cell->length > 0 ? put_null(slot, index)
                                                   : put_span(slot, index, text);
}

/* The flag or the currency that the owner's value leaves out. */
static gboolean put_part(SmewSlot *slot, idx_t index, const SmewCell *cell)
{
    const SmewGridColumn *owner = slot->column->owner;
    SmewValue value;
    smew_value_read(cell, owner->tally.wanted, &value);
    gboolean spelled = value.tagged || (value.sense == SMEW_SENSE_NUMBER && !value.is_real);
    SmewSpare spare;
    SmewSpan text = {0};
    if (slot->column->part == SMEW_PART_CURRENCY) {
        SmewUnit unit =
            spelled && value.number.currency ? value.number.currency : smew_cell_unit(cell);
        text = smew_unit_print(unit == SMEW_UNIT_PERCENT ? 0 : unit, spare.bytes);
    } else if (value.tagged) {
        if (!smew_grid_column_keeps_tags(owner))
            return put_null(slot, index);
        text = (SmewSpan){value.number.tag.text, value.number.tag.text + value.number.tag.length};
    } else if (value.sense == SMEW_SENSE_WORDS || value.sense == SMEW_SENSE_MISSING) {
        text = smew_span_trim(smew_cell_print(cell, &spare));
    }
    return text.at == text.end ? put_null(slot, index) : put_span(slot, index, text);
}

static void apply_tag(SmewTagMeaning meaning, SmewNumber *number)
{
    if (meaning == SMEW_TAGS_SIZES)
        number->exponent += number->tag.power;
    if (meaning == SMEW_TAGS_CREDITS ||
        (meaning == SMEW_TAGS_DEBITS &&
         number->tag.kind & (SMEW_TAG_DEBIT | SMEW_TAG_DEBIT_LETTER)))
        number->negative = !number->negative;
    number->tag = (SmewTag){0};
}

static gboolean scale_number(const SmewCell *cell, SmewValue *value, guint mark, int scale,
                             __int128 *scaled)
{
    SmewUnit unit = smew_cell_unit(cell);
    if (value->is_real &&
        !smew_number_of_real(value->real, unit != 0 && unit != SMEW_UNIT_PERCENT, &value->number)) {
        SmewSpare spare;
        SmewSpan text = smew_cell_print(cell, &spare);
        if (!smew_number_read(text.at, text.end - text.at, &value->number))
            return FALSE;
        mark = SMEW_WAY_POINT;
    }
    smew_number_settle(&value->number, mark);
    return smew_number_scale(&value->number, scale, SMEW_NUMBER_MAX_DIGITS, scaled);
}

/* Most numbers in large files are -12 or 3.25, and take this short way. */
static inline gboolean put_plain_number(SmewSlot *slot, idx_t index, const SmewCell *cell)
{
    static const gint64 tens[] = {1,       10,       100,       1000,       10000,      100000,
                                  1000000, 10000000, 100000000, 1000000000, 10000000000};
    const SmewGridColumn *column = slot->column;
    const char *at = cell->text, *end = at + cell->length, *point = end - 1;
    if (cell->length - 1 >= SMEW_NUMBER_MAX_WHOLE_DIGITS || !smew_is_digit(end[-1]))
        return FALSE;
    gboolean negative = *at == '-';
    gint64 digits = 0;
    for (at += negative; at < end; at++) {
        if (smew_is_digit(*at))
            digits = digits * 10 + (*at - '0');
        else if (*at == '.' && point == end - 1)
            point = at;
        else
            return FALSE;
    }
    digits = negative ? -digits : digits;
    size_t shift =
        (column->type == SMEW_TYPE_DECIMAL ? column->decimal.scale : 0) - (end - 1 - point);
    if (shift >= G_N_ELEMENTS(tens))
        return FALSE;
    __int128 scaled = (__int128)digits * tens[shift];
    if (column->type == SMEW_TYPE_INTEGER)
        ((gint64 *)slot->data)[index] = digits;
    else
        ((duckdb_hugeint *)slot->data)[index] =
            (duckdb_hugeint){(uint64_t)scaled, (int64_t)(scaled >> 64)};
    return TRUE;
}

static gboolean put_number(SmewSlot *slot, idx_t index, const SmewCell *cell, SmewValue *value,
                           guint mark)
{
    __int128 scaled = 0;
    switch (slot->column->type) {
    case SMEW_TYPE_DOUBLE:
        ((double *)slot->data)[index] = smew_value_real(value, mark);
        return TRUE;
    case SMEW_TYPE_INTEGER:
        if (value->is_real && fabs(value->real) <= 0x1p53 &&
            value->real == (double)(gint64)value->real)
            scaled = (gint64)value->real;
        else if (!scale_number(cell, value, mark, 0, &scaled))
            return FALSE;
        ((gint64 *)slot->data)[index] = (gint64)scaled;
        return scaled == (gint64)scaled;
    case SMEW_TYPE_DECIMAL:
        if (!scale_number(cell, value, mark, slot->column->decimal.scale, &scaled))
            return FALSE;
        ((duckdb_hugeint *)slot->data)[index] =
            (duckdb_hugeint){(uint64_t)scaled, (int64_t)(scaled >> 64)};
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean put_date(SmewSlot *slot, idx_t index, const SmewMoment *moment, guint order)
{
    enum { DAYS_A_CENTURY = 36525 }; /* that holds 29 February 2000 */
    gint32 days = smew_moment_days(moment, order);
    if (moment->short_year && moment->year_digits >= slot->column->first_year &&
        moment->year_digits < SMEW_FIRST_SHORT_YEAR)
        days -= DAYS_A_CENTURY;
    gint64 micros = 0, *out = (gint64 *)slot->data + index;
    if (__builtin_add_overflow((__int128)days * SMEW_DAY_MICROS, moment->micros, &micros))
        return FALSE;
    switch (slot->column->type) {
    case SMEW_TYPE_DATE:
        ((gint32 *)slot->data)[index] = days;
        return TRUE;
    case SMEW_TYPE_TIMESTAMP:
    case SMEW_TYPE_TIMESTAMP_TZ:
        *out = micros;
        return TRUE;
    case SMEW_TYPE_TIMESTAMP_NS:
        return !__builtin_add_overflow((__int128)micros * 1000, moment->nanos, out);
    default:
        return FALSE;
    }
}

static gboolean put_clock(SmewSlot *slot, idx_t index, const SmewMoment *moment)
{
    const SmewGridColumn *column = slot->column;
    gint64 micros = moment->micros / (column->in_minutes && moment->short_clock ? 60 : 1);
    int offset = moment->offset * 60;
    if (column->type == SMEW_TYPE_INTERVAL)
        ((duckdb_interval *)slot->data)[index] = (duckdb_interval){.micros = micros};
    else if (column->zoned)
        ((duckdb_time_tz *)slot->data)[index] =
            duckdb_create_time_tz(micros + (gint64)offset * G_USEC_PER_SEC, offset);
    else if (column->type == SMEW_TYPE_TIME)
        ((gint64 *)slot->data)[index] = micros;
    return column->type == SMEW_TYPE_INTERVAL || column->type == SMEW_TYPE_TIME;
}

gboolean smew_convert(SmewSlot *slot, idx_t index, const SmewCell *cell,
                      const SmewColumnSource *source)
{
    SmewType type = slot->column->type;
    if (cell->kind == SMEW_CELL_EMPTY)
        return put_null(slot, index);
    if (type == SMEW_TYPE_TEXT || type == SMEW_TYPE_BLOB)
        return slot->column->owner ? put_part(slot, index, cell)
                                   : put_text(slot, index, cell, source->unwraps);
    if (type == SMEW_TYPE_INTEGER && cell->kind == SMEW_CELL_INTEGER) {
        ((gint64 *)slot->data)[index] = cell->whole;
        return TRUE;
    }
    if ((type == SMEW_TYPE_INTEGER || type == SMEW_TYPE_DECIMAL) && cell->kind == SMEW_CELL_TEXT &&
        source->mark == SMEW_WAY_POINT && put_plain_number(slot, index, cell))
        return TRUE;
    SmewValue value;
    smew_value_read(cell, slot->column->tally.wanted, &value);
    if (value.tagged && slot->column->tags != SMEW_TAGS_NONE) {
        apply_tag(slot->column->tags, &value.number);
        value.sense = SMEW_SENSE_NUMBER;
    }
    switch (value.sense) {
    case SMEW_SENSE_WORDS:
        return slot->column->tally.markers > 0 && put_null(slot, index);
    case SMEW_SENSE_BLANK:
    case SMEW_SENSE_MISSING:
        return put_null(slot, index);
    case SMEW_SENSE_NUMBER:
        return put_number(slot, index, cell, &value, source->mark);
    case SMEW_SENSE_DATE:
        return put_date(slot, index, &value.moment, source->order);
    case SMEW_SENSE_BOOL:
        ((bool *)slot->data)[index] = value.truth;
        return type == SMEW_TYPE_BOOL;
    case SMEW_SENSE_TIME:
    case SMEW_SENSE_DURATION:
        return put_clock(slot, index, &value.moment);
    default:
        return FALSE;
    }
}
