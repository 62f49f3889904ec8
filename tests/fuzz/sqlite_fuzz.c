/* Any bytes as a SQLite database give tables or errors, one for each part that is listed. */
#include "worker/support/reading.h"

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    return !smew_db_run(reading->load.db, NULL, "SET threads = 1");
}

static Reading *reading_of(const uint8_t *data, size_t size, const char *part)
{
    Reading *reading = reading_new(NULL);
    reading->input.kind = "sqlite";
    reading->input.part = part;
    reading_add(reading, data, size);
    return reading;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Reading) listing = reading_of(data, size, NULL);
    g_autoptr(json_object) found =
        smew_reader_for("sqlite", NULL)->inspect(&listing->input, listing->load.db, NULL);
    smew_readers_rest();
    SMEW_JSON_EACH (part, smew_json_get(found, "parts")) {
        g_autoptr(Reading) reading = reading_of(data, size, smew_json_text(part, "name"));
        reading_load(reading);
        g_free(reading_spell(reading));
        smew_readers_rest();
    }
    return 0;
}
