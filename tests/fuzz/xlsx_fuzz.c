/* The XML parts of an xlsx workbook. */
#include "books.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"_rels/.rels",
                                        "xl/workbook.xml",
                                        "xl/_rels/workbook.xml.rels",
                                        "xl/worksheets/sheet1.xml",
                                        "xl/worksheets/_rels/sheet1.xml.rels",
                                        "xl/tables/table0_0.xml",
                                        "xl/sharedStrings.xml",
                                        "xl/styles.xml",
                                        NULL};
    read_as_parts(names, (const char *)data, size);
    return 0;
}
