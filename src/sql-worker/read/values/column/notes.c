/* What the reader of an answer should know of how a column was typed. */
#include "sql-worker/read/grid/table.h"

#include "base/naming.h"
#include "base/text.h"
#include "sql-worker/read/values/zones.h"

/* Of two digits. Outside them, a year's century is in no doubt. */
enum { FIRST_DOUBTED_YEAR = 36, LAST_DOUBTED_YEAR = 75 };

static const SmewExample *odd_one(const SmewTally *tally)
{
    const SmewExample *examples[] = {&tally->word, &tally->marker, &tally->tag, &tally->code};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        if (examples[i]->row != 0)
            return examples[i];
    return NULL;
}

static void remark_on_text(SmewRemarks *remarks, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    gint64 values = smew_tally_filled(tally) - tally->counts[SMEW_SENSE_MISSING];
    gint64 most =
        MAX(tally->saw & SMEW_SAW_AMOUNT ? smew_tally_figures(tally, SMEW_SENSE_NUMBER) : 0,
            tally->counts[SMEW_SENSE_DATE]);
    const SmewExample *odd = odd_one(tally);
    if (column->refusal != NULL) {
        smew_remarks_add(remarks, "mixed_values", column->refusal, column->name);
    } else if (column->conflicts) {
        smew_remarks_add(remarks, "mixed_values",
                         "kept %s as text, since no one decimal mark or order of day and month "
                         "fits all the values.",
                         column->name);
    } else if (column->sense != SMEW_SENSE_BLANK && most > 0) {
        smew_remarks_add(remarks, "mixed_values",
                         "kept %s as text, since no other type holds all the digits.",
                         column->name);
    } else if (most > 0 && (odd == &tally->code ? most >= values * 0.9 : most * 2 >= values) &&
               /* Seats and the like, with no plain number among them. */
               (tally->tagged_words < most ||
                !(tally->tags & ~(SMEW_TAGS_OF_SIZES | SMEW_TAG_PART)))) {
        g_autofree char *detail =
            odd ? g_strdup_printf("\"%s\" in row %" G_GINT64_FORMAT, odd->text, odd->row) : NULL;
        smew_remarks_add_detail(
            remarks, "mixed_values",
            "kept %s as text, since not every value is a number or a date. Text sorts by its "
            "letters; TRY_CAST gives the values that convert.",
            column->name, detail);
    }
}

static void remark_on_missing(SmewRemarks *remarks, const SmewGridColumn *column)
{
    g_autoptr(GPtrArray) words = smew_tally_missing_words(&column->tally);
    if (column->tally.missing_words & 1)
        g_ptr_array_add(words, g_strdup("error cells"));
    g_autofree char *list = smew_text_list(words, 4);
    g_autofree char *detail =
        g_strdup_printf("%" G_GINT64_FORMAT ": %s", column->tally.counts[SMEW_SENSE_MISSING], list);
    smew_remarks_add_detail(remarks, "missing_values",
                            "read the marks for missing values as NULL in %s.", column->name,
                            detail);
}

static void remark_on_years(SmewRemarks *remarks, const SmewGridColumn *column)
{
    gboolean doubted = column->first_year != SMEW_FIRST_SHORT_YEAR;
    for (int year = FIRST_DOUBTED_YEAR; year <= LAST_DOUBTED_YEAR; year++)
        doubted |= smew_tally_has_short_year(&column->tally, year);
    if (!doubted)
        return;
    g_autofree char *detail =
        g_strdup_printf("%d to %d", 1900 + column->first_year, 1999 + column->first_year);
    smew_remarks_add_detail(remarks, "short_years",
                            "guessed the century of the two-digit years in %s.", column->name,
                            detail);
}

static void remark_on_values(SmewRemarks *remarks, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    guint saw = tally->saw, zones = tally->zone_hints;
    const struct {
        gboolean holds;
        const char *code, *format;
    } cases[] = {
        {saw & SMEW_SAW_PERCENT, "percent",
         "read the percentages in %s as fractions: 12%% is 0.12."},
        {saw & SMEW_SAW_PERCENT && saw & SMEW_SAW_NO_PERCENT, "mixed_units",
         "only some values of %s have a percent sign. The others were read as they stand."},
        {column->tags == SMEW_TAGS_SIZES, "magnitudes",
         "multiplied out the sizes in %s: 1.2M is 1200000."},
        {column->tags == SMEW_TAGS_DEBITS, "credit_debit", "read the debits in %s as negative."},
        {saw & SMEW_SAW_ZONE && saw & SMEW_SAW_NO_ZONE, "time_zone",
         "only some times in %s name a time zone. The others were read as UTC."},
        {saw & SMEW_SAW_ZONE && saw & SMEW_SAW_NANOS, "time_zone",
         "the times in %s were converted to UTC."},
        {zones & SMEW_ZONE_SHARED || zones == SMEW_ZONE_CENTRAL, "time_zone",
         "several zones share an abbreviation in %s. CST and AST were read as American, IST as "
         "Indian, and GST as the Gulf's."},
        {saw & SMEW_SAW_SHORT_DURATION && !column->in_minutes, "short_durations",
         "read 36:15 in %s as hours and minutes. If it is minutes and seconds, divide by 60."},
        {column->in_minutes, "short_durations", "read 36:15 in %s as minutes and seconds."},
    };
    if (tally->counts[SMEW_SENSE_MISSING] > 0)
        remark_on_missing(remarks, column);
    if (column->sense == SMEW_SENSE_DATE)
        remark_on_years(remarks, column);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (cases[i].holds)
            smew_remarks_add(remarks, cases[i].code, cases[i].format, column->name);
}

static gboolean may_be_dates(const SmewGridTable *table, const SmewGridColumn *column)
{
    gssize index = column->sources[0].column;
    if (smew_grid_column_key(column) != NULL || column->tally.counts[SMEW_SENSE_NUMBER] == 0 ||
        index < 0 || !smew_section_field(table->sections->pdata[0], index)->numbered_days)
        return FALSE;
    g_auto(GStrv) words = smew_naming_words(column->name);
    guint count = g_strv_length(words);
    const char *const *all = (const char *const *)words;
    return count > 0 && !smew_naming_is_key(all) &&
           (smew_naming_has(all, " date datum fecha datetime timestamp dob ") ||
            smew_naming_has(all + count - 1, " day time on at when "));
}

void smew_grid_table_note_types(const SmewGridTable *table)
{
    SmewRemarks *remarks = smew_remarks_new(table);
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        if (column->type != SMEW_TYPE_TEXT && column->type != SMEW_TYPE_BLOB)
            remark_on_values(remarks, column);
        else if (smew_grid_column_key(column) == NULL && !column->added)
            remark_on_text(remarks, column);
        if (column->type != SMEW_TYPE_TEXT && may_be_dates(table, column))
            smew_remarks_add(
                remarks, "numbered_dates",
                "kept %s as numbers, though they look like dates (20250131, or a spreadsheet's "
                "45688). If they are, set type.COLUMN=date or timestamp.",
                column->name);
    }
    smew_remarks_end(remarks);
}
