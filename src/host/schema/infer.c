#include "host/schema/infer.h"

#include "base/naming.h"

/* The stronger the names speak for a join, the fewer of its values need to match. Whole numbers
 * from 1 up fit most id columns by chance, so for those the values alone prove little. */
typedef enum {
    NO_SIGN,
    VALUES_ALONE,
    NAMED_AS_ROLE,
    SAME_ABBREVIATION,
    SAME_NAME,
    NAMED_AFTER_TABLE
} Evidence;

static const char measure_words[] =
    " count qty quantity amount total sum size age year month day week hour minute second rating "
    "score rank price cost weight height width length duration vote point level percent pct unit "
    "stock distance capacity seat value fee salary delay time date line position index ";
static const char counting_words[] = " no nr num number nb anz anzahl aantal antal ";
static const char tally_words[] =
    " count cnt total sum max maximum min minimum avg average mean limit cap quota per rate ratio "
    "pct percent share rank ";
static const char generic_words[] =
    " id key code no nr num number ref name type kod kode codigo codice nummer numero ";
static const char role_words[] =
    " by manager mgr supervisor boss mentor owner assignee assigned report author reviewer "
    "approver referrer rep "
    "agent lead head captain coach sender recipient buyer seller creator sponsor ";
static const char same_table_words[] =
    " parent previous prev next original predecessor successor reply duplicate replace replaced "
    "superseded prerequisite referred referrer manager mgr supervisor boss mentor report ";
static const char people_words[] =
    " employee staff user person member customer client agent account author worker contact "
    "patient student teacher doctor driver player technician rep ";

typedef struct {
    const SmewSurvey *survey;
    json_object *facts;
    const char *name;
    GStrv words, table_words;
    char *stem; /* "cust" of c_custkey, cust_no and cust */
    guint32 *sketch;
    gsize sketch_length;
    gint64 rows, distinct;
    double least, most;
    gboolean is_integer, is_unique, is_first, is_key_named, is_measure, is_role, is_of_people;
    gboolean is_pointer; /* named like winner_id or sequel_to, after no table */
    gboolean is_tally;   /* named like no_of_loans or max_users: a figure about what it names */
    gboolean is_generic; /* named by a word that any table may have, such as code, or column_1 */
    gboolean prefers_own_table, sketch_cut;
    gboolean is_own_key; /* unique, and plainly the key of its own table */
} Column;

struct SmewInference {
    GHashTable *columns; /* Column by its facts */
    GPtrArray *keys;     /* the Columns that others may refer to */
};

#define WORDS(words) ((const char *const *)(words))

static void column_free(gpointer data)
{
    Column *column = data;
    g_strfreev(column->words);
    g_strfreev(column->table_words);
    g_free(column->stem);
    g_free(column->sketch);
    g_free(column);
}

/* NULL when the name is more than one word, a prefix and a key word. */
static char *stem_of(const char *const *words)
{
    if (words[0] && words[1] && strlen(words[0]) <= 2)
        words++;
    guint count = g_strv_length((GStrv)words);
    if (count != 1 && !(count == 2 && smew_naming_is_key(words)))
        return NULL;
    size_t length = strlen(words[0]) - (g_str_has_suffix(words[0], "key") ? strlen("key") : 0);
    return length >= 3 ? g_strndup(words[0], length) : NULL;
}

/* In loan_no the number is a key. In no_of_loans it is a count, and so it is in plain "loans". */
static gboolean is_tally(const char *name, const char *const *words)
{
    guint count = g_strv_length((GStrv)words);
    if (count == 0 || smew_naming_has(words, " id by ") || smew_naming_is_key(words))
        return FALSE;
    gboolean is_plural =
        g_ascii_tolower(name[strlen(name) - 1]) == 's' && !g_str_has_suffix(words[count - 1], "s");
    return is_plural || smew_naming_has((const char *const[]){words[0], NULL}, counting_words) ||
           (count > 1 && smew_naming_has(words, tally_words));
}

/* A, B and C are in many a list. */
static gboolean has_only_letters(json_object *values)
{
    SMEW_JSON_EACH (value, values)
        if (json_object_get_string_len(value) > 1)
            return FALSE;
    return values != NULL;
}

static Column *column_new(const SmewSurvey *survey, json_object *facts, gboolean is_first)
{
    Column *column = g_new0(Column, 1);
    column->survey = survey;
    column->facts = facts;
    column->name = smew_json_text(facts, "name");
    column->words = smew_naming_words(column->name);
    column->table_words = smew_naming_words(survey->table->name);
    column->sketch =
        (guint32 *)g_base64_decode(smew_json_text(facts, "sketch"), &column->sketch_length);
    column->sketch_length /= sizeof(guint32);
    column->sketch_cut = smew_json_bool(facts, "sketch_cut");
    column->rows = smew_json_int(survey->facts, "row_count", 0);
    column->distinct = smew_json_int(facts, "distinct", 0);
    column->least = json_object_get_double(smew_json_get(facts, "min"));
    column->most = json_object_get_double(smew_json_get(facts, "max"));
    column->is_integer = smew_json_is(facts, "kind", "integer");
    column->is_unique = smew_json_bool(facts, "unique");
    column->is_first = is_first;

    const char *const *words = WORDS(column->words);
    gboolean after_table = smew_naming_points_at(words, WORDS(column->table_words)) > 0;
    gboolean is_bare = g_strv_length(column->words) == 1;
    column->is_key_named =
        smew_naming_is_key(words) || after_table || (is_bare && g_str_has_suffix(words[0], "id"));
    column->is_tally = column->is_integer && is_tally(column->name, words);
    column->is_measure = column->is_tally || (!smew_naming_has(words, " id by ") &&
                                              smew_naming_has(words, measure_words));
    column->stem = stem_of(words);
    column->is_generic = is_bare ? smew_naming_has(words, generic_words)
                                 : g_regex_match_simple("^column_\\d+$", column->name, 0, 0);
    column->is_pointer =
        smew_naming_has(words, " id key fk ref ") ||
        (words[0] && smew_naming_has(words + g_strv_length(column->words) - 1, " to of ")) ||
        (is_bare && g_str_has_suffix(words[0], "id"));
    column->is_role = smew_naming_has(words, role_words);
    column->prefers_own_table = smew_naming_has(words, same_table_words);
    column->is_of_people = smew_naming_has(WORDS(column->table_words), people_words);
    column->is_own_key = column->is_unique && !column->prefers_own_table &&
                         (after_table || (is_bare && smew_naming_has(words, " id key pk ")));
    return column;
}

SmewInference *smew_inference_new(GPtrArray *surveys)
{
    SmewInference *inference = g_new0(SmewInference, 1);
    inference->columns = g_hash_table_new_full(NULL, NULL, NULL, column_free);
    inference->keys = g_ptr_array_new();
    for (guint i = 0; i < surveys->len; i++) {
        const SmewSurvey *survey = surveys->pdata[i];
        SMEW_JSON_EACH (facts, smew_survey_columns(survey)) {
            if (survey->table->view_sql || !smew_json_text(facts, "sketch") ||
                !smew_json_text(facts, "name") ||
                (survey->table->merged && smew_json_is(facts, "name", "source_file")))
                continue;
            Column *column = column_new(survey, facts, facts_index == 0);
            g_hash_table_insert(inference->columns, facts, column);
            if (column->is_unique && (column->is_first || column->is_key_named ||
                                      (!column->is_integer && !column->is_measure)))
                g_ptr_array_add(inference->keys, column);
        }
    }
    return inference;
}

void smew_inference_free(SmewInference *inference)
{
    g_hash_table_unref(inference->columns);
    g_ptr_array_unref(inference->keys);
    g_free(inference);
}

/* The share of the column's different values that the key holds; negative if too few compare. */
static double containment(const Column *column, const Column *key)
{
    gboolean both_integers = column->is_integer && key->is_integer;
    if (both_integers && (column->most < key->least || column->least > key->most))
        return 0;
    if (both_integers && key->most - key->least + 1 == key->rows && column->least >= key->least &&
        column->most <= key->most)
        return 1;
    gsize compared = 0, found = 0, at = 0;
    for (; compared < column->sketch_length; compared++) {
        while (at < key->sketch_length && key->sketch[at] < column->sketch[compared])
            at++;
        if ((at == key->sketch_length && key->sketch_cut) || (compared == 24 && found == 0))
            break;
        found += at < key->sketch_length && key->sketch[at] == column->sketch[compared];
    }
    return compared >= MIN(4, column->sketch_length) && compared ? (double)found / compared : -1;
}

/* How much of the key's range the column's values span, 0 to 1. */
static double coverage(const Column *column, const Column *key)
{
    if (!column->is_integer || !key->is_integer)
        return MIN(1, (double)column->distinct / MAX(1, key->rows));
    return (MIN(column->most, key->most) - MAX(column->least, key->least) + 1) /
           (key->most - key->least + 1);
}

/* dept for dept_no, l_suppkey for s_suppkey, or proj_id for projects. */
static gboolean shares_abbreviation(const Column *column, const Column *key)
{
    guint count = g_strv_length(key->table_words);
    if (column->stem == NULL || column->is_unique || column->is_measure)
        return FALSE;
    return g_strcmp0(column->stem, key->stem) == 0 ||
           (column->is_key_named && count > 0 &&
            g_str_has_prefix(key->table_words[count - 1], column->stem));
}

static gboolean counts_from_one(const Column *key)
{
    return key->is_integer && key->least <= 1;
}

static Evidence evidence_for(const Column *column, const Column *key)
{
    gboolean same_table = column->survey == key->survey;
    gboolean same_name = g_strv_equal(WORDS(column->words), WORDS(key->words));
    gboolean is_main_key = key->is_own_key || key->is_first;
    if (column == key || column->is_tally ||
        (column->is_own_key && (same_table || !key->is_own_key || same_name || column->is_first)))
        return NO_SIGN;
    if (smew_naming_points_at(WORDS(column->words), WORDS(key->table_words)) &&
        (is_main_key || same_name || !key->is_integer) && !(same_table && column->is_unique))
        return NAMED_AFTER_TABLE;
    if (same_name && !column->is_generic && !column->is_own_key &&
        (key->is_first || key->is_key_named) &&
        (!column->is_unique || key->is_own_key || column->rows < key->rows ||
         (key->is_first && !column->is_first)))
        return column->is_measure && (!key->is_first || counts_from_one(key)) ? NO_SIGN : SAME_NAME;
    if (is_main_key && !same_table && !column->is_generic && shares_abbreviation(column, key))
        return SAME_ABBREVIATION;

    if (column->is_measure || column->is_integer != key->is_integer ||
        (column->is_unique && (column->is_first || same_table || column->is_integer)) ||
        !(is_main_key || key->is_key_named))
        return NO_SIGN;
    if (!column->is_integer)
        return (column->distinct >= 3 || column->is_role) &&
                       !has_only_letters(smew_json_get(column->facts, "values"))
                   ? VALUES_ALONE
                   : NO_SIGN;
    if (!is_main_key || key->is_measure)
        return NO_SIGN;
    double covered = coverage(column, key);
    if ((column->prefers_own_table && same_table) ||
        (column->is_role && key->is_of_people && (same_table || covered >= 0.1)))
        return NAMED_AS_ROLE;
    gboolean named = column->is_pointer || column->is_role || column->prefers_own_table;
    gboolean is_called_key = named || (column->is_key_named && !column->is_generic);
    /* Many a figure lies between 101 and 200, and few between 10,001 and 10,100. */
    gboolean starts_high = key->least >= 100 && key->least > key->rows * (is_called_key ? 1 : 5);
    if (starts_high && column->distinct >= (named || column->is_key_named ? 2 : 8))
        return VALUES_ALONE;
    return named && column->distinct >= 10 && covered >= 0.8 && column->least >= key->least &&
                   column->most <= key->most
               ? VALUES_ALONE
               : NO_SIGN;
}

/* 0 for no join. Otherwise ordered by the evidence, then by what tells equals apart. */
static double score(const Column *column, const Column *key)
{
    Evidence evidence = evidence_for(column, key);
    /* A table that declares references has declared the ones that its names do not show. */
    if (evidence == NO_SIGN ||
        (evidence == VALUES_ALONE &&
         smew_json_length(smew_json_get(column->survey->facts, "references")) > 0))
        return 0;
    double share = containment(column, key);
    if (evidence >= SAME_NAME ? share >= 0 && share < 0.5 : share < 0.85)
        return 0;
    gboolean own_table = column->prefers_own_table && column->survey == key->survey;
    gboolean fills_key =
        evidence == NAMED_AS_ROLE && column->distinct >= 10 && coverage(column, key) == 1;
    guint named_words = smew_naming_points_at(WORDS(column->words), WORDS(key->table_words));
    return evidence * 1000.0 + MIN(named_words, 4) * 100 + fills_key * 60 + own_table * 50 +
           key->is_own_key * 20 + (named_words == g_strv_length(key->table_words)) * 10 +
           key->is_first * 5 + MAX(share, 0) * 3 + coverage(column, key);
}

gboolean smew_inference_target(const SmewInference *inference, json_object *facts,
                               SmewReference *reference)
{
    const Column *column = g_hash_table_lookup(inference->columns, facts), *best = NULL;
    double best_score = 0, second_score = 0;
    for (guint i = 0; column && i < inference->keys->len; i++) {
        double own = score(column, inference->keys->pdata[i]);
        second_score = MAX(second_score, MIN(own, best_score));
        if (own > best_score) {
            best_score = own;
            best = inference->keys->pdata[i];
        }
    }
    if (best == NULL || best_score - second_score < 0.02)
        return FALSE;
    reference->to_table = best->survey->table->name;
    reference->to_column = best->name;
    return TRUE;
}
