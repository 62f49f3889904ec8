/* Whatever a server sends as a type and a value has a spelling. The first line is Trino's type. */
/* Links: smew_remote */
#include "remote-worker/engines/postgresql_values.h"
#include "remote-worker/engines/trino_values.h"
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const guint oids[] = {17, 25, 114, 1042, 1082, 1184, 1186, 1700};
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; text != NULL && i < G_N_ELEMENTS(oids) * 2; i++) {
        SmewPgColumn column = {oids[i / 2], (int)size, i % 2, .trims = TRUE};
        smew_pg_spell(&column, text, g_string_truncate(out, 0));
        g_free(smew_pg_type(&column));
    }

    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 2);
    g_autoptr(SmewTrinoType) type = smew_trino_type_new(lines[0] ? lines[0] : "", TRUE);
    g_autoptr(json_object) row =
        lines[0] && lines[1] ? smew_json_parse(lines[1], -1, 64, NULL) : NULL;
    SMEW_JSON_EACH (value, row)
        if (value != NULL)
            smew_trino_spell(type, value, out);
    return 0;
}
