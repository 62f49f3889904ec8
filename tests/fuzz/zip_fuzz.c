/* Any bytes give the names of an archive's members in UTF-8, or an error. */
#include "base/formats.h"
#include "worker/support/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, data, size);
    g_autoptr(json_object) found =
        smew_reader_for("zip", NULL)->inspect(&reading->input, reading->load.db, &reading->error);
    g_assert((found == NULL) == (reading->error != NULL));
    SMEW_JSON_EACH (member, smew_json_get(found, "members")) {
        const char *name = smew_json_text(member, "name");
        g_assert(smew_format_of(name, NULL) != NULL && *name != '/' && !strstr(name, "/../") &&
                 !g_str_has_prefix(name, "../"));
    }
    return 0;
}
