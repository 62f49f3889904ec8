/* A few words among figures are markers for missing ones, and letters beside figures are flags,
 * sizes or signs; unless the figures are labels too, as grades, seats and house numbers are. The
 * column's own values give the evidence, and then the table's other columns. */
#include "sql-worker/read/grid/table.h"

#include "base/naming.h"
#include "sql-worker/read/grid/labels.h"

enum {
    SIDE_LETTERS = SMEW_TAG_CREDIT_LETTER | SMEW_TAG_DEBIT_LETTER,
    FLAG_TAGS = SMEW_TAG_SIGN | SMEW_TAG_LETTER | SMEW_TAG_SIZE_OR_FLAG | SIDE_LETTERS,
};

typedef struct {
    const SmewGridTable *table;
    GHashTable *markers; /* a word → how many columns of figures have it */
    int flagged_columns;
    guint room; /* for companions */
} Evidence;

static gboolean is_measured(const SmewTally *tally)
{
    return (tally->spelled & SMEW_SPELLED_MEASURE) != 0;
}

static gboolean is_mostly_figures(const SmewTally *tally)
{
    gint64 figures =
        smew_tally_figures(tally, SMEW_SENSE_NUMBER) + smew_tally_figures(tally, SMEW_SENSE_DATE);
    return tally->word.row == 0 && figures > 0 && figures >= tally->word_markers;
}

/* Small numbers beside a letter or two are a scale of their own: K, 1, 2, 3. */
static gboolean vouches_for(const SmewTally *tally, const char *word)
{
    return is_mostly_figures(tally) &&
           (strlen(word) > 2 || is_measured(tally) || tally->saw & SMEW_SAW_LARGE);
}

static gboolean is_flagged(const SmewTally *tally)
{
    return is_mostly_figures(tally) && tally->tags & FLAG_TAGS &&
           (is_measured(tally) ||
            (tally->saw & SMEW_SAW_LARGE && !(tally->tags & SMEW_TAG_PART))) &&
           tally->tagged < smew_tally_figures(tally, SMEW_SENSE_NUMBER);
}

static void gather(Evidence *evidence, const SmewTally *tally)
{
    evidence->flagged_columns += is_flagged(tally);
    for (int i = 0; i < smew_tally_count_marker_words(tally); i++) {
        const char *word = tally->marker_words[i];
        int count = GPOINTER_TO_INT(g_hash_table_lookup(evidence->markers, word));
        g_hash_table_insert(evidence->markers, (char *)word,
                            GINT_TO_POINTER(count + vouches_for(tally, word)));
    }
}

/* Whether its whole numbers name the rows, and so measure nothing. */
static gboolean is_key(const Evidence *evidence, const SmewGridColumn *column)
{
    const GPtrArray *columns = evidence->table->columns;
    if (is_measured(&column->tally))
        return FALSE;
    g_auto(GStrv) words = smew_naming_words(column->name);
    return (columns->len > 1 && column == columns->pdata[0]) ||
           (words[0] != NULL && smew_naming_is_key((const char *const *)words));
}

static gboolean has_markers(const Evidence *evidence, const SmewGridColumn *column, SmewSense sense)
{
    const SmewTally *tally = &column->tally;
    if (sense == SMEW_SENSE_NUMBER && is_key(evidence, column))
        return FALSE;
    int unproved = 0, names = 0, letters = 0;
    for (int i = 0; i < smew_tally_count_marker_words(tally); i++) {
        const char *word = tally->marker_words[i];
        SmewSpan span = {word, word + strlen(word)};
        if (smew_label_of(span) >= SMEW_LABEL_PHRASE)
            return FALSE;
        int others = GPOINTER_TO_INT(g_hash_table_lookup(evidence->markers, word)) -
                     vouches_for(tally, word);
        /* X is a chromosome, and x a figure withheld. */
        if (others > 0 || (smew_marker_is_usual(span) && strcmp(word, "X") != 0))
            continue;
        /* "Made to order" says something of its own, and so does "open" among dates. */
        if (strchr(word, ' ') != NULL || sense == SMEW_SENSE_DATE)
            return FALSE;
        unproved++;
        letters += strlen(word) <= 2;
        names += strlen(word) <= 3 || g_unichar_isupper(smew_span_take(&span));
    }
    gint64 figures = smew_tally_figures(tally, sense);
    if (unproved == 0)
        return TRUE;
    if (is_measured(tally))
        return figures >= tally->word_markers;
    /* Sizes run 36, 38, M, L, and floors Ground, 1, 2. */
    return (tally->saw & SMEW_SAW_LARGE || names == 0) && unproved <= 2 && letters < 2 &&
           figures >= 2 * tally->word_markers;
}

static gboolean are_sizes(const SmewTally *tally, guint tags)
{
    if (tags & ~(SMEW_TAGS_OF_SIZES | (tags & SMEW_TAG_LAKH ? SMEW_TAG_CREDIT : 0)))
        return FALSE;
    gboolean several = (tally->powers & (tally->powers - 1)) != 0;
    /* Races are 5K and 10K, and classes 4B and 5K. */
    guint thousands_and_millions = 1 << 3 | 1 << 6;
    if (tally->tags & SMEW_TAG_PART && !is_measured(tally) && !(tally->saw & SMEW_SAW_LARGE) &&
        (tally->powers & thousands_and_millions) != thousands_and_millions)
        return FALSE;
    /* 12M may be months. */
    gboolean many_millions = tally->powers == 1 << 6 && tally->whole_digits > 8;
    return tags & (SMEW_TAG_SIZE | SMEW_TAG_LAKH) || tally->currency != 0 ||
           (tags & SMEW_TAG_SIZE_CAPITAL && (is_measured(tally) || several || many_millions)) ||
           (several && is_measured(tally));
}

static gboolean are_flags(const Evidence *evidence, const SmewGridColumn *column, guint tags)
{
    const SmewTally *tally = &column->tally;
    if (tags == SMEW_TAG_SIGN)
        return TRUE;
    if (tags & ~FLAG_TAGS || is_key(evidence, column))
        return FALSE;
    /* What follows every figure is their unit. */
    gint64 figures = smew_tally_figures(tally, SMEW_SENSE_NUMBER);
    gboolean elsewhere = evidence->flagged_columns > is_flagged(tally);
    return (elsewhere || (figures - tally->tagged) * 10 >= figures) &&
           (is_measured(tally) ||
            (!(tally->tags & SMEW_TAG_PART) && (elsewhere || tally->saw & SMEW_SAW_LARGE)));
}

static SmewTagMeaning meaning_of_tags(const Evidence *evidence, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    guint tags = tally->tags & ~SMEW_TAG_PART;
    gint64 bare = smew_tally_figures(tally, SMEW_SENSE_NUMBER) - tally->tagged;
    if (tags == SMEW_TAG_CREDIT)
        return bare > 0 ? SMEW_TAGS_CREDITS : SMEW_TAGS_FLAGS;
    if ((tags & ~SMEW_TAG_CREDIT) == SMEW_TAG_DEBIT ||
        (tags == SIDE_LETTERS && is_measured(tally) && bare < tally->tagged))
        return SMEW_TAGS_DEBITS;
    /* On money, such a letter gives a sign, and one side alone does not tell which. */
    if (!(tags & ~SIDE_LETTERS) && tally->scales == 1 << 2)
        return SMEW_TAGS_NONE;
    if (are_sizes(tally, tags) && !is_key(evidence, column))
        return SMEW_TAGS_SIZES;
    return are_flags(evidence, column, tags) ? SMEW_TAGS_FLAGS : SMEW_TAGS_NONE;
}

/* Whether numbers that the file declares as text would lose what tells them apart. A database's
 * must print back as they were stored, since a query's result can replace them. */
static gboolean must_stay_spelled(const SmewGridTable *table, const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    if (!(tally->spelled & SMEW_SPELLED_TEXT) ||
        smew_grid_table_declared(table, column) != SMEW_CELL_TEXT)
        return FALSE;
    gboolean padded = tally->spelled & (SMEW_SPELLED_PADDED | SMEW_SPELLED_OPEN_PADDED);
    gboolean point_zero = tally->spelled & SMEW_SPELLED_POINT_ZERO;
    if (tally->spelled & SMEW_SPELLED_FLOATING && !(tally->saw & SMEW_SAW_REAL))
        return TRUE;
    if (table->layout == SMEW_GRID_LOOSE)
        return (padded || point_zero) && (tally->scales & (tally->scales - 1)) != 0;
    return padded || (point_zero && tally->saw & SMEW_SAW_BARE_WHOLE) ||
           tally->saw & SMEW_SAW_DRESSED || tally->missing_words != 0;
}

static const char *refusal_of_numbers(const SmewGridTable *table, const SmewGridColumn *column)
{
    if (column->key != NULL)
        return NULL;
    if (column->tally.spelled & SMEW_SPELLED_CODE_EXPONENT && !is_measured(&column->tally))
        return "kept %s as text, since values such as 1E3 may be codes. If they are numbers, set "
               "type.COLUMN=number.";
    if (must_stay_spelled(table, column))
        return "kept %s as text, as the file declares: numbers would lose their spelling (1.10, "
               "1.1). Text sorts by its letters; cast it, or set type.COLUMN=number.";
    return NULL;
}

static void find_meaning(Evidence *evidence, SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    SmewSense sense = tally->counts[SMEW_SENSE_DATE] > 0 ? SMEW_SENSE_DATE : SMEW_SENSE_NUMBER;
    if (!smew_tally_may_hold(tally, sense) ||
        (tally->markers > 0 && !has_markers(evidence, column, sense)))
        return;
    if (sense == SMEW_SENSE_NUMBER) {
        column->refusal = refusal_of_numbers(evidence->table, column);
        column->tags = tally->tagged > 0 ? meaning_of_tags(evidence, column) : SMEW_TAGS_NONE;
        if (column->refusal != NULL || (tally->tagged > 0 && column->tags == SMEW_TAGS_NONE))
            return;
    }
    guint companions = smew_grid_column_has_flags(column) + !!(tally->saw & SMEW_SAW_CURRENCIES);
    if (companions > 0 && (column->added || companions > evidence->room)) {
        column->refusal = "kept %s as text, so as not to lose the currencies or marks in it. Text "
                          "sorts by its letters.";
        return;
    }
    evidence->room -= companions;
    column->sense = sense;
}

void smew_grid_table_find_meanings(SmewGridTable *table)
{
    g_autoptr(GHashTable) markers = g_hash_table_new(g_str_hash, g_str_equal);
    Evidence evidence = {.table = table, .markers = markers};
    /* A database's table keeps the columns that it has. */
    if (table->layout == SMEW_GRID_LOOSE && table->columns->len < SMEW_TABLE_MAX_COLUMNS)
        evidence.room = SMEW_TABLE_MAX_COLUMNS - table->columns->len;
    for (guint i = 0; i < table->columns->len; i++)
        gather(&evidence, &((SmewGridColumn *)table->columns->pdata[i])->tally);
    for (guint i = 0; i < table->columns->len; i++)
        find_meaning(&evidence, table->columns->pdata[i]);
}
