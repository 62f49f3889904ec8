#include "sql-worker/read/values/units.h"

enum { LONGEST_BYTES = 7 };

/* ISO 4217 codes that are words too (ALL, CUP, TOP) are left out. */
static const char words[] =
    "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW|RUB|"
    "AED|US$|AU$|CA$|NZ$|HK$|MX$|NT$|A$|C$|R$|S$|kr|kr.|zł|Kč|Fr.|Rs|Rs.|Rp|Rp.|lei|円|元|원|руб|"
    "руб.|грн|грн.|лв|лв.|RMB|ARS|BDT|BGN|CLP|COP|EGP|GHS|IDR|ILS|ISK|KES|KWD|KZT|LKR|MAD|MYR|NGN|"
    "PEN|PHP|PKR|QAR|RON|RSD|SAR|THB|TRY|TWD|TZS|UAH|UGX|VND|XAF|XOF|BTC|ETH|TL|RM|р.";

/* Every short word in a column of text comes here, and few begin as a unit does. */
static gboolean may_be_word(SmewSpan sign)
{
    static gsize is_ready;
    static gboolean begins[256][LONGEST_BYTES + 1]; /* by first byte in lower case, and length */
    if (g_once_init_enter(&is_ready)) {
        for (const char *word = words, *end = word; *end != '\0'; word = end + 1) {
            end = strchrnul(word, '|');
            begins[(guchar)g_ascii_tolower(*word)][MIN(end - word, LONGEST_BYTES)] = TRUE;
        }
        g_once_init_leave(&is_ready, 1);
    }
    return begins[(guchar)g_ascii_tolower(*sign.at)][sign.end - sign.at];
}

SmewUnit smew_unit_find(SmewSpan sign)
{
    if (sign.at == sign.end || sign.end - sign.at > LONGEST_BYTES)
        return 0;
    SmewSpan rest = sign;
    gunichar letter = smew_span_take(&rest);
    if (rest.at == rest.end && g_unichar_type(letter) == G_UNICODE_CURRENCY_SYMBOL)
        return letter;
    int place = may_be_word(sign) ? smew_span_find(sign, words) : -1;
    return place < 0 ? 0 : SMEW_UNIT_FIRST_WORD + (SmewUnit)place;
}

SmewSpan smew_unit_print(SmewUnit unit, char spare[static 6])
{
    if (unit < SMEW_UNIT_FIRST_WORD)
        return (SmewSpan){spare, spare + (unit ? g_unichar_to_utf8(unit, spare) : 0)};
    const char *word = words;
    for (; unit > SMEW_UNIT_FIRST_WORD; unit--)
        word = strchr(word, '|') + 1;
    return (SmewSpan){word, strchrnul(word, '|')};
}

SmewCoinage smew_unit_coinage(SmewUnit unit)
{
    char spare[6];
    SmewSpan sign = smew_unit_print(unit, spare);
    if (smew_span_among(sign, "₫|₲|Rp|Rp.|CLP|COP|IDR|ISK|VND"))
        return SMEW_COINS_NONE;
    if (smew_span_among(sign, "₿|BTC|ETH|KWD"))
        return SMEW_COINS_FINER;
    return unit != 0 ? SMEW_COINS_HUNDREDTHS : SMEW_COINS_UNKNOWN;
}
