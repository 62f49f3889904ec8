/* html.h: the calls of libxml2 that lib/smew/smew-html.so hands to the worker. */
#pragma once
#include <libxml/HTMLparser.h>

typedef struct {
    __typeof__(htmlNewParserCtxt) *open;
    __typeof__(htmlCtxtReadIO) *read;
    __typeof__(htmlFreeParserCtxt) *close;
} SmewHtmlModule;
