#include "base/months.h"

#include <glib.h>
#include <string.h>

enum { SHORTEST_BYTES = 3, LONGEST_BYTES = 20 };

/* Danish, Dutch, English, French, German, Italian, Norwegian, Polish, Portuguese, Russian, Spanish,
 * Swedish and Turkish. File names often drop the accents. */
static const char *const names[] = {
    "jan january januar jän jänner janv janvier ene enero gen gennaio janeiro januari styczeń "
    "stycznia янв январь января ocak",
    "feb february februar fév févr fevr février fevrier febrero febbraio fev fevereiro februari "
    "luty lutego фев февр февраль февраля şubat subat",
    "mar march mär mrz märz maerz marz mars marzo março marco mrt maart marts marzec marca мар "
    "март марта mart",
    "apr april avr avril abr abril aprile kwiecień kwietnia апр апрель апреля nisan",
    "may mai mayo mag maggio maio mei maj maja май мая mayıs mayis",
    "jun june juni juin junio giu giugno junho czerwiec czerwca июн июнь июня haziran",
    "jul july juli juil juillet julio lug luglio julho lipiec lipca июл июль июля temmuz",
    "aug august août aout ago agosto augustus augusti sierpień sierpnia авг август августа ağustos "
    "agustos",
    "sep sept september septembre septiembre set settembre setembro wrzesień września сен сент "
    "сентябрь сентября eylül eylul",
    "oct october okt oktober octobre octubre ott ottobre out outubro październik października окт "
    "октябрь октября ekim",
    "nov november novembre noviembre novembro listopad listopada ноя нояб ноябрь ноября kasım "
    "kasim",
    "dec december dez dezember déc décembre decembre dic diciembre dicembre dezembro desember "
    "grudzień grudnia дек декабрь декабря aralık aralik",
};

static gpointer index_names(G_GNUC_UNUSED gpointer unused)
{
    GHashTable *months = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t month = 0; month < G_N_ELEMENTS(names); month++) {
        g_autofree char **words = g_strsplit(names[month], " ", -1);
        for (char **word = words; *word != NULL; word++)
            g_hash_table_insert(months, *word, GSIZE_TO_POINTER(month + 1));
    }
    return months;
}

int smew_month_of(const char *word, size_t length)
{
    static GOnce months = G_ONCE_INIT;
    if (length < SHORTEST_BYTES || length > LONGEST_BYTES ||
        !g_utf8_validate_len(word, length, NULL))
        return 0;
    char lower[2 * LONGEST_BYTES + 1], *out = lower;
    for (const char *at = word; at < word + length; at = g_utf8_next_char(at))
        out += g_unichar_to_utf8(g_unichar_tolower(g_utf8_get_char(at)), out);
    *out = '\0';
    return GPOINTER_TO_INT(g_hash_table_lookup(g_once(&months, index_names, NULL), lower));
}
