#include "sql-worker/modules/charset.h"

__attribute__((visibility("default"))) const SmewCharsetModule smew_module = {
    uchardet_new, uchardet_handle_data, uchardet_data_end, uchardet_get_charset, uchardet_delete,
};
