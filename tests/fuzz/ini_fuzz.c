/* Any text is a tables.ini whose sections can be laid over a file, or is refused in UTF-8. */
/* Links: smew_host */
#include "host/catalog/knowledge/sections.h"
#include <stdint.h>

#define FOLDER "/nonexistent"
#define PLACE FOLDER "/old/orders_2025.xlsx"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    SmewSections *sections = smew_sections_parse(FOLDER, text, &error);
    if (sections == NULL) {
        g_assert(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    g_autoptr(SmewFound) found = smew_found_new(PLACE, PLACE, "old/orders_2025.xlsx");
    g_autoptr(json_object) section = NULL;
    smew_sections_apply(sections, PLACE, found, &(SmewInner){"sheet", "title"}, &section);
    g_assert(smew_sections_exclude(section) ||
             !smew_sections_exclude(smew_sections_get(sections, "old_orders_2025")));
    smew_sections_free(sections);
    return 0;
}
