/* The reading keys and number formats of an ini section are understood, or refused in UTF-8. */
#include "base/ini.h"
#include "base/number_format.h"
#include "sql-worker/read/keys.h"
#include <stdint.h>

static void try_format(const char *pattern, const char *number)
{
    SmewNumberFormat format;
    if (!smew_number_format_parse(pattern, &format, NULL))
        return;
    g_autoptr(GString) shown = g_string_new(NULL);
    smew_number_format_append(&format, number ? number : "-9999.995", shown);
    g_autofree char *code = smew_number_format_for_sheet(&format);
    g_assert(g_utf8_validate(shown->str, -1, NULL) && g_utf8_validate(code, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(json_object) sections = smew_ini_parse(text, "keys", NULL);
    json_object *shown = smew_json_get(sections, "shown");
    try_format(smew_json_text(shown, "format"), smew_json_text(shown, "number"));
    g_auto(SmewKeys) keys = {0};
    g_autoptr(GError) error = NULL;
    if (smew_keys_read(smew_json_get(sections, "keys"), &keys, &error))
        g_assert(keys.header_first <= keys.header_last && keys.first_row <= keys.last_row);
    else
        g_assert(g_utf8_validate(error->message, -1, NULL));
    return 0;
}
