/* Any text is the log of a Delta table, or is refused with a reason. */
#include "sql-worker/read/delta/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(SmewDeltaLog) log = smew_delta_log_new();
    g_autoptr(GError) error = NULL;
    smew_delta_log_add_lines(log, (const char *)data, size, FALSE);
    g_autoptr(json_object) state = smew_delta_log_state(log, &error);
    g_assert((state == NULL) != (error == NULL));
    return 0;
}
