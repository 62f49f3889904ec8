/* Any text has one sense, and a plain number is the double that the C library reads. */
#include "sql-worker/read/grid/tally.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || !g_utf8_validate_len((const char *)data, size, NULL))
        return 0;
    SmewCell cell = {SMEW_CELL_TEXT, (guint32)size, {(const char *)data}};
    for (SmewSense wanted = SMEW_SENSE_BLANK; wanted < SMEW_SENSE_COUNT; wanted++)
        smew_tally_add(&(SmewTally){.wanted = wanted}, &cell, 1);

    SmewValue value;
    smew_value_read(&cell, SMEW_SENSE_BLANK, &value);
    if (value.sense == SMEW_SENSE_NUMBER && !value.dressed) {
        g_autofree char *text = g_strndup(cell.text, size);
        char *end = NULL;
        g_assert(g_ascii_strtod(text, &end) == smew_value_real(&value, SMEW_WAY_POINT));
        g_assert(*end == '\0');
    }
    return 0;
}
