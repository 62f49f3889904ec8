/* A column gets the narrowest type that loses nothing of any value. */
#include "sql-worker/read/grid/table.h"

/* Of two digits: how far a run of years may reach back, and the gap that ends it. */
enum { EARLIEST_YEAR = 31, LATEST_LIKELY_YEAR = 40, FIRST_UNLIKELY_YEAR = 55, MAX_YEAR_GAP = 12 };

const SmewEngineType smew_engine_types[] = {
    [SMEW_TYPE_TEXT] = {"VARCHAR", DUCKDB_TYPE_VARCHAR},
    [SMEW_TYPE_INTEGER] = {"BIGINT", DUCKDB_TYPE_BIGINT},
    [SMEW_TYPE_DOUBLE] = {"DOUBLE", DUCKDB_TYPE_DOUBLE},
    [SMEW_TYPE_DECIMAL] = {"DECIMAL", DUCKDB_TYPE_DECIMAL},
    [SMEW_TYPE_BOOL] = {"BOOLEAN", DUCKDB_TYPE_BOOLEAN},
    [SMEW_TYPE_DATE] = {"DATE", DUCKDB_TYPE_DATE},
    [SMEW_TYPE_TIMESTAMP] = {"TIMESTAMP", DUCKDB_TYPE_TIMESTAMP},
    [SMEW_TYPE_TIMESTAMP_TZ] = {"TIMESTAMPTZ", DUCKDB_TYPE_TIMESTAMP_TZ},
    [SMEW_TYPE_TIMESTAMP_NS] = {"TIMESTAMP_NS", DUCKDB_TYPE_TIMESTAMP_NS},
    [SMEW_TYPE_TIME] = {"TIME", DUCKDB_TYPE_TIME},
    [SMEW_TYPE_INTERVAL] = {"INTERVAL", DUCKDB_TYPE_INTERVAL},
    [SMEW_TYPE_BLOB] = {"BLOB", DUCKDB_TYPE_BLOB},
};

char *smew_grid_column_type(const SmewGridColumn *column)
{
    if (column->type == SMEW_TYPE_DECIMAL)
        return g_strdup_printf("DECIMAL(%d, %d)", column->decimal.width, column->decimal.scale);
    return g_strdup(column->zoned ? "TIMETZ" : smew_engine_types[column->type].name);
}

SmewCellKind smew_grid_table_declared(const SmewGridTable *table, const SmewGridColumn *column)
{
    gssize index = -1;
    for (guint i = 0; i < table->sections->len && index < 0; i++)
        index = column->sources[i].column;
    return index >= 0 && index < table->declared->len
               ? g_array_index(table->declared, SmewCellKind, index)
               : SMEW_CELL_EMPTY;
}

/* Whether 1.234 or 1,234 was read as a fraction. */
static gboolean has_open_fractions(const SmewGridTable *table, const SmewGridColumn *column)
{
    for (guint i = 0; i < table->sections->len; i++) {
        const SmewTally *tally =
            column->added ? &column->tally : smew_grid_table_tally(table, column, i);
        guint open =
            column->sources[i].mark == SMEW_WAY_POINT ? SMEW_SAW_OPEN_POINT : SMEW_SAW_OPEN_COMMA;
        if (tally != NULL && tally->saw & open)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_whole(const SmewGridTable *table, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    gboolean fits = tally->whole_digits <= SMEW_NUMBER_MAX_WHOLE_DIGITS;
    if (has_open_fractions(table, column) || tally->spelled & SMEW_SPELLED_FLOATING)
        return FALSE;
    if (column->tags == SMEW_TAGS_SIZES)
        return fits && !(tally->spelled & SMEW_SPELLED_PART);
    if (!(tally->saw & SMEW_SAW_FRACTION))
        return fits || tally->wanted == SMEW_SENSE_BLANK;
    /* A program that held ids as doubles saves 1001.0. Amounts are 1001.00. */
    return fits && !(tally->spelled & (SMEW_SPELLED_PART | SMEW_SPELLED_PADDED)) &&
           tally->currency == 0 && tally->powers == 0 && !(tally->saw & SMEW_SAW_PERCENT) &&
           smew_grid_table_declared(table, column) != SMEW_CELL_TEXT;
}

static SmewType number_type(const SmewGridTable *table, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    /* A sheet holds every number as a double, but a database means it. */
    gboolean real = table->layout == SMEW_GRID_RECORDS && tally->saw & SMEW_SAW_REAL;
    if (!real && is_whole(table, column))
        return SMEW_TYPE_INTEGER;
    gboolean fits = column->decimal.width > 0;
    if (tally->saw & SMEW_SAW_LONG_DIGITS)
        return fits ? SMEW_TYPE_DECIMAL : SMEW_TYPE_TEXT;
    gboolean is_amount = !real && !(tally->spelled & SMEW_SPELLED_FLOATING) &&
                         (tally->scale <= SMEW_AMOUNT_MAX_DECIMALS || tally->currency != 0);
    return is_amount && fits ? SMEW_TYPE_DECIMAL : SMEW_TYPE_DOUBLE;
}

static SmewType date_type(guint saw)
{
    if (saw & SMEW_SAW_NANOS)
        return saw & SMEW_SAW_FAR_YEAR ? SMEW_TYPE_TEXT : SMEW_TYPE_TIMESTAMP_NS;
    return saw & SMEW_SAW_ZONE    ? SMEW_TYPE_TIMESTAMP_TZ
           : saw & SMEW_SAW_CLOCK ? SMEW_TYPE_TIMESTAMP
                                  : SMEW_TYPE_DATE;
}

static SmewType declared_type(const SmewGridTable *table, const SmewGridColumn *column)
{
    static const SmewType types[] = {
        [SMEW_CELL_BLOB] = SMEW_TYPE_BLOB,     [SMEW_CELL_INTEGER] = SMEW_TYPE_INTEGER,
        [SMEW_CELL_NUMBER] = SMEW_TYPE_DOUBLE, [SMEW_CELL_BOOL] = SMEW_TYPE_BOOL,
        [SMEW_CELL_DATE] = SMEW_TYPE_DATE,     [SMEW_CELL_TIMESTAMP] = SMEW_TYPE_TIMESTAMP,
        [SMEW_CELL_TIME] = SMEW_TYPE_TIME,     [SMEW_CELL_DURATION] = SMEW_TYPE_INTERVAL,
    };
    return types[smew_grid_table_declared(table, column)];
}

static SmewType clock_type(const SmewTally *tally)
{
    if (tally->saw & SMEW_SAW_ZONE)
        return tally->saw & SMEW_SAW_NO_ZONE ? SMEW_TYPE_TEXT : SMEW_TYPE_TIME;
    return tally->counts[SMEW_SENSE_DURATION] > 0 ? SMEW_TYPE_INTERVAL : SMEW_TYPE_TIME;
}

static SmewType type_by_values(const SmewGridTable *table, const SmewGridColumn *column)
{
    const gint64 *counts = column->tally.counts;
    gint64 filled = smew_tally_filled(&column->tally), values = filled - counts[SMEW_SENSE_MISSING];
    if (counts[SMEW_SENSE_BLOB] > 0)
        return SMEW_TYPE_BLOB;
    if (values == 0 || column->conflicts)
        return filled == 0 ? declared_type(table, column) : SMEW_TYPE_TEXT;
    if (column->sense == SMEW_SENSE_NUMBER && column->tally.saw & SMEW_SAW_AMOUNT)
        return number_type(table, column);
    if (column->sense == SMEW_SENSE_DATE)
        return date_type(column->tally.saw);
    if (counts[SMEW_SENSE_TIME] + counts[SMEW_SENSE_DURATION] == values)
        return clock_type(&column->tally);
    return counts[SMEW_SENSE_BOOL] == values ? SMEW_TYPE_BOOL : SMEW_TYPE_TEXT;
}

/* Why the user's type would lose something, or NULL. Owned. */
static char *objection(const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    if (column->type == SMEW_TYPE_TEXT)
        return NULL;
    const SmewExample *odd = tally->word.row != 0     ? &tally->word
                             : tally->marker.row != 0 ? &tally->marker
                                                      : &tally->tag;
    if (column->sense == SMEW_SENSE_BLANK && odd->row != 0)
        return g_strdup_printf("row %" G_GINT64_FORMAT " holds \"%s\"", odd->row, odd->text);
    if (column->refusal != NULL)
        return g_strdup("its currencies would be lost");
    if (column->type == SMEW_TYPE_TIME && clock_type(tally) == SMEW_TYPE_TEXT)
        return g_strdup("only some of its times name a zone");
    if (column->conflicts)
        return g_strdup("its values are not all spelled that one way");
    if (column->type == SMEW_TYPE_DATE && tally->saw & SMEW_SAW_TIME_OF_DAY)
        return g_strdup("it holds times of day, which would be lost");
    if (column->type == SMEW_TYPE_DECIMAL && column->decimal.width == 0)
        return g_strdup("its values need more than 38 digits");
    return NULL;
}

static gboolean obey_key(const SmewGridTable *table, SmewGridColumn *column, GError **error)
{
    const SmewTypeKey *key = column->key;
    gboolean finer = key->type == SMEW_TYPE_TIMESTAMP && column->tally.saw & SMEW_SAW_NANOS;
    column->type = finer            ? date_type(column->tally.saw)
                   : key->by_values ? number_type(table, column)
                                    : key->type;
    g_autofree char *why = objection(column);
    return why == NULL || smew_fail(error, SMEW_ERROR_INPUT,
                                    "type.%s cannot be %.*s: %s. Change or remove that key.",
                                    column->name, (int)strcspn(key->names, "|"), key->names, why);
}

/* Years that run on below the usual first one, as 71, 66 and 58 do, are of its century. So are
 * years that would all lie far ahead. */
static int first_short_year(const SmewTally *tally)
{
    int year = SMEW_FIRST_SHORT_YEAR, earliest = 0;
    while (year < 100 && !smew_tally_has_short_year(tally, year))
        year++;
    if (year == 100) {
        while (year >= FIRST_UNLIKELY_YEAR && !smew_tally_has_short_year(tally, year))
            year--;
        while (earliest <= LATEST_LIKELY_YEAR && !smew_tally_has_short_year(tally, earliest))
            earliest++;
        if (year < FIRST_UNLIKELY_YEAR || earliest <= LATEST_LIKELY_YEAR)
            return SMEW_FIRST_SHORT_YEAR;
    }
    for (int before = year - 1; before >= MAX(EARLIEST_YEAR, year - MAX_YEAR_GAP); before--)
        year = smew_tally_has_short_year(tally, before) ? before : year;
    return MIN(year, SMEW_FIRST_SHORT_YEAR);
}

static gboolean choose_type(const SmewGridTable *table, SmewGridColumn *column, GError **error)
{
    const SmewTally *tally = &column->tally;
    column->decimal = smew_amount_decimal(tally->whole_digits, tally->scale);
    if (smew_grid_column_key(column) == NULL)
        column->type = type_by_values(table, column);
    else if (!obey_key(table, column, error))
        return FALSE;
    column->zoned = column->type == SMEW_TYPE_TIME && tally->saw & SMEW_SAW_ZONE;
    /* Whoever writes 1:02:10 writes 59:30 for less than an hour. */
    column->in_minutes = column->type == SMEW_TYPE_INTERVAL &&
                         tally->saw & SMEW_SAW_SHORT_DURATION && tally->saw & SMEW_SAW_LONG_CLOCK;
    column->first_year = SMEW_FIRST_SHORT_YEAR;
    if (column->sense == SMEW_SENSE_DATE && column->sources[0].order != SMEW_WAY_YMD)
        column->first_year = first_short_year(tally);
    return TRUE;
}

gboolean smew_grid_table_choose_types(SmewGridTable *table, GError **error)
{
    for (guint i = 0; i < table->columns->len; i++)
        if (!choose_type(table, table->columns->pdata[i], error))
            return FALSE;
    smew_grid_table_note_types(table);
    smew_grid_table_add_companions(table);
    return TRUE;
}
