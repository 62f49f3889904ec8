#include "sql-worker/read/values/marks.h"

enum { MAX_SIGN_BYTES = 12, MAX_MARKER_WORDS = 4, MAX_FLAG_LETTERS = 3 };

static const struct {
    const char *words;
    guint16 kind;
    guint8 power;
} tag_words[] = {
    {"credit|crédit|crédito|haben|haber|bij|Кт|кт", SMEW_TAG_CREDIT, 0},
    {"db|debit|débit|débito|soll|debe|af|Дт|дт", SMEW_TAG_DEBIT, 0},
    {"thousand|tsd|tys|тыс|千|천", SMEW_TAG_SIZE, 3},
    {"万|萬|만", SMEW_TAG_SIZE, 4},
    {"lakh|lakhs|lac|lacs", SMEW_TAG_LAKH, 5},
    {"million|millions|millionen|millones|milhões|milioni|miljoen|milyon|millón|milhão|mn|mln|mio|"
     "mill|млн|百万",
     SMEW_TAG_SIZE, 6},
    {"crore|crores", SMEW_TAG_SIZE, 7},
    {"億|亿|억", SMEW_TAG_SIZE, 8},
    {"billion|milliard|milliards|milliarden|miliardi|miljard|milyar|bilhão|bilhões|bi|bn|bln|mrd|"
     "mld|md|mds|млрд",
     SMEW_TAG_SIZE, 9},
    {"trillion|tn|trn|трлн|兆", SMEW_TAG_SIZE, 12},
    {"mi", SMEW_TAG_SIZE_OR_UNIT, 6},
    {"est|prov|prel|rev", SMEW_TAG_SIGN, 0},
};

static gboolean is_bracketed(SmewSpan text)
{
    return text.end - text.at > 2 &&
           ((*text.at == '(' && text.end[-1] == ')') || (*text.at == '[' && text.end[-1] == ']'));
}

static gboolean is_footnote_sign(SmewSpan word)
{
    while (word.at < word.end) {
        gunichar letter = smew_span_take(&word);
        gboolean raised = letter == 0xB9 || letter == 0xB2 || letter == 0xB3 ||
                          (letter >= 0x2070 && letter <= 0x207E) ||
                          g_unichar_type(letter) == G_UNICODE_MODIFIER_LETTER;
        if (letter != '*' && letter != '~' && letter != 0x2020 && letter != 0x2021 &&
            letter != 0x2248 && (!raised || letter > 0x207E))
            return FALSE;
    }
    return TRUE;
}

static guint16 kind_of_letter(char letter, gboolean joined, guint8 *power)
{
    static const char sizes[] = "kmbt";
    const char *size = strchr(sizes, g_ascii_tolower(letter));
    if (size != NULL) {
        *power = (guint8)(3 * (size - sizes + 1));
        if (*size == 'k')
            return joined || letter == 'k' ? SMEW_TAG_SIZE : SMEW_TAG_SIZE_OR_UNIT;
        if (g_ascii_isupper(letter))
            return joined ? SMEW_TAG_SIZE_CAPITAL : SMEW_TAG_SIZE_OR_FLAG;
        return letter == 'b' ? SMEW_TAG_SIZE_OR_FLAG : SMEW_TAG_SIZE_OR_UNIT;
    }
    if (strchr("ghlGL", letter) != NULL) /* far more often a unit */
        return 0;
    return strchr("CH", letter) != NULL   ? SMEW_TAG_CREDIT_LETTER
           : strchr("DS", letter) != NULL ? SMEW_TAG_DEBIT_LETTER
                                          : SMEW_TAG_LETTER;
}

/* Statistics offices run their flags together: "ep" is estimated and provisional. */
static gboolean is_run_of_flags(SmewSpan word)
{
    for (const char *at = word.at; at < word.end; at++)
        if (strchr("bcdefinprsuz", *at) == NULL)
            return FALSE;
    return word.end - word.at <= MAX_FLAG_LETTERS &&
           !smew_span_among(word, "nd|rd|in|pc|pcs|sec|fps");
}

gboolean smew_tag_read(SmewSpan word, gboolean before, gboolean joined, SmewTag *tag)
{
    size_t length = word.end - word.at;
    if (length > SMEW_MARKER_MAX_BYTES || memchr(word.at, '\0', length) != NULL)
        return FALSE;
    *tag = (SmewTag){.text = word.at, .length = (guint8)length};
    gboolean is_apart = !before || !joined;
    if (is_apart && smew_span_among(word, "cr|cr.|(cr)")) {
        tag->kind = SMEW_TAG_CREDIT;
        tag->power = 7;
    } else if (is_apart && smew_span_among(word, "dr|dr.|(dr)")) {
        tag->kind = SMEW_TAG_DEBIT;
    } else if (is_footnote_sign(word) || (!before && length <= 6 && is_bracketed(word))) {
        tag->kind = SMEW_TAG_SIGN;
    } else if (before) {
        /* Provisional and revised, as Japan's statistics put them. */
        tag->kind = is_apart && length == 1 && strchr("pr", *word.at) ? SMEW_TAG_LETTER : 0;
    } else if (length == 1 && g_ascii_isalpha(*word.at)) {
        tag->kind = kind_of_letter(*word.at, joined, &tag->power);
        if (tag->kind != 0 && (joined || g_ascii_tolower(*word.at) == 'a'))
            tag->kind |= SMEW_TAG_PART;
    } else if (length == 2 && memcmp(word.at, "MM", 2) == 0) {
        tag->kind = SMEW_TAG_SIZE_CAPITAL;
        tag->power = 6;
    } else if (length == 2 && memcmp(word.at, "dB", 2) == 0) {
        return FALSE;
    } else {
        word.end -= length > 1 && word.end[-1] == '.';
        for (size_t i = 0; i < G_N_ELEMENTS(tag_words) && tag->kind == 0; i++) {
            if (smew_span_among(word, tag_words[i].words)) {
                tag->kind = tag_words[i].kind;
                tag->power = tag_words[i].power;
            }
        }
        if (tag->kind == 0 && is_run_of_flags(word))
            tag->kind = SMEW_TAG_LETTER | (joined ? SMEW_TAG_PART : 0);
    }
    return tag->kind != 0;
}

SmewMarker smew_marker_of(SmewSpan text)
{
    size_t length = text.end - text.at;
    if (length > SMEW_MARKER_MAX_BYTES)
        return SMEW_MARKER_NONE;
    SmewSpan rest = text;
    gunichar first = smew_span_take(&rest);
    int letters = 0, digits = 0, words = 1;
    for (rest = text; rest.at < rest.end;) {
        gunichar letter = smew_span_take(&rest);
        if (letter < ' ')
            return SMEW_MARKER_NONE;
        letters += g_unichar_isalpha(letter);
        digits += g_unichar_isdigit(letter) || g_unichar_type(letter) == G_UNICODE_OTHER_NUMBER;
        words += letter == ' ';
    }
    if (first == '<' || first == '>' || first == 0x2264 || first == 0x2265)
        return length <= MAX_SIGN_BYTES ? SMEW_MARKER_SIGN : SMEW_MARKER_NONE;
    /* A spreadsheet's error in another language, as #WERT! and #ДЕЛ/0! are. */
    if (first == '#' && letters > 0 && text.end[-1] == '!')
        return SMEW_MARKER_SIGN;
    if (digits > 0 || words > MAX_MARKER_WORDS)
        return SMEW_MARKER_NONE;
    /* It may have a flag, as in ": c". */
    gboolean starts_with_sign = !g_unichar_isalpha(first) &&
                                (letters <= MAX_FLAG_LETTERS || strchr("#([", *text.at) != NULL);
    return starts_with_sign ? SMEW_MARKER_SIGN : SMEW_MARKER_WORD;
}

gboolean smew_marker_is_usual(SmewSpan text)
{
    static const char negations[] = "no |not |non |pas |sin |sem |sans |senza |não |kein |keine |"
                                    "nicht |ohne |geen |niet |ei |ej |ikke |ingen |brak |нет |"
                                    "Нет |не |data not |below ";
    return smew_span_starts(text, negations) ||
           smew_span_ends(text, "missing|unavailable|suppressed|withheld|yok|なし") ||
           smew_span_among(text, "x|xx|xxx|nd|n.d.|n.d|nr|n/r|nc|n/c|np|n.p.|ns|n/s|tbd|tbc|"
                                 "unknown|error|undefined|k.a.|k. a.|n.v.|fehlt|"
                                 "unbekannt|manquant|inconnu|s/d|s.d.|s/i|desconocido|mancante|"
                                 "onbekend|n.v.t.|brak|н/д|不明|不详");
}

gboolean smew_marker_is_evident(SmewSpan text)
{
    ptrdiff_t length = text.end - text.at;
    if (length == 0 || length > SMEW_MARKER_MAX_BYTES)
        return FALSE;
    if (length == 3 && is_bracketed(text))
        return g_ascii_isalpha(text.at[1]);
    return (length <= 3 && strchr(":*/<", *text.at) != NULL) ||
           smew_span_among(text, "c|d|f|m|s|t|w|z|(NA)|[low]") || smew_marker_is_usual(text);
}
