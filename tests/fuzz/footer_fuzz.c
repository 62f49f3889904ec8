/* Any bytes are a Parquet footer whose schema lies inside them, or are none. */
#include "sql-worker/read/parquet/footer.h"
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SmewFooter footer;
    if (smew_footer_parse(data, size, &footer))
        g_assert(footer.schema_start + footer.schema_length <= size && footer.rows >= 0);
    return 0;
}
