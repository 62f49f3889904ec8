/* A column gets the narrowest type that loses nothing of any value. */
#include "sql-worker/read/grid/table.h"

#include "base/naming.h"
#include "base/text.h"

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
        return g_strdup_printf("DECIMAL(%d, %d)", SMEW_NUMBER_MAX_DIGITS, column->tally.scale);
    return g_strdup(smew_engine_types[column->type].name);
}

static gboolean has_fractions(const SmewGridTable *table, const SmewGridColumn *column)
{
    for (guint i = 0; i < table->sections->len; i++) {
        const SmewTally *tally =
            column->added ? &column->tally : smew_grid_table_tally(table, column, i);
        guint open =
            column->sources[i].mark == SMEW_WAY_POINT ? SMEW_SAW_OPEN_POINT : SMEW_SAW_OPEN_COMMA;
        if (tally != NULL && tally->saw & open)
            return TRUE;
    }
    return (column->tally.saw & SMEW_SAW_FRACTION) != 0;
}

static gboolean fits_decimal(const SmewTally *tally)
{
    return tally->whole_digits + tally->scale <= SMEW_NUMBER_MAX_DIGITS;
}

static SmewType number_type(const SmewGridTable *table, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    /* A sheet holds whole numbers as doubles, but a database means it. */
    gboolean real = table->layout == SMEW_GRID_RECORDS && tally->saw & SMEW_SAW_REAL;
    if (!real && !has_fractions(table, column) &&
        (tally->whole_digits <= SMEW_NUMBER_MAX_WHOLE_DIGITS || tally->wanted == SMEW_SENSE_BLANK))
        return SMEW_TYPE_INTEGER;
    if (!(tally->saw & SMEW_SAW_LONG_DIGITS))
        return SMEW_TYPE_DOUBLE;
    return fits_decimal(tally) ? SMEW_TYPE_DECIMAL : SMEW_TYPE_TEXT;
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
    gssize index = column->sources[0].column;
    return index >= 0 && index < table->declared->len
               ? types[g_array_index(table->declared, SmewCellKind, index)]
               : SMEW_TYPE_TEXT;
}

static SmewType type_by_values(const SmewGridTable *table, const SmewGridColumn *column)
{
    const gint64 *counts = column->tally.counts;
    gint64 filled = smew_tally_filled(&column->tally), values = filled - counts[SMEW_SENSE_MISSING];
    if (counts[SMEW_SENSE_BLOB] > 0)
        return SMEW_TYPE_BLOB;
    if (values == 0 || column->conflicts)
        return filled == 0 ? declared_type(table, column) : SMEW_TYPE_TEXT;
    if (counts[SMEW_SENSE_NUMBER] == values && column->tally.saw & SMEW_SAW_AMOUNT)
        return number_type(table, column);
    if (counts[SMEW_SENSE_DATE] == values)
        return date_type(column->tally.saw);
    if (counts[SMEW_SENSE_TIME] + counts[SMEW_SENSE_DURATION] == values)
        return counts[SMEW_SENSE_DURATION] > 0 ? SMEW_TYPE_INTERVAL : SMEW_TYPE_TIME;
    return counts[SMEW_SENSE_BOOL] == values ? SMEW_TYPE_BOOL : SMEW_TYPE_TEXT;
}

/* Why the user's type would lose something, or NULL. Owned. */
static char *objection(const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    if (column->type == SMEW_TYPE_TEXT)
        return NULL;
    if (tally->word.row != 0)
        return g_strdup_printf("row %" G_GINT64_FORMAT " holds \"%s\"", tally->word.row,
                               tally->word.text);
    if (column->conflicts)
        return g_strdup("its values are not all spelled that one way");
    if (column->type == SMEW_TYPE_DATE && tally->saw & SMEW_SAW_TIME_OF_DAY)
        return g_strdup("it holds times of day, which would be lost");
    if (column->type == SMEW_TYPE_DECIMAL && !fits_decimal(tally))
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

static void remark_on_text(SmewRemarks *remarks, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    const gint64 *counts = tally->counts;
    gint64 values = smew_tally_filled(tally) - counts[SMEW_SENSE_MISSING];
    gint64 most =
        MAX(tally->saw & SMEW_SAW_AMOUNT ? counts[SMEW_SENSE_NUMBER] : 0, counts[SMEW_SENSE_DATE]);
    const SmewExample *odd = tally->word.row != 0 ? &tally->word : &tally->code;
    if (column->conflicts) {
        smew_remarks_add(remarks, "mixed_values",
                         "kept %s as text, since no one decimal mark or order of day and month "
                         "fits all the values.",
                         column->name);
    } else if (most > 0 && most == values) {
        smew_remarks_add(remarks, "mixed_values",
                         "kept %s as text, since no other type holds all the digits.",
                         column->name);
    } else if (!(tally->wordy && tally->word.row != 0) && most > 0 &&
               (odd == &tally->code && odd->row != 0 ? most >= values * 0.9 : most * 2 >= values)) {
        g_autofree char *item = odd->row == 0
                                    ? g_strdup(column->name)
                                    : g_strdup_printf("%s (\"%s\" in row %" G_GINT64_FORMAT ")",
                                                      column->name, odd->text, odd->row);
        smew_remarks_add(
            remarks, "mixed_values",
            "kept %s as text, since not every value is a number or a date. Text sorts by its "
            "letters; TRY_CAST gives the values that convert.",
            item);
    }
}

static void remark_on_missing(SmewRemarks *remarks, const SmewGridColumn *column)
{
    g_autoptr(GPtrArray) words = smew_tally_missing_words(&column->tally);
    if (column->tally.missing_words & 1)
        g_ptr_array_add(words, g_strdup("error cells"));
    g_autofree char *list = smew_text_list(words, 4);
    g_autofree char *item = g_strdup_printf("%s (%" G_GINT64_FORMAT ": %s)", column->name,
                                            column->tally.counts[SMEW_SENSE_MISSING], list);
    smew_remarks_add(remarks, "missing_values", "read the marks for missing values as NULL in %s.",
                     item);
}

static void remark_on_values(SmewRemarks *remarks, const SmewGridColumn *column)
{
    static const struct {
        guint saw;
        const char *code, *format;
    } cases[] = {
        {SMEW_SAW_PERCENT, "percent", "read the percentages in %s as fractions: 12%% is 0.12."},
        {SMEW_SAW_PERCENT | SMEW_SAW_NO_PERCENT, "mixed_units",
         "only some values of %s have a percent sign. The others were read as they stand."},
        {SMEW_SAW_CURRENCIES, "mixed_units",
         "the amounts in %s are in more than one currency, and a sum would mix them. To see the "
         "signs, set type.COLUMN=text."},
        {SMEW_SAW_SHORT_YEAR, "short_years", "read the two-digit years in %s as 1969 to 2068."},
        {SMEW_SAW_ZONE | SMEW_SAW_NO_ZONE, "time_zone",
         "only some times in %s name a time zone. The others were read as UTC."},
        {SMEW_SAW_ZONE | SMEW_SAW_NANOS, "time_zone", "the times in %s were converted to UTC."},
    };
    if (column->tally.counts[SMEW_SENSE_MISSING] > 0)
        remark_on_missing(remarks, column);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if ((column->tally.saw & cases[i].saw) == cases[i].saw)
            smew_remarks_add(remarks, cases[i].code, cases[i].format, column->name);
}

static gboolean may_be_dates(const SmewGridTable *table, const SmewGridColumn *column)
{
    gssize index = column->sources[0].column;
    if (column->key != NULL || column->tally.counts[SMEW_SENSE_NUMBER] == 0 || index < 0 ||
        !smew_section_field(table->sections->pdata[0], index)->numbered_days)
        return FALSE;
    g_auto(GStrv) words = smew_naming_words(column->name);
    guint count = g_strv_length(words);
    const char *const *all = (const char *const *)words;
    return count > 0 && !smew_naming_is_key(all) &&
           (smew_naming_has(all, " date datum fecha datetime timestamp dob ") ||
            smew_naming_has(all + count - 1, " day time on at when "));
}

gboolean smew_grid_table_choose_types(SmewGridTable *table, GError **error)
{
    SmewRemarks *remarks = smew_remarks_new(table);
    gboolean chosen = TRUE;
    for (guint i = 0; chosen && i < table->columns->len; i++) {
        SmewGridColumn *column = table->columns->pdata[i];
        if (column->key != NULL)
            chosen = obey_key(table, column, error);
        else
            column->type = type_by_values(table, column);
        if (column->type != SMEW_TYPE_TEXT && column->type != SMEW_TYPE_BLOB)
            remark_on_values(remarks, column);
        else if (column->key == NULL && !column->added)
            remark_on_text(remarks, column);
        if (column->type != SMEW_TYPE_TEXT && may_be_dates(table, column))
            smew_remarks_add(
                remarks, "numbered_dates",
                "kept %s as numbers, though they look like dates (20250131, or a spreadsheet's "
                "45688). If they are, set type.COLUMN=date or timestamp.",
                column->name);
    }
    smew_remarks_end(remarks);
    return chosen;
}
