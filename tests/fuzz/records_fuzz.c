/* Any bytes as JSON give a table that can be read whole, or an error in UTF-8 that blames the file.
 */
#include "worker/support/reading.h"

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    return !smew_db_run(reading->load.db, NULL, "SET threads = 1");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading->input.kind = size % 4 == 0 ? "jsonl" : "json";
    const uint8_t *cut = size > 0 ? memchr(data, '\f', size) : NULL;
    reading_add(reading, data, cut ? (size_t)(cut - data) : size);
    if (cut != NULL)
        reading_add(reading, cut + 1, data + size - cut - 1);
    if (reading_load(reading)) {
        g_free(reading_spell(reading));
        /* Only the engine finds a key that is twice in a map. */
        if (reading->error != NULL && strstr(reading->error->message, "unique") == NULL)
            g_error("%s", reading->error->message);
        return 0;
    }
    const char *message = reading->error->message;
    g_assert(g_utf8_validate(message, -1, NULL));
    /* A message that quotes the file may say anything. */
    if (strstr(message, "not valid JSON") == NULL &&
        (strstr(message, "It changed meanwhile") || strstr(message, "which is no ")))
        g_error("%s", message);
    return 0;
}
