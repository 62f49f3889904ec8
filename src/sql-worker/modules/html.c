#include "sql-worker/modules/html.h"

__attribute__((visibility("default"))) const SmewHtmlModule smew_module = {
    htmlNewParserCtxt,
    htmlCtxtReadIO,
    htmlFreeParserCtxt,
};
