#include "sql-worker/read/grid/labels.h"

enum { LONGEST_LABEL = 80, SHORTEST_RULE = 4, MOST_STARS = 5, SHORTEST_STARRED_RULE = 20 };

/* In lower case. A word only calls a row into question: the figures decide. */
static const char totals[] =
    "total|totals|subtotal|subtotals|sub-total|sub total|grand total|grand totals|overall total|"
    "sum|summe|gesamt|gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|endsumme|zusammen|totaal|"
    "subtotaal|eindtotaal|totale|totali|subtotale|totale complessivo|totale generale|totales|"
    "totaux|total général|total general|total geral|totais|sous-total|sous total|somme|suma|soma|"
    "somma|summa|delsumma|totalsumma|totalt|delsum|totalsum|i alt|ialt|hovedtotal|samtals|yhteensä|"
    "kaikki yhteensä|välisumma|kokku|kopā|iš viso|razem|ogółem|łącznie|suma końcowa|celkem|"
    "součet|mezisoučet|celkový součet|spolu|celkom|összesen|részösszeg|végösszeg|mindösszesen|"
    "ukupno|skupaj|toplam|ara toplam|genel toplam|σύνολο|γενικό σύνολο|итого|итог|общий итог|всего|"
    "kabuuan|cəmi|guztira|ընդամենը|სულ|барлығы|মোট|மொத்தம்|"
    "разом|всього|усього|общо|укупно|jumlah|tổng|tổng cộng|รวม|ยอดรวม|कुल|المجموع|الإجمالي|"
    "إجمالي|مجموع|جمع کل|סה\"כ|סה״כ|סך "
    "הכל|合計|合计|总计|総計|總計|小計|小计|集計|汇总|計|합계|소계|총계|총합계";

static const char statistics[] =
    "average|avg|mean|median|min|max|minimum|maximum|count|all|overall|std dev|stdev|durchschnitt|"
    "anzahl|aantal|mittelwert|moyenne|ensemble|promedio|media|média|gemiddelde|średnia|среднее|"
    "平均|평균|highest|lowest|standard deviation";

/* Those that may start or end a longer label. */
static const char summaries[] = "average|avg|mean|count|durchschnitt|mittelwert|anzahl|moyenne|"
                                "promedio|média|gemiddelde|平均|평균";

/* Not "Balance" alone, which is also what is left to pay after a deposit. */
static const char balances[] =
    "opening balance|closing balance|beginning balance|starting balance|ending balance|"
    "previous balance|balance forward|balance brought forward|balance carried forward|"
    "brought forward|carried forward|balance b/f|balance c/f|balance b/d|balance c/d|"
    "year to date|year-to-date|ytd|s a l d o|saldo anterior|saldo inicial|saldo final|"
    "saldo atual|saldo actual|saldo do dia|saldo iniziale|saldo finale|anfangssaldo|endsaldo|"
    "anfangsbestand|endbestand|saldovortrag|tagessaldo|kontostand|alter kontostand|"
    "neuer kontostand|übertrag|solde précédent|ancien solde|nouveau solde|solde initial|"
    "solde final|beginsaldo|eindsaldo|ingående saldo|utgående saldo|saldo początkowe|"
    "saldo końcowe|входящий остаток|исходящий остаток|期初余额|期末余额|上期结转|"
    "本年累计|前月繰越|次月繰越|前期繰越|次期繰越|累計|전월이월|누계";

static const char results[] =
    "gross profit|gross margin|net income|net profit|net loss|net earnings|net result|ebit|ebitda|"
    "operating income|operating profit|net operating income|net ordinary income|profit|surplus|"
    "operating result|gross "
    "result|rohergebnis|rohertrag|betriebsergebnis|jahresüberschuss|ergebnis|gewinn|marge "
    "brute|résultat|"
    "résultat net|resultado|beneficio|utile|resultaat|resultat";

static const char footnote_starts[] =
    "note|notes|nb|n.b.|source|sources|footnote|footnotes|generated|exported|printed|created|"
    "prepared|downloaded|extracted|retrieved|updated|last updated|report generated|as of|copyright|"
    "confidential|disclaimer|end of|page|figures|data from|quelle|hinweis|anmerkung|stand|fuente|"
    "nota|notas|fonte|bron|remarque|champ|lecture|källa|kilde|lähde|źródło|Źródło|zdroj|forrás|"
    "kaynak|Источник|Примечание|Джерело|Πηγή|出典|資料|资料来源|来源|자료|출처|"
    "*|†|‡|©|(c)|#|```|--|==|__|¹|²|³|(1)|[1]|1)|(a)|[a]|a)|注|※";

static const char footnote_ends[] = "rows)|row)|rows affected)|row(s) affected)|rows selected.|"
                                    "rows selected|rows|records|records)";

guint8 smew_label_sieves[2][1 << SMEW_LABEL_SIEVE_BITS];

static GHashTable *known;                          /* a phrase → its SmewLabel */
static gboolean has_length[2 * LONGEST_LABEL + 1]; /* of those, in bytes */

static void add_to_sieves(const char *phrase)
{
    size_t length = strlen(phrase);
    if (length < 4)
        return;
    smew_label_sieves[0][smew_label_hash(phrase)] = TRUE;
    smew_label_sieves[1][smew_label_hash(phrase + length - 4)] = TRUE;
}

static void learn(const char *phrases, SmewLabel label)
{
    g_auto(GStrv) all = g_strsplit(phrases, "|", -1);
    for (char **phrase = all; *phrase != NULL; phrase++) {
        g_hash_table_insert(known, g_strdup(*phrase), GINT_TO_POINTER(label));
        has_length[strlen(*phrase)] = TRUE;
        if (label != SMEW_LABEL_TOTAL)
            continue;
        g_autofree char *upper = g_utf8_strup(*phrase, -1);
        g_autofree char *initial = g_utf8_substring(upper, 0, 1);
        g_autofree char *capitalized = g_strconcat(initial, g_utf8_next_char(*phrase), NULL);
        add_to_sieves(*phrase);
        add_to_sieves(upper);
        add_to_sieves(capitalized);
    }
}

void smew_labels_prepare(void)
{
    if (known != NULL)
        return;
    known = g_hash_table_new(g_str_hash, g_str_equal);
    learn(statistics, SMEW_LABEL_STATISTIC);
    learn(balances, SMEW_LABEL_BALANCE);
    learn(results, SMEW_LABEL_RESULT);
    learn(totals, SMEW_LABEL_TOTAL);
    add_to_sieves("sum tal:");
    add_to_sieves("sum:");
}

static SmewSpan strip_ornaments(SmewSpan words)
{
    while (words.at < words.end && strchr("*-=_ ", *words.at) != NULL)
        words.at++;
    while (words.at < words.end && strchr("*-=_ :.", words.end[-1]) != NULL)
        words.end--;
    return words;
}

static SmewLabel look_up(char *start, char *end)
{
    if (!has_length[end - start])
        return SMEW_LABEL_PLAIN;
    char kept = *end;
    *end = '\0';
    SmewLabel label = GPOINTER_TO_INT(g_hash_table_lookup(known, start));
    *end = kept;
    return label;
}

/* Some scripts put no space between words. */
static gboolean parts_words(const char *at)
{
    gunichar before = g_utf8_get_char(g_utf8_prev_char(at)), after = g_utf8_get_char(at);
    return !(g_unichar_isalnum(before) && (g_unichar_isalnum(after) || after == '_')) ||
           g_unichar_iswide(before) || g_unichar_iswide(after);
}

SmewLabel smew_label_of(SmewSpan words)
{
    words = strip_ornaments(words);
    if (words.at == words.end || words.end - words.at > LONGEST_LABEL)
        return SMEW_LABEL_PLAIN;
    char lower[2 * LONGEST_LABEL + 1], *end = lower;
    while (words.at < words.end) {
        gunichar letter = smew_span_take(&words);
        if (letter == 0 || smew_is_space(letter))
            *end++ = ' ';
        else if (letter < 0x80)
            *end++ = g_ascii_tolower((char)letter);
        else
            end += g_unichar_to_utf8(g_unichar_tolower(letter), end);
    }
    *end = '\0';
    SmewLabel label = look_up(lower, end);
    if (label != SMEW_LABEL_PLAIN)
        return label;
    for (char *at = g_utf8_next_char(lower); at < end; at = g_utf8_next_char(at)) {
        if ((g_ascii_isalnum(at[-1]) && g_ascii_isalnum(*at)) || !parts_words(at))
            continue;
        SmewLabel first = look_up(lower, at);
        if ((first == SMEW_LABEL_TOTAL && (at - lower > 3 || *lower == 's')) ||
            look_up(at, end) == SMEW_LABEL_TOTAL)
            return SMEW_LABEL_PHRASE;
        label = first == SMEW_LABEL_RESULT ? first : label;
    }
    return smew_span_starts((SmewSpan){lower, end}, "all|average") ? SMEW_LABEL_STATISTIC : label;
}

gboolean smew_label_may_sum_up(SmewSpan words)
{
    return (smew_span_starts(words, summaries) || smew_span_ends(words, summaries)) &&
           !smew_span_starts(words, "above|below");
}

gboolean smew_cells_say_the_same(const SmewCell *a, const SmewCell *b)
{
    SmewSpan one = smew_cell_words(a), other = smew_cell_words(b);
    return one.at < one.end && one.end - one.at == other.end - other.at &&
           memcmp(one.at, other.at, one.end - one.at) == 0;
}

gboolean smew_label_is_footnote(SmewSpan words)
{
    return smew_span_starts(words, footnote_starts) || smew_span_ends(words, footnote_ends);
}

static gboolean is_bullet(gunichar letter)
{
    static const gunichar bullets[] = U"-.>·‐–—•‣…→↳∙−─│└├▪◦・－";
    for (const gunichar *bullet = bullets; *bullet != 0; bullet++)
        if (letter == *bullet)
            return TRUE;
    return FALSE;
}

int smew_label_indent(SmewSpan text)
{
    int spaces = 0, width = 0;
    gunichar letter = 0;
    while (text.at < text.end &&
           (smew_is_space(letter = smew_span_take(&text)) || is_bullet(letter))) {
        int step = letter == '\t' || letter == 0x3000 ? 2 : 1;
        spaces += smew_is_space(letter) && spaces == width ? step : 0;
        width += step;
    }
    /* "> 5 years" is a bound, and "-- Bar --" a frame. */
    return width > spaces && g_unichar_isalpha(letter) &&
                   !smew_span_ends(smew_span_trim(text), "-|–|—|─|<")
               ? width
               : spaces;
}

gboolean smew_label_is_rule(const SmewCell *cells, size_t count)
{
    ptrdiff_t length = 0, stars = 0;
    for (size_t i = 0; i < count; i++) {
        SmewSpan words = smew_cell_words(&cells[i]);
        /* One or two dashes are a missing value. */
        if (cells[i].kind > SMEW_CELL_TEXT || (words.at < words.end && words.end - words.at < 3))
            return FALSE;
        length += words.end - words.at;
        /* A few stars are a rating, or hide a figure. */
        gboolean takes_stars = words.end - words.at > MOST_STARS;
        for (; words.at < words.end; words.at++) {
            if (*words.at == '\0' || strchr(takes_stars ? "-=_+: *" : "-=_+: ", *words.at) == NULL)
                return FALSE;
            stars += *words.at == '*';
        }
    }
    return length >= (stars > 0 ? SHORTEST_STARRED_RULE : SHORTEST_RULE);
}
