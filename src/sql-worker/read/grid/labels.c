#include "sql-worker/read/grid/labels.h"

enum { LONGEST_LABEL = 80, SHORTEST_RULE = 4 };

static const char totals[] =
    "total|totals|subtotal|subtotals|sub-total|sub total|grand total|grand totals|overall total|"
    "sum|summe|gesamt|gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|totaal|subtotaal|"
    "eindtotaal|totale|totales|totaux|total général|total general|total geral|sous-total|somme|"
    "suma|soma|summa|totalt|i alt|yhteensä|razem|celkem|toplam|Итого|ИТОГО|Всего|合計|合计|总计|"
    "総計|小計|小计|합계";

static const char statistics[] =
    "average|avg|mean|median|min|max|minimum|maximum|count|all|overall|"
    "std dev|stdev|durchschnitt|mittelwert|moyenne|promedio|gemiddelde";

static const char footnote_starts[] =
    "note|notes|nb|n.b.|source|sources|footnote|footnotes|generated|exported|printed|created|"
    "prepared|downloaded|extracted|retrieved|updated|last updated|report generated|as of|copyright|"
    "confidential|disclaimer|end of|page|figures|data from|quelle|hinweis|anmerkung|stand|fuente|"
    "nota|fonte|bron|*|†|‡|©|(c)|#|```|--|==|__|¹|²|³|(1)|[1]|1)|(a)|[a]|a)|注|※";

static const char footnote_ends[] = "rows)|row)|rows affected)|row(s) affected)|rows selected.|"
                                    "rows selected|rows|records|records)";

static SmewSpan strip_ornaments(SmewSpan words)
{
    while (words.at < words.end && strchr("*-=_ ", *words.at) != NULL)
        words.at++;
    while (words.at < words.end && strchr("*-=_ :.", words.end[-1]) != NULL)
        words.end--;
    return words;
}

SmewLabel smew_label_of(SmewSpan words)
{
    words = strip_ornaments(words);
    if (words.at == words.end || words.end - words.at > LONGEST_LABEL)
        return SMEW_LABEL_PLAIN;
    if (smew_span_among(words, totals))
        return SMEW_LABEL_TOTAL;
    if (smew_span_starts(words, totals) || smew_span_ends(words, totals))
        return SMEW_LABEL_PHRASE;
    return smew_span_among(words, statistics) || smew_span_starts(words, "all|average")
               ? SMEW_LABEL_STATISTIC
               : SMEW_LABEL_PLAIN;
}

gboolean smew_label_is_footnote(SmewSpan words)
{
    return smew_span_starts(words, footnote_starts) || smew_span_ends(words, footnote_ends);
}

gboolean smew_label_is_rule(const SmewCell *cells, size_t count)
{
    ptrdiff_t length = 0;
    for (size_t i = 0; i < count; i++) {
        SmewSpan words = smew_cell_words(&cells[i]);
        /* One or two dashes are a missing value. */
        if (cells[i].kind > SMEW_CELL_TEXT || (words.at < words.end && words.end - words.at < 3))
            return FALSE;
        length += words.end - words.at;
        for (; words.at < words.end; words.at++)
            if (*words.at == '\0' || strchr("-=_+: ", *words.at) == NULL)
                return FALSE;
    }
    return length >= SHORTEST_RULE;
}
