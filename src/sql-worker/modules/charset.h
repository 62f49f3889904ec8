/* charset.h: the calls of uchardet that lib/smew/smew-charset.so hands to the worker. */
#pragma once
#include <uchardet/uchardet.h>

typedef struct {
    __typeof__(uchardet_new) *open;
    __typeof__(uchardet_handle_data) *feed;
    __typeof__(uchardet_data_end) *end;
    __typeof__(uchardet_get_charset) *name;
    __typeof__(uchardet_delete) *close;
} SmewCharsetModule;
