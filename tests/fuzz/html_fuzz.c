/* Web pages and web archives. */
#include "books.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_every_sheet(data, size);
    return 0;
}
