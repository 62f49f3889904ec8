/* stem.c: a name is cut into runs of letters and of digits. Each is a mark ("copy", "v 2"), a part
 * of the period (a number, a month, a counter before a number), or else a word of the base. */
#include "host/catalog/plan/stem.h"

#include "base/months.h"

enum { MAX_WORDS = 256, MAX_LISTED_BYTES = 24 };

#define COUNTERS " part chunk batch page shard split q quarter h w wk week kw month fy of t "
#define COPIES " copy kopie copie copia cópia kopia kopi kopya копия コピー のコピー 副本 "
#define COPIES_OF " of von de di van av "
#define NUMBERED_MARKS " v ver version rev revision draft final backup bak old new "
#define REVISIONS                                                                                  \
    " final finale finalized endgültig definitivo definitiva définitif definitief corrected "    \
    "korrigiert corrigé corregido corrigido corretto gecorrigeerd revised revisado updated "      \
    "aktualisiert actualizado atualizado aggiornato "
#define MONTHS_OR_WORDS " set out gen mag ago mart marco marca maja "

typedef struct {
    const char *text;
    size_t length;
} Word;

typedef struct {
    GString *base, *period, *mark, *within;
    size_t plain_length;
    gboolean is_dated, has_year, is_sure;
} Cut;

static void clear_cut(Cut *cut)
{
    GString *texts[] = {cut->base, cut->period, cut->mark, cut->within};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i] != NULL)
            g_string_free(texts[i], TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cut, clear_cut)

static gboolean is_in(const Word *word, const char *list)
{
    char spaced[MAX_LISTED_BYTES + 3] = " ";
    if (word->length == 0 || word->length > MAX_LISTED_BYTES || g_ascii_isdigit(*word->text))
        return FALSE;
    memcpy(spaced + 1, word->text, word->length);
    spaced[word->length + 1] = ' ';
    return strstr(list, spaced) != NULL;
}

static gboolean is_number(const Word *word, size_t max_digits)
{
    return word->length > 0 && word->length <= max_digits && g_ascii_isdigit(*word->text);
}

/* A year, alone or at either end of a date or time without breaks. */
static gboolean is_date(const Word *word)
{
    const char *years[] = {word->text, word->text + (word->length == 8 ? 4 : 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(years) && word->length >= 4 && word->length % 2 == 0; i++)
        if (strncmp(years[i], "19", 2) == 0 || strncmp(years[i], "20", 2) == 0)
            return TRUE;
    return FALSE;
}

/* Ends them with one of no length. */
static void split(const char *key, size_t length, Word *words)
{
    size_t count = 0;
    for (const char *at = key, *end = key + length; at < end && count < MAX_WORDS;) {
        const char *start = at;
        while (at < end && *at != '_' && !g_ascii_isdigit(*at) == !g_ascii_isdigit(*start))
            at++;
        words[count++] = (Word){start, (size_t)(at - start)};
        at += at < end && *at == '_';
    }
    words[count] = (Word){key, 0};
}

static void append(GString **text, char gap, const Word *word)
{
    *text = *text ? g_string_append_c(*text, gap) : g_string_new(NULL);
    g_string_append_len(*text, word->text, (gssize)word->length);
}

/* How many words the mark that starts at `word` has; 0 for none. */
static int mark_length(const Word *word, gboolean is_first, gboolean after_period)
{
    if (is_in(word, COPIES))
        return 1 + (is_first ? is_in(word + 1, COPIES_OF) : after_period && is_number(word + 1, 2));
    if (is_number(word + 1, 2) && is_in(word, NUMBERED_MARKS))
        return 2;
    return after_period && is_in(word, REVISIONS);
}

static Cut cut_key(const char *key, size_t length)
{
    Word words[MAX_WORDS + 1];
    Cut cut = {.plain_length = length};
    split(key, length, words);
    for (const Word *word = words; word->length > 0; word++) {
        int marks = mark_length(word, word == words, cut.period != NULL);
        gboolean is_month = !is_number(word, length) && smew_month_of(word->text, word->length);
        if (marks > 0) {
            if (cut.mark == NULL && word > words)
                cut.plain_length = (size_t)(word[-1].text + word[-1].length - key);
            append(&cut.mark, '_', word);
            if (marks > 1)
                append(&cut.mark, '_', ++word);
        } else if (is_month || is_number(word, length) ||
                   (is_number(word + 1, length) && is_in(word, COUNTERS))) {
            gboolean is_doubtful = is_month && is_in(word, MONTHS_OR_WORDS);
            cut.has_year |= is_date(word);
            cut.is_dated |= cut.has_year || (is_month && !is_doubtful);
            cut.is_sure |= !is_doubtful;
            append(&cut.period, ' ', word);
        } else {
            append(&cut.base, '_', word);
        }
    }
    return cut;
}

/* The digits of a copy's number at the end of the stem: "report (2)" and "report[2]"; and, beside
 * "report", "report 2" and "report-2". 0 for none. */
static size_t copy_digits(const SmewFound *found)
{
    const char *file = strrchr(found->place, '/') + 1, *last = strrchr(found->key, '_');
    size_t digits = last ? strspn(last + 1, "0123456789") : 0;
    if (digits == 0 || digits > 3 || last[1 + digits] != '\0' || last[1] == '0')
        return 0;
    const char *number = g_strrstr(file, last + 1);
    if (number == NULL || number == file)
        return 0;
    if (strchr("([", number[-1]) != NULL)
        return digits;
    if (digits > 2 || strchr(" -", number[-1]) == NULL || strpbrk(file, "0123456789") != number)
        return 0;
    g_autofree char *original =
        g_strdup_printf("%.*s%s", (int)(number - 1 - found->place), found->place, number + digits);
    return g_file_test(original, G_FILE_TEST_EXISTS) ? digits : 0;
}

static gboolean is_key_value(const char *place, size_t length)
{
    size_t start = smew_names_parent(place, length) + 2;
    return start < length && memchr(place + start, '=', length - start) != NULL;
}

/* Takes in a folder such as 2024 or export_2024-03; FALSE for any other. */
static gboolean add_folder(Cut *cut, const char *place, size_t length)
{
    g_autofree char *key = smew_names_from_folder(place, length);
    g_auto(Cut) folder = cut_key(key, strlen(key));
    if (!folder.is_sure || (folder.base != NULL && !folder.is_dated))
        return FALSE;
    if (cut->period == NULL)
        cut->period = g_steal_pointer(&folder.period);
    else if (!cut->has_year)
        g_string_prepend(g_string_prepend_c(cut->period, ' '), folder.period->str);
    else if (!folder.is_dated) /* it may be a shop's number */
        append(&cut->period, ' ', &(Word){folder.period->str, folder.period->len});
    if (cut->base == NULL)
        cut->base = g_steal_pointer(&folder.base);
    else if (folder.base != NULL && !g_string_equal(folder.base, cut->base))
        append(&cut->within, '_', &(Word){folder.base->str, folder.base->len});
    cut->is_dated |= folder.is_dated;
    cut->is_sure = TRUE;
    return TRUE;
}

static char *take_text(GString **text)
{
    return *text ? g_string_free(g_steal_pointer(text), FALSE) : g_strdup("");
}

static Cut cut_name(const SmewFound *found)
{
    size_t digits = copy_digits(found), length = strlen(found->key) - (digits ? digits + 1 : 0);
    /* Spark puts a random id after the part number. */
    const char *file = strrchr(found->place, '/') + 1;
    Cut cut = g_str_has_prefix(file, "part-0") && strchr(file + strlen("part-0"), '-') != NULL
                  ? (Cut){.period = g_string_new_len(found->key, (gssize)length),
                          .plain_length = length,
                          .is_sure = TRUE}
                  : cut_key(found->key, length);
    if (digits > 0)
        append(&cut.mark, '_', &(Word){found->key + length + 1, digits});
    return cut;
}

void smew_stem_read(SmewFound *found)
{
    SmewStem *stem = &found->stem;
    if (stem->base != NULL)
        return;
    g_auto(Cut) cut = cut_name(found);
    gboolean has_period = cut.period != NULL;
    guint folders = 0;
    for (const char *c = found->label; *c != '\0'; c++)
        folders += *c == '/';
    size_t root = found->named.folder_length;
    stem->is_partition = found->is_folder && is_key_value(found->place, strlen(found->place));
    for (; folders > 0 && is_key_value(found->place, root); folders--) {
        root = smew_names_parent(found->place, root);
        stem->is_partition = TRUE;
    }
    for (; folders > 0 && !stem->is_partition && add_folder(&cut, found->place, root); folders--)
        root = smew_names_parent(found->place, root);
    stem->root_length = root;
    stem->is_by_folder = !has_period && cut.period != NULL;
    stem->is_dated = cut.is_dated;
    stem->is_doubtful = !cut.is_sure;
    stem->plain_length = cut.plain_length;
    stem->mark = cut.mark ? take_text(&cut.mark) : NULL;
    stem->within = cut.within ? take_text(&cut.within) : NULL;
    stem->period = take_text(&cut.period);
    stem->base = take_text(&cut.base);
}

gboolean smew_stem_equal(gconstpointer found, gconstpointer other)
{
    const SmewFound *a = found, *b = other;
    return a->stem.root_length == b->stem.root_length &&
           a->stem.is_partition == b->stem.is_partition &&
           (a->stem.is_partition || g_str_equal(a->stem.base, b->stem.base)) &&
           g_strcmp0(a->stem.within, b->stem.within) == 0 &&
           memcmp(a->place, b->place, a->stem.root_length) == 0;
}

guint smew_stem_hash(gconstpointer found)
{
    const SmewFound *file = found;
    guint hash = file->stem.is_partition ? 0 : g_str_hash(file->stem.base);
    for (size_t i = 0; i < file->stem.root_length; i++)
        hash = hash * 33 + (guchar)file->place[i];
    return hash;
}

gboolean smew_stem_is_nameless(const SmewStem *stem)
{
    return stem->is_partition || *stem->base == '\0';
}

char *smew_stem_series_name(const SmewFound *found)
{
    return smew_stem_is_nameless(&found->stem)
               ? smew_names_from_folder(found->place, found->stem.root_length)
               : g_strdup(found->stem.base);
}

static char *unescape(const char *text)
{
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    return g_utf8_make_valid(plain ? plain : text, -1);
}

json_object *smew_stem_partition(const SmewFound *found)
{
    if (!found->stem.is_partition)
        return NULL;
    json_object *partition = json_object_new_object();
    g_auto(GStrv) folders = g_strsplit(found->place + found->stem.root_length + 1, "/", -1);
    for (char **folder = folders; folder[1] != NULL; folder++) {
        char *equals = strchr(*folder + 1, '=');
        *equals = '\0';
        g_autofree char *key = unescape(*folder), *value = unescape(equals + 1);
        gboolean is_null =
            g_str_equal(value, "__HIVE_DEFAULT_PARTITION__") || g_str_equal(value, "NULL");
        smew_json_set_text(partition, key, is_null ? NULL : value);
    }
    return partition;
}

gboolean smew_stem_is_month_or_word(const char *word)
{
    return is_in(&(Word){word, strlen(word)}, MONTHS_OR_WORDS);
}
